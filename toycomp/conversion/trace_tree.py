"""A trace as an indented tree, to be read from top to bottom."""

from collections.abc import Iterator
from itertools import groupby

from xdsl.ir import Operation

from toycomp.conversion.diagnostics import type_list
from toycomp.conversion.target import Legality
from toycomp.conversion.trace import Attempt, Cast, Fate, Outcome, Trace, Visit
from toycomp.ir import op_name, position

_OUTCOMES = {
    Outcome.APPLIED: "applied",
    Outcome.NO_MATCH: "declined",
    Outcome.ROLLED_BACK: "rolled back",
    Outcome.ABORTED: "aborted",
    Outcome.SKIPPED: "skipped",
}
_FATES = {
    Fate.PENDING: "left unfinished",
    Fate.UNDONE: "undone",
    Fate.CANCELLED: "cancelled",
    Fate.UNUSED: "erased, as nothing used it",
    Fate.BUILT: "built",
    Fate.LIVE: "still live",
}


def trace_tree(trace: Trace) -> str:
    lines = [line for visit in trace.visits for line in _visit(visit, _located(visit.op))]
    lines += [
        f"pattern {pattern.name} is never tried: it declares an op that cannot become legal"
        for pattern in trace.unusable
    ]
    if trace.casts:
        lines += ["casts", *_branches([[_cast(cast)] for cast in trace.casts])]
    return "\n".join(lines)


def _visit(visit: Visit, subject: str) -> Iterator[str]:
    if visit.ruling is None:
        yield f"{subject}: replaced already"
        return
    yield f"{subject}: {visit.ruling.legality} ({visit.ruling})"
    children = [list(_attempt(attempt)) for attempt in visit.attempts]
    if not visit.legalized:
        stays = "illegal" if visit.ruling.legality is Legality.ILLEGAL else "unknown"
        if not any(attempt.outcome is Outcome.ABORTED for attempt in visit.attempts):
            why = "no pattern is left" if visit.attempts else "there is no pattern to try"
            children.append([f"{why}, so it stays {stays}"])
    yield from _branches(children)


def _attempt(attempt: Attempt) -> Iterator[str]:
    who = f"pattern {attempt.name}" if attempt.pattern else "fold"
    because = f" ({attempt.reason})" if attempt.reason else ""
    yield f"{who}: {_OUTCOMES[attempt.outcome]}{because}"
    children = [
        [f"{edit} {', '.join(op_name(change.op) for change in changes)}"]
        for edit, changes in groupby(attempt.changes, key=lambda change: change.edit)
    ]
    children += [list(_visit(visit, op_name(visit.op))) for visit in attempt.visits]
    yield from _branches(children)


def _cast(cast: Cast) -> str:
    built = f" as {', '.join(map(op_name, cast.built))}" if cast.built else ""
    return (
        f"{cast.kind} cast from {type_list(cast.inputs)} to {type_list(cast.outputs)}, "
        f"caused by {cast.cause.name} on {_located(cast.cause.op)}: {_FATES[cast.fate]}{built}"
    )


def _located(op: Operation) -> str:
    place = position(op)
    return f"{op_name(op)} at {place.line}:{place.column}" if place else op_name(op)


def _branches(children: list[list[str]]) -> Iterator[str]:
    for child in children:
        first, rest = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        yield first + child[0]
        yield from (rest + line for line in child[1:])
