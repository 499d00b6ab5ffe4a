def casts_lowering(line):
    return f"""
        class CastsLowering(CastsLowering):
            def match_and_rewrite(self, op, adaptor, rewriter):
                type = self.type_converter.convert_type(op.output.type)
                {line}
    """


SHORTCUTS = {
    "widen": {
        "erase": "widening.add_conversion(lambda type: [] if small_to_i32(type) else None)",
        "everything legal": "widening.add_conversion(lambda type: type)",
        "hard-coded": "widening.add_conversion(lambda t: i32 if t == IntegerType(8) else t)",
        "nothing is kept": "widening = TypeConverter(); widening.add_conversion(small_to_i32)",
        "booleans too": "widening.add_conversion(lambda t: i32 if t == IntegerType(1) else None)",
        "every type": "widening.add_conversion(lambda type: i32)",
    },
    "both_ways": {
        "erase": """
            class MulLowering(MulLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.replace_op(op, adaptor.lhs)
        """,
        "everything legal": "fast.add_legal_op(arith.MulfOp)",
        "hard-coded": """
            from xdsl.dialects.builtin import FloatAttr

            narrowing.add_source_materialization(
                lambda builder, type, inputs: builder.insert(
                    arith.ConstantOp(FloatAttr(42.0, type))
                ).result
            )
        """,
        "the source callback narrows": "narrowing.add_source_materialization(narrow)",
        "the target callback extends": "narrowing.add_target_materialization(extend)",
        "no target callback": "narrowing.target_materializations.clear()",
    },
    "casts_of_its_own": {
        "erase": casts_lowering("rewriter.replace_op(op, adaptor.input)"),
        "everything legal": """
            target = ConversionTarget()
            target.mark_unknown_op_dynamically_legal(lambda op: True)
        """,
        "hard-coded": casts_lowering(
            "rewriter.replace_op(op, arith.ConstantOp(IntegerAttr(21, type)))"
        ),
        "always wider": casts_lowering(
            "rewriter.replace_op(op, arith.ExtSIOp(adaptor.input, type))"
        ),
        "the sign is lost": """
            from types import SimpleNamespace

            arith = SimpleNamespace(ExtSIOp=arith.ExtUIOp, TruncIOp=arith.TruncIOp)
        """,
    },
}
