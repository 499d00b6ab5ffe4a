"""Settings, marks, steps and fixes: all that the workbench shows."""

import gc
import weakref

import pytest
from xdsl.dialects.builtin import i32

from tests.scenarios.conversions import PROGRAM, becomes, pattern, target
from toycomp.conversion import ConversionConfig, PatternError
from toycomp.dialects import parse, toy
from toycomp.ir import IRError
from toycomp.lowerings import PASSES
from toycomp.scenarios import (
    SCENARIOS,
    Goal,
    Mark,
    Scenario,
    ScenarioError,
    controls,
    loop_to_spirv,
    pattern_cycle,
    record,
    record_pipeline,
    silent_rollback,
    still_live,
    wrong_order,
)


def ops(listing, mark):
    return [line.op for line in listing.marked(mark)]


def step(run, words):
    return run.steps[next(i for i, text in enumerate(run.steps.sentences) if words in text)]


@pytest.mark.parametrize(
    ("scenario", "changes", "message"),
    [
        (still_live, {"print": "legal"}, "no switch 'print'. Its switches are 'toy.print', 'Const"),
        (still_live, {"toy.print": "dynamic"}, "options are 'legal', 'dynamically legal', 'ill"),
        (still_live, {"buildMaterializations": "off"}, "options are False, True"),
        (still_live, "fixed", "no preset 'fixed'. It has 'broken', 'mended'"),
        (still_live, ["toy.print"], "a dict from switch to value"),
        (wrong_order, {"passes": ["cse"]}, "each at most once: 'convert-arith-to-llvm', "),
        (wrong_order, {"passes": ["convert-scf-to-cf"] * 2}, "each at most once"),
    ],
)
def test_a_wrong_key_or_value_is_told_the_right_ones(scenario, changes, message):
    with pytest.raises(ScenarioError, match=message):
        scenario.run(changes)


def test_a_scenario_that_is_written_wrongly_says_how():
    def define(*switches, mended=()):
        return Scenario("mine", "Mine", PROGRAM, switches, dict(mended), Goal())

    with pytest.raises(ScenarioError, match="two switches called 'a'"):
        define(controls.legality("a", "legal"), controls.legality("a", "illegal"))
    with pytest.raises(ScenarioError, match="'a' cannot be 'dynamic'"):
        define(controls.legality("a", "dynamic"))
    with pytest.raises(ScenarioError, match="no switch 'b'"):
        define(controls.legality("a", "legal"), mended={"b": "legal"})
    with pytest.raises(ScenarioError, match="needs the pattern's class, not an object of type Use"):
        controls.pattern(pattern("a.use", becomes("b.use")))


def test_an_unknown_scenario_is_told_the_known_ones():
    with pytest.raises(KeyError, match="'still_live', 'silent_rollback'"):
        SCENARIOS["still_alive"]


def test_settings_are_values_that_carry_their_program():
    edited = still_live.settings({"toy.print": "dynamically legal"}, program="")
    assert len({edited, still_live.mended, still_live.settings("mended")}) == 2
    assert still_live.settings({"mode": "full"}, base=edited).program == ""
    assert still_live.run(edited).before.text == "builtin.module {\n}"


def test_select_takes_keys_and_groups():
    chosen = still_live.select(["toy.print", "patterns", "buildMaterializations"])
    keys = ["toy.print", "ConstantLowering", "PrintLowering", "buildMaterializations"]
    assert [switch.key for switch in chosen] == keys


def test_a_bad_program_is_located():
    with pytest.raises(IRError, match=r"in\.mlir:4:"):
        still_live.run(program=still_live.program.replace("print %0", "print %9"))


def test_lines_carry_changes_casts_and_the_deciding_rule():
    broken, mended = still_live.run(), still_live.run("mended")
    assert ops(broken.before, Mark.CHANGED) == ["toy.constant"]
    assert ops(mended.before, Mark.CHANGED) == ["toy.constant", "toy.print"]
    (cast,) = broken.after.marked(Mark.CAST)
    assert (cast.legality, "source materialization" in cast.rule) == ("", True)
    before, after = (
        next(line for line in listing.lines if line.op == "toy.print")
        for listing in (mended.before, mended.after)
    )
    assert (before.legality, after.legality) == ("illegal", "legal")
    assert before.rule.endswith("is marked dynamically legal, and its predicate says no")


def test_an_implied_terminator_marks_no_line():
    lines = loop_to_spirv.run().before.lines
    assert all(not line.op and not line.marks for line in lines if line.text.strip() == "}")


def test_a_built_cast_is_in_the_graph():
    (cast,) = loop_to_spirv.run("mended").casts.casts
    assert (cast.op.name, cast.kind, cast.fate) == ("arith.index_cast", "source", "built")


def test_a_replaced_op_stays_until_the_commit():
    run = still_live.run()
    passed_over = step(run, "`PrintLowering` is never tried")
    assert ops(passed_over.listing, Mark.CURRENT) == ["toy.print"]
    assert ops(passed_over.listing, Mark.REPLACED) == ["toy.constant"]
    assert "memref.alloca" in ops(passed_over.listing, Mark.NEW) and not passed_over.casts
    committed = step(run, "The walk is over")
    assert "toy.constant" not in committed.listing.text and committed.casts == 1
    assert "remained live" in run.steps[-1].sentence and run.steps[-1].listing == run.after


def test_an_attempt_appears_and_is_undone():
    run = silent_rollback.run()
    appeared, undone = step(run, "`MyOpLowering` matches"), step(run, "is rolled back")
    assert ops(appeared.listing, Mark.NEW)[0] == "memref.alloc"
    assert undone.listing.text == run.before.text and not undone.listing.marked(Mark.REPLACED)


def test_nested_attempts_are_deeper():
    assert [each.depth for each in pattern_cycle.run().steps[6:15]] == [0, 1, 1, 2, 2, 2, 1, 1, 0]


def test_a_pipeline_goes_by_pass():
    run = wrong_order.run("mended")
    first, *_, last_but_one, last = run.steps
    assert first.counts == {"arith": 3, "func": 2, "scf": 2}
    assert last.sentence == f"`reconcile-unrealized-casts` removes {last_but_one.casts} casts."
    assert (list(last.counts), last.casts, last.listing.text) == (["llvm"], 0, run.after.text)


def test_record_touches_nothing_of_the_callers():
    module, rules, heard = parse(PROGRAM), target(illegal=["a.use"]), []
    config = ConversionConfig(listener=lambda moment, subject: heard.append(moment))
    run = record(module, rules, [pattern("a.use", becomes("b.use"))], config)
    count = len(heard)
    rules.add_legal_op("a.use")
    assert run.before.lines[3].legality == "illegal" and run.steps[4].sentence
    assert "a.use" in str(module) and len(heard) == count > 0


def test_record_names_what_it_was_given_by_mistake():
    with pytest.raises(ScenarioError, match="'partial', 'full', 'analysis'"):
        record(PROGRAM, target(), [], mode="whole")
    with pytest.raises(ScenarioError, match="Expected a module or its text, but got None"):
        record(None, target(), [])
    with pytest.raises(PatternError, match="Use"):
        record(PROGRAM, target(), [pattern("a.use", lambda *_: 1 / 0)])


def test_hiding_the_problem_is_no_fix():
    hidden = still_live.run({"buildMaterializations": False})
    assert hidden.fix().changes == {"toy.print": "dynamically legal"}
    all_legal = silent_rollback.run({"standalone": "legal", "memref": "legal"})
    assert all_legal.misses == ("it leaves `standalone.MyOp`",)
    assert list(all_legal.fix().changes) == ["standalone"]


def test_a_fix_keeps_the_changes_that_do_no_harm():
    harmless = {"mode": "full", "buildMaterializations": False, "index": "unknown"}
    fix = pattern_cycle.run(harmless).fix()
    assert fix.edits == ("Turn `IndexAddLowering` on.",) and fix.run.output == "42\n"


def test_a_fix_is_found_where_the_mended_settings_do_not_work():
    program = still_live.program.replace("    return", '    "x.y"() : () -> ()\n    return')
    assert still_live.run({"mode": "full"}, program).fix().settings["mode"] == "partial"
    program = pattern_cycle.program.replace("index.sub", "index.mul")
    assert pattern_cycle.run(program=program).fix() is None


def own_copy_of(scenario, changes=None):
    setup = scenario.setup(scenario.settings(changes))
    functions = scenario.run().input.functions
    return record(
        scenario.program, setup.target, setup.patterns, mode=setup.mode, functions=functions
    )


@pytest.mark.parametrize(
    ("scenario", "changes", "fix"),
    [
        (still_live, {}, {"toy.print": "dynamically legal"}),
        (silent_rollback, {"arith": "unknown"}, {"memref": "legal", "arith": "legal"}),
        (
            silent_rollback,
            {"memref": "legal", "standalone": "legal"},
            {"standalone.MyOp": "illegal"},
        ),
        (
            SCENARIOS["return_type"],
            {**SCENARIOS["return_type"].mended, "func.return": "legal"},
            {"func.return": "dynamically legal"},
        ),
        (silent_rollback, {"memref": "illegal"}, None),
        (pattern_cycle, {}, None),
        (still_live, "mended", None),
    ],
)
def test_a_conversion_of_ones_own_is_mended_by_new_rules(scenario, changes, fix):
    found = own_copy_of(scenario, changes).fix()
    assert (found and found.changes) == fix
    assert found is None or found.run.after.text == scenario.run("mended").after.text


def test_nothing_keeps_old_runs_or_programs_alive():
    first = still_live.run(program=still_live.program + "// 0")
    assert first.findings and first.fix() and first.steps[3]
    gone = [weakref.ref(first), weakref.ref(first.input.module)]
    del first
    for number in range(1, 6):
        still_live.run(program=f"{still_live.program}// {number}")
    gc.collect()
    assert [each() for each in gone] == [None, None]


@pytest.mark.parametrize(
    ("name", "program", "symbol"),
    [
        ("convert-toy-to-loops", still_live.program, "@constant_0"),
        ("convert-printf-to-llvm", pattern_cycle.program, "@format_0"),
    ],
)
def test_patterns_that_add_symbols_give_the_same_on_every_run(name, program, symbol):
    conversion = PASSES[name]().conversion()
    first, second = (record(program, conversion.target, conversion.patterns) for _ in range(2))
    assert first.listing.text == second.listing.text
    assert symbol in first.steps[-2].listing.text
    module = weakref.ref(first.module)
    del first
    gc.collect()
    assert module() is None


@pytest.mark.parametrize("given", ["toy", [toy.PrintOp]])
@pytest.mark.parametrize("field", ["without", "only"])
def test_a_goal_takes_a_list_of_names(field, given):
    with pytest.raises(ScenarioError, match=f"`{field}` must be a list of names"):
        Goal(**{field: given})


def test_a_goal_takes_classes_of_type():
    with pytest.raises(ScenarioError, match="takes classes of type"):
        Goal(without_types=[i32])


def test_one_name_or_one_pass_needs_no_list():
    scenario = Scenario("mine", "Mine", PROGRAM, [], {}, Goal(), legal="func")
    assert [rule.name for rule in scenario.run().conversion.target.rules] == ["func"]
    assert "llvm.func" in record_pipeline(PROGRAM, PASSES["convert-func-to-llvm"]()).listing.text
