"""Rerun the lessons, or the notebooks named, and save their outputs for readers with no kernel."""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from toycomp.cli import course
from toycomp.cli.lab import put_scripts_on_path

ROOT = Path(__file__).parents[1]
LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def executed(path):
    """The notebook after a run, less what would differ in the next run or on another machine."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, kernel_name="python3", coalesce_streams=True, timeout=300)
        client.extra_arguments = ["--log-level=ERROR"]
        client.execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(LIVE_WIDGET, None)
            if "traceback" in output:
                output.traceback = [line.replace(f"{ROOT}/", "") for line in output.traceback]
    return notebook


def refresh(path):
    try:
        nbformat.write(executed(path), path)
    except CellExecutionError as error:
        print(f"{path} failed, and was left as it is:\n{error}", file=sys.stderr)
        return False
    print(f"saved {path}")
    return True


if __name__ == "__main__":
    put_scripts_on_path()
    with ProcessPoolExecutor() as pool:
        saved = list(pool.map(refresh, sys.argv[1:] or course.lessons()))
    sys.exit(not all(saved))
