"""Small promises of the driver that a slip would break without changing any recorded case."""

import gc

import pytest
from xdsl.dialects import func, llvm, scf
from xdsl.dialects.builtin import IndexType, i32, i64
from xdsl.ir import Region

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
from toycomp.conversion import ConversionError, SignatureConversion
from toycomp.ir import op_name, position, verify

BLOCKS = """func.func @f(%a: i64) {
  "a.op"() : () -> ()
  cf.br ^one(%a : i64)
^one(%b: i64):
  "d.use"(%b) : (i64) -> ()
  cf.br ^two(%b : i64)
^two(%c: i64):
  return
}"""


def erase(op, adaptor, rewriter):
    rewriter.erase_op(op)


def after_an_undone_attempt(text, edit):
    """`edit` runs on `a.op` and is rolled back. Then another pattern erases the op."""

    def fails(op, adaptor, rewriter):
        edit(op, rewriter)
        rewriter.insert(new("a.stuck"))

    result = convert(text, pattern("a.op", fails, benefit=2), pattern("a.op", erase))
    assert result.success
    assert str(result.module) == str(convert(text, pattern("a.op", erase)).module)
    verify(result.module)


def test_a_new_successor_is_undone():
    def redirect(op, rewriter):
        with rewriter.modify_op_in_place(op.next_op):
            op.next_op.successors = [op.parent_region().last_block]

    after_an_undone_attempt(BLOCKS, redirect)


def test_a_signature_conversion_is_undone_with_the_branches_to_its_block():
    def narrow(op, rewriter):
        block = op.parent.next_block
        rewriter.apply_signature_conversion(block, narrowing().convert_block_signature(block))

    after_an_undone_attempt(BLOCKS, narrow)


def test_a_name_that_was_handed_down_is_taken_back():
    text = '%0 = "d.const"() : () -> i64\n%named = "a.op"(%0) : (i64) -> i64'
    after_an_undone_attempt(text, lambda op, rewriter: rewriter.replace_op(op, op.operands))


def test_an_op_is_sheltered_only_while_the_attempt_that_moved_it_stands():
    def shelter(op, adaptor, rewriter):
        scope = rewriter.insert(new("c.scope", regions=[Region()]))
        rewriter.inline_region_before(op.regions[0], scope.regions[0])
        rewriter.insert(new("a.stuck"))

    target = usual_target()
    target.add_legal_op("c.scope")
    target.mark_op_recursively_legal("c.scope")
    text = '"x.op"() ({\n"a.inner"() : () -> ()\n}) : () -> ()'
    result = convert(text, pattern("x.op", shelter), target=target)
    assert "failed to legalize operation 'a.inner'" in result.diagnostics[0].message


def test_updated_ops_are_legalized_before_created_ones():
    def both(op, adaptor, rewriter):
        rewriter.insert(new("c.op"))
        with rewriter.modify_op_in_place(op.next_op):
            rewriter.erase_op(op)

    result = convert('"a.op"() : () -> ()\n"d.op"() : () -> ()', pattern("a.op", both))
    visited = [op_name(visit.op) for visit in result.trace.all_visits()]
    assert visited == ["builtin.module", "a.op", "d.op", "c.op", "d.op"]


def test_the_op_that_fails_a_partial_conversion_is_not_among_those_left_as_they_are():
    result = convert('"x.op"() : () -> ()\n"a.op"() : () -> ()')
    assert list(map(op_name, result.unlegalized_ops)) == ["x.op"]


def test_the_error_shows_the_first_live_user():
    text = CONST_AND_USE + '"d.later"(%x) : (i64) -> ()'
    [error] = convert(text, lowering("a.const", "c.const")).diagnostics
    assert '"d.use"' in error.notes[-1].message


def test_the_newest_callback_builds_the_cast_and_its_op_takes_the_cast_s_location():
    converter = narrowing()
    for name in ("c.older", "c.newer"):
        converter.add_source_materialization(
            lambda builder, type, inputs, name=name: builder.insert(new(name, inputs, [type]))
        )
    result = convert(CONST_AND_USE, lowering("a.const", "c.const", converter))
    assert names(result) == ["c.const", "c.newer", "d.use"]
    assert str(position(list(result.module.ops)[1])) == "in.mlir:1:6"


def test_a_cast_for_a_block_argument_stands_at_the_argument():
    def narrow(op, adaptor, rewriter):
        rewriter.convert_region_types(op.parent_region(), narrowing())
        rewriter.erase_op(op)

    result = convert(BLOCKS, pattern("a.op", narrow), build_materializations=False)
    assert {str(position(cast.op)) for cast in result.trace.casts} == {
        "in.mlir:1:14",
        "in.mlir:4:6",
    }


def test_a_cast_of_values_from_two_depths_follows_the_inner_one():
    text = """%outer = "d.const"() : () -> i32
    "d.scope"() ({
      %inner = "d.const"() : () -> i32
      %x = "a.pack"(%outer, %inner) : (i32, i32) -> i64
      "d.use"(%x) : (i64) -> ()
    }) : () -> ()"""
    unpack = pattern("a.pack", lambda op, a, r: r.replace_op_with_multiple(op, [op.operands]))
    result = convert(text, unpack, build_materializations=False)
    assert names(result) == ["d.const", "d.scope", "d.const", "cast", "d.use"]


def test_a_pattern_without_a_converter_gets_the_stand_in_for_a_dropped_argument():
    seen = []

    def drop(op, adaptor, rewriter):
        rewriter.apply_signature_conversion(op.parent, SignatureConversion(1))
        rewriter.erase_op(op)

    def look(op, adaptor, rewriter):
        seen.extend(adaptor.operands)
        rewriter.erase_op(op)

    text = """\
    "d.scope"() ({
    ^entry(%a: i64):
      "a.op"() : () -> ()
      "a.use"(%a) : (i64) -> ()
    }) : () -> ()"""
    result = convert(text, pattern("a.op", drop), pattern("a.use", look))
    assert seen == list(result.trace.casts[0].op.results)


def test_a_cast_that_feeds_itself_does_not_fold():
    text = "%x = builtin.unrealized_conversion_cast %x : i32 to i32"
    assert names(convert(text, target=conversion.ConversionTarget())) == ["cast"]


def test_an_optional_operand_that_is_absent_is_none_in_the_adaptor():
    seen = []
    look = pattern(llvm.ReturnOp, lambda op, adaptor, rewriter: seen.append(adaptor.arg))
    convert("llvm.func @f() {\nllvm.return\n}", look)
    assert seen == [None]


def test_a_collector_that_was_off_stays_off():
    gc.disable()
    try:
        convert(CONST_AND_USE)
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_a_signature_has_no_argument_minus_one():
    with pytest.raises(ConversionError, match="there is no argument #-1"):
        SignatureConversion(2).add_inputs(-1, i32)


def test_a_loop_whose_bounds_become_several_values_is_declined():
    converter = narrowing()
    converter.add_conversion(lambda type: [i32, i32] if type == IndexType() else None)
    target = usual_target()
    target.add_illegal_op(scf.ForOp)
    text = "func.func @f(%n: index) {\nscf.for %i = %n to %n step %n {\n}\nreturn\n}"
    result = convert(text, conversion.ForConversion(converter), target=target)
    reasons = [attempt.reason for attempt in result.trace.all_attempts()]
    assert reasons == ["a bound or condition is not one value"]


def test_the_attributes_of_results_keep_in_step_with_the_results():
    converter, target = narrowing(), usual_target()
    converter.add_conversion(lambda type: [i32, i32] if type == i64 else None)
    target.add_dynamically_legal_op(
        func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
    )
    text = "func.func private @f() -> (i64 {d.tag})"
    result = convert(text, conversion.FunctionSignatureConversion(converter), target=target)
    assert [len(each.data) for each in result.module.ops.first.res_attrs] == [1, 0]


def test_the_walk_follows_a_branch_s_successors_in_order():
    text = """func.func @f(%c: i1) {
      cf.cond_br %c, ^then, ^else
    ^else:
      "a.second"() : () -> ()
      return
    ^then:
      "a.first"() : () -> ()
      return
    }"""
    assert op_name(convert(text).diagnostics[0].op) == "a.first"
