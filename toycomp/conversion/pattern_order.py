"""The order in which patterns are tried. It is fixed before the walk.

Usually that is by benefit, and on a tie the pattern added last. Patterns that declare what
they generate are ranked by depth first: how many more steps their output needs.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import merge

from xdsl.ir import Operation

from toycomp.conversion.names import name_of_op
from toycomp.conversion.pattern import ANY_OP, ConversionPattern, OpInterface
from toycomp.conversion.target import ConversionTarget
from toycomp.ir import op_name

Patterns = list[ConversionPattern]


class PatternOrder:
    def __init__(self, patterns: Sequence[ConversionPattern], target: ConversionTarget) -> None:
        self._patterns = patterns
        self._target = target
        rootless = [pattern for pattern in patterns if _root_name(pattern) is None]
        rooted = [
            pattern
            for pattern in patterns
            if (root := _root_name(pattern)) and target.get_op_action(root) != "legal"
        ]
        # A rootless pattern might legalize anything, so next to one every pattern is usable.
        self._usable: dict[str | None, Patterns] = defaultdict(list)
        for pattern in rooted if rootless else self._find_usable(rooted):
            self._usable[_root_name(pattern)].append(pattern)

        self._depths: dict[str, int | None] = {}
        self._ranks: dict[int, int] = {}
        for group in (*self._usable.values(), rootless):
            best_first = sorted(group, key=lambda pattern: (self._depth(pattern), -pattern.benefit))
            self._ranks |= {id(p): rank for rank, p in enumerate(reversed(best_first), 1)}

        self._any_op = self._best_first([p for p in rootless if p.root is ANY_OP])
        self._by_name: dict[str, Patterns] = {}
        self.unusable = [pattern for pattern in rooted if _root_name(pattern) not in self._usable]

    def for_op(self, op: Operation) -> Patterns:
        name = op_name(op)
        if name not in self._by_name:
            own = self._best_first([p for p in self._patterns if _is_meant_for(p, op)])
            # Only the heads of the two lists are compared, and the op's own list wins ties.
            self._by_name[name] = list(merge(own, self._any_op, key=lambda p: -p.benefit))
        return self._by_name[name]

    def _best_first(self, patterns: Patterns) -> Patterns:
        ranked = [pattern for pattern in patterns if id(pattern) in self._ranks]
        ranked.sort(key=lambda pattern: -self._ranks[id(pattern)])
        # A quirk of MLIR: unusable patterns go first, unless there are no others.
        unusable = [pattern for pattern in patterns if id(pattern) not in self._ranks]
        return unusable + ranked if ranked else []

    def _find_usable(self, patterns: Patterns) -> Patterns:
        """The patterns whose declared ops can all become legal.

        The worklist is a stack, which is why the pattern added last wins a tie.
        """
        usable: Patterns = []
        lowered: set[str | None] = set()
        worklist = list(patterns)
        while worklist:
            pattern = worklist.pop()
            if any(
                name not in lowered and self._target.get_op_action(name) in (None, "illegal")
                for name in _generated_names(pattern)
            ):
                continue
            usable.append(pattern)
            root = _root_name(pattern)
            lowered.add(root)
            helped = {_root_name(p) for p in patterns if root in _generated_names(p)}
            if helped:
                settled = {id(p) for p in (*usable, *worklist)}
                worklist += [
                    p for p in patterns if _root_name(p) in helped and id(p) not in settled
                ]
        return usable

    def _depth(self, pattern: ConversionPattern) -> int:
        return 1 + max((self._op_depth(name) or 0 for name in _generated_names(pattern)), default=0)

    def _op_depth(self, name: str) -> int | None:
        """The depth of the best pattern for `name`, or None while that is being worked out."""
        if name not in self._depths:
            self._depths[name] = None
            self._depths[name] = min(map(self._depth, self._usable.get(name, [])), default=0)
        return self._depths[name]


def _root_name(pattern: ConversionPattern) -> str | None:
    return None if isinstance(pattern.root, OpInterface) else name_of_op(pattern.root)


def _generated_names(pattern: ConversionPattern) -> list[str]:
    return [name_of_op(op) for op in pattern.generates]


def _is_meant_for(pattern: ConversionPattern, op: Operation) -> bool:
    if isinstance(pattern.root, OpInterface):
        return pattern.root is not ANY_OP and pattern.root.has(op)
    return _root_name(pattern) == op_name(op)
