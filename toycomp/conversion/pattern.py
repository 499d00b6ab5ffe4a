"""Conversion patterns: one way each to get rid of one kind of op."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from toycomp.conversion.errors import ConversionError
from toycomp.conversion.names import OpKind
from toycomp.conversion.type_converter import TypeConverter

if TYPE_CHECKING:
    from toycomp.conversion.adaptor import Adaptor
    from toycomp.conversion.rewriter import ConversionPatternRewriter


@dataclass(frozen=True)
class OpInterface:
    """A root that is not one op, but each of several."""

    name: str
    ops: Sequence[OpKind]


ANY_OP = OpInterface("any op", ())


class ConversionPattern:
    """Subclass it, set `root`, and write `match_and_rewrite`."""

    root: OpKind | OpInterface
    """The op that the pattern runs on: an op class, an op name, an interface, or `ANY_OP`."""

    benefit: int = 1
    """Of two patterns for one op, that with the higher benefit goes first."""

    generates: Sequence[OpKind] = ()
    """The ops that it says it creates. This only bears on the order of patterns."""

    one_to_n: bool = False
    """Whether it copes with an operand that has become several values, or none."""

    has_bounded_rewrite_recursion: bool = False
    """Whether it may be tried on its own output."""

    type_converter: TypeConverter | None = None
    """With a converter, the adaptor's values have the converted types, and its materialization
    callbacks build the casts that this pattern causes."""

    name: str = "ConversionPattern"
    """For traces and messages. It defaults to the name of the class."""

    def __init_subclass__(cls) -> None:
        cls.name = cls.__dict__.get("name", cls.__name__)

    def __init__(self, type_converter: TypeConverter | None = None, benefit: int | None = None):
        if type_converter is not None:
            self.type_converter = type_converter
        if benefit is not None:
            self.benefit = benefit

    def match_and_rewrite(
        self, op: Any, adaptor: Adaptor, rewriter: ConversionPatternRewriter, /
    ) -> bool | None:
        """Replace, erase or update `op`, through `rewriter` alone.

        To decline, `return rewriter.notify_match_failure(op, "why")`. A pattern that returns
        None without having changed anything has declined too.
        """
        raise ConversionError("it needs `def match_and_rewrite(self, op, adaptor, rewriter)`")

    def __repr__(self) -> str:
        return f"<pattern {self.name}>"
