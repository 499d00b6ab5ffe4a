"""What has become of a value: the question behind every adaptor.

A value's *chain* starts with the value, and each next entry is what the one before leads to.
An entry is a tuple, since one value can become several. `deferred` and `immediate` say where
entries lead, with rollback on and off.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Block, Operation, SSAValue

from toycomp.conversion.adaptor import Values
from toycomp.conversion.casts import Casts
from toycomp.conversion.state import State
from toycomp.conversion.type_converter import TypeConverter, Types


class Replacements(ABC):
    def __init__(self, state: State, casts: Casts) -> None:
        self.state = state
        self.casts = casts

    def remap(
        self, value: SSAValue, converter: TypeConverter | None, location: LocationAttr
    ) -> Values | None:
        """The adaptor's values for one operand, or None if its type cannot be converted."""
        if converter is None:
            return self.latest(self.chain(value))
        types = converter.convert(value.type)
        if not types:
            return None if types is None else ()
        chain = self.chain(value)
        if found := last_of_types(chain, types):
            return found
        latest = self.latest(chain)
        cast = self.casts.to_converted(value, latest, types, converter, location)
        self.share(latest, cast)
        return cast

    def latest(self, chain: list[Values]) -> Values:
        """The last entry that is a real replacement, not just a cast to another type."""
        for entry in reversed(chain):
            if not self.casts.only_adjust_types(entry):
                return entry
        return chain[0]

    def chain(self, value: SSAValue) -> list[Values]:
        entry: Values | None = (value,)
        chain: list[Values] = []
        while entry:
            chain.append(entry)
            entry = self.leads_to(entry) if len(entry) == 1 else self._follow_several(entry)
        return chain

    def _follow_several(self, entry: Values) -> Values | None:
        """Follow each member or, if none leads anywhere, the tuple as a whole."""
        each = tuple(new for value in entry for new in self.leads_to((value,)) or (value,))
        return each if each != entry else self.leads_to(entry)

    @abstractmethod
    def leads_to(self, entry: Values) -> Values | None:
        """The next entry of a chain."""

    @abstractmethod
    def share(self, inputs: Values, cast: Values) -> None:
        """Offer a new cast to later users of its inputs."""

    @abstractmethod
    def replace_op(
        self, op: Operation, groups: Sequence[Values], converter: TypeConverter | None
    ) -> None:
        """Each result gives way to its group. An empty group erases the result."""

    @abstractmethod
    def replace_value(self, old: SSAValue, new: Values, converter: TypeConverter | None) -> None:
        """Like `replace_op` for one value, whose definition stays."""

    @abstractmethod
    def erase_block(self, block: Block) -> None:
        """The block has left its region; its ops go with it."""

    @abstractmethod
    def commit(self) -> None:
        """Carry out whatever was put off."""


def last_of_types(chain: list[Values], types: Types) -> Values | None:
    for entry in reversed(chain):
        if tuple([value.type for value in entry]) == types:
            return entry
    return None
