"""A listing with what to notice on each line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from xdsl.ir import Operation

from toycomp.conversion import ConversionTarget
from toycomp.ir import Listing, op_name
from toycomp.report.graph import CAST
from toycomp.scenarios.narration import ruled


class Mark(StrEnum):
    CHANGED = "changed"
    CAST = "cast"
    BLAMED = "blamed"
    """It keeps a cast alive."""
    CURRENT = "current"
    REPLACED = "replaced"
    """Replaced or erased, but in the IR until the commit."""
    NEW = "new"


class Line(NamedTuple):
    number: int
    text: str
    marks: frozenset[Mark] = frozenset()
    op: str = ""
    """The name of the op that starts on this line."""
    legality: str = ""
    """Legal, illegal or unknown. Empty where no target has a say."""
    rule: str = ""
    """The legality as a phrase, with the rule that decides it."""


@dataclass(frozen=True, repr=False)
class MarkedListing:
    text: str
    lines: tuple[Line, ...]

    def marked(self, mark: Mark) -> list[Line]:
        return [line for line in self.lines if mark in line.marks]

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


def marked_listing(
    listing: Listing,
    marked_ops: Mapping[Mark, Iterable[Operation]],
    verdicts: Mapping[Operation, tuple[str, str]] | None = None,
) -> MarkedListing:
    """Casts are marked unasked. `verdicts` has the legality and the rule of each op."""
    starting: dict[int, Operation] = {}
    for op in listing.root.walk():
        # An implied terminator has no line of its own.
        if op in listing and not _is_implied(op, listing):
            starting[listing.line_of(op)] = op
    marks = {number: {Mark.CAST} for number, op in starting.items() if op.name == CAST}
    for mark, ops in marked_ops.items():
        for op in ops:
            if op in listing and starting.get(listing.line_of(op)) is op:
                lines = listing.lines_of(op)
                for number in lines if mark is Mark.REPLACED else lines[:1]:
                    marks.setdefault(number, set()).add(mark)

    def line(number: int, text: str) -> Line:
        op = starting.get(number)
        about = (op_name(op), *(verdicts or {}).get(op, ())) if op else ()
        return Line(number, text, frozenset(marks.get(number, ())), *about)

    texts = listing.text.split("\n")
    return MarkedListing(listing.text, tuple(line(n, text) for n, text in enumerate(texts, 1)))


def legalities(root: Operation, target: ConversionTarget) -> dict[Operation, tuple[str, str]]:
    """The target's answer for each op, as the IR stands."""

    def judged(op: Operation) -> Iterator[tuple[Operation, tuple[str, str]]]:
        ruling = target.judge(op)
        yield op, (ruling.legality, ruled(ruling))
        for child in (
            each for region in op.regions for block in region.blocks for each in block.ops
        ):
            if ruling.recursive:
                inside = (
                    "legal",
                    f"legal, because it is inside `{op_name(op)}`, which is recursively legal",
                )
                yield from ((each, inside) for each in child.walk())
            else:
                yield from judged(child)

    return dict(judged(root))


def unchanged(twins: Mapping[Operation, Operation], root: Operation) -> dict[Operation, Operation]:
    """Of the ops now under `root`, those that are still like their originals, and these."""
    return {op: twins[op] for op in root.walk() if op in twins and _look(op) == _look(twins[op])}


def _look(op: Operation) -> object:
    arguments = [block.arg_types for region in op.regions for block in region.blocks]
    return op.operand_types, op.result_types, op.attributes, op.properties, arguments


def _is_implied(op: Operation, listing: Listing) -> bool:
    parent = op.parent_op()
    if op.next_op or parent is None or op is listing.root:
        return False
    return listing.line_of(op) == listing.lines_of(parent)[-1]
