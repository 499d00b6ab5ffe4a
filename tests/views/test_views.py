"""The static views: what they say, in HTML and as text."""

import re
import subprocess
import sys

import pytest

from tests.views.pages import HOSTILE, Page, hostile_run
from toycomp.conversion import ConversionTarget, apply_full_conversion
from toycomp.dialects import parse
from toycomp.scenarios import SCENARIOS, Line, Mark, record
from toycomp.views import show, view_of
from toycomp.views.findings import message_view
from toycomp.views.listing import listing_view
from toycomp.views.runs import VIEWS

still_live = SCENARIOS["still_live"]


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_pane_of_every_scenario_has_the_same_code_in_html_and_in_text(name):
    for preset in ("broken", "mended"):
        run = SCENARIOS[name].run(preset)
        view = show(run, *VIEWS)
        in_html = Page(view.html).text
        for alias, type in re.findall(r"where (!type\d) = (.*)", in_html):
            in_html = in_html.replace(alias, type)
        expected = [line.text.strip() for line in (*run.before.lines, *run.after.lines)]
        for piece in [*expected, run.as_cpp().strip(), run.as_python().strip()]:
            assert piece in view.text and piece in in_html
        for sentence in (run.summary, *run.steps.sentences):
            assert sentence in view.text and sentence.replace("`", "") in in_html


@pytest.mark.parametrize(
    ("name", "changes", "start"),
    [
        ("still_live", "broken", "✗ Failure"),
        ("still_live", {"buildMaterializations": False}, "▲ Success, with 1 cast left"),
        ("silent_rollback", "broken", "▲ Success, but nothing changed"),
        ("still_live", "mended", "✓ Success"),
    ],
)
def test_the_verdict_has_a_sign_and_words(name, changes, start):
    assert Page(show(SCENARIOS[name].run(changes), "verdict").html).text.startswith(start)


def test_the_verdict_keeps_the_message_as_mlir_words_it():
    run = still_live.run()
    assert "remained live after conversion" in run.message
    assert run.message in Page(show(run, "verdict").html).text


def test_a_flood_of_diagnostics_is_cut_short():
    assert message_view("Title", "error: x\n" * 100, "bad").text.endswith("… and 60 more lines")


def test_marks_are_signs_and_words_in_the_text():
    lines = show(still_live.run(), "ir").text.splitlines()

    def line_with(*words):
        (line,) = (line for line in lines if all(word in line for word in words))
        return line.split()

    assert line_with("toy.constant")[1] == "-" and line_with("toy.constant")[-1] == "illegal"
    assert line_with("memref.alloca")[1] == "+"
    assert line_with("unrealized_conversion_cast")[1] == "◆"
    assert line_with("<- to blame")[1] == "toy.print"


def test_the_deciding_rule_is_on_hover_and_in_a_table():
    page = Page(show(still_live.run(), "ir").html)
    rule = "illegal, because op toy.constant is marked illegal"
    assert f"toy.constant: {rule}" in page.attribute("title")
    assert rule in page.text


def test_ir_that_does_not_verify_is_shown_with_the_reason():
    runs = (s.run({key: value}) for s in SCENARIOS.values() for key, value in single_edits(s))
    run = next(run for run in runs if run.success and run.fault)
    text = show(run).text
    assert "does not verify" in text and run.fault.cause in text
    assert all(line.text in text for line in run.after.lines)


def single_edits(scenario):
    return ((s.key, value) for s in scenario.switches for value in s.neighbours(s.default))


def numbered(length, cast):
    return [Line(n, f"op{n}.x", frozenset([Mark.CAST] * (n == cast))) for n in range(1, length + 1)]


def test_a_long_listing_is_folded_around_its_cast_and_loses_nothing():
    view = listing_view(numbered(100, cast=70))
    assert Page(view.html).count("details") == 2
    assert "op70.x" in view.html.split("</details>")[1].split("<details>")[0]
    assert all(f"op{n}.x" in Page(view.html).text for n in range(1, 101))


def test_a_long_type_that_repeats_is_spelled_out_once():
    long = "!llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>"
    view = listing_view([Line(n, f"a.b : ({long}) -> memref<2xf32>") for n in (1, 2, 3)])
    assert Page(view.html).text.splitlines()[2:] == [
        " 3   a.b : (!type1) -> memref<2xf32>",
        f" where !type1 = {long}",
    ]
    assert view.text.count(long) == 3


def test_a_huge_listing_says_what_it_leaves_out():
    view = listing_view(numbered(5000, cast=3000))
    assert "3000 ◆ op3000.x" in view.text
    assert view.text.endswith("1998 lines left out")
    assert len(view.html) < 5000


@pytest.mark.parametrize("build", [True, False])
@pytest.mark.parametrize("pane", VIEWS)
def test_names_attributes_and_types_stay_text(pane, build):
    view = show(hostile_run(build), pane)
    assert Page(view.html).is_harmless() and Page(view._repr_html_()).is_harmless()
    if pane != "verdict" or build:
        assert "<script>" in Page(view.html).text


def test_a_step_strikes_through_what_is_replaced_until_the_commit():
    steps = still_live.run().steps
    struck = [Page(view_of(step).html).count("s") for step in steps]
    assert struck[0] == 0 and struck[-1] == 0 and max(struck) == 1


def test_a_module_and_a_result_have_views():
    module = parse('"a.b"() : () -> ()')
    assert view_of(module).text.splitlines()[1] == '2     "a.b"() : () -> ()'
    text = view_of(apply_full_conversion(module, ConversionTarget(), [])).text
    assert text.startswith("Failure.") and "failed to legalize operation" in text


def test_a_run_without_a_scenario_shows_every_pane():
    run = record('"a.b"() : () -> ()', ConversionTarget(), [])
    assert "nothing changed" in show(run, *VIEWS).text


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"no pane 'casts'. The panes are: verdict, ir"):
        show(still_live.run(), "casts")
    with pytest.raises(TypeError, match=r"takes a run, .* of type Scenario"):
        show(still_live)
    with pytest.raises(TypeError, match="no view of a str"):
        view_of(HOSTILE)


def test_a_saved_run_is_small():
    assert len(show(still_live.run(), "verdict", "ir", "graph")._repr_html_()) < 20_000


def test_importing_views_in_ipython_gives_each_part_of_a_run_its_view():
    script = """
from IPython import InteractiveShell
shell = InteractiveShell.instance()
from toycomp.scenarios import still_live
from toycomp.views import view_of
run = still_live.run()
for part in (run, run.casts, run.trace, run.findings, run.findings[0], run.fix(), run.after,
             run.listing, run.module, run.steps[1]):
    assert shell.display_formatter.format(part)[0] == view_of(part).bundle(), type(part)
assert "application/vnd.jupyter.widget-view+json" in shell.display_formatter.format(run.steps)[0]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
