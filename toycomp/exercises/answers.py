"""The kinds of thing that a check takes, so that it can tell a wrong call from a wrong answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.ir import Operation
from xdsl.passes import ModulePass

from toycomp.conversion import ConversionPattern, ConversionTarget, TypeConverter
from toycomp.conversion.names import describe


class Kind(NamedTuple):
    phrase: str
    accepts: Callable[[object], bool]


def _instance(phrase: str, *classes: type) -> Kind:
    return Kind(phrase, lambda given: isinstance(given, classes))


def _subclass(phrase: str, base: type) -> Kind:
    return Kind(phrase, lambda given: isinstance(given, type) and issubclass(given, base))


TARGET = _instance("a `ConversionTarget()`", ConversionTarget)
CONVERTER = _instance("a `TypeConverter()`", TypeConverter)
PATTERN = _instance("a pattern, as in `MyLowering()`", ConversionPattern, list)
PATTERNS = _instance("a list of patterns", list, tuple)
PASSES = _instance("a list of passes", list, tuple, str, ModulePass)
MODE = _instance("the name of a mode", str)
PATTERN_CLASS = _subclass("a pattern's class, with no `()` after its name", ConversionPattern)
OP_CLASS = _subclass("an op's class", Operation)
FUNCTION = Kind("a function, with no `()` after its name", callable)


def wanted(kinds: Sequence[Kind]) -> str:
    return "; then ".join(kind.phrase for kind in kinds)


def mismatch(kinds: Sequence[Kind], answer: Sequence[object]) -> str | None:
    """What is wrong with these arguments of `check`, if anything."""
    if len(answer) == len(kinds) and all(
        kind.accepts(given) for kind, given in zip(kinds, answer, strict=True)
    ):
        return None
    given = "; then ".join(map(describe, answer)) or "nothing"
    return f"`check` takes {wanted(kinds)}. It was given {given}."
