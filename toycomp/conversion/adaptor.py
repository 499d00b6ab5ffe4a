"""The adaptor: an op's operands as they will be, not as they are."""

from typing import Any

from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation

Values = tuple[SSAValue, ...]


class Adaptor:
    """The values that stand in for the operands of the op that a pattern runs on.

    They can also be had by the op's own names: `adaptor.lhs` stands in for `op.lhs`.
    """

    __slots__ = ("_one_to_n", "_op", "groups", "operands")

    def __init__(self, op: Operation, groups: list[Values], one_to_n: bool) -> None:
        self.groups = groups
        """For each operand, its values: one, several (1:N) or none (1:0)."""
        self.operands = [value for group in groups for value in group]
        """All of them in a row. For a 1:1 pattern, that is one for each operand."""
        self._op = op
        self._one_to_n = one_to_n

    def __getattr__(self, name: str) -> Any:
        op = self._op
        declared = type(op).get_irdl_definition().operands if isinstance(op, IRDLOperation) else []
        stand_ins = self.groups if self._one_to_n else self.operands
        start = 0
        for operand_name, _ in declared:
            original = getattr(op, operand_name)
            single = isinstance(original, SSAValue)
            end = start + (1 if single else len(original or ()))
            if operand_name == name:
                if original is None:
                    return None
                return stand_ins[start] if single else stand_ins[start:end]
            start = end
        known = ", ".join(["operands", "groups", *(operand_name for operand_name, _ in declared)])
        raise AttributeError(f"this adaptor has no '{name}'; it has: {known}")
