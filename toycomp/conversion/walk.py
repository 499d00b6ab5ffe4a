"""The list of ops to legalize. It is fixed before anything changes."""

from collections.abc import Iterator

from xdsl.ir import Block, Operation, Region

from toycomp.conversion.target import ConversionTarget


def ops_to_legalize(root: Operation, target: ConversionTarget) -> list[Operation]:
    """Each op before those inside it, leaving out the insides of recursively legal ops."""
    ops: list[Operation] = []
    waiting = [root]
    while waiting:
        op = waiting.pop()
        ops.append(op)
        if op.regions and not target.is_recursively_legal(op):
            blocks = [block for region in op.regions for block in reachable_blocks(region)]
            for block in reversed(blocks):
                waiting += reversed(block.ops)
    return ops


def reachable_blocks(region: Region) -> Iterator[Block]:
    """Depth first along the branches, so that definitions come before their uses.

    A block that no branch leads to is never visited, and illegal ops in it survive.
    """
    seen: set[Block] = set()
    waiting = [region.first_block] if region.first_block else []
    while waiting:
        block = waiting.pop()
        if block not in seen:
            seen.add(block)
            yield block
            if block.last_op:
                waiting += reversed(block.last_op.successors)
