"""A plan for changing a block's arguments."""

from collections.abc import Sequence

from xdsl.ir import Attribute, SSAValue

from toycomp.conversion.errors import ConversionError


class SignatureConversion:
    """What becomes of each of `count` arguments. One that is never mentioned is dropped."""

    def __init__(self, count: int) -> None:
        self.converted_types: list[Attribute] = []
        self.mappings: list[slice | tuple[SSAValue, ...] | None] = [None] * count
        """For each old argument: its share of the new ones, existing values, or nothing."""

    def add_inputs(self, index: int, types: Attribute | Sequence[Attribute]) -> None:
        """Old argument `index` becomes new arguments of these types, after those so far."""
        start = len(self.converted_types)
        self.append_inputs(types)
        if len(self.converted_types) > start:
            self._map(index, slice(start, len(self.converted_types)))

    def append_inputs(self, types: Attribute | Sequence[Attribute]) -> None:
        """Add arguments that stand for no old one."""
        self.converted_types += [types] if isinstance(types, Attribute) else types

    def remap_input(self, index: int, values: SSAValue | Sequence[SSAValue]) -> None:
        """Old argument `index` gives way to values that exist already."""
        self._map(index, (values,) if isinstance(values, SSAValue) else tuple(values))

    def _map(self, index: int, mapping: slice | tuple[SSAValue, ...]) -> None:
        if not 0 <= index < len(self.mappings):
            raise ConversionError(
                f"there is no argument #{index}: this signature has {len(self.mappings)}"
            )
        if self.mappings[index] is not None:
            raise ConversionError(f"argument #{index} of this signature is mapped already")
        self.mappings[index] = mapping
