"""What the playground claims, beyond its saved outputs."""

from tests.lessons.reading import worked
from toycomp.conversion import ConversionTarget
from toycomp.scenarios import SCENARIOS, record
from toycomp.views import playground

LESSON = "13_playground"


def test_the_menu_opens_every_scenario_with_every_control():
    picker = playground()
    assert list(picker.menu.options) == list(SCENARIOS)
    for name, scenario in SCENARIOS.items():
        picker.menu.value = name
        assert picker.bench.scenario is scenario
        assert set(picker.bench.controls.by_key) == {switch.key for switch in scenario.switches}
        assert not picker.bench.run.goal_met


def test_a_scenario_keeps_its_state():
    picker = playground()
    picker.bench.set("mended")
    picker.menu.value = "silent_rollback"
    picker.menu.value = "still_live"
    assert picker.bench.run.goal_met


def test_the_template_is_mended_by_its_one_switch():
    fix = worked(LESSON).names["mine"].run().fix()
    assert (fix.changes, fix.run.output) == ({"arith": "legal"}, "42")


def test_a_broken_run_answers_each_question():
    names, target = worked(LESSON).names, ConversionTarget()
    target.add_illegal_dialect("my")
    run = record(names["PROGRAM"], target, [names["TwiceLowering"]()])
    assert run.findings[0].cause == "created-op-not-legal"
    assert "TwiceLowering" in str(run.trace) and "TwiceLowering" in str(run.steps)
    assert not run.casts.casts
    assert run.fix().run.goal_met
    assert "ConversionTarget" in run.as_cpp()
