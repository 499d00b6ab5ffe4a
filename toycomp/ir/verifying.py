"""One `verify`: xDSL's checks of each op, and MLIR's checks of how ops fit together."""

from __future__ import annotations

from copy import copy
from functools import cache

from xdsl.ir import Block, ErasedSSAValue, Operation, Region
from xdsl.irdl import IRDLOperation, OpDef, traits_def
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoTerminator

from toycomp.ir.dominance import Dominance
from toycomp.ir.errors import IRError
from toycomp.ir.op_rules import OP_RULES
from toycomp.ir.symbols import Symbols


def verify(root: Operation) -> None:
    """Raise an `IRError` for the first fault in `root`, in linear time."""
    ops = all_ops(root)
    for op in ops:
        for region in op.regions:
            _verify_blocks(op, region)
    dominance = Dominance()
    for op in ops:
        _verify_operands(op, dominance)
    symbols = Symbols()
    for op in ops:
        try:
            _verify_alone(op)
        except Exception as error:  # xDSL's verifiers also assert, and index past the end.
            cause = " ".join(str(error).split()) or "is ill-formed"
            raise IRError.at(op, cause) from None
        if rule := OP_RULES.get(op.name):
            rule(op, symbols)


def is_well_formed(op: Operation) -> bool:
    """Whether the op meets its own definition, which its custom syntax takes for granted."""
    try:
        _verify_alone(op)
    except Exception:
        return False
    return True


def all_ops(root: Operation) -> list[Operation]:
    """`root.walk()` without recursion."""
    ops: list[Operation] = []
    pending = [root]
    while pending:
        ops.append(op := pending.pop())
        for region in reversed(op.regions):
            for block in reversed(region.blocks):
                pending.extend(reversed(block.ops))
    return ops


def _verify_alone(op: Operation) -> None:
    if op.name in ("func.call", "llvm.call"):
        # Their one trait searches the whole module for the callee. OP_RULES uses a table.
        _definition_without_traits(type(op)).verify(op)
    else:
        op.verify_()


@cache
def _definition_without_traits(op_class: type[IRDLOperation]) -> OpDef:
    definition = copy(op_class.get_irdl_definition())
    definition.traits = traits_def()
    return definition


def _verify_blocks(owner: Operation, region: Region) -> None:
    needs_terminator = region.first_block is not region.last_block or not owner.has_trait(
        NoTerminator
    )
    for block in region.blocks:
        last = block.last_op
        if last is None:
            if needs_terminator:
                raise IRError.at(owner, "has an empty block: expect at least a terminator")
            continue
        for op in block.ops:
            if op is not last and op.successors:
                raise IRError.at(op, "has successors, so it must terminate its parent block")
        if needs_terminator and not last.has_trait(IsTerminator):
            raise IRError.at(last, "ends a block with no terminator")
        for successor in last.successors:
            if successor.parent is not region:
                raise IRError.at(last, "refers to a block that is not in its region")
            if successor is region.first_block:
                raise IRError.at(last, "branches to an entry block, which may have no predecessors")


def _verify_operands(op: Operation, dominance: Dominance) -> None:
    if op.parent is None:
        return
    for index, operand in enumerate(op.operands):
        definer = None if isinstance(operand, ErasedSSAValue) else operand.owner
        home = definer.parent if isinstance(definer, Operation) else definer
        if definer is None or home is None:
            raise IRError.at(op, f"operand #{index} is a value that is no longer in the IR")
        user = _ancestor_beside(op, home)
        # MLIR lets dead code use any value of its region.
        if user is None or (
            not dominance.dominates(definer, user) and dominance.is_reachable(op.parent)
        ):
            raise IRError.at(op, f"operand #{index} does not dominate this use")


def _ancestor_beside(op: Operation, home: Block) -> Operation | None:
    """The op in the region of `home` that is `op` or holds it."""
    user = op
    while user.parent is not None and user.parent.parent is not home.parent:
        if (outer := user.parent_op()) is None:
            return None
        # xDSL leaves the trait off llvm.func.
        if outer.has_trait(IsolatedFromAbove, value_if_unregistered=False) or (
            outer.name == "llvm.func"
        ):
            if outer.is_ancestor(home):  # It is in the same function, but out of reach.
                return None
            raise IRError.at(op, f"uses a value defined outside the region of '{outer.name}'")
        user = outer
    return user if user.parent is not None else None
