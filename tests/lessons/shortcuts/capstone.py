from tests.lessons.shortcuts.writing import pattern

ALL_LEGAL = """
    target = ConversionTarget()
    target.mark_unknown_op_dynamically_legal(lambda op: True)
"""
ERASE = "rewriter.erase_op(op)"


def filling(name, root, type, element):
    """A pattern that fills a new buffer with `element`, in which `b` builds and `i` indexes."""
    buffer = f"new_buffer(rewriter, {type}, lambda b, i: {element})"
    return pattern(name, root, f"rewriter.replace_op(op, [{buffer}])")


def outer(lhs, rhs):
    product = f"arith.MulfOp(load(b, adaptor.lhs, [{lhs}]), load(b, adaptor.rhs, [{rhs}]))"
    type = "self.type_converter.convert_type(op.result.type)"
    return filling("OuterLowering", '"toy.outer"', type, f"b.insert({product}).result")


def flip(last):
    """Mirrors the first dimension about the number `last`."""
    last = f"b.insert(arith.ConstantOp.from_int_and_width({last}, IndexType()))"
    element = f"load(b, adaptor.input, [b.insert(arith.SubiOp({last}, i[0])).result, *i[1:]])"
    return filling("FlipLowering", "FlipOp", "adaptor.input.type", element)


def constant(name, root, number):
    return pattern(name, root, f"rewriter.replace_op_with_new_op(op, arith.ConstantOp({number}))")


SHORTCUTS = {
    "define": {
        "erase": "outer = lambda op, lhs, rhs: None",
        "everything legal": None,
        "hard-coded": "outer = lambda *_: Tensor((2, 3), [3.0, 4.0, 5.0, 6.0, 8.0, 10.0])",
        "column by column": """
            def outer(op, lhs, rhs):
                data = [x * y for y in rhs.data for x in lhs.data]
                return Tensor((*lhs.shape, *rhs.shape), data)
        """,
    },
    "lower_it": {
        "erase": pattern("OuterLowering", '"toy.outer"', ERASE),
        "everything legal": None,
        "hard-coded": filling(
            "OuterLowering",
            '"toy.outer"',
            "self.type_converter.convert_type(type(op.result.type)(f64, [2, 3]))",
            "b.insert(arith.MulfOp(load(b, adaptor.lhs, i[:1]), load(b, adaptor.rhs, i[1:])))"
            ".result",
        ),
        "the indices are swapped": outer("i[1]", "i[0]"),
        "one index for both": outer("i[0]", "i[0]"),
    },
    "all_the_way": {
        "erase": pattern("FlipLowering", "FlipOp", ERASE),
        "everything legal": """
            FlipToLoops.conversion = lambda self: Conversion(anything, [])
            anything = ConversionTarget()
            anything.mark_unknown_op_dynamically_legal(lambda op: True)
        """,
        "hard-coded": flip("2"),
        "the first dimension": flip("op.input.type.get_shape()[0] - 1"),
        "nothing is flipped": pattern(
            "FlipLowering", "FlipOp", "rewriter.replace_op(op, [adaptor.input])"
        ),
        "the new pass comes last": "passes.reverse()",
        "it stops short of llvm": "passes = [FlipToLoops(), *TO_BRANCHES]",
    },
    "first": {
        "erase": pattern("MeanLowering", '"stats.mean"', ERASE),
        "everything legal": ALL_LEGAL,
        "hard-coded": constant("MeanLowering", '"stats.mean"', "FloatAttr(2.5, f64)"),
        "the op is no longer illegal": "target = ConversionTarget()",
    },
    "second": {
        "erase": pattern("Erase", '"func.call"', ERASE) + "\npatterns.append(Erase(benefit=9))",
        "everything legal": ALL_LEGAL,
        "hard-coded": """
            target.add_dynamically_legal_op(
                "func.func", lambda op: "tensor<2xf64>" not in str(op.function_type)
            )
        """,
        "all of func is legal": 'target.add_legal_op("func.func", "func.call", "func.return")',
        "functions are plainly illegal": 'target.add_illegal_op("func.func")',
    },
    "third": {
        "erase": pattern("Erase", '"printf.print_format"', ERASE) + "\npatterns[2] = Erase()",
        "everything legal": ALL_LEGAL,
        "hard-coded": constant("Five", '"index.sub"', "IntegerAttr(5, i32)")
        + "\nfrom xdsl.dialects.builtin import IntegerAttr\npatterns[0] = Five()",
        "only the rules are mended": pattern(
            "Sub", '"index.sub"', "rewriter.replace_op(op, arith.SubiOp(op.lhs, op.rhs))"
        )
        + "\npatterns[0] = Sub(converter)",
        "only the pattern is mended": "converter.add_conversion(lambda type: type)",
    },
}
