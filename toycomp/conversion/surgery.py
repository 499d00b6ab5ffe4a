"""Raw edits to xDSL's IR. They know nothing of conversion, and record nothing.

Some read xDSL's private fields, for speed: its minor version is pinned.
"""

from xdsl.ir import Block, Operation, OpResult, Region, SSAValue

from toycomp.conversion.errors import ConversionError
from toycomp.ir import op_name


def place(op: Operation, block: Block, before: Operation | None) -> None:
    """Put `op` before another op, or at the end of `block`."""
    if before is None:
        block.add_op(op)
    else:
        block.insert_op_before(op, before)


def place_block(block: Block, region: Region, before: Block | None) -> None:
    if block.parent:
        block.parent.detach_block(block)
    if before is None:
        region.add_block(block)
    else:
        region.insert_block_before(block, before)


def remove(op: Operation) -> None:
    """Take `op` out of the IR, so that neither it nor anything inside it uses a value."""
    if op.parent is not None:
        op.parent.detach_op(op)
    op.drop_all_references()


def move_ops(first: Operation, last: Operation, block: Block, before: Operation | None) -> None:
    """Move a run of ops within or between blocks.

    Lowering a loop moves the whole rest of its block, so this relinks the run as one piece,
    which xDSL's public methods cannot do.
    """
    source = first.parent
    assert source is not None
    _link(source, first.prev_op, last.next_op)
    _link(block, before.prev_op if before else block.last_op, first)
    _link(block, last, before)
    op = first
    while op is not before and op is not None:
        op.parent = block
        op = op._next_op


def _link(block: Block, earlier: Operation | None, later: Operation | None) -> None:
    if earlier is None:
        block._first_op = later
    else:
        earlier._next_op = later
    if later is None:
        block._last_op = earlier
    else:
        later._prev_op = earlier


def redirect_branches(old: Block, new: Block) -> None:
    for use in list(old.uses):
        use.operation.successors[use.index] = new


def users(value: SSAValue) -> list[Operation]:
    """xDSL counts an op that was built but never inserted as a user. We do not."""
    found: list[Operation] = []
    use = value.first_use
    while use is not None:
        if use._operation.parent is not None:
            found.append(use._operation)
        use = use._next_use
    return found


def replace_uses(old: SSAValue, new: SSAValue, spared: frozenset[Operation] = frozenset()) -> None:
    for use in list(old.uses):
        if use.operation not in spared:
            use.operation.operands[use.index] = new


def users_ahead_of(definition: SSAValue, value: SSAValue) -> frozenset[Operation]:
    """The users of `value` that stand in the block of `definition`, but not after it."""
    if not isinstance(definition, OpResult):
        return frozenset()
    neighbours = {user for user in users(value) if user.parent is definition.op.parent}
    ahead: set[Operation] = set()
    backward, forward = definition.op, definition.op.next_op
    # Look both ways at once, so that a long block costs only its shorter side.
    while neighbours and backward and forward:
        if backward in neighbours:
            ahead.add(backward)
        neighbours -= {backward, forward}
        backward, forward = backward.prev_op, forward.next_op
    return frozenset(ahead | neighbours if backward else ahead)


def after_definition(values: tuple[SSAValue, ...]) -> tuple[Block, Operation | None]:
    """The first place where all of `values` are defined: a block, and the op to go before."""
    latest = values[0]
    for value in values[1:]:
        if value.owner is not latest.owner and _is_defined_before(latest, value):
            latest = value
    if isinstance(latest, OpResult):
        if latest.op.parent is None:
            raise ConversionError(f"a result of '{op_name(latest.op)}' is used after its erasure")
        return latest.op.parent, latest.op.next_op
    assert isinstance(latest.owner, Block)
    return latest.owner, latest.owner.first_op


def _is_defined_before(one: SSAValue, other: SSAValue) -> bool:
    """Both are visible at some common point, so one of the two definitions comes first."""
    first, second = _enclosing(one), _enclosing(other)
    if len(first) != len(second):
        return len(first) < len(second)
    ours, theirs = one.owner, other.owner
    if first[0] is not second[0]:
        return _reaches_only_through(first[0], second[0])
    if isinstance(ours, Block) or isinstance(theirs, Block):
        return isinstance(ours, Block)
    backward, forward = ours, ours
    while backward and forward and theirs is not backward and theirs is not forward:
        backward, forward = backward.prev_op, forward.next_op
    return forward is theirs or (backward is None)


def _enclosing(value: SSAValue) -> list[Block]:
    """The block that defines `value`, then the blocks around it."""
    block = value.owner if isinstance(value.owner, Block) else value.owner.parent
    blocks: list[Block] = []
    while block is not None:
        blocks.append(block)
        block = block.parent_block()
    return blocks


def _reaches_only_through(gate: Block, block: Block) -> bool:
    """Whether `gate` dominates `block`: no way back from `block` to the entry avoids it."""
    seen, waiting = {gate, block}, [block]
    while waiting:
        current = waiting.pop()
        if current.prev_block is None:
            return False
        fresh = set(current.predecessors()) - seen
        seen |= fresh
        waiting += fresh
    return True
