"""xDSL with what it lacks: parsing with locations, listings with lines, a stricter `verify`."""

from toycomp.ir.constants import MAX_ELEMENTS
from toycomp.ir.errors import IRError, Position, op_name, position
from toycomp.ir.listing import Listing
from toycomp.ir.parsing import MAX_NESTING, MAX_OPS, parse
from toycomp.ir.printing import ExactPrinter
from toycomp.ir.verifying import verify

__all__ = [
    "MAX_ELEMENTS",
    "MAX_NESTING",
    "MAX_OPS",
    "ExactPrinter",
    "IRError",
    "Listing",
    "Position",
    "op_name",
    "parse",
    "position",
    "verify",
]
