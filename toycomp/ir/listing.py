"""IR as text, with the line of each op and the name of each value."""

from __future__ import annotations

from io import StringIO

from xdsl.ir import Block, Operation, SSAValue

from toycomp.ir.errors import op_name
from toycomp.ir.printing import ExactPrinter
from toycomp.ir.verifying import all_ops, is_well_formed
from toycomp.report import graph


class Listing:
    """The text of `root` as it stands now. Lines count from 1.

    Custom syntax can hide a fault, or trip over it, so an ill-formed op is listed in generic form.
    Looking for such ops takes half the time: say `verified` if `root` has just passed `verify`.
    """

    def __init__(self, root: Operation, generic: bool = False, verified: bool = False):
        self.root = root
        self._printer = _ListingPrinter(verified)
        self.text, self._lines = self._list(generic)
        self._labels = dict(self._printer.labels)

    def _list(self, generic: bool) -> tuple[str, dict[Operation, range]]:
        return self._printer.list_op(self.root, generic)

    def __str__(self) -> str:
        return self.text

    def __contains__(self, op: Operation) -> bool:
        return op in self._lines

    def line_of(self, op: Operation) -> int:
        return self._lines[op].start

    def lines_of(self, op: Operation) -> range:
        """With those of its regions. An implied terminator stands on its parent's last line."""
        return self._lines[op]

    def name_of(self, value: SSAValue) -> str:
        """Such as `%0`."""
        return self._printer.name_of(value)

    def op_text(self, op: Operation, generic: bool = False) -> str:
        """One op, with the names that its values have in this listing."""
        return self._printer.list_op(op, generic)[0]

    def program(self) -> tuple[graph.Program, dict[Operation, graph.Op]]:
        """The neutral graph that reports read, and each op's twin in it.

        It is read from the IR, which must not have changed since it was listed.
        """
        twins: dict[Operation, graph.Op] = {}
        values: dict[SSAValue, graph.Value] = {}
        blocks: dict[Block, graph.Block] = {}

        def define(value: SSAValue, owner: graph.Op | None, block: graph.Block | None = None):
            type = self._printer.spell(value.type)
            values[value] = graph.Value(self.name_of(value), type, owner, block=block)
            return values[value]

        for op in all_ops(self.root):
            parent = op.parent_op()
            twin = graph.Op(op_name(op), self.line_of(op), parent=parent and twins.get(parent))
            twins[op] = twin
            twin.results = [define(result, twin) for result in op.results]
            for block in (block for region in op.regions for block in region.blocks):
                label, line = self._labels.get(block, ("", twin.line))
                blocks[block] = graph.Block(label, line, is_entry=block.prev_block is None)
                for argument in block.args:
                    define(argument, twin, blocks[block])
        for op, twin in twins.items():
            for operand in op.operands:
                twin.use(values.get(operand) or define(operand, None))
            for successor in dict.fromkeys(op.successors):
                if successor in blocks:
                    blocks[successor].branches.append(twin)
        return graph.Program(self.text, list(twins.values())), twins


class Outline(Listing):
    """A quick listing, for its names and `op_text` alone: it leaves out types and attributes."""

    def _list(self, generic: bool) -> tuple[str, dict[Operation, range]]:
        return self._printer.list_op(self.root, generic=True, outline=True)


class _ListingPrinter(ExactPrinter):
    def __init__(self, verified: bool):
        super().__init__(StringIO())
        self.verified = verified
        self.all_generic = self.outline = False
        self.lines: dict[Operation, range] = {}
        self.labels: dict[Block, tuple[str, int]] = {}

    def list_op(
        self, op: Operation, generic: bool, outline: bool = False
    ) -> tuple[str, dict[Operation, range]]:
        self.stream = stream = StringIO()
        self.outline = outline
        self.all_generic, self.lines, self._current_line = generic, {}, 1
        self.print_op(op)
        return stream.getvalue(), self.lines

    def name_of(self, value: SSAValue) -> str:
        name = self._ssa_values.get(value)
        return "<<UNKNOWN SSA VALUE>>" if name is None else f"%{name}"

    def print_block(
        self, block: Block, print_block_args: bool = True, print_block_terminator: bool = True
    ) -> None:
        if print_block_args:
            self.labels[block] = f"^{self._get_block_name(block)}", self._current_line + 1
        super().print_block(block, print_block_args, print_block_terminator)

    def print_op_with_default_format(self, op: Operation) -> None:
        if not self.outline:
            return super().print_op_with_default_format(op)
        for operand in op.operands:
            self.print_ssa_value(operand)
        self.print_successors(op.successors)
        self.print_regions(op.regions)

    def print_op(self, op: Operation) -> None:
        first = self._current_line
        self.print_generic_format = self.all_generic or not (self.verified or is_well_formed(op))
        super().print_op(op)
        last = self._current_line
        self.lines[op] = range(first, last + 1)
        for region in op.regions:
            for block in region.blocks:
                if block.last_op:
                    self.lines.setdefault(block.last_op, range(last, last + 1))
