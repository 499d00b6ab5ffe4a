"""How the lessons are saved. nbval, which reruns them, compares no cell that was saved unrun."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.notebooks import LIVE_WIDGET, METADATA, refresh
from toycomp.cli.course import lessons
from toycomp.report.lessons import Lesson


def test_findings_point_to_the_lessons_that_there_are():
    assert [path.name for path in lessons()] == [lesson.file for lesson in Lesson]


def test_lessons_are_saved_by_make_notebooks():
    assert lessons()
    for path in lessons():
        notebook = nbformat.read(path, as_version=4)
        counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
        assert counts == list(range(1, len(counts) + 1)), path.name
        assert notebook.metadata == METADATA, path.name
        assert LIVE_WIDGET not in path.read_text(encoding="utf-8"), path.name


def test_refreshing_twice_gives_the_same_file(tmp_path):
    path = tmp_path / "lesson.ipynb"
    cells = [new_code_cell("import ipywidgets\nprint(6 * 7)\nipywidgets.Checkbox()")]
    nbformat.write(new_notebook(cells=cells), path)
    assert refresh(path)
    first = path.read_text()
    assert refresh(path)
    assert path.read_text() == first
    assert "42" in first
