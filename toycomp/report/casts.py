"""The casts of a program: which cancel, which stay, and whom to blame for those that stay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from toycomp.report.cancelling import round_trip_inputs
from toycomp.report.graph import CAST, Op, Program, Value

# These only carry a value from one type system to another. The fault is beyond them.
BRIDGES = frozenset({
    "bufferization.to_tensor", "bufferization.to_buffer", "bufferization.to_memref",
    "memref.tensor_load", "memref.buffer_cast",
    "torch_c.to_builtin_tensor", "torch_c.from_builtin_tensor",
    "torch_c.to_i1", "torch_c.from_i1", "torch_c.to_i64", "torch_c.from_i64",
    "torch_c.to_f64", "torch_c.from_f64",
})  # fmt: skip


class Kind(StrEnum):
    SOURCE = "source"
    """Back to the old type, for a user that was not converted."""
    TARGET = "target"
    """On to the new type, from a producer that was not converted."""
    UNKNOWN = "unknown"


class Fate(StrEnum):
    LIVE = "live"
    CANCELLING = "cancelling"
    """`reconcile-unrealized-casts` removes it: it closes a round trip, or nothing needs it."""
    BUILT = "built"
    """A materialization callback put a real op in its place."""


@dataclass(slots=True, eq=False)
class Cast:
    op: Op
    """The op as the text has it."""
    operands: list[Value]
    """Its operands once the casts that cancel are gone."""
    results: list[Value]
    users: list[Op] = field(default_factory=list)
    """Its users once the casts that cancel are gone."""
    kind: Kind = Kind.UNKNOWN
    fate: Fate = Fate.CANCELLING

    @property
    def producers(self) -> list[Op]:
        return [op for value in self.operands for op in value.suppliers]

    @property
    def from_types(self) -> str:
        return ", ".join(value.type or "?" for value in self.operands) or "()"

    @property
    def to_types(self) -> str:
        return ", ".join(value.type or "?" for value in self.results) or "()"

    def __str__(self) -> str:
        return f"from `{self.from_types}` to `{self.to_types}`"


@dataclass(slots=True, eq=False)
class Chain:
    """Live casts and bridges that feed one another, and so stay or go together."""

    casts: list[Cast]
    bridges: list[Op]
    blamed: list[Op]
    """The unconverted ops at its ends; failing those, its bridges. Empty: nobody to blame."""


class CastGraph:
    """Every cast of a program, with its neighbours.

    A caller says what it knows, and the rest is inferred. `unconverted` tells the ops that
    should have been converted; without it, a source cast is blamed on its users and a target
    cast on its producers. `built` are the ops that callbacks put in the place of casts.
    `used_elsewhere` are casts whose users may lie outside the text.
    """

    def __init__(
        self,
        program: Program,
        unconverted: Callable[[Op], bool] | None = None,
        kinds: Mapping[Op, Kind] | None = None,
        built: Iterable[Op] = (),
        used_elsewhere: Iterable[Op] = (),
    ) -> None:
        self.program = program
        self._unconverted = unconverted
        built = set(built)
        self.by_op = {
            op: Cast(op, op.operands, op.results)
            for op in program.ops
            if op.name == CAST or op in built
        }
        self.casts = list(self.by_op.values())
        for op in built & self.by_op.keys():
            self.by_op[op].fate = Fate.BUILT
            self.by_op[op].users = [user for value in op.results for user in value.users]
        self._replacements: dict[Value, Value] = {}
        self._reconcile(used_elsewhere)
        self.live = [cast for cast in self.casts if cast.fate is Fate.LIVE]
        self.cancelling = [cast for cast in self.casts if cast.fate is Fate.CANCELLING]
        for cast in self.casts:
            cast.kind = (kinds or {}).get(cast.op) or self._infer_kind(cast)

    @cached_property
    def culprits(self) -> list[Op]:
        """The unconverted ops that use a live cast or supply one."""
        return _in_order(op for cast in self.live for op in self._suspects(cast.op))

    @cached_property
    def blamed(self) -> list[Op]:
        """The same, looking through bridges."""
        return _in_order(self.chains_blamed_on)

    @cached_property
    def chains_blamed_on(self) -> dict[Op, list[Chain]]:
        chains: dict[Op, list[Chain]] = {}
        for chain in self.chains:
            for op in chain.blamed:
                chains.setdefault(op, []).append(chain)
        return chains

    @cached_property
    def chains(self) -> list[Chain]:
        chains: list[Chain] = []
        seen: set[Op] = set()
        for first in self.live:
            if first.op in seen:
                continue
            seen.add(first.op)
            links = [first.op]
            for link in links:
                for op in (*self.producers_of(link), *self.users_of(link)):
                    if op not in seen and self._is_link(op):
                        seen.add(op)
                        links.append(op)
            bridges = _in_order(op for op in links if op.name in BRIDGES)
            ends = (op for link in links for op in self._suspects(link) if not self._is_link(op))
            casts = [self.by_op[op] for op in _in_order(links) if op.name == CAST]
            chains.append(Chain(casts, bridges, _in_order(ends) or bridges))
        return chains

    def operands_of(self, op: Op) -> list[Value]:
        """What `op` uses once the casts that cancel are gone."""
        return [self._resolve(value) for value in op.operands]

    def producers_of(self, op: Op) -> list[Op]:
        return [supplier for value in self.operands_of(op) for supplier in value.suppliers]

    def users_of(self, op: Op) -> list[Op]:
        return [user for value in op.results for user in self._users.get(value, ())]

    def __str__(self) -> str:
        counts = Counter(f"{cast.fate} cast {cast}" for cast in self.casts)
        return "\n".join(f"{count} x {text}" for text, count in counts.items()) or "No casts."

    def _reconcile(self, used_elsewhere: Iterable[Op]) -> None:
        """Does what `reconcile-unrealized-casts` would, without touching the program."""
        unrealized = [cast for cast in self.casts if cast.fate is not Fate.BUILT]
        for cast in unrealized:
            if inputs := round_trip_inputs(self._updated(cast), self._cast_feeding):
                self._replacements.update(zip(cast.results, inputs, strict=True))

        # A cast lives if a real op needs it, directly or through other casts.
        self._users: dict[Value, list[Op]] = {}
        needing = [op for op in self.program.ops if op.name != CAST] if unrealized else []

        def keep(cast: Cast | None) -> None:
            if cast and cast.fate is Fate.CANCELLING:
                cast.fate = Fate.LIVE
                needing.append(cast.op)

        for op in used_elsewhere:
            for value in op.results:
                keep(self._cast_giving(self._resolve(value)))
        for op in needing:
            for value in op.operands:
                if value.owner and (value.owner.name == CAST or value.owner.name in BRIDGES):
                    value = self._resolve(value)
                    self._users.setdefault(value, []).append(op)
                    keep(self._cast_giving(value))
        for cast in unrealized:
            self._updated(cast).users = self.users_of(cast.op)

    def _resolve(self, value: Value) -> Value:
        passed: list[Value] = []
        while value in self._replacements:
            passed.append(value)
            value = self._replacements[value]
        for each in passed:  # So that a long chain is walked once.
            self._replacements[each] = value
        return value

    def _updated(self, cast: Cast) -> Cast:
        cast.operands = self.operands_of(cast.op)
        return cast

    def _cast_giving(self, value: Value) -> Cast | None:
        op = value.defining_op
        return self.by_op[op] if op and op.name == CAST else None

    def _cast_feeding(self, cast: Cast) -> Cast | None:
        feeding = self._cast_giving(cast.operands[0]) if cast.operands else None
        return self._updated(feeding) if feeding and feeding.results == cast.operands else None

    def _is_link(self, op: Op) -> bool:
        return op.name == CAST or op.name in BRIDGES

    def _suspects(self, link: Op) -> Iterator[Op]:
        kind = self.by_op[link].kind if link in self.by_op else Kind.UNKNOWN
        known = self._unconverted is not None
        if known or kind is not Kind.SOURCE:
            yield from self._unconverted_among(self.producers_of(link))
        if known or kind is not Kind.TARGET:
            yield from self._unconverted_among(self.users_of(link))

    def _unconverted_among(self, ops: Sequence[Op]) -> list[Op]:
        unconverted = self._unconverted
        return [op for op in ops if op.name != CAST and (not unconverted or unconverted(op))]

    def _infer_kind(self, cast: Cast) -> Kind:
        if self._unconverted is None:
            return Kind.UNKNOWN
        old_producer = bool(self._unconverted_among(cast.producers))
        old_user = bool(self._unconverted_among(cast.users))
        if old_producer == old_user:
            return Kind.UNKNOWN
        return Kind.SOURCE if old_user else Kind.TARGET


def _in_order(ops: Iterable[Op]) -> list[Op]:
    return sorted(dict.fromkeys(ops), key=lambda op: op.line)
