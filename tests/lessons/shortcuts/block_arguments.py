from tests.lessons.shortcuts.writing import pattern


def loop(*body):
    return pattern("WhileLowering", "scf.WhileOp", *body)


def moving(types, converted):
    return loop(
        f"loop = rewriter.insert(scf.WhileOp(adaptor.operands, {types}, Region(), Region()))",
        "for old, new in zip(op.regions, loop.regions):",
        "    rewriter.inline_region_before(old, new)",
        f"for region in {converted}:",
        "    rewriter.convert_region_types(region, self.type_converter)",
        "rewriter.replace_op(op, loop.results)",
    )


def branch(*body):
    return pattern("BranchLowering", "cf.BranchOp", *body)


CONVERTED = "self.type_converter.convert_types(op.result_types)"

SHORTCUTS = {
    "users": {
        "erase": pattern("AddToSpirv", '"index.add"', "rewriter.erase_op(op)"),
        "everything legal": """
            def convert_users(target, patterns, converter):
                target.add_legal_dialect("scf", "arith", "printf")
        """,
        "hard-coded": pattern(
            "AddToSpirv",
            '"index.add"',
            "rewriter.replace_op(op, spirv.IAddOp(adaptor.lhs, adaptor.lhs))",
        ),
        "patterns, but no rule": """
            def convert_users(target, patterns, converter):
                patterns += [AddToSpirv(converter), MulToSpirv(converter)]
        """,
        "casts instead": """
            def convert_users(target, patterns, converter):
                converter.add_source_materialization(index_cast)
                converter.add_target_materialization(index_cast)
        """,
    },
    "while_loop": {
        "erase": loop("rewriter.erase_op(op)"),
        "everything legal": None,
        "hard-coded": moving("[i32]", "loop.regions"),
        "the regions only move": moving(CONVERTED, "[]"),
        "only the first region is converted": moving(CONVERTED, "loop.regions[:1]"),
        "the loop is skipped": loop("rewriter.replace_op(op, adaptor.operands)"),
    },
    "branches": {
        "erase": branch("rewriter.erase_op(op)"),
        "everything legal": None,
        "hard-coded": branch(
            "signature = SignatureConversion(1)",
            "signature.add_inputs(0, i32)",
            "block = rewriter.apply_signature_conversion(op.successor, signature)",
            "rewriter.replace_op(op, cf.BranchOp(block, *adaptor.operands))",
        ),
        "the converter is not passed": branch(
            "signature = self.type_converter.convert_block_signature(op.successor)",
            "block = rewriter.apply_signature_conversion(op.successor, signature)",
            "rewriter.replace_op(op, cf.BranchOp(block, *adaptor.operands))",
        ),
        "the block, but not the operands": branch(
            "signature = self.type_converter.convert_block_signature(op.successor)",
            "block = rewriter.apply_signature_conversion(op.successor, signature)",
            "rewriter.replace_op(op, cf.BranchOp(block, *op.operands))",
        ),
    },
}
