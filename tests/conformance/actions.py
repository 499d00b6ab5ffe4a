"""The patterns that a case describes as data. FORMAT.md says what each action does."""

from functools import cache
from itertools import islice

from xdsl.dialects import cf, func
from xdsl.dialects.builtin import UnitAttr, UnregisteredOp
from xdsl.ir import Region
from xdsl.parser import Parser
from xdsl.rewriter import BlockInsertPoint, InsertPoint

from tests.conformance.compare import CONTEXT
from toycomp.conversion import ANY_OP, ConversionPattern, SignatureConversion


@cache
def parse_type(text):
    return Parser(CONTEXT, text).parse_type()


def new_op(name, operands=(), types=(), regions=0):
    return CONTEXT.get_op(name).create(
        operands=operands, result_types=types, regions=[Region() for _ in range(regions)]
    )


def exits_of(op):
    """The ops that leave the op's one region, if that takes its operands and yields its results."""
    if len(op.regions) != 1 or not op.regions[0].blocks:
        return None
    last_ops = [block.last_op for block in op.regions[0].blocks]
    if None in last_ops or len(op.regions[0].blocks[0].args) != len(op.operands):
        return None
    exits = [last for last in last_ops if not last.successors]
    return exits if all(len(exit.operands) == len(op.results) for exit in exits) else None


def one_to_one(adaptor):
    return all(len(group) == 1 for group in adaptor.groups)


class DataPattern(ConversionPattern):
    """Each action returns None when it has matched, or its reason to decline."""

    def __init__(self, spec, converter):
        self.root = spec["root"] or ANY_OP
        self.generates = tuple(spec["generates"])
        self.one_to_n = spec["one_to_n"]
        super().__init__(converter if spec["converter"] else None, spec["benefit"])
        self.spec, self.converter = spec, converter

    def match_and_rewrite(self, op, adaptor, rewriter):
        if self.root is ANY_OP and not isinstance(op, UnregisteredOp):
            why = "the op is registered"
        else:
            why = getattr(self, self.spec["action"])(op, adaptor, rewriter)
        if not why and self.spec.get("then_fail"):
            why = "it fails after its changes"
        if why:
            return rewriter.notify_match_failure(op, why)

    def fail(self, op, adaptor, rewriter):
        return "it never matches"

    def erase(self, op, adaptor, rewriter):
        rewriter.erase_op(op)

    def forward(self, op, adaptor, rewriter):
        if len(op.results) != 1 or not adaptor.groups:
            return "it needs one result and an operand"
        rewriter.replace_op_with_multiple(op, adaptor.groups[:1])

    def update(self, op, adaptor, rewriter):
        if self.spec["regions"] == "convert":
            if not self.can_convert_regions(op):
                return "a block argument cannot be converted"
            for region in op.regions:
                rewriter.convert_region_types(region, self.converter)
        self.create_side_op(rewriter)
        with rewriter.modify_op_in_place(op):
            op.operands = adaptor.operands
            if self.spec["mark"]:
                op.attributes["marked"] = UnitAttr()

    def replace(self, op, adaptor, rewriter):
        regions = self.spec["regions"]
        groups = [[type_] for type_ in op.result_types]
        if self.spec["results"] == "converted":
            groups = [self.converter.convert_types(group) for group in groups]
        if None in groups:
            return "a result cannot be converted"
        if regions in ("convert", "remap") and not self.can_convert_regions(op):
            return "a block argument cannot be converted"

        self.create_side_op(rewriter)
        types = [type_ for group in groups for type_ in group]
        values = adaptor.operands if self.spec["operands"] == "adaptor" else op.operands
        moving = () if regions == "drop" else op.regions
        for name in self.spec["ops"]:
            created = rewriter.insert(new_op(name, values, types, len(moving)))
            for old, new in zip(moving, created.regions, strict=True):
                rewriter.inline_region_before(old, new)
            for region in created.regions:
                if regions == "convert":
                    rewriter.convert_region_types(region, self.converter)
                elif regions == "remap" and region.blocks:
                    entry = self.remapped(region.blocks[0], adaptor)
                    rewriter.convert_region_types(region, self.converter, entry)
            values, moving = created.results, ()
        rest = iter(values)
        rewriter.replace_op_with_multiple(op, [list(islice(rest, len(group))) for group in groups])

    def inline(self, op, adaptor, rewriter):
        exits = exits_of(op)
        if not exits or len(op.regions[0].blocks) != 1 or not one_to_one(adaptor):
            return "its body is not one block that fits"
        [exit] = exits
        remap = self.spec["results"] == "remapped"
        converted = [self.converter.convert_types([type_]) or () for type_ in exit.operand_types]
        if remap and not (self.spec["converter"] and all(len(new) == 1 for new in converted)):
            return "a yielded value does not convert to one value"

        self.create_side_op(rewriter)
        rewriter.inline_block_before(exit.parent, op, adaptor.operands)
        values = rewriter.get_remapped_values(exit.operands) if remap else list(exit.operands)
        rewriter.erase_op(exit)
        rewriter.replace_op(op, values)

    def split(self, op, adaptor, rewriter):
        exits = exits_of(op)
        if exits is None or not isinstance(op.parent_op(), func.FuncOp | UnregisteredOp):
            return "its body does not fit, or its parent holds a single block"

        self.create_side_op(rewriter)
        head, [body] = op.parent, op.regions
        tail = rewriter.split_block(head, op)
        join = rewriter.create_block(BlockInsertPoint.before(tail), op.result_types)
        rewriter.merge_blocks(tail, join, [])
        rewriter.insert(cf.BranchOp(body.blocks[0], *op.operands), InsertPoint.at_end(head))
        for exit in exits:
            rewriter.insert(cf.BranchOp(join, *exit.operands), InsertPoint.before(exit))
            rewriter.erase_op(exit)
        rewriter.inline_region_before(body, join)
        rewriter.replace_op(op, join.args)

    def merge(self, op, adaptor, rewriter):
        if len(op.successors) != 1 or not one_to_one(adaptor):
            return "it is not a plain jump"
        block, [following] = op.parent, op.successors
        alone = following is not block and following.has_one_use()
        if not alone or len(following.args) != len(op.operands):
            return "its successor is shared, or takes other values"

        self.create_side_op(rewriter)
        values = adaptor.operands
        rewriter.erase_op(op)
        rewriter.merge_blocks(following, block, values)

    def create_side_op(self, rewriter):
        if side := self.spec.get("side"):
            rewriter.insert(new_op(side))

    def can_convert_regions(self, op):
        blocks = [block for region in op.regions for block in region.blocks]
        return all(self.converter.convert_block_signature(block) is not None for block in blocks)

    def remapped(self, block, adaptor):
        signature = SignatureConversion(len(block.args))
        for index, type_ in enumerate(block.arg_types):
            if index < len(adaptor.groups) and adaptor.groups[index]:
                signature.remap_input(index, adaptor.groups[index])
            elif types := self.converter.convert_types([type_]):
                signature.add_inputs(index, types)
        if extra := self.spec.get("append"):
            signature.append_inputs([parse_type(extra)])
        return signature
