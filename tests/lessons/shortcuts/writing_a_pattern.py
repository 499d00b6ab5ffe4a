def rewriting(name, *body):
    """The solution's pattern of this name, with another body."""
    lines = "".join(f"\n        {line}" for line in body)
    return (
        f"class {name}({name}):\n    def match_and_rewrite(self, op, adaptor, rewriter):{lines}\n"
    )


ERASE = "rewriter.erase_op(op)"
CONSTANT = "rewriter.replace_op(op, arith.ConstantOp(IntegerAttr({}, IndexType())))"
DOUBLE = "rewriter.replace_op(op, arith.AddiOp(adaptor.lhs, adaptor.lhs))"
SUMS = "sum_patterns = [IndexAddLowering(), SumLowering()]"

SHORTCUTS = {
    "remainder": {
        "erase": rewriting("RemLowering", ERASE),
        "everything legal": None,
        "hard-coded": rewriting("RemLowering", CONSTANT.format(2)),
        "the op that the machine lacks": rewriting(
            "RemLowering", "rewriter.replace_op(op, arith.RemSIOp(adaptor.lhs, adaptor.rhs))"
        ),
        "nothing is replaced": rewriting(
            "RemLowering", "rewriter.insert(arith.DivSIOp(adaptor.lhs, adaptor.rhs))"
        ),
    },
    "doubling": {
        "erase": rewriting("Doubling", ERASE),
        "everything legal": None,
        "hard-coded": rewriting("Doubling", CONSTANT.format(42)),
        "it never declines": rewriting("Doubling", DOUBLE),
        "it is tried too late": "Doubling.benefit = 1",
        "any even constant will do": rewriting(
            "Doubling",
            "factor = adaptor.rhs.owner",
            "if isinstance(factor, arith.ConstantOp) and factor.value.value.data % 2 == 0:",
            f"    {DOUBLE}",
        ),
        "any constant will do": rewriting(
            "Doubling", "if isinstance(adaptor.rhs.owner, arith.ConstantOp):", f"    {DOUBLE}"
        ),
    },
    "any_number": {
        "erase": rewriting("SumLowering", ERASE) + SUMS,
        "everything legal": """
            target = ConversionTarget()
            target.mark_unknown_op_dynamically_legal(lambda op: True)
        """,
        "hard-coded": rewriting("SumLowering", CONSTANT.format(42)) + SUMS,
        "only two operands": rewriting(
            "SumLowering", "rewriter.replace_op(op, index.AddOp(*adaptor.operands[:2]))"
        )
        + SUMS,
    },
}
