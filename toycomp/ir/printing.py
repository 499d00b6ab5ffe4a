"""xDSL's printer, mended where it would change a program's meaning."""

from __future__ import annotations

from io import StringIO
from typing import IO

from xdsl.dialects.builtin import BytesAttr, DenseIntOrFPElementsAttr, TensorType
from xdsl.ir import Attribute, TypeAttribute
from xdsl.printer import Printer


class ExactPrinter(Printer):
    def __init__(self, stream: IO[str], generic: bool = False):
        super().__init__(stream, print_generic_format=generic)
        # A memref descriptor takes long to spell. The type is kept so that its id stays taken.
        self._spelled: dict[int, tuple[Attribute, str]] = {}

    def spell(self, type: Attribute) -> str:
        if id(type) not in self._spelled:
            self._spelled[id(type)] = type, str(type)
        return self._spelled[id(type)][1]

    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, TypeAttribute):
            self.print_string(self.spell(attribute))
        elif isinstance(attribute, DenseIntOrFPElementsAttr):
            self.print_string(f"{dense_text(attribute)} : {self.spell(attribute.type)}")
        else:
            super().print_attribute(attribute)

    def print_string(self, text: str, *, indent: int | None = None) -> None:
        if "\n" in text:
            super().print_string(text, indent=indent)
        else:  # The usual case, without xDSL's four calls.
            self.stream.write(text)


def dense_text(dense: DenseIntOrFPElementsAttr) -> str:
    """`dense<...>`. xDSL would print `[0.0, -0.0]` as a splat, because the two compare equal."""
    data, count = dense.data.data, len(dense)
    if count > 1 and data == (first := data[: len(data) // count]) * count:
        # One element prints as a splat does, and spares unpacking them all.
        dense = DenseIntOrFPElementsAttr(TensorType(dense.get_element_type(), []), BytesAttr(first))
    elif count > 1 and dense.is_splat():
        return f'dense<"0x{data.hex().upper()}">'
    dense.print_without_type(Printer(text := StringIO()))
    return text.getvalue()
