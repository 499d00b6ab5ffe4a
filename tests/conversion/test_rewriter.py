"""What the recorded corpora do not reach."""

import pytest
from xdsl.dialects import arith, cf, func
from xdsl.dialects.builtin import IntegerAttr, i32, i64
from xdsl.ir import Block, Region
from xdsl.rewriter import BlockInsertPoint, InsertPoint

from tests.conversion.helpers import (
    CONST_AND_USE,
    convert,
    lowering,
    names,
    narrowing,
    new,
    pattern,
    usual_target,
)
from toycomp import conversion
from toycomp.conversion import PatternError, SignatureConversion, TypeConverter
from toycomp.dialects import parse
from toycomp.ir import verify

both_ways = pytest.mark.parametrize("rollback", [True, False])


@both_ways
def test_replacing_all_uses_spares_the_replacement_itself(rollback):
    def wrap(op, adaptor, rewriter):
        wrapped = rewriter.insert(new("c.wrap", op.operands, [i64]))
        rewriter.replace_all_uses_with(op.operands[0], wrapped.results[0])
        rewriter.erase_op(op)

    text = """%x = "d.const"() : () -> i64
    "d.early"(%x) : (i64) -> ()
    "a.op"(%x) : (i64) -> ()
    "d.late"(%x) : (i64) -> ()"""
    result = convert(text, pattern("a.op", wrap), allow_pattern_rollback=rollback)
    const, early, wrapped, late = result.module.ops
    assert [op.operands[0].owner for op in (early, wrapped, late)] == [const, const, wrapped]


@both_ways
def test_ops_inside_a_new_region_are_legalized_too(rollback):
    def nest(op, adaptor, rewriter):
        rewriter.replace_op(op, new("c.scope", regions=[Region(Block([new("a.inner")]))]))

    patterns = pattern("a.op", nest), lowering("a.inner", "c.inner")
    result = convert('"a.op"() : () -> ()', *patterns, allow_pattern_rollback=rollback)
    assert names(result) == ["c.scope", "c.inner"]


def test_without_rollback_a_pattern_can_insert_after_erasing_its_op():
    def erase_first(op, adaptor, rewriter):
        rewriter.erase_op(op)
        rewriter.insert(new("c.op"))

    text = '"a.op"() : () -> ()\n"d.op"() : () -> ()'
    result = convert(text, pattern("a.op", erase_first), allow_pattern_rollback=False)
    assert names(result) == ["c.op", "d.op"]


BLOCKS = """func.func @f(%a: i64) {
  "a.op"() : () -> ()
  "d.op"(%a) : (i64) -> ()
  return
^unused:
  return
}"""


def reshuffle(op, adaptor, rewriter):
    region = op.parent_region()
    rewriter.erase_block(region.last_block)
    rewriter.move_op_before(op.next_op, op)
    rest = rewriter.split_block(op.parent, op.next_op)
    middle = rewriter.create_block(BlockInsertPoint.before(rest))
    rewriter.insert(cf.BranchOp(rest))
    rewriter.insert(cf.BranchOp(middle), InsertPoint.at_end(op.parent))
    rewriter.erase_op(op)


@both_ways
def test_blocks_can_be_made_split_and_erased(rollback):
    result = convert(BLOCKS, pattern("a.op", reshuffle), allow_pattern_rollback=rollback)
    verify(result.module)
    assert names(result) == ["func.func", "d.op", "cf.br", "cf.br", "func.return"]


def test_edits_to_blocks_are_undone():
    target = usual_target()
    target.add_illegal_op(cf.BranchOp)
    result = convert(BLOCKS, pattern("a.op", reshuffle), target=target)
    assert not result.success
    assert str(result.module) == str(parse(BLOCKS))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda op, r: r.inline_block_before(op.parent.next_block, op, op.parent.args), "0 argu"),
        (lambda op, r: r.inline_block_before(op.parent, op, op.parent.args), "into itself"),
        (lambda op, r: r.move_op_before(op.parent_op(), op), "into itself"),
        (lambda op, r: r.split_block(op.parent.next_block, op), "one of its own ops"),
        (lambda op, r: r.apply_signature_conversion(op.parent, SignatureConversion(3)), "for 3"),
        (lambda op, r: SignatureConversion(1).add_inputs(1, [i32]), "no argument #1"),
        (lambda op, r: r.erase_op(op.parent_op().parent_op()), "the outermost op"),
    ],
)
def test_an_impossible_edit_is_refused(edit, words):
    with pytest.raises(PatternError, match=words):
        convert(BLOCKS, pattern("a.op", lambda op, adaptor, rewriter: edit(op, rewriter)))


def test_a_cast_of_several_values_follows_the_last_of_them():
    text = """func.func @f(%a: i32) {
      %b = "d.const"() : () -> i32
      cf.br ^next
    ^next:
      %c = "d.const"() : () -> i32
      %d = "d.const"() : () -> i32
      "d.op"() : () -> ()
      %x = "a.pack"(%d, %a, %c, %b) : (i32, i32, i32, i32) -> i64
      "d.use"(%x) : (i64) -> ()
      return
    }"""
    unpack = pattern("a.pack", lambda op, a, r: r.replace_op_with_multiple(op, [a.operands]))
    result = convert(text, unpack, build_materializations=False)
    verify(result.module)
    assert names(result)[-5:] == ["d.const", "cast", "d.op", "d.use", "func.return"]


def test_the_adaptor_has_the_ops_own_operand_names():
    seen = {}

    def look(op, adaptor, rewriter):
        seen.update(lhs=adaptor.lhs, rhs=adaptor.rhs, mapped=rewriter.get_remapped_value(op.lhs))
        rewriter.erase_op(op)

    target = usual_target()
    target.add_illegal_op(arith.SubiOp)
    text = """%x = "a.const"() : () -> i64
    %y = "a.const"() : () -> i64
    %z = arith.subi %x, %y : i64"""
    patterns = lowering("a.const", "c.const"), pattern(arith.SubiOp, look, narrowing())
    x, y = (op.results[0] for op in convert(text, *patterns, target=target).module.ops)
    assert seen == {"lhs": x, "rhs": y, "mapped": x}
    assert (x.name_hint, x.type) == ("x", i32)


def test_bounded_recursion_lifts_the_cycle_guard():
    def count_down(op, adaptor, rewriter):
        left = op.attributes["n"].value.data
        attributes = {"n": IntegerAttr(left - 1, i64)}
        rewriter.replace_op(op, new("a.op" if left else "c.op", attributes=attributes))

    text = '"a.op"() {n = 3} : () -> ()'
    assert not convert(text, pattern("a.op", count_down)).success
    assert convert(text, pattern("a.op", count_down, has_bounded_rewrite_recursion=True)).success


@pytest.mark.parametrize(
    ("mode", "left"),
    [("before", "arith.constant"), ("after", "c.add"), ("never", "c.add")],
)
def test_an_illegal_sum_of_constants_folds(mode, left):
    target = usual_target()
    target.add_legal_op(arith.ConstantOp)
    target.add_illegal_op(arith.AddiOp)
    text = "%x = arith.constant 2 : i32\n%y = arith.addi %x, %x : i32"
    result = convert(text, lowering("arith.addi", "c.add"), target=target, folding_mode=mode)
    assert names(result) == ["arith.constant", left]
    assert convert(text, target=target, folding_mode=mode).success is (mode != "never")


def test_a_materialization_for_one_value_is_not_asked_for_several():
    converter = TypeConverter()
    converter.add_conversion(lambda type: [i32, i32])
    converter.add_target_materialization(lambda builder, type, inputs: pytest.fail("asked"))
    text = CONST_AND_USE.replace("a.const", "d.const").replace("d.use", "a.use")
    result = convert(text, lowering("a.use", "c.use", converter, one_to_n=True))
    assert "from ('i64') to ('i32', 'i32')" in result.diagnostics[0].message


def test_a_new_rule_overrides_an_answer_already_given():
    converter = narrowing()
    assert not converter.is_legal(i64)
    converter.add_conversion(lambda type: type)
    assert converter.is_legal(i64)


def test_stock_patterns_convert_a_switch_and_keep_argument_attributes_in_step():
    text = """func.func @f(%flag: i32 {d.tag}, %x: i64) {
      cf.switch %flag : i32, [default: ^one(%x : i64), 1: ^two(%x, %x : i64, i64)]
    ^one(%a: i64):
      return
    ^two(%b: i64, %c: i64):
      return
    }
    func.func private @g(%x: f32, %y: i32 {d.tag})"""
    converter, patterns, target = narrowing(), [], usual_target()
    converter.add_conversion(lambda type: [] if str(type) == "f32" else None)
    conversion.populate_function_op_interface_type_conversion_pattern(patterns, converter)
    conversion.populate_cf_structural_type_conversions(patterns, converter)
    target.add_dynamically_legal_dialect(cf.Cf, converter.is_legal)
    target.add_dynamically_legal_op(
        func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
    )
    result = convert(text, *patterns, target=target)
    verify(result.module)
    f, g = result.module.ops
    assert "i64" not in str(f)
    assert (len(f.arg_attrs), g.arg_attrs) == (2, None)


@pytest.mark.parametrize(("type", "legal"), [(i32, True), (i64, False)])
def test_the_converter_judges_types_values_ops_blocks_and_regions(type, legal):
    block = Block(arg_types=[i32, type])
    subjects = [type, [i32, type], block.args[1], block.args, new("d.op", block.args)]
    answers = [narrowing().is_legal(subject) for subject in (*subjects, block, Region(block))]
    assert answers == [legal] * 7
