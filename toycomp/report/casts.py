"""The casts of a program: which cancel, which stay, and whom to blame for those that stay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from toycomp.report.cancelling import Cancellation
from toycomp.report.graph import CAST, Block, Op, Program, Value

# These only carry a value from one type system to another. The fault is beyond them.
BRIDGES = frozenset({
    "bufferization.to_tensor", "bufferization.to_buffer", "bufferization.to_memref",
    "memref.tensor_load", "memref.buffer_cast",
    "torch_c.to_builtin_tensor", "torch_c.from_builtin_tensor",
    "torch_c.to_i1", "torch_c.from_i1", "torch_c.to_i64", "torch_c.from_i64",
    "torch_c.to_f64", "torch_c.from_f64",
})  # fmt: skip
_LINKS = BRIDGES | {CAST}

MAX_BRANCHES = 16
"""Past this many branches to one block, one op of each name stands for all, to keep time linear."""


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
    producers: list[Op] = field(default_factory=list)
    users: list[Op] = field(default_factory=list)
    """Its users once the casts that cancel are gone."""
    kind: Kind = Kind.UNKNOWN
    fate: Fate = Fate.CANCELLING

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
    `used_elsewhere` are casts whose users may lie outside the text. `likeliest` chooses among
    the unconverted ops around one chain, where there is a reason to.
    """

    def __init__(
        self,
        program: Program,
        unconverted: Callable[[Op], bool] | None = None,
        kinds: Mapping[Op, Kind] | None = None,
        built: Iterable[Op] = (),
        used_elsewhere: Iterable[Op] = (),
        likeliest: Callable[[list[Op]], list[Op]] = list,
    ) -> None:
        self.program = program
        self._unconverted = unconverted
        self._likeliest = likeliest
        built = set(built)
        self.by_op = {
            op: Cast(op, op.operands, op.results)
            for op in program.ops
            if op.name == CAST or op in built
        }
        self.casts = list(self.by_op.values())
        self._branches: dict[Block, list[Op]] = {}
        for op in built & self.by_op.keys():
            cast = self.by_op[op]
            cast.fate, cast.producers = Fate.BUILT, self._suppliers(op.operands)
            cast.users = [user for value in op.results for user in value.users]
        self._reconcile(set(used_elsewhere))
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
                    if op not in seen and op.name in _LINKS:
                        seen.add(op)
                        links.append(op)
            bridges = _in_order(op for op in links if op.name in BRIDGES)
            ends = (op for link in links for op in self._suspects(link) if op.name not in _LINKS)
            casts = [self.by_op[op] for op in _in_order(links) if op.name == CAST]
            chains.append(Chain(casts, bridges, self._likeliest(_in_order(ends)) or bridges))
        return chains

    def operands_of(self, op: Op) -> list[Value]:
        """What `op` uses once the casts that cancel are gone."""
        return self._cancellation.inputs(op)

    def producers_of(self, op: Op) -> list[Op]:
        cast = self.by_op.get(op)
        return cast.producers if cast else self._suppliers(self.operands_of(op))

    def users_of(self, op: Op) -> list[Op]:
        """Who uses a cast or a bridge once the casts that cancel are gone."""
        cast = self.by_op.get(op)
        return cast.users if cast else self._users_after(op)

    def __str__(self) -> str:
        counts = Counter(f"{cast.fate} cast {cast}" for cast in self.casts)
        return "\n".join(f"{count} x {text}" for text, count in counts.items()) or "No casts."

    def _reconcile(self, used_elsewhere: set[Op]) -> None:
        """Notes what `reconcile-unrealized-casts` would do, without touching the program."""
        casts = [cast.op for cast in self.casts if cast.fate is not Fate.BUILT]
        outsider = [Op("", 0)]
        self._cancellation = Cancellation[Op, Value](
            casts,
            lambda owner: owner is not None and owner.name == CAST,
            lambda value: outsider if value.owner in used_elsewhere else value.users,
        )
        live = self._cancellation.live
        self._users: dict[Value, list[Op]] = {}
        for value in (
            value for op in self.program.ops if op.name in _LINKS for value in op.results
        ):
            users = self._users.setdefault(self._cancellation.resolve(value), [])
            users += (user for user in value.users if user.name != CAST or user in live)
        for op in casts:
            cast = self.by_op[op]
            cast.operands, cast.users = self.operands_of(op), self._users_after(op)
            cast.producers = self._suppliers(cast.operands)
            cast.fate = Fate.LIVE if op in live else Fate.CANCELLING

    def _users_after(self, op: Op) -> list[Op]:
        return [user for value in op.results for user in self._users.get(value, ())]

    def _suppliers(self, values: list[Value]) -> list[Op]:
        ops: list[Op] = []
        for value in values:
            block = value.block
            if block and len(block.branches) > MAX_BRANCHES:
                if block not in self._branches:
                    self._branches[block] = list({op.name: op for op in block.branches}.values())
                ops += self._branches[block]
            else:
                ops += value.suppliers
        return ops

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
