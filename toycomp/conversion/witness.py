"""Notice a pattern that edits its op behind the rewriter's back.

Such an edit cannot be undone, and new ops are never legalized. Looking at the whole IR after
each pattern would take quadratic time, so we watch the pattern's op and its two neighbours.
"""

from collections.abc import Container

from xdsl.ir import Operation

from toycomp.conversion.trace import Attempt, Edit
from toycomp.ir import op_name

_LEAVE_NEIGHBOURS_ALONE = {Edit.CREATED, Edit.REPLACED, Edit.ERASED, Edit.UPDATED}


class Witness:
    __slots__ = ("_block", "_contents", "_next", "_previous", "_regions", "_results", "_used")

    def __init__(self, op: Operation) -> None:
        self._block, self._previous, self._next = op.parent, op._prev_op, op._next_op
        self._contents = (op._operands, op._successors, {**op.attributes}, {**op.properties})
        self._results = op.results
        self._used = [result for result in op.results if result.first_use]
        self._regions = op.regions and _shape_of_regions(op)

    def saw(self, attempt: Attempt, casts: Container[Operation]) -> str | None:
        """What changed that the attempt does not account for, if anything."""
        op, changes = attempt.op, attempt.changes
        if op.results is not self._results:
            return "changed the type of a result. Create an op of the new type, and replace_op"
        contents = (op._operands, op._successors, op.attributes, op.properties)
        if contents != self._contents and not _may_have_touched(attempt, op):
            if op.parent is None and self._block is not None:
                return _REMOVED
            return "changed its op. Do that inside `with rewriter.modify_op_in_place(op):`"
        if not _LEAVE_NEIGHBOURS_ALONE.issuperset([change.edit for change in changes]):
            return None
        if op.parent is not self._block:
            return _REMOVED
        if self._regions and self._regions != _shape_of_regions(op):
            return (
                "changed or took its op's region. Build the new op with an empty Region(), "
                "then use rewriter.inline_region_before and rewriter.convert_region_types"
            )
        for result in self._used:
            if result.first_use is None and not _may_have_touched(attempt):
                return "redirected the uses of a result. Use rewriter.replace_op"
        return self._stranger_nearby(attempt, casts)

    def _stranger_nearby(self, attempt: Attempt, casts: Container[Operation]) -> str | None:
        known = {id(change.op) for change in attempt.changes}
        for end, link in ((self._previous, "_prev_op"), (self._next, "_next_op")):
            if end is not None and end.parent is not self._block:
                if id(end) in known or end in casts:
                    continue
                return f"removed '{op_name(end)}'. Use rewriter.erase_op"
            neighbour = getattr(attempt.op, link)
            while neighbour is not end:
                if id(neighbour) not in known and neighbour not in casts:
                    return f"inserted '{op_name(neighbour)}'. Use rewriter.insert"
                neighbour = getattr(neighbour, link)
        return None


_REMOVED = "moved or removed its op. Use rewriter.replace_op or rewriter.erase_op"


def _may_have_touched(attempt: Attempt, op: Operation | None = None) -> bool:
    """Whether the rewriter can have changed the operands of `op`, or else of any op."""
    for edit, edited in attempt.changes:
        put_off = edit in (Edit.REPLACED, Edit.ERASED) and edited.parent is not None
        elsewhere = edit is Edit.UPDATED and op is not None and edited is not op
        if not (edit is Edit.CREATED or put_off or elsewhere):
            return True
    return False


def _shape_of_regions(op: Operation) -> list[object]:
    return [
        (region, block, block and block.args)
        for region in op.regions
        for block in (region.first_block, region.last_block)
    ]
