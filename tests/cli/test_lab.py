import os
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.browser.lab import serve
from toycomp.cli import course, main

TOYCOMP = [sys.executable, "-m", "toycomp"]


def ship(name, code):
    cell = new_code_cell(code, execution_count=1, outputs=[new_output("stream", text="saved")])
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Ünï"), cell]), course.SHIPPED / name)


def edit(path, code):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[1].source = code
    nbformat.write(notebook, path)
    return path.read_bytes()


@pytest.fixture
def launches(tmp_path, monkeypatch):
    """A course of two lessons, and in place of Jupyter a list of the arguments that it got."""
    monkeypatch.setattr(course, "SHIPPED", tmp_path / "shipped")
    course.SHIPPED.mkdir()
    ship("01_second.ipynb", "2")
    ship("00_first.ipynb", "1")
    monkeypatch.chdir(tmp_path)
    for name, value in ("JUPYTER_RUNTIME_DIR", str(tmp_path)), ("PATH", os.environ["PATH"]):
        monkeypatch.setenv(name, value)
    seen = []
    monkeypatch.setattr(LabApp, "launch_instance", seen.append)
    return seen


@pytest.fixture
def folder(launches, tmp_path):
    assert main(["lab"]) == 0
    return tmp_path / "toycomp-lessons"


def test_copies_start_without_outputs(folder):
    assert sorted(os.listdir(folder)) == ["00_first.ipynb", "01_second.ipynb"]
    notebook = nbformat.read(folder / "00_first.ipynb", as_version=4)
    nbformat.validate(notebook)
    title, cell = notebook.cells
    assert title.source == "# Ünï"
    assert (cell.source, cell.outputs, cell.execution_count) == ("1", [], None)


def test_edits_stay_and_a_deleted_lesson_comes_back(folder, capsys):
    mine = edit(folder / "00_first.ipynb", "my answer")
    (folder / "01_second.ipynb").unlink()
    assert main(["lab"]) == 0
    assert (folder / "00_first.ipynb").read_bytes() == mine
    assert (folder / "01_second.ipynb").exists()
    assert "edition" not in capsys.readouterr().out


def test_an_upgrade_names_the_changed_lessons_and_overwrites_none(folder, capsys):
    first = folder / "00_first.ipynb"
    mine = edit(first, "my answer")
    ship("00_first.ipynb", "improved")
    main(["lab"])
    said = capsys.readouterr().out
    assert "00_first.ipynb" in said and "rename yours" in said and "01_second" not in said
    assert first.read_bytes() == mine

    first.rename(folder / "00_mine.ipynb")
    main(["lab"])
    assert "improved" in first.read_text()
    assert "edition" not in capsys.readouterr().out


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff{", b'{"cells": [], "metadata": 1}'])
def test_a_damaged_notebook_is_left_alone(folder, content):
    (folder / "00_first.ipynb").write_bytes(content)
    assert main(["lab"]) == 0
    assert (folder / "00_first.ipynb").read_bytes() == content


def test_an_interrupted_copy_leaves_no_half_notebook(launches, monkeypatch):
    def interrupted(path, text, **_):
        path.write_bytes(text[:20].encode())
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_text", interrupted)
    assert main(["lab", "here"]) == 130
    assert os.listdir("here") == []


def test_starting_inside_the_folder_makes_no_second_one(folder, monkeypatch):
    monkeypatch.chdir(folder)
    main(["lab"])
    assert len(os.listdir(folder)) == 2


@pytest.mark.parametrize(
    ("words", "name", "options"),
    [
        ("--port 8890", "toycomp-lessons", "--port 8890"),
        ("--no-browser a/b --port=8890", "a/b", "--no-browser --port=8890"),
        ("--ip 127.0.0.1 --allow-root mine -y", "mine", "--ip 127.0.0.1 --allow-root -y"),
        ("2027", "2027", ""),
    ],
)
def test_other_options_go_to_jupyter(launches, tmp_path, words, name, options):
    assert main(["lab", *words.split()]) == 0
    [[root, page, _, *passed]] = launches
    assert root == f"--ServerApp.root_dir={tmp_path / name}"
    assert page.endswith("/lab/tree/00_first.ipynb")
    assert passed == options.split()


def test_two_folders_are_refused(launches, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["lab", "my", "lessons"])
    assert "expected one folder, got my lessons" in capsys.readouterr().err


def test_a_file_is_not_a_folder(launches, capsys):
    Path("notes").touch()
    assert main(["lab", "notes"]) == 2
    assert "notes: Not a directory" in capsys.readouterr().err


def test_a_read_only_folder_is_refused_before_work_is_lost(folder, launches, monkeypatch, capsys):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Mode bits would not stop root.
    assert main(["lab"]) == 2
    assert "Name a folder that you can write to" in capsys.readouterr().err
    assert len(launches) == 1


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("my lessons")) as server:
        yield server


def get(server, path):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET", path)
    with connection.getresponse() as response:
        return response


def test_jupyter_wants_its_token_and_leads_to_the_first_lesson(server):
    first = course.lessons()[0].name
    assert get(server, f"/api/contents/{first}").status == 403
    assert get(server, f"/api/contents/{first}?token={server.token}").status == 200
    assert get(server, "/").headers["Location"].startswith(f"/lab/tree/{first}")


def test_a_second_start_points_to_the_first(server):
    command = [*TOYCOMP, "lab", "--no-browser", server.folder]
    said = subprocess.check_output(command, env=server.environment, text=True, timeout=60)
    assert f"already running there: {server.url}lab/tree" in said
    assert server.token in said
