"""Which casts cancel, and which stay live: the rule of `reconcile-unrealized-casts`.

It only reads the graph, and serves xDSL's ops and the neutral graph's alike.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar


class ValueLike(Protocol):
    @property
    def type(self) -> Any: ...
    @property
    def owner(self) -> Any: ...


class OpLike(Protocol):
    @property
    def operands(self) -> Sequence[Any]: ...
    @property
    def results(self) -> Sequence[Any]: ...


Op = TypeVar("Op", bound=OpLike)
Value = TypeVar("Value", bound=ValueLike)


class Cancellation(Generic[Op, Value]):
    """What reconciling `casts`, one after the other, would do.

    `is_cast` is asked of a value's owner. A cast looks back through every cast, also through
    those that are not among `casts`; only `casts` can cancel or die.
    """

    def __init__(
        self,
        casts: Sequence[Op],
        is_cast: Callable[[Any], bool],
        users: Callable[[Value], Iterable[Op]],
    ) -> None:
        self._is_cast = is_cast
        self._stand_ins: dict[Value, Value] = {}
        self.cancelled: set[Op] = set()
        """Casts that end a round trip: earlier values take over their uses."""
        starts = self._input_types(casts)
        for cast in casts:
            suppliers = starts.get(_types(cast.results), ())
            may_return = any(supplier is not cast for supplier in suppliers)
            if may_return and (start := self._round_trip_start(cast)):
                self._stand_ins.update(zip(cast.results, start, strict=True))
                self.cancelled.add(cast)
        self.live: set[Op] = self._live_among(set(casts), users)
        """Casts that something other than a dead cast would still use. The rest would go."""

    def resolve(self, value: Value) -> Value:
        """The value that the users of `value` would use instead, or `value` itself."""
        if value not in self._stand_ins:
            return value
        passed: list[Value] = []
        while value in self._stand_ins:
            passed.append(value)
            value = self._stand_ins[value]
        self._stand_ins.update(dict.fromkeys(passed, value))
        return value

    def inputs(self, cast: Op) -> list[Value]:
        return [self.resolve(operand) for operand in cast.operands]

    def _input_types(self, casts: Sequence[Op]) -> dict[tuple[Any, ...], set[Any]]:
        """Where a round trip could start: the types that casts take, and who supplies them.

        Knowing this spares a long chain the look back.
        """
        seen, waiting = set(casts), list(casts)
        while waiting:
            for operand in waiting.pop().operands:
                if self._is_cast(operand.owner) and operand.owner not in seen:
                    seen.add(operand.owner)
                    waiting.append(operand.owner)
        starts: dict[tuple[Any, ...], set[Any]] = {}
        for cast in seen:
            if cast.operands:
                starts.setdefault(_types(cast.operands), set()).add(cast.operands[0].owner)
        return starts

    def _round_trip_start(self, cast: Op) -> list[Value] | None:
        """Look back, from cast to feeding cast, for inputs of the types that `cast` gives."""
        wanted, seen = _types(cast.results), set[Op]()
        current = cast
        while current not in seen and (inputs := self.inputs(current)):
            seen.add(current)
            if _types(inputs) == wanted:
                in_cycle = any(value.owner is cast for value in inputs)
                return None if in_cycle else inputs
            current = inputs[0].owner
            if not self._is_cast(current) or list(current.results) != inputs:
                break
        return None

    def _live_among(self, casts: set[Op], users: Callable[[Value], Iterable[Op]]) -> set[Op]:
        needed = [
            self.resolve(result)
            for cast in casts
            for result in cast.results
            if any(user not in casts for user in users(result))
        ]
        live: set[Op] = set()
        while needed:
            owner = needed.pop().owner
            if owner in casts and owner not in live:
                live.add(owner)
                needed += self.inputs(owner)
        return live


def _types(values: Iterable[ValueLike]) -> tuple[Any, ...]:
    return tuple(value.type for value in values)
