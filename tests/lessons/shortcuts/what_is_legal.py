ERASE = """
    class Erase(ConversionPattern):
        root = index.MulOp

        def match_and_rewrite(self, op, adaptor, rewriter):
            rewriter.replace_op(op, adaptor.lhs)

    patterns = [AddLowering(), Erase()]
"""
ALL_LEGAL = """
    {0} = ConversionTarget()
    {0}.mark_unknown_op_dynamically_legal(lambda op: True)
"""

SHORTCUTS = {
    "no_index": {
        "erase": ERASE,
        "everything legal": ALL_LEGAL.format("thorough"),
        "hard-coded": """
            thorough = target.copy()
            thorough.add_illegal_op("index.add", "index.mul", "index.rems")
        """,
        "the ops that the check names": """
            thorough = target.copy()
            thorough.add_illegal_op("index.mul", "index.rems", "index.sizeof")
        """,
        "the unsigned cast stays too": 'thorough.add_legal_op("index.castu")',
        "no exception": "thorough = strict",
        "all else is illegal": """
            thorough.add_legal_op("builtin.module")
            thorough.mark_unknown_op_dynamically_legal(lambda op: False)
        """,
    },
    "no_others": {
        "erase": """
            class Erase(ConversionPattern):
                root = "my.leftover"

                def match_and_rewrite(self, op, adaptor, rewriter):
                    rewriter.replace_op(op, adaptor.operands)

            patterns = [AddLowering(), Erase()]
        """,
        "everything legal": ALL_LEGAL.format("gate"),
        "hard-coded": 'gate.add_illegal_op("my.leftover"); mode = "partial"',
        "the ops that the check names": """
            gate.add_illegal_dialect("my", "memref", "index")
            gate.add_illegal_op("builtin.unrealized_conversion_cast")
            mode = "partial"
        """,
        "a mul may stay": 'gate.add_legal_op("index.mul")',
        "all of builtin": 'gate.add_legal_dialect("builtin")',
        "the module is forgotten": 'gate = target.copy(); gate.add_legal_dialect("scf")',
        "analysis": 'mode = "analysis"',
    },
    "hands_off": {
        "erase": ERASE,
        "everything legal": ALL_LEGAL.format("host_only"),
        "hard-coded": """
            host_only = strict.copy()
            host_only.add_legal_op("func.func")
            host_only.mark_op_recursively_legal("func.func", lambda op: op.sym_name.data == "poly")
        """,
        "only the mul is illegal": """
            host_only = target.copy()
            host_only.add_illegal_op("index.mul")
            host_only.add_legal_op("func.func")
            host_only.mark_op_recursively_legal("func.func", lambda op: "kernel" in op.attributes)
        """,
        "None counts as True": """
            host_only = sealed.copy()
            host_only.mark_op_recursively_legal("func.func", lambda op: op.attributes.get("kernel"))
        """,
        "every function": "host_only = sealed",
        "only the kernel's own block": """
            host_only = target.copy()
            host_only.add_dynamically_legal_dialect(
                "index", lambda op: "kernel" in op.parent_op().attributes
            )
        """,
    },
}
