"""What MLIR demands of particular ops and xDSL does not: the types that must agree across ops.

These are the mistakes of a conversion that changed a type in one place only. The rules go by op
name, so that verifying never imports a dialect that the program does not use.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from xdsl.dialects.builtin import IntegerType, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue

from toycomp.ir.errors import IRError
from toycomp.ir.symbols import Symbols


def _find(user: Operation, symbols: Symbols, symbol: SymbolRefAttr, *op_names: str) -> Any:
    found = symbols.seen_from(user).get(symbol.root_reference.data)
    if found is None or found.name not in op_names:
        raise IRError.at(user, f"'{symbol}' does not reference a {' or '.join(op_names)}")
    return found


def _expect(
    op: Operation, what: str, values: Sequence[SSAValue], whose: str, types: Iterable[Attribute]
) -> None:
    actual, expected = [value.type for value in values], list(types)
    if actual != expected:
        spelled = [", ".join(map(str, each)) for each in (actual, expected)]
        raise IRError.at(op, f"{what} ({spelled[0]}), but {whose} ({spelled[1]})")


def _edge(op: Operation, values: Sequence[SSAValue], successor: Block) -> None:
    _expect(op, "passes", values, "its successor takes", successor.arg_types)


def _branch(op: Operation, _: Symbols) -> None:
    _edge(op, op.operands, op.successors[0])


def _conditional_branch(op: Any, _: Symbols) -> None:
    _edge(op, op.then_arguments, op.then_block)
    _edge(op, op.else_arguments, op.else_block)


def _switch(op: Any, _: Symbols) -> None:
    _edge(op, op.default_operands, op.default_block)
    start = 0
    for block, count in zip(op.case_blocks, op.case_operand_segments.get_values(), strict=False):
        _edge(op, op.case_operands[start : start + count], block)
        start += count


def _func(op: Any, _: Symbols) -> None:
    if op.is_declaration and op.sym_visibility in (None, StringAttr("public")):
        raise IRError.at(op, "symbol declaration cannot have public visibility")


def _call(op: Any, symbols: Symbols) -> None:
    signature = _find(op, symbols, op.callee, "func.func").function_type
    _expect(op, "passes", op.operands, f"{op.callee} takes", signature.inputs)
    _expect(op, "yields", op.results, f"{op.callee} returns", signature.outputs)


def _get_global(op: Any, symbols: Symbols) -> None:
    stored = _find(op, symbols, op.name_, "memref.global").type
    _expect(op, "yields", op.results, f"{op.name_} holds", [stored])


def _for(op: Any, _: Symbols) -> None:
    _expect(op, "yields", op.results, "it carries", op.iter_args.types)


def _if(op: Any, _: Symbols) -> None:
    if op.results and op.false_region.first_block is None:
        raise IRError.at(op, "must have an else block if it has results")
    for block in (block for region in op.regions for block in region.blocks):
        _expect(block.last_op, "passes", block.last_op.operands, "scf.if gives", op.result_types)


def _while(op: Any, _: Symbols) -> None:
    before, after = op.before_region.block, op.after_region.block
    if (before.last_op.name, after.last_op.name) != ("scf.condition", "scf.yield"):
        raise IRError.at(op, "must end its regions with scf.condition and scf.yield")
    _edge(op, op.operands, before)
    _edge(after.last_op, after.last_op.operands, before)
    _edge(before.last_op, before.last_op.operands[1:], after)
    _expect(op, "yields", op.results, "its body takes", after.arg_types)


def _same_operands(op: Operation, _: Symbols) -> None:
    _expect(op, "has a left side of", op.operands[:1], "a right side of", op.operand_types[1:])


def _llvm_results(signature: Any) -> list[Attribute]:
    return [] if signature.output.name == "llvm.void" else [signature.output]


def _llvm_types(op: Operation, types: Iterable[Attribute]) -> None:
    for type in types:
        if type.name in ("index", "tensor", "memref", "unranked_tensor", "unranked_memref"):
            raise IRError.at(op, f"needs LLVM dialect-compatible types, but got '{type}'")


def _llvm_op(op: Operation, _: Symbols) -> None:
    _llvm_types(op, (*op.operand_types, *op.result_types))


def _llvm_func(op: Any, _: Symbols) -> None:
    inputs = op.function_type.inputs
    _llvm_types(op, (*inputs, op.function_type.output))
    if entry := op.body.first_block:
        _expect(op, "has an entry block that takes", entry.args, "its signature says", inputs)


def _llvm_call(op: Any, symbols: Symbols) -> None:
    _llvm_op(op, symbols)
    if op.callee is not None:
        signature = _find(op, symbols, op.callee, "llvm.func").function_type
        fixed = op.args[: len(signature.inputs)] if signature.is_variadic else op.args
        _expect(op, "passes", fixed, f"{op.callee} takes", signature.inputs)
        _expect(op, "yields", op.results, f"{op.callee} returns", _llvm_results(signature))
        if signature.is_variadic and op.var_callee_type is None:
            raise IRError.at(op, "is missing the var_callee_type attribute for a vararg call")


def _llvm_return(op: Operation, symbols: Symbols) -> None:
    _llvm_op(op, symbols)
    function: Any = op.parent_op()
    if function is not None and function.name == "llvm.func":
        results = _llvm_results(function.function_type)
        _expect(op, "returns", op.operands, "the function's signature says", results)


def _llvm_branch(op: Operation, symbols: Symbols) -> None:
    _llvm_op(op, symbols)
    (_branch if len(op.successors) == 1 else _conditional_branch)(op, symbols)


def _llvm_extend(op: Any, _: Symbols) -> None:
    old, new = op.arg.type, op.res.type
    integers = isinstance(old, IntegerType) and isinstance(new, IntegerType)
    if integers and old.bitwidth >= new.bitwidth:
        raise IRError.at(op, f"cannot go from '{old}' to '{new}'")


def _llvm_address(op: Any, symbols: Symbols) -> None:
    _find(op, symbols, op.global_name, "llvm.mlir.global", "llvm.func")


def _llvm_member(op: Any, _: Symbols) -> None:
    member = op.container.type
    for index in op.position.get_values():
        if member.name == "llvm.struct" and 0 <= index < len(member.types):
            member = member.types.data[index]
        elif member.name == "llvm.array" and 0 <= index < member.size.data:
            member = member.type
        else:
            raise IRError.at(op, f"position {index} is not a member of '{member}'")
    value = op.value if op.name == "llvm.insertvalue" else op.res
    _expect(op, "has a value of type", [value], "that member is", [member])


OP_RULES: dict[str, Callable[[Any, Symbols], None]] = {
    "arith.cmpf": _same_operands,
    "arith.cmpi": _same_operands,
    "cf.br": _branch,
    "cf.cond_br": _conditional_branch,
    "cf.switch": _switch,
    "func.call": _call,
    "func.func": _func,
    "llvm.br": _llvm_branch,
    "llvm.call": _llvm_call,
    "llvm.cond_br": _llvm_branch,
    "llvm.extractvalue": _llvm_member,
    "llvm.func": _llvm_func,
    "llvm.getelementptr": _llvm_op,
    "llvm.insertvalue": _llvm_member,
    "llvm.load": _llvm_op,
    "llvm.mlir.addressof": _llvm_address,
    "llvm.mlir.constant": _llvm_op,
    "llvm.mlir.undef": _llvm_op,
    "llvm.return": _llvm_return,
    "llvm.sext": _llvm_extend,
    "llvm.store": _llvm_op,
    "llvm.zext": _llvm_extend,
    "memref.get_global": _get_global,
    "scf.for": _for,
    "scf.if": _if,
    "scf.while": _while,
    "spirv.Branch": _branch,
    "spirv.BranchConditional": _conditional_branch,
}
