"""The lessons that ship with toycomp, and the learner's own copies of them."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the lessons inside the package; a checkout holds them beside it.
SHIPPED = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"


def lessons() -> list[Path]:
    return sorted(SHIPPED.glob("[0-9]*.ipynb"))


def copy_lessons(folder: Path) -> list[str]:
    """Give `folder` each lesson that it lacks. Returns the names of those that are outdated.

    What is already there is never touched.
    """
    folder.mkdir(parents=True, exist_ok=True)
    outdated: list[str] = []
    for lesson in lessons():
        notebook, copy = json.loads(lesson.read_bytes()), folder / lesson.name
        if not os.path.lexists(copy):
            _write_whole(copy, _unrun(notebook))
        elif _edition_of(copy) != _edition(notebook):
            outdated.append(lesson.name)
    return outdated


def _edition(notebook: dict[str, Any]) -> str:
    """Which text of the lesson this is. A copy carries it along through the learner's edits."""
    text = "\0".join("".join(cell["source"]) for cell in notebook["cells"])
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return notebook["metadata"].get("toycomp_edition", digest)


def _edition_of(copy: Path) -> str | None:
    try:
        return _edition(json.loads(copy.read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None  # It is not a notebook, or not one that we can read.


def _unrun(notebook: dict[str, Any]) -> dict[str, Any]:
    """Saved outputs only picture the widgets, and would give the predictions away."""
    notebook["metadata"]["toycomp_edition"] = _edition(notebook)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def _write_whole(path: Path, notebook: dict[str, Any]) -> None:
    """Half a notebook would stay for good, as we never overwrite one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
