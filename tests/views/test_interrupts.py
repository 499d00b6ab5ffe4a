"""Kernel → Interrupt raises inside a widget's callback, where no cell shows the traceback."""

from toycomp.conversion import ConversionPattern
from toycomp.scenarios import Goal, Run, Scenario, pattern
from toycomp.views import explain_box, explanation, workbench


def interrupted(*_, **__):
    raise KeyboardInterrupt


class Endless(ConversionPattern):
    root = "my.op"
    match_and_rewrite = interrupted


def test_the_workbench_does_not_keep_the_last_verdict():
    switches = [pattern(Endless, on=False)]
    bench = workbench(Scenario("mine", "Mine", '"my.op"() : () -> ()', switches, {}, Goal()))
    bench.set({"Endless": True})
    assert "Interrupted" in bench.verdict.value
    bench.reset()
    assert "nothing changed" in bench.verdict.value


def test_the_search_for_a_fix_says_that_it_stopped(monkeypatch):
    why = workbench("still_live", panes=["why"]).panes["why"]
    monkeypatch.setattr(Run, "fix", interrupted)
    why.find.click()
    assert "Interrupted" in why.answer.value


def test_the_box_keeps_its_text(monkeypatch):
    monkeypatch.setattr(explanation, "explain", interrupted)
    box = explain_box("a long log")
    assert "Interrupted" in box.result.value
    assert box.text.value == "a long log"
