"""Every notebook, run from top to bottom in real JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.notebooks import LIVE_WIDGET
from toycomp.report.lessons import Lesson

QUICK = (Lesson.START_HERE, Lesson.YOUR_OWN_FAILURE)
SLOW = [lesson for lesson in Lesson if lesson not in (*QUICK, Lesson.PLAYGROUND)]


@pytest.fixture
def run_cleanly(open_notebook):
    def run(lesson):
        notebook = open_notebook(lesson.file)
        notebook.run_all()
        cells = [cell for cell in notebook.saved_cells() if cell["cell_type"] == "code"]
        assert all(cell["execution_count"] for cell in cells)
        outputs = [output for cell in cells for output in cell["outputs"]]
        assert [output["text"] for output in outputs if output.get("name") == "stderr"] == []

        # JupyterLab draws only the cells that are in sight.
        notebook.page.set_viewport_size({"width": 1280, "height": 30_000})
        expect(notebook.outputs).to_have_count(len(outputs))
        live = [output for output in outputs if LIVE_WIDGET in output.get("data", ())]
        expect(notebook.outputs.filter(has=notebook.page.locator(".tc-live"))).to_have_count(
            len(live)
        )
        expect(notebook.outputs.filter(has_text="model not found")).to_have_count(0)
        return notebook

    return run


@pytest.mark.conformance
@pytest.mark.parametrize("lesson", SLOW, ids=lambda lesson: lesson.file)
def test_a_lesson_runs_cleanly(run_cleanly, lesson):
    run_cleanly(lesson)


def test_the_first_five_minutes(run_cleanly):
    notebook = run_cleanly(Lesson.START_HERE)
    expect(notebook.outputs.get_by_text("Right.")).to_be_hidden()
    notebook.outputs.get_by_text("It puts a cast between them").click()
    expect(notebook.outputs.get_by_text("Right.")).to_be_visible()
    notebook.outputs.get_by_label("buildMaterializations", exact=True).uncheck()
    expect(notebook.outputs.locator(".tc-live .tc-verdict")).to_contain_text("1 cast left")


def test_the_link_to_the_table_of_errors_leads_there(open_notebook):
    notebook = open_notebook(Lesson.START_HERE.file)
    notebook.cells.get_by_role("link", name="Look it up below").click()
    expect(notebook.cells.get_by_role("heading", name="Find your error")).to_be_in_viewport()


def test_a_paste_is_explained(run_cleanly):
    box = run_cleanly(Lesson.YOUR_OWN_FAILURE).outputs.locator(".tc-live").first
    box.get_by_placeholder("Paste here").fill("error: failed to legalize operation 'my.op'")
    box.get_by_role("button", name="Explain").click()
    expect(box).to_contain_text("no pattern could legalize my.op", ignore_case=True)


@pytest.mark.conformance
def test_the_playground_changes_scenario(run_cleanly):
    picker = run_cleanly(Lesson.PLAYGROUND).outputs.locator(".tc-live").first
    picker.get_by_label("Scenario", exact=True).select_option(label="silent_rollback")
    expect(picker.locator(".tc-verdict")).to_contain_text("nothing changed")
