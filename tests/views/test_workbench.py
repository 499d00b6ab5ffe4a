"""The live widgets, driven from Python. tests/browser drives them with a mouse and a keyboard."""

from pathlib import Path

import ipywidgets
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.views.pages import Page
from toycomp.conversion import ConversionPattern
from toycomp.scenarios import SCENARIOS, Goal, Scenario, ScenarioError
from toycomp.views import explain_box, stepper, workbench
from toycomp.views.controls import Ordering
from toycomp.views.panes import TITLES

still_live = SCENARIOS["still_live"]
STUCK = Path(__file__).parents[1] / "explain/stuck/transpose_left_behind"


def everything_in(widget):
    if "tc-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from everything_in(child)


def shown(widget):
    screens = (each for each in everything_in(widget) if isinstance(each, ipywidgets.HTML))
    return "\n".join(Page(screen.value).text for screen in screens)


def buttons(widget):
    return {b.description: b for b in everything_in(widget) if isinstance(b, ipywidgets.Button)}


def test_a_lesson_chooses_controls_and_panes():
    bench = workbench(still_live, ["patterns", "toy.print"], ["graph"])
    assert list(bench.controls.by_key) == ["toy.print", "ConstantLowering", "PrintLowering"]
    assert list(buttons(bench)) == ["Reset"]
    assert "TO BLAME" in shown(bench) and "Before" not in shown(bench)


def test_each_edit_reruns_the_driver():
    bench = workbench(still_live, panes=["ir", "graph"])
    assert "remained live" in shown(bench)
    bench.controls.by_key["buildMaterializations"].value = False
    assert "with 1 cast left" in shown(bench) and "source cast" in shown(bench)
    bench.controls.by_key["toy.print"].value = "dynamically legal"
    assert "No casts." in shown(bench) and "unrealized" not in shown(bench)


def test_reset_returns_to_the_settings_given():
    bench = workbench(still_live, settings={"buildMaterializations": False})
    start = bench.settings, shown(bench)
    bench.set("mended", program="builtin.module {}")
    assert bench.editor.value == "builtin.module {}"
    bench.editor.value = "oops"
    buttons(bench)["Reset"].click()
    assert (bench.settings, shown(bench)) == start
    assert bench.editor.value == still_live.program and bench.editor_error.value == ""
    assert bench.controls.by_key["buildMaterializations"].value is False


def test_a_preset_keeps_the_program_and_any_unfinished_edit():
    bench = workbench(still_live)
    bench.editor.value = program = still_live.program.replace("@main", "@mine")
    bench.editor.value = "half typed"
    bench.presets.value = "mended"
    assert bench.settings == still_live.settings("mended", program)
    assert bench.editor.value == "half typed"
    bench.controls.by_key["PrintLowering"].value = False
    assert bench.presets.value == "(edited)"


def test_hidden_panes_cost_nothing():
    bench = workbench(still_live)
    bench.select("steps")
    bench.select("ir")
    bench.set({"buildMaterializations": False})
    assert not {"steps", "findings", "_fix"} & vars(bench.run).keys()
    bench.select("why")
    assert "findings" in vars(bench.run) and "_fix" not in vars(bench.run)


def test_a_bad_program_is_reported_while_the_last_good_one_stays():
    bench = workbench(still_live, ["program", "buildMaterializations"], ["ir"])
    bench.editor.value = still_live.program.replace("toy.print %0", "toy.print %nine")
    assert "nine" in Page(bench.editor_error.value).text and "nine" not in bench.run.before.text
    bench.controls.by_key["buildMaterializations"].value = False
    assert "with 1 cast left" in shown(bench) and bench.editor_error.value
    bench.editor.value = still_live.program.replace("@main", "@mine")
    assert bench.editor_error.value == "" and "@mine" in bench.run.after.text


def test_a_pattern_that_raises_is_reported_in_place():
    class Clumsy(ConversionPattern):
        root = "a.b"

        def match_and_rewrite(self, op, adaptor, rewriter):
            return 1 / 0

    def prepare(setup):
        setup.patterns.append(Clumsy())

    scenario = Scenario("mine", "Mine", "builtin.module {}", [], {}, Goal(), prepare=prepare)
    bench = workbench(scenario)
    bench.editor.value = '"a.b"() : () -> ()'
    assert bench.run is None and "Clumsy" in shown(bench) and "Before" not in shown(bench)
    bench.reset()
    assert "Before" in shown(bench)


def test_a_mistake_in_a_scenario_is_shown_with_its_traceback():
    scenario = Scenario(
        "mine", "Mine", "builtin.module {}", [], {}, Goal(), prepare=lambda _: 1 / 0
    )
    text = shown(workbench(scenario))
    assert "This cannot run" in text and "ZeroDivisionError" in text and "test_workbench.py" in text


@pytest.mark.parametrize("name", ["still_live", "return_type", "wrong_order", "index_width"])
def test_the_fix_is_offered_on_request_and_mends_the_run(name):
    bench = workbench(name, panes=["why"])
    assert "verified fix" not in shown(bench) and "Apply the fix" not in buttons(bench)
    buttons(bench)["Find a fix"].click()
    assert "verified fix" in shown(bench)
    buttons(bench)["Apply the fix"].click()
    assert "The goal is met" in shown(bench) and "Find a fix" not in buttons(bench)
    assert {key: each.value for key, each in bench.controls.by_key.items()} == dict(bench.settings)


def test_a_pane_that_cannot_be_drawn_does_not_keep_the_last_run(monkeypatch):
    bench = workbench(still_live, panes=["code"])
    monkeypatch.setattr(type(bench.run), "as_cpp", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bench.set("mended")
    assert "ZeroDivisionError" in shown(bench) and "#include" not in shown(bench)


@given(st.data())
def test_any_settings_can_be_shown_in_any_pane(data):
    scenario = SCENARIOS[data.draw(st.sampled_from(list(SCENARIOS)))]
    pane = data.draw(st.sampled_from(list(TITLES)))
    changes = {
        switch.key: data.draw(st.sampled_from([switch.default, *switch.neighbours(switch.default)]))
        for switch in scenario.switches
    }
    bench = workbench(scenario, [], [pane], changes)
    assert bench.run.summary.replace("`", "") in shown(bench)
    assert Page(bench.panes[pane].screen.value).text.strip()


def test_a_change_that_no_control_shows_is_spelled_out():
    bench = workbench(still_live, ["buildMaterializations"], [])
    bench.set("mended")
    assert "Also changed: toy.print: dynamically legal" in shown(bench)


@pytest.mark.parametrize("pane", TITLES)
def test_the_picture_follows_the_settings(pane):
    bench = workbench(still_live, panes=[pane])
    broken = bench._repr_mimebundle_()["text/plain"]
    bench.set("mended")
    mended = bench._repr_mimebundle_()["text/plain"]
    assert "toy.print: legal" in broken and "toy.print: dynamically legal" in mended
    assert mended.endswith(bench.panes[pane].picture().text)
    assert not broken.endswith(bench.panes[pane].picture().text)


def test_the_stepper_stops_at_both_ends():
    run = still_live.run()
    walker, last = stepper(run), len(run.steps) - 1
    for press, step in [("← Back", 0), ("Next →", 1), ("Last", last), ("Next →", last)]:
        buttons(walker)[press].click()
        assert f"Step {step} of {last}" in shown(walker)
        assert run.steps.sentences[step].replace("`", "") in shown(walker)
    assert f"Step {last} of" in shown(stepper(run, at=-1))
    with pytest.raises(IndexError, match="no step at 99"):
        stepper(run, at=99)


def test_a_pipeline_steps_with_its_counts():
    run = SCENARIOS["transpose_left_behind"].run()
    text = stepper(run, at=-1).picture().text
    assert "tosa 1" in text and f"casts {len(run.casts.casts)}" in text


def test_an_empty_pipeline_has_every_pane():
    bench = workbench("wrong_order", settings={"passes": []})
    for pane in TITLES:
        bench.select(pane)
        assert "nothing changed" in shown(bench) and bench.panes[pane].screen.value


@given(
    st.permutations("abcd"), st.integers(0, 4), st.sampled_from("abcd"), st.sampled_from([-1, 1])
)
def test_an_ordering_shows_its_value(items, length, moved, by):
    def as_shown():
        rows = sorted(ordering.children, key=lambda row: int(row.layout.order))
        return tuple(row.children[1].description for row in rows if row.children[1].value)

    ordering = Ordering("abcd", ("a",))
    ordering.value = tuple(items[:length])
    assert as_shown() == tuple(items[:length])
    ordering.move(moved, by)
    ordering.ticks[moved].value ^= True
    assert as_shown() == ordering.value
    assert set(ordering.value) == set(items[:length]) ^ {moved}


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"not 'stil_live'.*still_live"):
        workbench("stil_live")
    with pytest.raises(ValueError, match=r"type Run\. For a run of your own, use show"):
        workbench(still_live.run())
    with pytest.raises(ValueError, match="no pane 'casts'"):
        workbench(still_live, panes=["casts"])
    with pytest.raises(ScenarioError, match="no switch 'print'"):
        workbench(still_live, controls=["print"])


def upload(box, content):
    about = {"name": "a.mlir", "type": "", "size": len(content), "last_modified": 0}
    box.upload.set_state({"value": [about | {"content": memoryview(content)}]})


def test_the_box_explains_what_is_pasted():
    box = explain_box()
    box.text.value = (STUCK / "stuck.mlir").read_text()
    buttons(box)["Explain"].click()
    assert "because of tosa.transpose" in shown(box) and "TO BLAME" in shown(box)
    assert str(box.explanation) in box.picture().text


@pytest.mark.parametrize("padding", [0, 300_000])
def test_the_box_explains_an_upload_as_powershell_saves_it(padding):
    box = explain_box()
    text = (STUCK / "stuck.mlir").read_text() + "\n" * padding
    upload(box, text.replace("\n", "\r\n").encode("utf-16"))
    assert box.explanation.blamed == ["tosa.transpose"]
    assert box.text.value == ("" if padding else text)


def test_the_box_names_what_it_cannot_use():
    box = explain_box()
    buttons(box)["Explain"].click()
    assert "empty" in shown(box.result)
    upload(box, b"\0\1\2")
    assert "binary" in shown(box.result)


def test_the_box_says_how_to_get_mlir_opt(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "mlir-22-tools" in shown(explain_box())
    assert "mlir-22-tools" in shown(explain_box("builtin.module {}", "--cse").result)


def test_the_box_mends_a_pipeline_and_shows_progress(tool):
    box, seen = explain_box(mlir_opt=tool("mlir-opt-22")), []
    box.result.observe(lambda change: seen.append(Page(change.new).text), "value")
    box.text.value = (
        "func.func @f(%a: i32) -> i32 {\n%b = arith.addi %a, %a : i32\nreturn %b : i32}"
    )
    box.pipeline.value = "--convert-func-to-llvm"
    buttons(box)["Explain"].click()
    assert any("pass by pass with" in text for text in seen[:-1])
    assert "convert-arith-to-llvm" in box.explanation.repair.command
    assert box.explanation.repair.command in seen[-1]
