import gc
import traceback

import pytest
from xdsl.dialects import arith
from xdsl.dialects.builtin import IndexType, UnitAttr, i32, i64
from xdsl.rewriter import InsertPoint, Rewriter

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
from toycomp.conversion import (
    ConversionConfig,
    ConversionError,
    ConversionPattern,
    ConversionTarget,
    PatternError,
    TypeConverter,
    apply_partial_conversion,
)
from toycomp.dialects import parse
from toycomp.ir import verify

PROGRAM = """\
%x = "d.const"() : () -> i64
%y = "a.op"(%x) ({
  "d.inner"() : () -> ()
}) : (i64) -> i64
"d.use"(%y) : (i64) -> ()
"""


def raises(op, adaptor, rewriter):
    rewriter.insert(new("c.op"))
    return 1 // 0


def too_many_values(op, adaptor, rewriter):
    rewriter.replace_op(op, adaptor.operands * 2)


def too_few_values(op, adaptor, rewriter):
    rewriter.replace_op(op, [])


def forgets_to_group(op, adaptor, rewriter):
    rewriter.replace_op_with_multiple(op, adaptor.operands * 2)


def gives_no_group(op, adaptor, rewriter):
    rewriter.replace_op_with_multiple(op, [])


def forgets_to_insert(op, adaptor, rewriter):
    rewriter.replace_op(op, new("c.op", [], [i64]).results)


def uses_what_it_never_inserted(op, adaptor, rewriter):
    rewriter.insert(new("c.op", new("c.const", [], [i64]).results))


def gives_ops_for_values(op, adaptor, rewriter):
    rewriter.replace_op(op, [rewriter.insert(new("c.op", [], [i64]))])


def inserts_a_class(op, adaptor, rewriter):
    rewriter.insert(arith.AddiOp)


def inserts_twice(op, adaptor, rewriter):
    rewriter.insert(rewriter.insert(new("c.op")))


def erases_twice(op, adaptor, rewriter):
    rewriter.erase_op(op)
    rewriter.erase_op(op)


def replaces_with_itself(op, adaptor, rewriter):
    rewriter.replace_op(op, op.results)


def misspells_an_operand(op, adaptor, rewriter):
    return adaptor.lsh


def returns_its_op(op, adaptor, rewriter):
    return rewriter.insert(new("c.op"))


def forgets_return(op, adaptor, rewriter):
    rewriter.notify_match_failure(op, "not mine")
    rewriter.erase_op(op)


THROUGH_THE_REWRITER = {
    raises: "it raised ZeroDivisionError",
    too_many_values: "has 1 result(s), but is replaced with 2 value(s). For one value that",
    too_few_values: "has 1 result(s), but is replaced with 0 value(s). To remove an op",
    forgets_to_group: "is replaced with 2 group(s). Give a list for each result: [[a, b]]",
    gives_no_group: "and [[]] into none",
    forgets_to_insert: "a result of 'c.op', which is not in the IR",
    uses_what_it_never_inserted: "'c.op' uses a result of 'c.const', which is not in the IR",
    gives_ops_for_values: "take its .results",
    inserts_a_class: "expected an op, but got the class AddiOp",
    inserts_twice: "'c.op' is in the IR already",
    erases_twice: "'a.op' has been replaced or erased already",
    replaces_with_itself: "cannot be replaced with itself",
    misspells_an_operand: "this adaptor has no 'lsh'; it has: operands, groups",
    returns_its_op: "A pattern hands its result to the rewriter",
    forgets_return: "Write `return rewriter.notify_match_failure(...)`",
}


def sets_operands(op, adaptor, rewriter):
    op.operands = []


def sets_an_attribute(op, adaptor, rewriter):
    op.attributes["done"] = UnitAttr()


def forgets_with(op, adaptor, rewriter):
    rewriter.modify_op_in_place(op)
    op.operands = []


def detaches(op, adaptor, rewriter):
    op.detach()


def uses_xdsls_rewriter(op, adaptor, rewriter):
    Rewriter.replace_op(op, new("c.op", [], [i64]))


def inserts_before(op, adaptor, rewriter):
    Rewriter.insert_op(made := new("c.op", [], [i64]), InsertPoint.before(op))
    rewriter.replace_op(op, made.results)


def inserts_after(op, adaptor, rewriter):
    Rewriter.insert_op(new("c.op"), InsertPoint.after(op))


def erases_the_neighbour(op, adaptor, rewriter):
    op.next_op.detach()


def steals_the_region(op, adaptor, rewriter):
    rewriter.replace_op(op, new("c.op", [], [i64], regions=[op.detach_region(0)]))


def redirects_uses(op, adaptor, rewriter):
    op.results[0].replace_all_uses_with(adaptor.operands[0])
    rewriter.erase_op(op)


def retypes(op, adaptor, rewriter):
    Rewriter.replace_value_with_new_type(op.results[0], i32)


BEHIND_ITS_BACK = {
    sets_operands: "with rewriter.modify_op_in_place(op):",
    sets_an_attribute: "with rewriter.modify_op_in_place(op):",
    forgets_with: "with rewriter.modify_op_in_place(op):",
    detaches: "moved or removed its op",
    uses_xdsls_rewriter: "moved or removed its op",
    inserts_before: "inserted 'c.op'",
    inserts_after: "inserted 'c.op'",
    erases_the_neighbour: "removed 'd.use'",
    steals_the_region: "rewriter.inline_region_before",
    redirects_uses: "redirected the uses of a result",
    retypes: "changed the type of a result",
}


@pytest.mark.parametrize(("rewrite", "words"), (THROUGH_THE_REWRITER | BEHIND_ITS_BACK).items())
def test_the_error_names_pattern_op_and_mistake_and_points_into_the_pattern(rewrite, words):
    with pytest.raises(PatternError) as caught:
        convert(PROGRAM, pattern("a.op", rewrite, name="Mine"))
    assert str(caught.value).startswith("pattern 'Mine' on 'a.op' at in.mlir:2:6: ")
    assert words in str(caught.value)
    frames = traceback.extract_tb(caught.value.__traceback__)
    assert (__file__, rewrite.__name__) in [(frame.filename, frame.name) for frame in frames]


@pytest.mark.parametrize("rewrite", THROUGH_THE_REWRITER)
def test_the_input_is_restored_after_a_wrong_pattern(rewrite):
    module = parse('%first = "a.const"() : () -> i64\n' + PROGRAM)
    before = str(module)
    with pytest.raises(PatternError):
        convert(module, lowering("a.const", "c.const"), pattern("a.op", rewrite))
    assert str(module) == before


def test_an_interrupt_restores_the_input_and_the_collector():
    def interrupted(op, adaptor, rewriter):
        rewriter.insert(new("c.op"))
        raise KeyboardInterrupt

    module = parse(PROGRAM)
    with pytest.raises(KeyboardInterrupt):
        convert(module, pattern("a.op", interrupted))
    assert str(module) == str(parse(PROGRAM))
    assert gc.isenabled()


def test_a_pattern_that_changes_nothing_has_declined():
    result = convert(PROGRAM, pattern("a.op", lambda op, adaptor, rewriter: None))
    assert not result.success
    assert [attempt.reason for attempt in result.trace.all_attempts()] == ["it changed nothing"]


def test_declining_after_a_change_needs_rollback():
    def changes_its_mind(op, adaptor, rewriter):
        rewriter.insert(new("c.op"))
        return rewriter.notify_match_failure(op, "no")

    with pytest.raises(PatternError, match="cannot be undone while allow_pattern_rollback is off"):
        convert(PROGRAM, pattern("a.op", changes_its_mind), allow_pattern_rollback=False)


def test_an_op_that_was_built_but_never_inserted_keeps_no_cast_alive():
    def builds_a_spare(op, adaptor, rewriter):
        new("c.spare", op.operands)
        rewriter.erase_op(op)

    text = CONST_AND_USE.replace("d.use", "a.use")
    result = convert(text, lowering("a.const", "c.const"), pattern("a.use", builds_a_spare))
    assert result.success
    assert names(result) == ["c.const"]


@pytest.mark.parametrize("result_type", ["i64", "f32"])
def test_forwarding_an_erased_value_is_an_error_where_mlir_crashes(result_type):
    result = convert(
        f"""%0 = "a.const"() : () -> i64
        %1 = "a.neg"(%0) : (i64) -> {result_type}
        "d.use"(%1) : ({result_type}) -> ()""",
        pattern("a.const", lambda op, _, rewriter: rewriter.erase_op(op), name="Erase"),
        pattern("a.neg", lambda op, adaptor, rewriter: rewriter.replace_op(op, adaptor.operands)),
        build_materializations=False,
    )
    assert "still needs a value that pattern 'Erase' erased" in result.diagnostics[0].message
    verify(result.module)


def test_unbounded_recursion_is_stopped():
    again = lowering("a.const", "a.const", has_bounded_rewrite_recursion=True)
    with pytest.raises(ConversionError, match="Is its recursion really bounded"):
        convert(CONST_AND_USE, again)


class Rootless(ConversionPattern):
    pass


def converter_with(rule):
    converter = TypeConverter()
    converter.add_conversion(rule)
    return converter


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: convert(PROGRAM, Rootless), "Rootless is a class: put an instance"),
        (lambda: convert(PROGRAM, Rootless()), "pattern 'Rootless' has no root"),
        (lambda: convert(PROGRAM, print), "expected a ConversionPattern"),
        (lambda: convert(PROGRAM, pattern("a", print)), "the root of pattern 'P': expected an op"),
        (lambda: convert(PROGRAM, pattern("a.op", print, TypeConverter)), "the class TypeConv"),
        (
            lambda: convert(PROGRAM, pattern("a.op", print, generates="c.op")),
            "generates, as a list",
        ),
        (lambda: convert(PROGRAM, pattern("a.op", print, generates=arith.AddiOp)), "as a list"),
        (lambda: convert(PROGRAM, pattern("a.op", print, benefit="2")), "a whole number"),
        (lambda: convert(PROGRAM, target=ConversionTarget), "the target must be an instance"),
        (lambda: apply_partial_conversion(PROGRAM, usual_target(), []), "the op to convert must"),
        (lambda: apply_partial_conversion(parse(""), usual_target(), Rootless()), "must be a list"),
        (lambda: ConversionTarget().add_legal_op("arith"), "or an op name, such as 'arith.addi'"),
        (lambda: ConversionTarget().add_legal_dialect("arith.addi"), "expected a dialect"),
        (lambda: ConversionTarget().add_legal_dialect(arith), "such as arith.Arith"),
        (lambda: ConversionTarget().add_dynamically_legal_op("a.b", True), "must be a function"),
        (lambda: ConversionTarget().mark_op_recursively_legal("a.b"), "mark the op 'a.b' legal"),
        (lambda: ConversionConfig(folding_mode="always"), "'before', 'after' or 'never'"),
        (lambda: converter_with(lambda _: IndexType).convert(i64), "with the class IndexType"),
        (lambda: converter_with(lambda _: False).convert(i64), "answered 'i64' with False"),
        (lambda: converter_with(i64), "a type rule must be a function"),
        (lambda: narrowing().convert("i64"), "expected a type to convert"),
    ],
)
def test_a_wrong_argument_is_named(mistake, words):
    with pytest.raises(ConversionError) as caught:
        mistake()
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda builder, type, inputs: inputs[0], r"was asked for \('i64'\), but built \('i32'\)"),
        (lambda builder, type, inputs: new("c.op", inputs, [type]), "through builder.insert"),
    ],
)
def test_a_wrong_materialization_is_named(build, words):
    converter = narrowing()
    converter.add_source_materialization(build)
    with pytest.raises(ConversionError, match=f"the source materialization <lambda>.*{words}"):
        convert(CONST_AND_USE, lowering("a.const", "c.const", converter))
