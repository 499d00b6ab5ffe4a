"""What to draw of a cast graph: nodes and edges, with alike casts grouped. Views do the drawing."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from toycomp.report.casts import BRIDGES, Cast, CastGraph, Fate
from toycomp.report.graph import Op, Value

MAX_NODES = 60
GROUP_ABOVE = 6
"""Up to this many casts, each is drawn by itself."""


@dataclass(eq=False)
class Node:
    """An op or a value, or several that are alike."""

    subject: Op | Value
    """A value is a block argument or, if it has no owner, is defined outside the text."""
    cast: Cast | None = None
    blamed: bool = False
    members: dict[Op | Value, int] = field(default_factory=dict)
    """All that the node stands for, each with its line (0 if it has none)."""

    @property
    def label(self) -> str:
        return self.subject.name

    @property
    def detail(self) -> str:
        """What to say under the label, such as `source, live` or `argument of scf.for`."""
        if self.cast:
            return ", ".join(word for word in (self.cast.kind, self.cast.fate) if word != "unknown")
        if isinstance(self.subject, Op):
            return ""
        block, owner = self.subject.block, self.subject.owner
        if block is None:
            return "defined elsewhere"
        return f"argument of {owner.name if block.is_entry and owner else block.label}"

    @property
    def count(self) -> int:
        return len(self.members)

    @property
    def lines(self) -> list[int]:
        return sorted(set(self.members.values()) - {0})


class Edge(NamedTuple):
    source: Node
    target: Node
    type: str
    """Empty where the text does not tell."""


class Diagram(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    left_out: int
    """How many ops and arguments were past the limit."""


def diagram(graph: CastGraph, whole: bool = False, limit: int = MAX_NODES) -> Diagram:
    """The casts with their producers and users, and on through bridges; or the `whole` program."""
    bridges = [op for chain in graph.chains for op in chain.bridges]
    casts = [cast.op for cast in sorted(graph.casts, key=lambda cast: cast.fate is not Fate.LIVE)]
    live = len(graph.live)
    centres = [*casts[:live], *bridges, *casts[live:], *(graph.program.ops if whole else ())]
    grouped = not whole and len(casts) > GROUP_ABOVE
    blamed = set(graph.blamed)
    nodes: dict[Hashable, Node] = {}
    edges: dict[Edge, None] = {}
    left_out: set[Op | Value] = set()

    def node_for(subject: Op | Value, is_user: bool = False) -> Node | None:
        is_op = isinstance(subject, Op)
        cast = graph.by_op.get(subject) if is_op else None
        is_blamed = subject in blamed if is_op else _is_entry_argument_of(subject, blamed)
        key = _likeness(subject, cast, is_blamed, is_user) if grouped else subject
        if key not in nodes:
            if len(nodes) == limit:
                left_out.add(subject)
                return None
            nodes[key] = Node(subject, cast, is_blamed)
        nodes[key].members[subject] = _line(subject)
        return nodes[key]

    def connect(source: Node | None, target: Node | None, value: Value) -> None:
        if source and target:
            edges[Edge(source, target, value.type)] = None

    followed: set[Value] = set()
    for op in centres:
        centre = node_for(op)
        for value in op.operands if centre else ():
            source = node_for(value.defining_op or value)
            connect(source, centre, value)
            if value.block and value not in followed:
                followed.add(value)
                for branch in value.block.branches:
                    connect(node_for(branch), source, value)
        for value in op.results if centre else ():
            for user in value.users:
                connect(centre, node_for(user, is_user=True), value)
    return Diagram(list(nodes.values()), list(edges), len(left_out))


def _likeness(subject: Op | Value, cast: Cast | None, blamed: bool, is_user: bool) -> Hashable:
    if cast:
        return cast.op.name, cast.kind, cast.fate, cast.from_types, cast.to_types
    if isinstance(subject, Value):
        return subject.type, Node(subject).detail, blamed
    # Converted ops stand apart as producers and as users, so that the picture reads one way.
    return subject.name, blamed, is_user and not blamed and subject.name not in BRIDGES


def _is_entry_argument_of(value: Value, ops: set[Op]) -> bool:
    return value.block is not None and value.block.is_entry and value.owner in ops


def _line(subject: Op | Value) -> int:
    if isinstance(subject, Op):
        return subject.line
    return subject.block.line if subject.block else 0
