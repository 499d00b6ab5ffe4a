"""Parsing `dense<...>`: exactly, quickly, and within a limit."""

from __future__ import annotations

import json
import math
import re
from itertools import chain
from typing import Any

from xdsl.dialects.builtin import AnyFloat, DenseIntOrFPElementsAttr, f64
from xdsl.parser import AttrParser, Parser

MAX_ELEMENTS = 10_000_000
"""How many elements a file's constants may hold. xDSL stores a splat element by element."""

_PLAIN_LIST = re.compile(r"<(\[[-+\d.eE,\[\]\s]*+)>")


class _FloatAwareElement(AttrParser._TensorLiteralElement):
    """In `dense<0x7FF0000000000000>` the digits are a float's bits; xDSL takes their value."""

    def to_type(self, parser: AttrParser, type: Any) -> Any:
        if isinstance(type, AnyFloat) and self.span.text.startswith("0x"):
            bits = self.to_int(parser)
            if bits.bit_length() > type.bitwidth:
                parser.raise_error("hexadecimal float constant out of range for type", self.span)
            return type.unpack(bits.to_bytes(type.compile_time_size, "little"), 1)[0]
        return super().to_type(parser, type)


class ConstantParser(Parser):
    _TensorLiteralElement = _FloatAwareElement  # pyright: ignore[reportAssignmentType]
    elements = 0

    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> DenseIntOrFPElementsAttr:
        """The `type` is None where it follows in the text."""
        if type is not None:
            self.count_elements(type, self.pos)
        return self.parse_as_json(type) or super().parse_dense_int_or_fp_elements_attr(type)

    def _parse_dense_literal_type(self) -> Any:
        start, type = self.pos, super()._parse_dense_literal_type()
        self.count_elements(type, start)
        return type

    def count_elements(self, type: Any, start: int) -> None:
        self.elements += math.prod(type.get_shape())
        if self.elements > MAX_ELEMENTS:
            limit = f"constants hold more than {MAX_ELEMENTS:,} elements, which is the limit"
            self.raise_error(limit, start)

    def parse_as_json(self, type: Any) -> DenseIntOrFPElementsAttr | None:
        """Most lists of f64 are also JSON, which Python reads far faster than xDSL does."""
        start, elements = self.pos, self.elements
        if match := _PLAIN_LIST.match(self.lexer.input.content, start):
            self._resume_from(match.end())
            if type is None:
                self.parse_punctuation(":", " in dense attribute")
                type = self._parse_dense_literal_type()
            if type.element_type == f64 and (numbers := _flat_numbers(match[1], type.get_shape())):
                return DenseIntOrFPElementsAttr.from_list(type, numbers)
            self.elements = elements
            self._resume_from(start)
        return None


def _flat_numbers(text: str, shape: tuple[int, ...]) -> list[float] | None:
    """None unless `text` is JSON of just that shape."""
    try:
        items = [json.loads(text)]
        for size in shape:
            if any(len(item) != size for item in items):
                return None
            items = list(chain.from_iterable(items))
        return list(map(float, items))
    except (ValueError, TypeError, OverflowError):
        return None
