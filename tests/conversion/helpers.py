"""Small conversions on made-up ops: `a` is illegal, `c` and `d` are legal, i64 becomes i32."""

from xdsl.dialects.builtin import UnregisteredOp, i32, i64

from toycomp.conversion import (
    ConversionConfig,
    ConversionPattern,
    ConversionTarget,
    TypeConverter,
    apply_partial_conversion,
)
from toycomp.dialects import parse
from toycomp.ir import op_name

CONST_AND_USE = """\
%x = "a.const"() : () -> i64
"d.use"(%x) : (i64) -> ()
"""


def new(name, operands=(), types=(), **more):
    return UnregisteredOp.with_name(name).create(operands=operands, result_types=types, **more)


def narrowing():
    converter = TypeConverter()
    converter.add_conversion(lambda type: i32 if type == i64 else type)
    return converter


def usual_target():
    target = ConversionTarget()
    target.add_illegal_dialect("a")
    target.add_legal_dialect("c", "d", "func", "cf", "builtin")
    return target


def pattern(root, rewrite, converter=None, name="P", **fields):
    fields |= {"root": root, "match_and_rewrite": staticmethod(rewrite)}
    return type(name, (ConversionPattern,), fields)(converter)


def lowering(root, to, converter=None, **fields):
    def rewrite(op, adaptor, rewriter):
        types = narrowing().convert_types(op.result_types)
        rewriter.replace_op(op, new(to, adaptor.operands, types))

    return pattern(root, rewrite, converter, name=f"{root}->{to}", **fields)


def convert(text, *patterns, target=None, **options):
    module = parse(text) if isinstance(text, str) else text
    config = ConversionConfig(**options)
    return apply_partial_conversion(module, target or usual_target(), patterns, config)


def names(result):
    found = [op_name(op) for op in result.module.walk()][1:]
    return [name.replace("builtin.unrealized_conversion_cast", "cast") for name in found]
