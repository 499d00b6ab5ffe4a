"""The record of one conversion: every decision of the driver, as data.

    Trace ─▶ Visit (one op, and the rule that judged it)
               └▶ Attempt (one pattern, or a fold)
                    ├▶ Change (one edit)
                    └▶ Visit (each op that the attempt updated or created)

The records hold the ops themselves. An op that has left the IR keeps its name, its location
and its result types, but not its operands.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import TYPE_CHECKING, NamedTuple

from xdsl.ir import Attribute, Operation, SSAValue

if TYPE_CHECKING:
    from toycomp.conversion.pattern import ConversionPattern
    from toycomp.conversion.target import Ruling
    from toycomp.conversion.type_converter import TypeConverter


class Edit(StrEnum):
    CREATED = "created"
    REPLACED = "replaced"
    ERASED = "erased"
    UPDATED = "updated"
    MOVED = "moved"
    CREATED_BLOCK = "created a block in"
    MOVED_BLOCK = "moved a block into"
    ERASED_BLOCK = "erased a block of"
    INLINED_BLOCK = "inlined a block into"
    CONVERTED_BLOCK = "converted a block of"
    REPLACED_VALUE = "replaced a value of"


class Change(NamedTuple):
    """One edit. For an edit to a block, `op` is the op that holds the block."""

    edit: Edit
    op: Operation


class Outcome(StrEnum):
    APPLIED = "applied"
    """The pattern matched, and all that it made is legal. An enclosing attempt may still fail."""
    NO_MATCH = "no_match"
    """The pattern declined, or its operands could not be converted."""
    ROLLED_BACK = "rolled_back"
    """The pattern matched, but its last visit failed, so it was undone."""
    ABORTED = "aborted"
    """The same without rollback: nothing is undone, and the conversion ends."""
    SKIPPED = "skipped"
    """The cycle guard held the pattern back, as it was already open further up."""


@dataclass(slots=True, eq=False)
class Attempt:
    """One pattern tried on one op."""

    pattern: ConversionPattern | None
    """None for a fold."""
    op: Operation
    outcome: Outcome = Outcome.NO_MATCH
    reason: str = ""
    """Why it was declined, skipped or undone."""
    changes: list[Change] = field(default_factory=list[Change])
    visits: list[Visit] = field(default_factory=list["Visit"])

    @property
    def name(self) -> str:
        return self.pattern.name if self.pattern else "fold"

    def ops(self, edit: Edit) -> list[Operation]:
        """The ops that this attempt edited in that way, each once."""
        ops = [change.op for change in self.changes if change.edit is edit]
        return list(dict.fromkeys(ops)) if len(ops) > 1 else ops


@dataclass(slots=True, eq=False)
class Visit:
    """The driver's effort to make one op legal."""

    op: Operation
    ruling: Ruling | None
    """The target's answer when the visit began. None if the op had been replaced by then."""
    legalized: bool = False
    attempts: list[Attempt] = field(default_factory=list[Attempt])


class CastKind(StrEnum):
    SOURCE = "source"
    """From new values back to the old type, for a user that was not converted."""
    TARGET = "target"
    """To the converted type, for the adaptor of a pattern."""


class Fate(StrEnum):
    PENDING = "pending"
    """The conversion has not got to it: it is still running, or it failed without rollback."""
    UNDONE = "undone"
    """It went with the attempt, or the conversion, that caused it."""
    CANCELLED = "cancelled"
    """Values of the types that it gives were at hand, and took over its uses."""
    UNUSED = "unused"
    BUILT = "built"
    """A materialization callback replaced it."""
    LIVE = "live"
    """It is still in the IR."""


@dataclass(slots=True, eq=False)
class Cast:
    """A `builtin.unrealized_conversion_cast` that the driver made."""

    op: Operation
    kind: CastKind
    inputs: tuple[Attribute, ...]
    outputs: tuple[Attribute, ...]
    cause: Attempt
    """The attempt that replaced the value (source), or whose adaptor needed it (target)."""
    original: SSAValue
    """The value that was replaced (source), or the operand that was converted (target)."""
    converter: TypeConverter | None
    """Whose materialization callbacks may build it."""
    fate: Fate = Fate.PENDING
    built: tuple[Operation, ...] = ()
    """The ops that a callback put in its place."""


@dataclass(eq=False)
class Trace:
    visits: list[Visit] = field(default_factory=list[Visit])
    """One for each op of the input that the walk reached, in order."""
    casts: list[Cast] = field(default_factory=list[Cast])
    """In the order in which they were made."""
    unusable: list[ConversionPattern] = field(default_factory=list["ConversionPattern"])
    """Patterns that get no attempt, because they declare an op that cannot become legal."""

    def all_visits(self) -> Iterator[Visit]:
        """Every visit, nested ones included, in the order in which they began."""
        return (entry for entry in _in_order(self.visits) if isinstance(entry, Visit))

    def all_attempts(self) -> Iterator[Attempt]:
        """Every attempt, nested ones included, in the order in which they began."""
        return (entry for entry in _in_order(self.visits) if isinstance(entry, Attempt))

    def __str__(self) -> str:
        from toycomp.conversion.trace_tree import trace_tree

        return trace_tree(self)


def _in_order(visits: list[Visit]) -> Iterator[Visit | Attempt]:
    for visit in visits:
        yield visit
        for attempt in visit.attempts:
            yield attempt
            yield from _in_order(attempt.visits)


class Moment(Enum):
    """When `ConversionConfig.listener` is called. Each comment names what comes with it."""

    JUDGED = "the target has ruled on an op"  # Visit
    REWRITTEN = "a pattern or fold has matched; its output is not yet legalized"  # Attempt
    ATTEMPT_ENDED = "an attempt has its outcome; if it failed, it has been undone"  # Attempt
    GAVE_UP = "nothing could legalize an op"  # Visit
    RESTORED = "the conversion failed, and the input is back"  # None
    COMMITTED = "the replacements have been carried out"  # None
    RECONCILED = "casts that cancel or serve nobody are gone"  # None
    MATERIALIZED = "a callback has built a cast"  # Cast
