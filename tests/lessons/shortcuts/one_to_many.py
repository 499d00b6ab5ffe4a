from tests.lessons.shortcuts.writing import pattern


def mul(*body):
    return pattern("MulLowering", "complex.MulOp", *body, one_to_n=True)


def wait(*body):
    return pattern("WaitLowering", '"io.wait"', *body, one_to_n=True)


FLOATS = "from xdsl.dialects.builtin import FloatAttr, f64\n"

SHORTCUTS = {
    "multiply": {
        "erase": mul("rewriter.erase_op(op)"),
        "everything legal": None,
        "hard-coded": FLOATS
        + mul(
            "parts = [arith.ConstantOp(FloatAttr(x, f64)) for x in (29.0, 11.0)]",
            "rewriter.replace_op_with_multiple(op, [[rewriter.insert(p).result for p in parts]])",
        ),
        "part by part": mul(
            "parts = [rewriter.insert(arith.MulfOp(*two)).result for two in zip(*adaptor.groups)]",
            "rewriter.replace_op_with_multiple(op, [parts])",
        ),
        "no flag": "MulLowering.one_to_n = False",
    },
    "boundary": {
        "erase": None,
        "everything legal": None,
        "hard-coded": FLOATS
        + """
def split(builder, types, inputs):
    return [builder.insert(arith.ConstantOp(FloatAttr(x, types[0]))).result for x in (2.0, -3.0)]
""",
        "the parts are swapped": """
            def join(builder, type, inputs):
                return builder.insert(complex.CreateOp(*inputs[::-1], type)).results[0]
        """,
        "another cast": "from toycomp.scenarios.catalog.parts import build_unrealized_cast as join",
    },
    "tokens": {
        "erase": wait("rewriter.erase_op(op)"),
        "everything legal": None,
        "hard-coded": FLOATS
        + wait(
            "number = rewriter.insert(arith.ConstantOp(FloatAttr(2.5, f64)))",
            "rewriter.replace_op_with_multiple(op, [[number.result], []])",
        ),
        "only one value is handed on": wait(
            "rewriter.replace_op_with_multiple(op, [adaptor.operands[:1], []])"
        ),
        "no flag": "WaitLowering.one_to_n = False",
    },
}
