"""Read a lesson as a test needs it: its cells, its code blocks, and what its cells define."""

import ast
import linecache
import re
from functools import cache
from textwrap import dedent
from typing import NamedTuple

import nbformat

from toycomp.cli.course import lessons
from toycomp.exercises import Exercise

LESSONS = {path.stem: path for path in lessons()}


@cache
def cells(lesson):
    return nbformat.read(LESSONS[lesson], as_version=4).cells


def prose(lesson):
    return "\n\n".join(cell.source for cell in cells(lesson) if cell.cell_type == "markdown")


def fenced(lesson):
    """Each fenced block of the prose: its language and its text."""
    blocks = re.findall(r"^ *```([\w+]*)\n(.*?)^ *```$", prose(lesson), flags=re.M | re.S)
    return [(language, dedent(text)) for language, text in blocks]


def execute(source, names):
    """As in a kernel, where the source of what a cell defines can be looked up."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), names)


class Task(NamedTuple):
    """A cell tagged `exercise`. It ends in `name.check(...)`."""

    exercise: Exercise
    starter: str
    call: str
    names: dict

    def attempt(self, *sources):
        """The check's feedback, with `sources` in place of the starter."""
        names = dict(self.names)
        for source in sources:
            execute(dedent(source), names)
        return eval(self.call, names)


def split_exercise(source):
    """The exercise's name, the starter, and the call that checks it."""
    *_, last = ast.parse(source).body
    starter = "\n".join(source.splitlines()[: last.lineno - 1])
    return last.value.func.value.id, starter, ast.unparse(last)


def exercise_names(lesson):
    tagged = [cell for cell in cells(lesson) if "exercise" in cell.metadata.get("tags", ())]
    return [split_exercise(cell.source)[0] for cell in tagged]


class Worked(NamedTuple):
    names: dict
    tasks: dict[str, Task]


@cache
def worked(lesson):
    """Run the lesson's Python from top to bottom, leaving out shell commands and errors."""
    names, tasks = {"__name__": "__main__", "display": lambda *_: None}, {}
    for cell in cells(lesson):
        tags = cell.metadata.get("tags", ())
        if cell.cell_type != "code" or "raises-exception" in tags:
            continue
        if "exercise" in tags:
            name, starter, call = split_exercise(cell.source)
            tasks[name] = Task(names[name], starter, call, dict(names))
            execute(starter, names)
        elif not re.search(r"^(!|%%)", cell.source, flags=re.M):
            execute(cell.source, names)
    return Worked(names, tasks)
