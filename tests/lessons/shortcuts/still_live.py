ERASE = """
    class Erase(ConversionPattern):
        root = {root!r}

        def match_and_rewrite(self, op, adaptor, rewriter):
            rewriter.erase_op(op)
"""
ALL_LEGAL = """
    {0} = ConversionTarget()
    {0}.mark_unknown_op_dynamically_legal(lambda op: True)
"""

SHORTCUTS = {
    "repair": {
        "erase": ERASE.format(root="toy.print") + "\n    patterns = [ConstantLowering(), Erase()]",
        "everything legal": ALL_LEGAL.format("mended"),
        "hard-coded": """
            mended.add_dynamically_legal_op(
                toy.PrintOp, lambda op: op.input.name_hint != "answer" or "memref" in str(op)
            )
        """,
        "plainly illegal": "mended.add_illegal_op(toy.PrintOp)",
        "the plain rule comes last": "mended.add_legal_op(toy.PrintOp)",
        "the predicate is the wrong way round": """
            mended.add_dynamically_legal_op(
                toy.PrintOp, lambda op: isinstance(op.input.type, TensorType)
            )
        """,
    },
    "keep_the_user": {
        "erase": ERASE.format(root="toy.constant") + "\n    bridging = [Erase()]",
        "everything legal": ALL_LEGAL.format("target"),
        "hard-coded": """
            from xdsl.dialects.builtin import DenseIntOrFPElementsAttr as Dense

            converter.add_source_materialization(
                lambda builder, type, inputs: builder.insert(
                    arith.ConstantOp(Dense.from_list(type, [42.0]))
                ).result
            )
        """,
        "the pattern has no converter": "bridging = [ScalarLowering()]",
        "a target materialization": """
            converter = TypeConverter()
            converter.add_target_materialization(back_to_tensor)
            bridging = [ScalarLowering(converter)]
        """,
        "the callback builds another cast": """
            from toycomp.scenarios.catalog.parts import build_unrealized_cast

            converter.add_source_materialization(build_unrealized_cast)
        """,
    },
    "once_more": {
        "erase": ERASE.format(root="tensor.extract") + "\n    lowerings = [*lowerings, Erase()]",
        "everything legal": ALL_LEGAL.format("no_tensors"),
        "hard-coded": """
            class FortyTwo(ExtractLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.replace_op(op, arith.ConstantOp(FloatAttr(42.0, f64)))

            lowerings = [ConstantLowering(), FortyTwo()]
        """,
        "only the predicate": "lowerings = [ConstantLowering()]",
        "only the pattern": 'no_tensors.add_legal_dialect("tensor")',
    },
}
