"""One conversion for each kind of fault, none of them a scenario."""

from dataclasses import dataclass

import pytest
from xdsl.dialects import arith
from xdsl.dialects.builtin import IntegerAttr, f32, i32, i64

from tests.scenarios.conversions import PROGRAM, becomes, erase, new, pattern, target, widening
from toycomp import scenarios
from toycomp.conversion import (
    ConversionConfig,
    ConversionPattern,
    ConversionTarget,
    FunctionSignatureConversion,
    TypeConverter,
)
from toycomp.report.lessons import Lesson
from toycomp.scenarios import Goal, Verdict, record, record_pipeline

BRANCHES = """\
func.func @f(%x: i32) {
  cf.br ^next(%x : i32)
^next(%y: i32):
  "a.use"(%y) : (i32) -> ()
  return
}
"""


def says(run, cause, *phrases):
    finding = run.findings[0]
    assert finding.cause == cause
    for phrase in phrases:
        assert phrase in str(finding)
    return finding


def make(converter=None):
    return pattern("a.make", becomes("b.make", [i64]), converter)


def test_a_predicate_that_never_answers():
    def causes(predicate):
        forgetful = target(illegal=["a.use"])
        forgetful.add_dynamically_legal_op("a.make", predicate)
        return [finding.cause for finding in record(PROGRAM, forgetful, []).findings]

    assert causes(lambda op: None) == ["no-pattern", "silent-predicate"]
    assert causes(lambda op: True) == ["no-pattern"]


def test_illegal_without_a_pattern():
    run = record(PROGRAM, target(illegal=["a.use"]), [])
    finding = says(run, "no-pattern", "`a.use` is illegal, because op `a.use` is marked illegal")
    assert [(mark.line, mark.primary) for mark in finding.marks] == [(4, True)]


def test_a_misspelt_root():
    run = record(PROGRAM, target(illegal=["a.use"]), [pattern("a.uses", erase)])
    says(run, "no-pattern", "has a similar root, `a.uses`, which matched no op")


def test_every_pattern_that_declined_gives_its_reason():
    patterns = [
        pattern("a.use", lambda op, _, r, why=why: r.notify_match_failure(op, why))
        for why in ("too wide", "too odd")
    ]
    says(record(PROGRAM, target(illegal=["a.use"]), patterns), "pattern-declined", "wide", "odd")


def test_a_rollback_is_followed_down_to_the_op_and_rule_at_fault():
    patterns = [pattern("a.use", becomes("c.step")), pattern("c.step", becomes("d.end"))]
    run = record(PROGRAM, target(illegal=["a.use", "d"]), patterns)
    finding = says(run, "created-op-not-legal", "dialect `d` is marked illegal", "`Step` creates")
    assert finding.ops == ("a.use", "c.step", "d.end")


def test_a_silent_rollback_misses_the_goal_though_other_ops_change():
    patterns = [pattern("a.make", becomes("b.make")), pattern("a.use", becomes("c.use"))]
    run = record(PROGRAM, target(), patterns)
    assert run.verdict is Verdict.CLEAN and not run.goal_met and "`a.use`" in run.summary
    assert says(run, "created-op-not-legal", "silently rolled back").severity == "warning"


def test_an_update_in_place_that_cannot_be_legal():
    run = scenarios.still_live.run({"toy.print": "illegal"})
    says(run, "updated-op-not-legal", "add_dynamically_legal_op", "cycle guard")


def test_a_pattern_that_creates_its_own_root_again():
    run = record(PROGRAM, target(illegal=["a.use"]), [pattern("a.use", becomes("a.use"))])
    says(run, "pattern-cycle", "`Use` creates another `a.use`, which is not legal either")


def test_unusable_pattern():
    unusable = pattern("a.use", becomes("b.use"), generates=["c.other"])
    says(record(PROGRAM, target(illegal=["a.use"]), [unusable]), "unusable-pattern", "`c.other`")


def test_unconvertible_type():
    use = pattern("a.use", becomes("b.use"), TypeConverter())
    says(record(PROGRAM, target(illegal=["a.use"]), [use]), "unconvertible-type", "'i32'")


def test_abort_without_rollback():
    config = ConversionConfig(allow_pattern_rollback=False)
    run = record(PROGRAM, target(), [pattern("a.use", becomes("c.use"))], config)
    assert '"a.use"' in says(run, "created-op-not-legal", "aborts").marks[0].text


def test_the_unknown_module_in_a_full_conversion():
    says(record(PROGRAM, ConversionTarget(), [], mode="full"), "module-not-legal", "full")


def test_a_user_that_a_predicate_lets_through():
    lax = target()
    lax.add_dynamically_legal_op("a.use", lambda op: True)
    says(record(PROGRAM, lax, [make()]), "marked-legal", "predicate says yes", "no type converter")


def test_a_user_inside_a_recursively_legal_op():
    program = PROGRAM.replace('"a.use"(%0) : (i32) -> ()', '"b.box"() ({@}) : () -> ()')
    program = program.replace("{@}", '{"a.use"(%0) : (i32) -> ()}')
    sheltering = target(legal=["b.box"], illegal=["a"])
    sheltering.mark_op_recursively_legal("b.box")
    says(record(program, sheltering, [make()]), "recursively-legal", "inside `b.box`")


def test_callbacks_that_decline_or_are_not_asked():
    converter = widening()
    converter.add_source_materialization(lambda builder, type, inputs: None)
    declined = says(record(PROGRAM, target(), [make(converter)]), "no-pattern", "callback declined")
    assert declined.headline.endswith("the source materialization declined the cast")
    run = record(
        PROGRAM, target(), [make(converter)], ConversionConfig(build_materializations=False)
    )
    assert says(run, "no-pattern", "is off").severity == "warning"
    assert "declined" not in str(run.findings)


def test_original_operands_are_told_from_a_converter_that_keeps_the_type():
    def careless(op, adaptor, rewriter):
        rewriter.replace_op_with_new_op(op, new("b.use", op.operands))

    says(record(PROGRAM, target(), [make(), pattern("a.use", careless)]), "original-operands")
    careful = pattern("a.use", becomes("b.use"), widening(to=i32))
    says(record(PROGRAM, target(), [make(), careful]), "missing-type-rule", "`i32` to `i64`")


def test_a_type_that_is_converted_twice():
    converter = widening()
    converter.add_conversion(lambda type: f32 if type == i64 else None)
    patterns = [
        pattern("a.make", becomes("c.make", [i64])),
        pattern("c.make", becomes("b.make", [f32])),
        pattern("a.use", becomes("b.use"), converter),
    ]
    says(record(PROGRAM, target(), patterns), "converted-twice", "`Use`")


def test_a_replacement_of_another_type_than_the_converters():
    use = pattern("a.use", becomes("b.use"), widening(to=f32))
    says(record(PROGRAM, target(), [make(), use]), "type-mismatch", "`Make` and the type converter")


def test_a_producer_that_was_not_converted():
    run = record(PROGRAM, target(), [pattern("a.use", becomes("b.use"), widening())])
    assert says(run, "no-pattern", "no target materialization").ops == ("a.make",)


def test_erased_but_used():
    says(record(PROGRAM, target(), [pattern("a.make", erase)]), "erased-but-used", "`Make` left")


def test_the_function_pattern_converts_only_the_entry_block():
    converter, rules = widening(), target()
    converter.add_source_materialization(
        lambda b, type, inputs: b.insert(new("b.c", inputs, [type]))
    )
    rules.add_dynamically_legal_op("func.func", lambda op: converter.is_legal(op.args[0].type))
    patterns = [
        FunctionSignatureConversion(converter),
        pattern("a.use", becomes("b.use"), converter),
    ]
    finding = says(record(BRANCHES, rules, patterns), "region-not-converted", "entry block")
    assert finding.lesson is Lesson.BLOCK_ARGUMENTS


def test_a_block_that_no_pattern_converted():
    run = record(BRANCHES, target(), [pattern("a.use", becomes("b.use"), widening())])
    says(run, "region-not-converted", "a block in `func.func`", "no pattern converted that block")


def test_a_plain_pass_may_hold_the_pass_that_seems_to_be_missing():
    opaque = scenarios.return_type_by_pass.run("mended").plan
    run = record_pipeline(scenarios.index_width.program, opaque, Goal(without=["index"]))
    assert "has a pattern" not in str(says(run, "missing-pass", "inside `sum-shapes`"))


def test_a_pattern_that_leaves_its_root_in_place():
    lazy = pattern("a.use", lambda op, _, rewriter: rewriter.insert(new("b.use")) and None)
    run = record(PROGRAM, target(illegal=["a.use"]), [lazy])
    assert run.success and says(run, "root-left-in-place", "`Use`").ops == ("a.use",)


def test_an_illegal_op_in_an_unreachable_block():
    program = BRANCHES.replace("cf.br ^next(%x : i32)", "return")
    run = record(program, target(illegal=["a"]), [pattern("a.use", erase)], mode="full")
    assert run.success and says(run, "unreachable-block").ops == ("a.use",)


def test_an_op_that_stops_being_legal_after_its_turn():
    rules = target()
    rules.add_dynamically_legal_op("a.make", lambda op: op.results[0].first_use is not None)
    says(record(PROGRAM, rules, [pattern("a.use", erase)]), "no-longer-legal", "`a.make`")


def test_ir_that_does_not_verify():
    scenario = scenarios.return_type
    run = scenario.run({**scenario.mended, "func.func": "legal"})
    assert run.verdict is Verdict.INVALID and '"func.return"' in run.after.text
    says(run, "invalid-ir", "`ReturnConversion` created `func.return`", "never runs the verifier")


def test_casts_that_the_driver_did_not_make():
    program = PROGRAM.replace(
        "return", "%1 = builtin.unrealized_conversion_cast %0 : i32 to f32\nreturn"
    )
    run = record(program, target(), [pattern("a.use", becomes("b.use"))])
    assert run.verdict is Verdict.CASTS_LEFT
    says(run, "leftover-casts", "the input", "removes them all")


def test_nothing_changed():
    says(record(PROGRAM, target(legal=["a"]), [make()]), "marked-legal", "`Make` never ran")
    says(record(PROGRAM, target(), [pattern("a.other", erase)]), "nothing-to-do", "`Other`")
    says(record(PROGRAM, target(), [make(), pattern("a.use", erase)], mode="analysis"), "analysis")


def test_erasing_or_changing_what_is_printed_misses_the_goal():
    def wrong(op, adaptor, rewriter):
        rewriter.replace_op_with_new_op(op, arith.ConstantOp(IntegerAttr(7, op.result.type)))

    program, rules = scenarios.pattern_cycle.program, target(legal=["arith"])
    says(record(program, rules, [pattern("index.sub", wrong)]), "prints-differently", "`42`", "`7`")
    goal = Goal(becomes={"a.use": "b.use"})
    run = record(PROGRAM, target(), [pattern("a.use", erase)], goal=goal)
    assert not run.goal_met and says(run, "op-lost").ops == ("a.use",)


def test_a_program_that_loses_its_main_prints_differently():
    rules = target(illegal=["func.func"])
    run = record(scenarios.pattern_cycle.program, rules, [pattern("func.func", erase)])
    assert not run.goal_met and says(run, "prints-differently", "no function @main")


def test_many_alike_ops_share_one_finding():
    program = PROGRAM.replace("  return", '  "a.use"(%0) : (i32) -> ()\n' * 200 + "  return")
    (finding,) = record(program, target(), [make()]).findings
    assert len(finding.marks) <= 6


@pytest.mark.parametrize(
    ("passes", "cause", "phrase"),
    [
        ("convert-func-to-llvm", "missing-pass", "add `convert-index-to-llvm`"),
        ("convert-func-to-llvm,convert-index-to-llvm", "missing-reconcile", "reconcile"),
        ("convert-func-to-llvm{index-bitwidth=16},convert-index-to-llvm", "index-bitwidth", "16"),
    ],
)
def test_a_pipeline_of_ones_own(passes, cause, phrase):
    says(record_pipeline(scenarios.index_width.program, passes, Goal(only=["llvm"])), cause, phrase)


def test_a_yield_is_not_blamed_apart_from_its_loop():
    run = record_pipeline(scenarios.wrong_order.program, "cse", Goal(without=["scf"]))
    assert [finding.ops for finding in run.findings] == [("scf.for",)]


def test_a_callback_that_the_signature_conversion_cannot_find():
    (finding,) = scenarios.loop_to_spirv.run("no converter").findings
    assert "the signature conversion was given no converter" in finding.headline


def test_a_pass_that_declines_an_op_says_why_in_the_headline():
    run = record_pipeline(scenarios.return_type.program, "convert-func-to-llvm", Goal(["func"]))
    assert "a type that llvm lacks" in says(run, "pattern-declined").headline


def test_a_pipeline_without_a_goal_is_told_of_the_op_that_keeps_its_casts_alive():
    run = record_pipeline(scenarios.index_width.program, "convert-func-to-llvm")
    assert says(run, "missing-pass", "add `convert-index-to-llvm`").ops == ("index.add",)


def test_a_pattern_may_be_a_dataclass_as_in_xdsl():
    @dataclass
    class Rename(ConversionPattern):
        root = "a.use"
        to: str

        def match_and_rewrite(self, op, adaptor, rewriter):
            becomes(self.to)(op, adaptor, rewriter)

    says(record(PROGRAM, target(), [Rename("c.use")]), "created-op-not-legal", "`Rename` creates")


@pytest.mark.parametrize("why", ["I cannot convert an odd number", "only 1:N is left to do"])
def test_a_pattern_s_own_reason_is_not_taken_for_the_driver_s(why):
    declines = pattern("a.use", lambda op, _, r: r.notify_match_failure(op, why), widening())
    says(record(PROGRAM, target(illegal=["a.use"]), [declines]), "pattern-declined", why)


def test_a_pass_that_runs_twice_is_still_known_to_have_made_its_ops():
    passes = "convert-scf-to-cf,convert-scf-to-cf"
    run = record_pipeline(scenarios.wrong_order.program, passes, Goal(without=["cf"]))
    says(run, "missing-pass", "`convert-scf-to-cf` created `cf.br`")


def test_a_pass_that_runs_again_later_did_not_run_too_early():
    passes = "convert-func-to-llvm,convert-toy-to-func,convert-func-to-llvm"
    program = "toy.func @f(%t: tensor<f64>) {\ntoy.return\n}"
    run = record_pipeline(program, passes, Goal(only=["llvm"]))
    says(run, "pattern-declined", "its signature has a type that llvm lacks")


def test_a_recorded_conversion_still_calls_its_own_listener():
    heard = []
    config = ConversionConfig(listener=lambda moment, subject: heard.append(moment.name))
    run = record(PROGRAM, target(illegal=["a.use"]), [], config)
    assert heard[-2:] == ["GAVE_UP", "RESTORED"]
    assert "undoes everything" in run.steps[-2].sentence
    assert heard.count("RESTORED") == 1
