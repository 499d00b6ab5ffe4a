"""The trace of one stage, indexed by op, and the listing in which to point at things."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from xdsl.ir import Operation

from toycomp.conversion.trace import Attempt, Edit, Outcome, Visit
from toycomp.ir import Listing
from toycomp.report.findings import MAX_MARKS, Mark, excerpt, shortened
from toycomp.scenarios.stages import Stage

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run

T = TypeVar("T")


class Evidence:
    def __init__(self, run: Run, stage: Stage, listing: Listing):
        assert stage.conversion is not None and stage.result is not None
        self.run, self.listing = run, listing
        self.conversion, self.result, self.trace = (
            stage.conversion,
            stage.result,
            stage.result.trace,
        )
        self.visits = {visit.op: visit for visit in self.trace.visits}
        """For an op of the input its turn in the walk, for a new op its first visit."""
        self.order: dict[Attempt, int] = {}
        """The attempts whose work stands, numbered as they began."""
        self._editors: dict[tuple[Edit, Operation], Attempt] = {}
        for attempt in _standing(self.trace.visits):
            self.order[attempt] = len(self.order)
            self._editors.update(dict.fromkeys(attempt.changes, attempt))
            for visit in attempt.visits:
                self.visits.setdefault(visit.op, visit)

    def editor(self, op: Operation, *edits: Edit) -> Attempt | None:
        """The attempt that made one of these edits to `op`, and was not undone."""
        return next(filter(None, (self._editors.get((edit, op)) for edit in edits)), None)


def _standing(visits: list[Visit]) -> Iterator[Attempt]:
    for visit in visits:
        for attempt in visit.attempts:
            if attempt.outcome is Outcome.APPLIED:
                yield attempt
                yield from _standing(attempt.visits)


def marks(listing: Listing, labelled: Iterable[tuple[Operation, str, bool]]) -> tuple[Mark, ...]:
    """An excerpt from each op, its label, and whether the fault is there."""
    lines = listing.text.split("\n")
    shown = ((listing.line_of(op), rest) for op, *rest in labelled if op in listing)
    return excerpt(
        Mark(line, shortened(lines[line - 1].strip()), str(label), bool(primary))
        for line, (label, primary) in shown
    )


def at_fault(listing: Listing, ops: list[Operation], label: str) -> tuple[Mark, ...]:
    return marks(listing, ((op, label, True) for op in ops[: MAX_MARKS // 2]))


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())
