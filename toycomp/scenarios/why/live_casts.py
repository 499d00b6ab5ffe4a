"""Why a cast of the driver's is still needed, and why no callback built a real op for it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from toycomp.conversion.trace import Cast, CastKind, Edit, Fate
from toycomp.conversion.type_converter import Materialization
from toycomp.ir import op_name
from toycomp.report.findings import MAX_MARKS, Finding
from toycomp.report.graph import CAST
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import cast_types, name, spelled
from toycomp.scenarios.why.evidence import Evidence, grouped, marks
from toycomp.scenarios.why.old_types import why_old_producer, why_old_user
from toycomp.scenarios.why.unconverted import likeness, why_unconverted


class Need(NamedTuple):
    """One op that needs one cast."""

    cast: Cast
    op: Operation
    """The cast in the IR: the driver's, or the one that a callback built in its place."""
    inputs: tuple[SSAValue, ...]
    """Looking back through other casts of the driver's."""
    culprit: Operation
    """The user of a source cast; the producer of a target cast."""


def live_casts(evidence: Evidence) -> list[Finding]:
    """One finding for each reason, that of the cast which MLIR's error names first."""
    named = [each.op for each in evidence.result.diagnostics]
    # The driver stops at the first cast that it cannot build. Callbacks may yet build the others.
    needs = [
        need
        for need in _needs(evidence)
        if not named or need.op in named or need.cast.built or not _callbacks(need.cast)
    ]
    needs.sort(key=lambda need: need.op not in named)

    def reason(need: Need) -> Hashable:
        cast = need.cast
        return cast.kind, not need.inputs, cast.converter, likeness(need.culprit, evidence)

    return [_finding(group, evidence) for group in grouped(needs, reason)]


def standing_casts(evidence: Evidence) -> dict[Operation, Cast]:
    """The driver's casts that are still casts, by the op that is in the IR."""
    return {
        op: cast
        for cast in evidence.trace.casts
        if cast.fate in (Fate.LIVE, Fate.BUILT)
        for op in cast.built or [cast.op]
        if op.name == CAST and op in evidence.listing
    }


def _needs(evidence: Evidence) -> Iterator[Need]:
    casts = standing_casts(evidence)
    for op, cast in casts.items():
        inputs, seen = tuple(op.operands), {op}
        while inputs and isinstance(first := inputs[0], OpResult) and first.op in casts:
            if first.op in seen:  # Casts that feed each other lead to no value.
                inputs = ()
                break
            seen.add(first.op)
            inputs = tuple(first.op.operands)
        users = list(dict.fromkeys(use.operation for value in op.results for use in value.uses))
        if cast.kind is CastKind.TARGET and inputs:
            yield Need(cast, op, inputs, _owner(inputs[0]) or op)
        else:
            real = [user for user in users if user not in casts]
            for user in sorted(real or users or [op], key=evidence.listing.line_of):
                yield Need(cast, op, inputs, user)


def _owner(value: SSAValue) -> Operation | None:
    return value.owner if isinstance(value.owner, Operation) else value.owner.parent_op()


def _finding(needs: list[Need], evidence: Evidence) -> Finding:
    cast, _, inputs, culprit = needs[0]
    old = spelled([cast.original.type])
    if not inputs:
        why, label = _erased(cast, culprit, evidence), "uses a value that is gone"
        headline = f"{name(culprit)} still uses a value of type {old} that was erased"
    elif cast.kind is CastKind.SOURCE:
        why, label = why_old_user(cast, culprit, evidence), "still uses the old type"
        headline = f"a cast is live because {name(culprit)} still uses {old}: {why.headline}"
        facts = (
            _replacement(cast),
            f"{name(culprit)} still needs {old}, so the driver cast it back",
        )
        why = replace(why, seen=(*facts, *why.seen))
    else:
        given = spelled(value.type for value in inputs)
        verb = "has an argument of type" if isinstance(inputs[0], BlockArgument) else "gives"
        why, label = why_old_producer(cast, inputs, culprit, evidence), f"{verb} {given}"
        later_block = isinstance(inputs[0], BlockArgument) and inputs[0].block.prev_block
        holder = f"a block in {name(culprit)}" if later_block else name(culprit)
        headline = f"a cast is live because {holder} {label}: {why.headline}"
        wanted = (
            f"`{cast.cause.name}` gets an operand of {name(cast.cause.op)} as "
            f"{spelled(cast.outputs)}, so the driver made a cast {cast_types(cast)}"
        )
        why = replace(why, seen=(wanted, *why.seen))
    if (count := len({need.op for need in needs})) > 1:
        why = why.extended(seen=[f"{count} casts are live for this reason"])
    fact, advice = _why_unbuilt(cast, evidence)
    if _was_declined(cast, evidence):
        headline += f", and the {cast.kind} materialization declined the cast"
    elif _lacks_converter(cast):
        headline += ", and the signature conversion was given no converter to build the cast"
    labelled = (
        each
        for need in needs[: MAX_MARKS // 2]
        for each in [(need.culprit, label, True), (need.op, f"live {cast.kind} cast", False)]
    )
    return replace(
        why.extended(seen=[fact], advice=[f"or, if both types are meant to stay, {advice}"]),
        headline=headline,
        marks=marks(evidence.listing, labelled),
        lesson=_lesson(cast, culprit, why),
        ops=tuple(dict.fromkeys((op_name(culprit), *why.ops))),
    )


def _replacement(cast: Cast) -> str:
    who, new = f"`{cast.cause.name}`", spelled(cast.inputs)
    if isinstance(cast.original, OpResult):
        return f"{who} replaced the result of {name(cast.original.op)} with {new}"
    return f"{who} turned a block argument of {name(cast.cause.op)} into {new}"


def _erased(cast: Cast, user: Operation, evidence: Evidence) -> Finding:
    value = cast.original
    if isinstance(value, OpResult):
        eraser = evidence.editor(value.op, Edit.ERASED, Edit.REPLACED) or cast.cause
        gone = f"`{eraser.name}` left nothing in the place of the result of {name(value.op)}"
    else:
        dropped = (each for each in evidence.trace.casts if each.original is value)
        gone = f"`{next(dropped).cause.name}` left nothing in the place of a block argument"
    made = user.name == CAST or evidence.editor(user, Edit.CREATED, Edit.UPDATED)
    why = () if made else why_unconverted(user, evidence).seen
    kept = f"{name(user)} still uses it, so the driver made a cast from nothing"
    return Finding(
        "",
        seen=(gone, kept, *why),
        advice=(f"give the value a replacement, or convert {name(user)} so that it does without",),
        lesson=Lesson.ONE_TO_MANY if isinstance(value, BlockArgument) else Lesson.WRITING_A_PATTERN,
        cause="erased-but-used",
    )


def _why_unbuilt(cast: Cast, evidence: Evidence) -> tuple[str, str]:
    """A fact about the materialization callbacks, and what to do about them."""
    kind, converter, who = cast.kind, cast.converter, f"`{cast.cause.name}`"
    add = f"build a real op for the cast with `converter.add_{kind}_materialization`"
    if cast.built:
        fact = f"the {kind} materialization callback built another unrealized cast"
        return fact, "let it build a real op, or let a later pass convert the rest"
    if converter is None:
        holder = who
        if kind is CastKind.SOURCE and isinstance(cast.original, BlockArgument):
            holder = f"the signature conversion in {who}"
        fact = f"{holder} was given no type converter, so no materialization callback can be asked"
        return fact, f"give it the converter, and {add}"
    if not _callbacks(cast):
        other = next((each for each in CastKind if _callbacks(cast, each)), None)
        only = f"; its {other} materialization serves casts in the other direction" if other else ""
        return f"the converter of {who} has no {kind} materialization{only}", add
    if not evidence.conversion.config.build_materializations:
        return "`buildMaterializations` is off, so no callback was asked", "turn it on"
    if not _was_declined(cast, evidence):
        fact = f"no {kind} materialization callback takes several types, so none was asked"
        return fact, "add one with `one_to_n=True`"
    fact = f"every {kind} materialization callback declined the cast {cast_types(cast)}"
    return fact, "let one of them handle these types"


def _was_declined(cast: Cast, evidence: Evidence) -> bool:
    asked = any(each.one_to_n or len(cast.outputs) == 1 for each in _callbacks(cast))
    return asked and evidence.conversion.config.build_materializations and not cast.built


def _lacks_converter(cast: Cast) -> bool:
    """The pattern's converter has a source callback, but the block was converted without it."""
    own = cast.cause.pattern and cast.cause.pattern.type_converter
    lost = cast.converter is None and isinstance(cast.original, BlockArgument)
    return bool(lost and own and own.source_materializations)


def _callbacks(cast: Cast, kind: CastKind | None = None) -> list[Materialization]:
    if cast.converter is None:
        return []
    if (kind or cast.kind) is CastKind.SOURCE:
        return cast.converter.source_materializations
    return cast.converter.target_materializations


def _lesson(cast: Cast, culprit: Operation, why: Finding) -> Lesson | None:
    """The reason's own lesson, unless the op was simply not converted."""
    if why.cause not in ("marked-legal", "no-pattern"):
        return why.lesson
    if culprit.name in ("func.func", "func.call", "func.return"):
        return Lesson.FUNCTION_SIGNATURES
    if len(cast.inputs) != len(cast.outputs):
        return Lesson.ONE_TO_MANY
    if isinstance(cast.original, BlockArgument):
        return Lesson.BLOCK_ARGUMENTS
    return Lesson.STILL_LIVE if cast.kind is CastKind.SOURCE else Lesson.CHANGING_TYPES
