"""A built wheel is the whole product, outside the checkout and with no `dot` on PATH."""

import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.tools import learner_environment
from toycomp.cli.course import lessons
from toycomp.report.lessons import Lesson

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The unpacked wheel. It is built from the sdist, as `python -m build` does it."""
    dist, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "--directory", dist, "--target"]
    subprocess.run([*build, "sdist"], cwd=ROOT, check=True)
    subprocess.run(
        ["tar", "xf", *dist.glob("*.tar.gz"), "--strip-components=1"], cwd=dist, check=True
    )
    subprocess.run([*build, "wheel"], cwd=dist, check=True)
    with zipfile.ZipFile(*dist.glob("*.whl")) as wheel:
        wheel.extractall(site)
    return site


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if "__pycache__" not in path.parts}


def test_it_holds_the_package_and_the_lessons(site):
    shipped = {Path("notebooks", lesson.name) for lesson in lessons()}
    assert files(site / "toycomp") == files(ROOT / "toycomp") | shipped


def test_a_lesson_runs_from_it(site, tmp_path):
    alone = learner_environment() | {"PYTHONPATH": str(site), "PATH": ""}
    copy = [sys.executable, "-m", "toycomp", "lab", "--copy-only"]
    subprocess.run(copy, cwd=tmp_path, env=alone, check=True)
    notebook = nbformat.read(tmp_path / "toycomp-lessons" / Lesson.STILL_LIVE.file, as_version=4)
    where = "from toycomp.cli.course import SHIPPED\nprint(SHIPPED, end='')"
    notebook.cells.append(nbformat.v4.new_code_cell(where))

    NotebookClient(notebook).execute(cwd=tmp_path, env=alone)

    *outputs, last = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert last.text == str(site / "toycomp" / "notebooks")
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert any("svg" in output.get("data", {}).get("text/html", "") for output in outputs)
