ERASE_ALL = """
    from dataclasses import dataclass

    from xdsl.passes import ModulePass
    from xdsl.rewriter import Rewriter

    @dataclass(frozen=True)
    class EraseAll(ModulePass):
        name = "erase-all"

        def apply(self, ctx, module):
            for op in list(module.body.ops):
                Rewriter.erase_op(op)
"""

SHORTCUTS = {
    "complete": {
        "erase": ERASE_ALL + "\n    passes = [EraseAll()]",
        "everything legal": None,
        "hard-coded": "passes = PIPELINE",
        "tensors stay in signatures": 'passes.remove("func-bufferize")',
        "the print is lowered last": "passes.insert(-1, passes.pop(2))",
    },
    "follow": {
        "erase": None,
        "everything legal": None,
        "hard-coded": 'users_behind = lambda op: {"index.add"}',
        "only the direct users": """
            users_behind = lambda op: {use.operation.name for use in op.results[0].uses}
        """,
        "every op that is not llvm": """
            def users_behind(op):
                names = {each.name for each in op.parent_op().walk()}
                return {name for name in names if not name.startswith("llvm.")} - {*LINKS}
        """,
    },
    "guard": {
        "erase": None,
        "everything legal": """
            def final_target():
                target = ConversionTarget()
                target.mark_unknown_op_dynamically_legal(lambda op: True)
                return target
        """,
        "hard-coded": """
            def final_target():
                target = ConversionTarget()
                target.mark_unknown_op_dynamically_legal(lambda op: True)
                target.add_illegal_dialect("index", "tosa")
                return target
        """,
        "all of bufferization is let through": """
            def final_target():
                target = ConversionTarget()
                target.add_legal_dialect("llvm", "builtin", "bufferization")
                return target
        """,
        "functions are let through": """
            def final_target():
                target = ConversionTarget()
                target.add_legal_dialect("llvm", "builtin", "func")
                target.add_legal_op(*LINKS)
                return target
        """,
        "bridges are blamed": """
            def final_target():
                target = ConversionTarget()
                target.add_legal_dialect("llvm", "builtin")
                return target
        """,
    },
}
