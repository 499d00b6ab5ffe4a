"""The workbench in real JupyterLab. One notebook holds every widget, since opening one is slow."""

from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from playwright.sync_api import expect

from tests.notebooks import METADATA
from toycomp.scenarios import SCENARIOS
from toycomp.views import show
from toycomp.views.panes import TITLES

ROOT = Path(__file__).parents[2]
SET_UP = f"""
import sys
sys.path.append({str(ROOT)!r})
from tests.views.pages import hostile
from toycomp.scenarios import record
from toycomp.views import *
"""
CELLS = {
    "first": "workbench('still_live')",
    "second": "workbench('still_live', ['buildMaterializations'], ['ir', 'graph'])",
    "loop": "workbench('loop_to_spirv')",
    "rollback": "workbench('silent_rollback')",
    "pipeline": "workbench('wrong_order')",
    "hostile": "workbench(hostile)",
    "own run": "from toycomp.conversion import ConversionTarget\n"
    "record('\"my.op\"() : () -> ()', ConversionTarget(), []).steps",
    "box": "explain_box()",
}


@pytest.fixture(scope="module")
def notebook(server, browser):
    notebook = server.open(browser, server.write("benches.ipynb", SET_UP, *CELLS.values()))
    notebook.run_all()
    yield notebook
    notebook.close()


class Bench:
    def __init__(self, notebook, name):
        cell = notebook.cells.nth(1 + list(CELLS).index(name))
        cell.scroll_into_view_if_needed()
        self.root = cell.locator(".tc-live")
        self.verdict = self.root.locator(".tc-verdict")
        self.panes = self.root.locator(".tc-panes")
        self.step = self.root.locator(".tc-step")
        self.graph = self.root.locator(".tc-figure")

    def control(self, label):
        return self.root.get_by_label(label, exact=True)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def settle(self):
        """Wait until the kernel has answered all that was sent to it."""
        kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        self.root.page.evaluate(f"{kernel}.requestExecute({{code: ''}}).done.then(() => null)")


@pytest.fixture
def bench(notebook):
    """A widget of the notebook by its name. Workbenches are reset afterwards."""
    used = []

    def find(name):
        used.append(Bench(notebook, name))
        return used[-1]

    yield find
    for each in used:
        if each.button("Reset").count():
            each.press("Reset")
            each.settle()


def test_legality_patterns_and_config(bench):
    it = bench("first")
    it.press("Before and after")
    expect(it.verdict).to_contain_text("remained live after conversion")
    it.control("buildMaterializations").uncheck()
    expect(it.verdict).to_contain_text("Success, with 1 cast left")
    expect(it.panes.get_by_title("toy.print: legal, because").last).to_contain_text("to blame")
    it.control("toy.print").select_option("dynamically legal")
    expect(it.verdict).to_contain_text("no casts")
    expect(it.panes).not_to_contain_text("unrealized_conversion_cast")
    it.control("PrintLowering").uncheck()
    expect(it.verdict).to_contain_text("failed to legalize operation 'toy.print'")
    it.press("Reset")
    expect(it.verdict).to_contain_text("remained live after conversion")
    expect(it.control("PrintLowering")).to_be_checked()
    expect(it.control("toy.print")).to_have_value("legal")
    it.control("Preset").select_option("mended")
    expect(it.verdict).to_contain_text("no casts")


def test_type_rules_and_materializations(bench):
    it = bench("loop")
    it.press("Cast graph")
    expect(it.graph).to_contain_text("argument of")
    it.control("target materialization").select_option("arith.index_cast")
    it.control("source materialization").select_option("arith.index_cast")
    expect(it.graph).to_contain_text("source cast, built")
    it.control("index to i32").uncheck()
    expect(it.graph).to_have_text("No casts.")


def test_mode_rollback_and_the_trace(bench):
    it = bench("rollback")
    it.press("Trace")
    expect(it.verdict).to_contain_text("nothing changed")
    expect(it.panes).to_contain_text("rolled back")
    it.control("allowPatternRollback").uncheck()
    expect(it.verdict).to_contain_text("produced IR that could not be legalized")
    it.control("mode").select_option("full")
    expect(it.verdict).to_contain_text("failed to legalize operation")


def test_a_rolled_back_attempt_appears_and_is_undone(bench):
    it = bench("rollback")
    it.press("Steps", "First")
    sentences = SCENARIOS["silent_rollback"].run().steps.sentences
    struck = []
    for number, sentence in enumerate(sentences):
        expect(it.step).to_contain_text(f"Step {number} of")
        expect(it.step).to_contain_text(sentence.replace("`", ""))
        struck.append(it.panes.locator("s").count())
        it.press("Next →")
    assert (struck[0], max(struck), struck[-1]) == (0, 1, 0)
    it.press("← Back")
    expect(it.step).to_contain_text(f"Step {len(sentences) - 2} of")


def test_passes_on_off_and_reordered(bench):
    it = bench("pipeline")
    it.press("Steps", "First", "Next →")
    expect(it.step).to_contain_text("convert-arith-to-llvm")
    expect(it.step.get_by_role("row", name="casts")).to_be_visible()
    it.root.get_by_title("Move convert-scf-to-cf earlier").click()
    expect(it.step).to_contain_text("convert-scf-to-cf")
    expect(it.verdict).to_contain_text("Success, with no casts left")
    scf, arith = map(it.control, ["convert-scf-to-cf", "convert-arith-to-llvm"])
    assert scf.bounding_box()["y"] < arith.bounding_box()["y"]
    it.control("reconcile-unrealized-casts").uncheck()
    expect(it.step).to_contain_text("Step 1 of 4")
    it.control("reconcile-unrealized-casts").check()
    expect(it.step).to_contain_text("Step 1 of 5")


def test_the_program_can_be_edited_and_a_parse_error_shows_in_place(bench):
    it = bench("first")
    it.press("Before and after", "Edit program")
    program = SCENARIOS["still_live"].program
    it.control("Program").fill(program.replace("@main", "@mine"))
    expect(it.panes).to_contain_text("@mine")
    it.control("Program").fill(program.replace("toy.print %0", "toy.print %nine"))
    expect(it.root).to_contain_text("This program has an error")
    expect(it.panes).to_contain_text("@mine")
    it.press("Reset", "Edit program")
    expect(it.root).not_to_contain_text("This program has an error")


def test_the_fix_is_found_and_applied(bench):
    it = bench("first")
    it.press("Why")
    expect(it.panes).to_contain_text("PrintLowering never ran")
    it.press("Find a fix", "Apply the fix")
    expect(it.panes).to_contain_text("The goal is met")
    expect(it.control("toy.print")).to_have_value("dynamically legal")


def saved(notebook, link):
    with notebook.page.expect_download() as download:
        link.click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_the_graph_and_the_code_can_be_taken_home(bench, notebook):
    it = bench("first")
    it.press("Cast graph")
    svg = ElementTree.fromstring(saved(notebook, it.root.get_by_role("link", name="SVG")))
    assert "source cast" in "".join(svg.itertext())
    assert saved(notebook, it.root.get_by_role("link", name="DOT")).startswith("digraph")
    it.control("Draw the whole program").check()
    expect(it.graph).to_contain_text("memref.store")
    it.press("Take it home")
    it.control("buildMaterializations").uncheck()
    expect(it.panes).to_contain_text("config.buildMaterializations = false")
    it.press("Python")
    run = SCENARIOS["still_live"].run({"buildMaterializations": False})
    link = it.root.get_by_role("link", name="conversion.py")
    assert saved(notebook, link).strip() == run.as_python().strip()


def test_two_workbenches_are_independent(bench):
    first, second = bench("first"), bench("second")
    second.control("buildMaterializations").uncheck()
    expect(second.verdict).to_contain_text("1 cast left")
    expect(second.graph).to_contain_text("source cast")
    expect(first.control("buildMaterializations")).to_be_checked()
    expect(first.verdict).to_contain_text("remained live")
    first.control("Preset").select_option("mended")
    expect(first.verdict).to_contain_text("no casts")
    expect(second.verdict).to_contain_text("1 cast left")


@pytest.mark.parametrize("pause", [0, 5])
def test_fifty_rapid_toggles_end_on_the_right_state(bench, pause):
    it = bench("first")
    it.press("Before and after")
    it.control("toy.print").select_option("dynamically legal")
    expect(it.verdict).to_contain_text("no casts")
    # 49 on one box and 1 on another, so that the end differs from every state on the way.
    toggle = """async (box, pause) => {
        for (let n = 0; n < 49; n++) {
            box.click();
            if (pause) await new Promise(done => setTimeout(done, pause));
        }
    }"""
    it.control("PrintLowering").evaluate(toggle, pause)
    it.control("ConstantLowering").evaluate("box => box.click()")
    expect(it.verdict).to_contain_text("failed to legalize operation 'toy.constant'")
    it.press("Take it home", "Python")
    expect(it.panes).to_contain_text("record(")
    expect(it.panes).not_to_contain_text("Lowering")
    expect(it.control("PrintLowering")).not_to_be_checked()


def test_the_keyboard_works_every_kind_of_control(bench, notebook):
    it, keys = bench("first"), notebook.page.keyboard
    it.button("Reset").focus()
    keys.press("Tab")
    expect(it.control("toy.print")).to_be_focused()
    keys.press("ArrowDown")
    expect(it.verdict).to_contain_text("no casts")
    keys.press("Tab")
    keys.press("Space")
    expect(it.verdict).to_contain_text("failed to legalize operation 'toy.constant'")
    it.button("Steps").press("Space")
    it.button("First").press("Space")
    expect(it.step).to_contain_text("Step 0 of")
    it.button("Next →").press("Enter")
    expect(it.step).to_contain_text("Step 1 of")
    it.root.get_by_role("slider").press("ArrowRight")
    expect(it.step).to_contain_text("Step 2 of")
    it.control("toy.print").press_sequentially("dd")  # To JupyterLab, this means "delete the cell".
    expect(notebook.cells).to_have_count(len(CELLS) + 1)


def test_markup_in_the_program_stays_text_in_every_pane(bench, notebook):
    it, dialogs = bench("hostile"), []
    notebook.page.on("dialog", lambda dialog: dialogs.append(dialog.dismiss()))
    expect(it.verdict).to_contain_text("<script>alert('type')</script>")
    signs = {
        "ir": "Before",
        "graph": "Save as",
        "steps": "Step 0",
        "trace": "pattern ChangeType",
        "why": "The goal",
        "code": "#include",
    }
    for pane, title in TITLES.items():
        it.press(title)
        expect(it.panes).to_contain_text(signs[pane])
        expect(it.panes).to_contain_text("<script>alert('")
        assert it.root.locator("script, img").count() == 0
    assert not dialogs


@pytest.mark.parametrize("name", ["first", "loop", "pipeline"])
def test_nothing_is_clipped_at_1280_pixels(bench, notebook, name):
    it = bench(name)
    expect(notebook.page.locator("#filebrowser")).to_be_visible()
    clipped = """root => [root, ...root.querySelectorAll("label, button, pre, .tc, .tc-figure")]
        .filter(each => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
        .map(each => each.textContent.slice(0, 80))"""
    for title in TITLES.values():
        it.press(title)
        it.settle()
        expect(it.panes.locator(".tc").first).to_be_visible()
        assert it.root.evaluate(clipped) == []


def test_a_run_without_a_scenario_can_be_stepped_through(bench):
    it = bench("own run")
    it.press("Last")
    expect(it.step).to_contain_text("nothing changed")


def test_the_box_takes_a_paste_and_an_upload(bench, notebook):
    it, stuck = bench("box"), ROOT / "tests/explain/stuck"
    for _ in range(2):  # The same file again must not be ignored.
        it.control("Your IR, dump or error log").fill(
            (stuck / "healthy_affine/stuck.mlir").read_text()
        )
        it.press("Explain")
        expect(it.verdict).to_contain_text("Healthy")
        with notebook.page.expect_file_chooser() as chooser:
            it.root.get_by_role("button", name="Upload").click()
        chooser.value.set_files(stuck / "transpose_left_behind/stuck.mlir")
        expect(it.verdict).to_contain_text("because of tosa.transpose")
        expect(it.graph).to_contain_text("TO BLAME")


def test_the_colours_follow_the_theme(bench, notebook):
    it = bench("second")
    brightness = """each => getComputedStyle(each)[each.tagName == "text" ? "fill" : "color"]
        .match(/\\d+/g).slice(0, 3).reduce((sum, part) => sum + +part, 0) / 3"""
    parts = [it.graph.locator("text").first, it.panes.locator(".tc-v").first]
    notebook.set_theme("Dark")
    assert all(part.evaluate(brightness) > 150 for part in parts)
    notebook.set_theme("Light")
    assert all(part.evaluate(brightness) < 105 for part in parts)


def test_a_saved_view_reads_in_an_untrusted_notebook(server, open_notebook):
    view = show(SCENARIOS["still_live"].run(), "verdict", "ir", "graph")
    output = nbformat.v4.new_output("display_data", view.bundle())
    cell = nbformat.v4.new_code_cell("run", outputs=[output])
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata=METADATA), server.folder / "s.ipynb"
    )
    shown = open_notebook("s.ipynb").outputs.first
    expect(shown).to_contain_text("remained live after conversion")
    assert shown.locator("style").count() == 0
    before, after = (shown.get_by_text(x, exact=True).bounding_box() for x in ("Before", "After"))
    assert before["y"] == after["y"]
    assert shown.get_by_alt_text("The cast graph").evaluate("image => image.naturalWidth") > 100
