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

        self._depths: dict[str, int] = {}
        self._ranks: dict[int, int] = {}
        for name in filter(None, self._usable):
            self._op_depth(name)
        # MLIR lists an interface pattern once for each of its ops, which raises its rank.
        listed = [(name, p) for p in rootless for name in _interface_names(p)]
        by_op = [p for _, p in sorted(listed, key=lambda pair: pair[0])]
        self._rank(by_op + [p for p in rootless if p.root is ANY_OP])

        self._any_op = self._best_first([p for p in rootless if p.root is ANY_OP])
        self._by_name: dict[str, Patterns] = {}
        self.unusable = [pattern for pattern in rooted if _root_name(pattern) not in self._usable]

    def for_op(self, op: Operation) -> Patterns:
        name = op_name(op)
        if name not in self._by_name:
            own = [p for p in self._patterns if name in (_root_name(p), *_interface_names(p))]
            own = self._best_first(own)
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

    def _rank(self, patterns: Patterns) -> int:
        """Rank rivals by depth, then benefit. Returns the smallest depth."""
        depths = {
            id(pattern): 1 + max(map(self._op_depth, _generated_names(pattern)), default=0)
            for pattern in patterns
        }
        best_first = sorted(patterns, key=lambda pattern: (depths[id(pattern)], -pattern.benefit))
        self._ranks |= {id(pattern): rank for rank, pattern in enumerate(reversed(best_first))}
        return min(depths.values(), default=0)

    def _op_depth(self, name: str) -> int:
        if name not in self._depths:
            self._depths[name] = 0  # While it is being worked out, it adds nothing.
            self._depths[name] = self._rank(self._usable.get(name, []))
        return self._depths[name]


def _root_name(pattern: ConversionPattern) -> str | None:
    return None if isinstance(pattern.root, OpInterface) else name_of_op(pattern.root)


def _generated_names(pattern: ConversionPattern) -> list[str]:
    return [name_of_op(op) for op in pattern.generates]


def _interface_names(pattern: ConversionPattern) -> list[str]:
    ops = pattern.root.ops if isinstance(pattern.root, OpInterface) else ()
    return [name_of_op(op) for op in ops]
