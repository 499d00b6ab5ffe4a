"""Whether a value is defined on every path to its use. xDSL's verifier does not ask."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp, UnregisteredOp
from xdsl.ir import Block, Operation, Region


class Dominance:
    """Answers in constant time, from tables that it fills as it meets blocks and regions."""

    def __init__(self) -> None:
        self._index: dict[Operation, int] = {}
        self._subtrees: dict[Region, dict[Block, range]] = {}

    def is_reachable(self, block: Block) -> bool:
        region = block.parent
        return region is None or block is region.first_block or block in self._tree(region)

    def dominates(self, definer: Operation | Block, user: Operation) -> bool:
        """Whether the values of `definer` are ready for `user`, which is in the same region."""
        home = definer if isinstance(definer, Block) else definer.parent
        block = user.parent
        assert home is not None and block is not None
        if home is not block:
            assert block.parent is not None
            tree = self._tree(block.parent)
            return block not in tree or tree[block].start in tree.get(home, ())
        if isinstance(definer, Block):
            return True
        if user not in self._index:
            self._index.update((op, index) for index, op in enumerate(block.ops))
        return self._index[definer] < self._index[user] or _is_graph(block)

    def _tree(self, region: Region) -> dict[Block, range]:
        if region not in self._subtrees:
            self._subtrees[region] = _dominator_subtrees(region)
        return self._subtrees[region]


def _is_graph(block: Block) -> bool:
    """Order does not matter in a module, and MLIR assumes as much of an op it does not know."""
    alone = block.prev_block is None and block.next_block is None
    return alone and isinstance(block.parent_op(), ModuleOp | UnregisteredOp)


def _successors(block: Block) -> list[Block]:
    return list(block.last_op.successors) if block.last_op else []


def _reverse_postorder(entry: Block) -> list[Block]:
    order: list[Block] = []
    seen = {entry}
    path = [(entry, _successors(entry))]
    while path:
        block, pending = path[-1]
        if not pending:
            order.append(block)
            path.pop()
        elif (successor := pending.pop()) not in seen:
            seen.add(successor)
            path.append((successor, _successors(successor)))
    return order[::-1]


def _dominator_subtrees(region: Region) -> dict[Block, range]:
    """Number the reachable blocks so that each one's range holds just those that it dominates."""
    assert region.first_block is not None
    blocks = _reverse_postorder(region.first_block)
    number = {block: index for index, block in enumerate(blocks)}
    predecessors: list[list[int]] = [[] for _ in blocks]
    # Latest first, so that a block with many predecessors climbs the tree only once.
    for block in reversed(blocks):
        for successor in _successors(block):
            predecessors[number[successor]].append(number[block])
    parent = _immediate_dominators(predecessors)

    size = [1] * len(blocks)
    for index in range(len(blocks) - 1, 0, -1):
        size[parent[index]] += size[index]
    start, next_free = [0] * len(blocks), [1] * len(blocks)
    for index in range(1, len(blocks)):
        start[index] = next_free[parent[index]]
        next_free[parent[index]] += size[index]
        next_free[index] = start[index] + 1
    return {block: range(start[i], start[i] + size[i]) for i, block in enumerate(blocks)}


def _immediate_dominators(predecessors: list[list[int]]) -> dict[int, int]:
    """Cooper, Harvey and Kennedy's iteration, on blocks numbered in reverse postorder."""
    parent = {0: 0}
    changed = True
    while changed:
        changed = False
        for block in range(1, len(predecessors)):
            common, *others = (p for p in predecessors[block] if p in parent)
            for other in others:
                while common != other:
                    if common > other:
                        common = parent[common]
                    else:
                        other = parent[other]
            changed |= parent.get(block) != common
            parent[block] = common
    return parent
