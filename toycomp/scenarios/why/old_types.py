"""Why an op beside a cast has the old type: a pattern's slip, or it was never converted.

The findings here have a clause for a headline and no marks. Callers say what it led to.
"""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from toycomp.conversion.trace import Attempt, Cast, CastKind, Edit
from toycomp.report.findings import Finding
from toycomp.report.graph import CAST
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import name, spelled
from toycomp.scenarios.why.evidence import Evidence
from toycomp.scenarios.why.unconverted import why_unconverted


def why_old_user(cast: Cast, user: Operation, evidence: Evidence) -> Finding:
    if user.name == CAST and user not in evidence.visits:
        return _disagreement(cast.cause, "its users' patterns want another type")
    editor = evidence.editor(user, Edit.CREATED, Edit.UPDATED)
    # A pattern that ran before the value was replaced could not have known of the new one.
    if (
        not editor
        or not editor.pattern
        or evidence.order[editor] < evidence.order.get(cast.cause, 0)
    ):
        return why_unconverted(user, evidence)
    who, old = f"`{editor.name}`", cast.original.type
    deed = "created" if evidence.editor(user, Edit.CREATED) else "updated"
    seen = f"{who} {deed} {name(user)}, with the replaced value as an operand"
    converter = editor.pattern.type_converter
    if converter and converter.convert_types([old]) == (old,):
        return Finding(
            f"the type converter of {who} keeps that type",
            seen=(seen, f"its converter leaves {spelled([old])} as it is, and so does its adaptor"),
            advice=(f"add a type rule from {spelled([old])} to {spelled(cast.inputs)}",),
            lesson=Lesson.CHANGING_TYPES,
            cause="missing-type-rule",
        )
    if not converter and _follows_cast(cast.op, CastKind.TARGET, evidence):
        return Finding(
            f"{who} has no type converter, and the new value is one of the driver's casts",
            seen=(seen, "without a converter, the adaptor passes over such casts"),
            advice=(f"give {who} the type converter",),
            lesson=Lesson.CHANGING_TYPES,
            cause="no-converter",
        )
    root = evidence.run.originals.get(editor.op)
    if converter and root and old not in root.operand_types:
        return Finding(
            f"the value that {who} got from its adaptor was converted once more",
            seen=(
                seen,
                f"its converter turns a type into {spelled([old])}, and then converts that",
            ),
            advice=("let the type rules give only types that the converter keeps as they are",),
            lesson=Lesson.CHANGING_TYPES,
            cause="converted-twice",
        )
    return _original_operands(editor, seen)


def why_old_producer(
    cast: Cast, inputs: Sequence[SSAValue], producer: Operation, evidence: Evidence
) -> Finding:
    value, original = inputs[0], cast.original
    given, wanted = spelled(each.type for each in inputs), spelled(cast.outputs)
    replacer = _replacer(original, evidence)
    if value is not original and replacer and replacer.pattern:
        fact = f"`{replacer.name}` replaced that operand with {given}"
        if value.type == original.type and _follows_cast(producer, CastKind.SOURCE, evidence):
            return _original_operands(replacer, f"{fact}, which it computed from an old value")
        return _disagreement(replacer, fact)
    editor = evidence.editor(producer, Edit.CREATED, Edit.UPDATED)
    if isinstance(value, BlockArgument) and value.block.prev_block and editor is None:
        return Finding(
            "no pattern converted that block",
            seen=(f"it is not the entry block of {name(producer)}, and still takes {given}",),
            advice=(
                "convert the successor in the branch's pattern, "
                "as `populate_cf_structural_type_conversions` does",
            ),
            lesson=Lesson.BLOCK_ARGUMENTS,
            cause="region-not-converted",
        )
    if not isinstance(value, BlockArgument) or editor is None:
        return why_unconverted(producer, evidence)
    who = f"`{editor.name}`"
    if value is not original:
        return _disagreement(editor, f"a block argument became {given}, not {wanted}")
    if evidence.editor(producer, Edit.CREATED):
        clause, deed = f"{who} moved a region without converting it", "moved a region into"
    else:
        clause, deed = f"{who} did not convert one of its blocks", "updated"
    return Finding(
        clause,
        seen=(f"{who} {deed} {name(producer)}, and left a block argument as {given}",),
        advice=(
            "convert every block with `rewriter.convert_region_types(region, converter)`: moving "
            "a region converts nothing, and MLIR's function pattern converts only the entry block",
        ),
        lesson=Lesson.BLOCK_ARGUMENTS,
        cause="region-not-converted",
    )


def _follows_cast(op: Operation, kind: CastKind, evidence: Evidence) -> bool:
    casts = {cast.op for cast in evidence.trace.casts if cast.kind is kind}
    return any(value.owner in casts for value in op.operands)


def _replacer(value: SSAValue, evidence: Evidence) -> Attempt | None:
    op = value.owner
    return (
        evidence.editor(op, Edit.REPLACED, Edit.REPLACED_VALUE)
        if isinstance(op, Operation)
        else None
    )


def _original_operands(attempt: Attempt, seen: str) -> Finding:
    who = f"`{attempt.name}`"
    return Finding(
        f"{who} ignores its adaptor",
        seen=(seen,),
        inferred=(f"{who} reads `op`'s operands, which are the old values until the walk is over",),
        advice=(f"in {who}, take the operands from `adaptor`",),
        lesson=Lesson.CHANGING_TYPES,
        cause="original-operands",
    )


def _disagreement(replacer: Attempt, fact: str) -> Finding:
    return Finding(
        f"`{replacer.name}` and the type converter disagree on the new type",
        seen=(fact, "the driver does not check the types of a replacement"),
        advice=(f"let `{replacer.name}` ask the converter that the other patterns use",),
        lesson=Lesson.CHANGING_TYPES,
        cause="type-mismatch",
    )
