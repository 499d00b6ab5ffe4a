"""`toy.print` becomes loops that print one number at a time, and a line for each row."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects.printf import PrintFormatOp

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
)
from toycomp.dialects import toy
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass
from toycomp.lowerings.converters import bufferizing_converter
from toycomp.lowerings.loops import Indices, Inserter, load, loop_nest, shape_of


class PrintLowering(ConversionPattern):
    root = toy.PrintOp

    def match_and_rewrite(
        self, op: toy.PrintOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        shape = shape_of(op.input)

        def print_row(builder: Inserter, row: Indices) -> None:
            def print_number(builder: Inserter, column: Indices) -> None:
                builder.insert(PrintFormatOp("{} ", load(builder, adaptor.input, row + column)))

            loop_nest(builder, shape[-1:], print_number)
            builder.insert(PrintFormatOp("\n"))

        loop_nest(rewriter, shape[:-1], print_row)
        rewriter.erase_op(op)


@dataclass(frozen=True)
class ToyPrint(ConversionPass):
    """Turns `toy.print` into loops around `printf.print_format`."""

    name = "convert-toy-print"

    def conversion(self) -> Conversion:
        target = ConversionTarget()
        target.add_legal_dialect("arith", "memref", "printf", "scf")
        target.add_illegal_op(toy.PrintOp)
        return Conversion(target, [PrintLowering(bufferizing_converter())])
