ALL_LEGAL = """
    {0} = ConversionTarget()
    {0}.mark_unknown_op_dynamically_legal(lambda op: True)
"""

SHORTCUTS = {
    "repair": {
        "erase": """
            class Skip(MyOpLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.replace_op(op, adaptor.operands)

            patterns = [Skip()]
        """,
        "everything legal": ALL_LEGAL.format("mended"),
        "hard-coded": """
            mended = target.copy()
            mended.add_legal_dialect("memref")
            mended.add_illegal_op("standalone.MyOp", "standalone.Other", "standalone.Triple")
        """,
        "only the op that the trace names": """
            mended = strict.copy()
            mended.add_legal_op("memref.alloc")
        """,
        "still silent": 'mended = target.copy(); mended.add_legal_dialect("memref")',
    },
    "no_heap": {
        "erase": """
            class TripleLowering(TripleLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.replace_op(op, adaptor.operands)
        """,
        "everything legal": ALL_LEGAL.format("small_machine"),
        "hard-coded": """
            class TripleLowering(TripleLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    result = rewriter.insert(memref.AllocaOp.get(f64, shape=[]))
                    answer = rewriter.insert(arith.ConstantOp(FloatAttr(42.0, f64)))
                    rewriter.insert(memref.StoreOp.get(answer, result, []))
                    rewriter.replace_op(op, result)
        """,
        "the operand is overwritten": """
            class TripleLowering(TripleLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    (buffer,) = adaptor.operands
                    x = rewriter.insert(memref.LoadOp.get(buffer, []))
                    tripled = rewriter.insert(arith.AddfOp(rewriter.insert(arith.AddfOp(x, x)), x))
                    rewriter.insert(memref.StoreOp.get(tripled, buffer, []))
                    rewriter.replace_op(op, buffer)
        """,
    },
    "silences": {
        "erase": """
            class Erase(ShowLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.erase_op(op)

            lowerings = [SquareLowering(), NegateLowering(), Erase()]
        """,
        "everything legal": ALL_LEGAL.format("scalars"),
        "hard-coded": """
            class Constant(NegateLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.replace_op(op, arith.ConstantOp(FloatAttr(-2.25, f64)))

            lowerings = [SquareLowering(), Constant(), ShowLowering()]
        """,
        "f64 in place of f32": "f32 = f64",
    },
}
