"""The rewriter that patterns get: the edits to ops, and here those to blocks and regions."""

from collections.abc import Iterable, Sequence

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import BlockInsertPoint, InsertPoint

from toycomp.conversion import misuse, surgery
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.op_rewriter import OpRewriter
from toycomp.conversion.signature import SignatureConversion
from toycomp.conversion.trace import Edit
from toycomp.conversion.type_converter import TypeConverter


class ConversionPatternRewriter(OpRewriter):
    def create_block(self, at: BlockInsertPoint, arg_types: Iterable[Attribute] = ()) -> Block:
        """Add a block, and move the insertion point into it."""
        block = self._new_block(at.region, at.insert_before, arg_types)
        self._block, self._before = block, None
        self._note(Edit.CREATED_BLOCK, at.region.parent)
        return block

    def split_block(self, block: Block, before: Operation | None) -> Block:
        """Move `before` and all after it to a new block, which follows `block`."""
        if before is not None and before.parent is not block:
            raise ConversionError("a block can only be split at one of its own ops")
        rest = self._new_block(_region_of(block), block.next_block, ())
        if before and block.last_op:
            self._move_ops(before, block.last_op, rest, None)
        self._note(Edit.CREATED_BLOCK, block.parent_op())
        return rest

    def inline_region_before(self, region: Region, destination: Region | Block) -> None:
        """Move the blocks of `region` before a block, or to the end of another region.

        This converts nothing: the blocks keep their argument types.
        """
        before = destination if isinstance(destination, Block) else None
        target = _region_of(destination) if isinstance(destination, Block) else destination
        if region.is_ancestor(target):
            raise ConversionError("a region cannot be moved into itself")
        for block in list(region.blocks):
            self._state.journal.on_undo(surgery.place_block, block, region, block.next_block)
            surgery.place_block(block, target, before)
            self._note(Edit.MOVED_BLOCK, target.parent)

    def inline_block_before(
        self, block: Block, before: Operation | InsertPoint, values: Sequence[SSAValue] = ()
    ) -> None:
        """Move the ops of `block` elsewhere, with `values` for its arguments, and erase it."""
        if len(values) != len(block.args):
            raise ConversionError(
                f"the block has {len(block.args)} argument(s), but {len(values)} value(s) were "
                "given for them"
            )
        misuse.check_values(values)
        destination, before_op = self._place(before)
        if block.is_ancestor(destination):
            raise ConversionError("a block cannot be inlined into itself")
        self._check_no_branch_to(block)
        for argument, value in zip(block.args, values, strict=True):
            self._replacements.replace_value(argument, (value,), self._converter)
        self._empty_into(block, destination, before_op)
        self._note(Edit.INLINED_BLOCK, destination.parent_op())

    def merge_blocks(
        self, source: Block, destination: Block, values: Sequence[SSAValue] = ()
    ) -> None:
        self.inline_block_before(source, InsertPoint.at_end(destination), values)

    def erase_block(self, block: Block) -> None:
        self._check_no_branch_to(block)
        self._note(Edit.ERASED_BLOCK, block.parent_op())
        self._erase_block(block)

    def convert_region_types(
        self, region: Region, converter: TypeConverter, entry: SignatureConversion | None = None
    ) -> Block | None:
        """Convert the arguments of every block of `region`; the entry block's as `entry` says.

        Returns the new entry block, or None if there is none or a type cannot be converted.
        """
        blocks = list(region.blocks)
        converted = None
        for block in blocks[1:] + blocks[:1]:
            given = entry if block is blocks[0] else None
            signature = given or converter.convert_block_signature(block)
            if signature is None:
                return None
            converted = self.apply_signature_conversion(block, signature, converter)
        return converted

    def apply_signature_conversion(
        self, block: Block, signature: SignatureConversion, converter: TypeConverter | None = None
    ) -> Block:
        """Swap `block` for one with new arguments. Branches to it keep their operands.

        If an old argument still has a user at the end, only `converter` can build its cast.
        """
        if len(signature.mappings) != len(block.args):
            raise ConversionError(
                f"the block has {len(block.args)} argument(s), but the signature conversion is "
                f"for {len(signature.mappings)}"
            )
        if list(block.arg_types) == signature.converted_types:
            return block
        new = self._new_block(_region_of(block), block.next_block, signature.converted_types)
        new._name = block.name_hint
        if block.first_op and block.last_op:
            self._move_ops(block.first_op, block.last_op, new, None)
        surgery.redirect_branches(block, new)
        self._state.journal.on_undo(surgery.redirect_branches, new, block)

        for old, mapping in zip(block.args, signature.mappings, strict=True):
            if mapping is None:
                values = self._replacements.casts.for_dropped_argument(old, new, converter)
            elif isinstance(mapping, slice):
                values = new.args[mapping]
                for argument in values:
                    argument.location, argument._name = old.location, old.name_hint
            else:
                values = mapping
                misuse.check_values(values)
            self._replacements.replace_value(old, values, converter)
        self._empty_into(block, new, new.first_op)
        self._note(Edit.CONVERTED_BLOCK, new.parent_op())
        return new

    def _new_block(
        self, region: Region, before: Block | None, arg_types: Iterable[Attribute]
    ) -> Block:
        block = Block(arg_types=arg_types)
        for argument in block.args:
            argument.location = self._state.attempt.op.location
        surgery.place_block(block, region, before)
        self._state.journal.on_undo(region.detach_block, block)
        return block

    def _empty_into(self, block: Block, destination: Block, before: Operation | None) -> None:
        if block.first_op and block.last_op:
            self._move_ops(block.first_op, block.last_op, destination, before)
        if self._block is block and self._before is None:
            self._block, self._before = destination, before
        self._erase_block(block)

    def _erase_block(self, block: Block) -> None:
        state, region = self._state, _region_of(block)
        state.journal.on_undo(surgery.place_block, block, region, block.next_block)
        region.detach_block(block)
        state.erased_blocks[block] = state.attempt
        state.journal.on_undo(state.erased_blocks.popitem)
        self._replacements.erase_block(block)

    def _check_no_branch_to(self, block: Block) -> None:
        for use in block.uses:
            branch = use.operation
            if branch.parent not in (None, block) and branch not in self._state.gone:
                raise ConversionError(
                    f"'{branch.name}' still branches to the block: replace or erase it first"
                )


def _region_of(block: Block) -> Region:
    if block.parent is None:
        raise ConversionError(
            "the block is not in a region. If its signature was converted, use the block that "
            "the conversion returned"
        )
    return block.parent
