"""Small conversions, written as a learner would write them in a cell."""

from xdsl.dialects.builtin import UnregisteredOp, i32, i64

from toycomp.conversion import ConversionPattern, ConversionTarget, TypeConverter

PROGRAM = """\
func.func @f() {
  %0 = "a.make"() : () -> i32
  "a.use"(%0) : (i32) -> ()
  return
}
"""


def new(name, operands=(), types=()):
    return UnregisteredOp.with_name(name).create(operands=operands, result_types=types)


def widening(to=i64):
    converter = TypeConverter()
    converter.add_conversion(lambda type: type)
    converter.add_conversion(lambda type: to if type == i32 else None)
    return converter


def target(legal=(), illegal=()):
    made = ConversionTarget()
    for action, names in [("legal", ["builtin", "func", "cf", "b", *legal]), ("illegal", illegal)]:
        for name in names:
            getattr(made, f"add_{action}_{'op' if '.' in name else 'dialect'}")(name)
    return made


def pattern(root, rewrite, converter=None, **attributes):
    members = {"root": root, "match_and_rewrite": staticmethod(rewrite), **attributes}
    return type(root.partition(".")[2].capitalize(), (ConversionPattern,), members)(converter)


def becomes(name, types=None):
    def rewrite(op, adaptor, rewriter):
        results = op.result_types if types is None else types
        rewriter.replace_op_with_new_op(op, new(name, adaptor.operands, results))

    return rewrite


def erase(op, adaptor, rewriter):
    rewriter.erase_op(op)
