"""What the stock patterns share: a converter, and results that may become several."""

from itertools import islice

from xdsl.ir import Operation

from toycomp.conversion.errors import ConversionError
from toycomp.conversion.pattern import ConversionPattern
from toycomp.conversion.rewriter import ConversionPatternRewriter
from toycomp.conversion.type_converter import TypeConverter


class RetypingPattern(ConversionPattern):
    one_to_n = True

    def __init__(self, type_converter: TypeConverter, benefit: int | None = None) -> None:
        super().__init__(type_converter, benefit)

    @property
    def converter(self) -> TypeConverter:
        if self.type_converter is None:
            raise ConversionError("this pattern needs a type converter")
        return self.type_converter

    def replace_results(
        self, op: Operation, new: Operation, rewriter: ConversionPatternRewriter
    ) -> None:
        """Give each result of `op` as many results of `new` as its type has become."""
        results = iter(new.results)
        groups = [
            tuple(islice(results, len(self.converter.convert(type) or ())))
            for type in op.result_types
        ]
        rewriter.replace_op_with_multiple(op, groups)
