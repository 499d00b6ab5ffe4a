"""One plain sentence for each decision of the driver, and for each pass of a pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from xdsl.ir import Attribute, Operation

from toycomp.conversion import Legality, Ruling
from toycomp.conversion.trace import Attempt, Cast, Edit, Fate, Moment, Outcome, Trace, Visit
from toycomp.ir import op_name
from toycomp.report.findings import counted, listed, shortened
from toycomp.report.graph import CAST
from toycomp.scenarios.stages import Conversion, Stage, patterns_for

VERBS = {
    Edit.CREATED: "creates",
    Edit.REPLACED: "replaces",
    Edit.ERASED: "erases",
    Edit.UPDATED: "updates",
    Edit.MOVED: "moves",
    Edit.CREATED_BLOCK: "creates a block in",
    Edit.MOVED_BLOCK: "moves a block into",
    Edit.ERASED_BLOCK: "erases a block of",
    Edit.INLINED_BLOCK: "inlines a block into",
    Edit.CONVERTED_BLOCK: "converts a block of",
    Edit.REPLACED_VALUE: "replaces a value of",
}


class Beat(NamedTuple):
    moment: int
    """How many times the listener had been called before."""
    sentence: str
    depth: int


def narrate(
    moments: Sequence[tuple[Moment, Any]], trace: Trace, conversion: Conversion
) -> Iterator[Beat]:
    """Leaves out what decides nothing: folds that do not apply, new ops that are legal at once."""
    depth = 0
    casts_of: dict[Attempt, list[Cast]] = {}
    for cast in trace.casts:
        casts_of.setdefault(cast.cause, []).append(cast)
    for number, (moment, subject) in enumerate(moments):
        if moment is Moment.ATTEMPT_ENDED and subject.outcome not in _UNMATCHED:
            depth -= 1
        match moment:
            case Moment.JUDGED:
                sentence = _judged(subject, depth, conversion)
            case Moment.REWRITTEN:
                sentence = _rewritten(subject, casts_of.get(subject, []))
            case Moment.ATTEMPT_ENDED:
                sentence = _ended(subject)
            case Moment.GAVE_UP:
                sentence = _gave_up(subject, depth, conversion.mode)
            case Moment.RESTORED:
                sentence = "The driver undoes everything, and the input is back."
            case Moment.COMMITTED:
                sentence = _committed(trace, conversion)
            case Moment.RECONCILED:
                sentence = _reconciled(trace)
            case Moment.MATERIALIZED:
                sentence = (
                    f"A {subject.kind} materialization callback builds "
                    f"{names(subject.built) or 'nothing new'} for the cast {cast_types(subject)}."
                )
        if sentence:
            yield Beat(number, sentence, depth)
        depth += moment is Moment.REWRITTEN


_UNMATCHED = (Outcome.NO_MATCH, Outcome.SKIPPED)


def _judged(visit: Visit, depth: int, conversion: Conversion) -> str:
    op = name(visit.op)
    if visit.ruling is None:
        return "" if depth else f"{op} has been replaced already, so the driver passes over it."
    if visit.ruling.legality is not Legality.LEGAL:
        whose = "The pattern's output has to be legal, but " if depth else ""
        return f"{whose}{op} is {ruled(visit.ruling)}; the driver looks for a pattern."
    if depth:
        return ""
    stays = f"{op} is {ruled(visit.ruling)}; so it stays"
    if untried := [each.name for each in patterns_for(visit.op, conversion.patterns)]:
        return f"{stays}, and {listed(untried)} is never tried on it."
    return f"{stays}."


def _rewritten(attempt: Attempt, casts: list[Cast]) -> str:
    by_edit: dict[Edit, list[Operation]] = {}
    for edit, op in attempt.changes:
        by_edit.setdefault(edit, []).append(op)
    deeds = "; ".join(f"{VERBS[edit]} {names(ops)}" for edit, ops in by_edit.items())
    if attempt.pattern is None:
        return f"{name(attempt.op)} folds away."
    given = [cast for cast in casts if cast.kind == "target"]
    adaptor = f", given a target cast {cast_types(given[0])}," if given else ""
    return f"`{attempt.name}`{adaptor} matches {name(attempt.op)}: it {deeds or 'changes nothing'}."


def _ended(attempt: Attempt) -> str:
    who, op = f"`{attempt.name}`", name(attempt.op)
    match attempt.outcome:
        case Outcome.APPLIED if attempt.visits:
            return f"All that {who} created or updated is legal now, so its work stands."
        case Outcome.NO_MATCH if attempt.pattern:
            return f"{who} does not match {op}: {attempt.reason}."
        case Outcome.SKIPPED:
            return f"{who} is already at work further up, so the cycle guard skips it for {op}."
        case Outcome.ROLLED_BACK:
            return f"The work of {who} is rolled back, with no message, and {op} is as it was."
        case Outcome.ABORTED:
            return f"The work of {who} cannot be undone without rollback, so MLIR aborts."
        case _:
            return ""


def _gave_up(visit: Visit, depth: int, mode: str) -> str:
    op = name(visit.op)
    why = (
        f"No pattern could legalize {op}" if tried(visit) else f"There is no pattern to try on {op}"
    )
    if depth:
        return f"{why}, so the pattern that made it fails."
    if mode == "analysis":
        return f"{why}; an analysis goes on."
    if mode == "partial" and visit.ruling and visit.ruling.legality is not Legality.ILLEGAL:
        return f"{why}; it is not illegal, so a partial conversion lets it stay."
    return f"{why}, so the {mode} conversion fails."


def _committed(trace: Trace, conversion: Conversion) -> str:
    if not conversion.config.allow_pattern_rollback:
        return "The walk is over; without rollback, the replacements were made along the way."
    needed = [
        cast for cast in trace.casts if cast.kind == "source" and cast.fate is not Fate.UNDONE
    ]
    casts = f", and users of the old types get {counted(len(needed), 'source cast')}"
    return f"The walk is over: only now do the replaced ops go{casts if needed else ''}."


def _reconciled(trace: Trace) -> str:
    fates = Counter(cast.fate for cast in trace.casts)
    gone, left = fates[Fate.CANCELLED] + fates[Fate.UNUSED], fates[Fate.LIVE] + fates[Fate.BUILT]
    if not gone:
        return ""
    return f"Casts that cancel or have no user are erased: {gone} of {gone + left}."


def narrate_pass(stage: Stage, before: Counter[str]) -> str:
    """`before` counts the ops of each name that the pass began with."""
    who, after = f"`{stage.name}`", stage.counts
    if not stage.success:
        return f"{who} fails: {stage.diagnostics[0].message.partition(chr(10))[0]}"
    gone = [each for each in before - after if each != CAST]
    new = list(dict.fromkeys(each.partition(".")[0] for each in after - before if each != CAST))
    casts = after[CAST] - before[CAST]
    deeds = [
        gone and f"lowers {listed(gone)}",
        new and f"creates {listed(new)} ops",
        casts and f"{'adds' if casts > 0 else 'removes'} {counted(abs(casts), 'cast')}",
    ]
    attempts = stage.result.trace.all_attempts() if stage.result is not None else ()
    applied = any(attempt.outcome is Outcome.APPLIED for attempt in attempts)
    otherwise = "changes ops, but keeps their names" if applied else "adds and removes no op"
    return f"{who} {'; '.join(deed for deed in deeds if deed) or otherwise}."


def ruled(ruling: Ruling | None) -> str:
    """What follows "the op is": its legality, and the rule that decides it."""
    if ruling is None:
        return "replaced already"
    subject = ruling.rule.name if ruling.rule else ""
    return f"{ruling.legality}, because {ruling}".replace(f"'{subject}'", f"`{subject}`")


def tried(visit: Visit) -> list[Attempt]:
    """The attempts of patterns, without those to fold."""
    return [attempt for attempt in visit.attempts if attempt.pattern]


def name(op: Operation) -> str:
    return f"`{op_name(op)}`"


def names(ops: Iterable[Operation]) -> str:
    return listed(list(dict.fromkeys(map(op_name, ops))))


def spelled(types: Iterable[Attribute]) -> str:
    return f"`{shortened(', '.join(map(str, types))) or '()'}`"


def cast_types(cast: Cast) -> str:
    return f"from {spelled(cast.inputs)} to {spelled(cast.outputs)}"
