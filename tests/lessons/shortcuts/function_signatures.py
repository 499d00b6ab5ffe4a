from tests.lessons.shortcuts.writing import pattern


def call(*body):
    return pattern("CallLowering", "func.CallOp", *body)


def function(*body):
    return pattern("FunctionLowering", "func.FuncOp", *body)


SHORTCUTS = {
    "calls": {
        "erase": call("rewriter.erase_op(op)"),
        "everything legal": None,
        "hard-coded": call("rewriter.replace_op(op, func.CallOp(op.callee, [], [i32]))"),
        "the old operands": call(
            "types = self.type_converter.convert_types(op.result_types)",
            "rewriter.replace_op(op, func.CallOp(op.callee, op.operands, types))",
        ),
        "the old result types": call(
            "rewriter.replace_op(op, func.CallOp(op.callee, adaptor.operands, op.result_types))"
        ),
    },
    "entry_block": {
        "erase": function("rewriter.erase_op(op)"),
        "everything legal": None,
        "hard-coded": function(
            "with rewriter.modify_op_in_place(op):",
            "    op.function_type = FunctionType.from_lists([], [i32])",
        ),
        "declarations are forgotten": """
            class FunctionLowering(FunctionLowering):
                def match_and_rewrite(self, op, adaptor, rewriter):
                    if op.body.first_block:
                        super().match_and_rewrite(op, adaptor, rewriter)
        """,
    },
    "unused_arguments": {
        "erase": """
            def drop_unused_arguments(module):
                for op in list(module.body.ops):
                    Rewriter.erase_op(op)
        """,
        "everything legal": None,
        "hard-coded": """
            def drop_unused_arguments(module):
                for op in module.walk():
                    if isinstance(op, func.CallOp):
                        op.operands = op.operands[1:]
                    elif isinstance(op, func.FuncOp) and op.sym_name.data == "show":
                        op.body.first_block.erase_arg(op.args[0])
                        op.update_function_type()
        """,
        "the calls keep their first operands": """
            right = drop_unused_arguments

            def drop_unused_arguments(module):
                old = {op: op.operands[:] for op in module.walk() if isinstance(op, func.CallOp)}
                right(module)
                for op, operands in old.items():
                    op.operands = operands[: len(op.operands)]
        """,
    },
}
