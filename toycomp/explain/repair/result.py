"""What a repair found, and how it reads."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from toycomp.explain.repair.edits import Edit
from toycomp.explain.repair.trials import Trial
from toycomp.report.findings import counted, listed
from toycomp.report.graph import CAST


@dataclass(frozen=True)
class Stage:
    """The IR after one pass. For a pass that fails, the IR that it was given."""

    name: str
    ops: Counter[str]
    note: str = ""
    """What went wrong here, if anything did."""

    @property
    def casts(self) -> int:
        return self.ops[CAST]

    @property
    def dialects(self) -> Counter[str]:
        names = (name.partition(".")[0] for name in self.ops.elements())
        return Counter(name for name in names if name != "builtin")


def story_of(trial: Trial) -> tuple[Stage, ...]:
    history, steps = trial.history, trial.pipeline.steps
    born: dict[int, set[str]] = {}
    for kind in () if trial.failed else trial.last.left:
        born.setdefault(trial.birth(kind.name), set()).add(kind.name)

    def left(at: int, verb: str) -> str:
        names = sorted(born.get(at, set()) - {CAST})
        if names:
            return f"{verb} {listed(names)}, still there at the end"
        return f"{verb} casts, some still there at the end" if at in born else ""

    stages = [Stage("input", history[0].ops, left(0, "has"))]
    for at, (step, (before, after)) in enumerate(zip(steps, pairwise(history), strict=False), 1):
        note = left(at, "creates")
        if lost := trial.lost & (before.symbols - after.symbols):
            note = f"deletes {listed([f'@{name}' for name in sorted(lost)])}"
        elif step.nest and step.nest[-1] != "any" and not before.ops[step.nest[-1]]:
            note = f"never runs: there is no `{step.nest[-1]}`"
        elif before.ir == after.ir:
            note = "changes nothing"
        stages.append(Stage(str(step), after.ops, note))
    if trial.failing is not None:
        stages.append(Stage(str(steps[trial.failing]), history[-1].ops, trial.output.trouble))
    return tuple(stages)


@dataclass(frozen=True, repr=False)
class Repair:
    target: str
    cause: str | None
    """None if no fix was found and no op is known to be beyond every pass."""
    summary: str
    story: tuple[Stage, ...]
    stuck_ir: str
    """What the user's pipeline prints, or the IR that its failing pass was given."""
    error: str
    """What mlir-opt says, if the user's pipeline fails."""
    notes: tuple[str, ...]
    runs: int
    seconds: float
    edits: tuple[Edit, ...] = ()
    fixed_pipeline: list[str] | None = None
    """The arguments that were run, to follow `mlir-opt input.mlir`."""
    command: str | None = None
    """The user's command with those arguments."""
    fixed_ir: str | None = None

    @property
    def healthy(self) -> bool:
        return self.cause == "healthy"

    @property
    def added_passes(self) -> list[str]:
        return [edit.step.name for edit in self.edits if edit.step and edit.kind == "add"]

    def __str__(self) -> str:
        error = [line[:200] for line in self.error.splitlines()[:6]]
        sections = [
            ["Pass by pass:", *self._story_lines()],
            error and ["mlir-opt says:", *(f"  {line}" for line in error)],
            [_wrapped(self.summary), *self._edit_lines()],
            self.command and [textwrap.indent(self.command, "  ")],
            [_wrapped(note) for note in self.notes],
        ]
        return "\n\n".join("\n".join(lines) for lines in sections if lines)

    __repr__ = __str__

    def _story_lines(self) -> Iterator[str]:
        width = min(40, max(len(stage.name) for stage in self.story))
        for stage in self.story:
            counts = [f"{name} {n}" for name, n in sorted(stage.dialects.items())]
            counts += [counted(stage.casts, "cast")] if stage.casts else []
            gap = f"\n  {'':{width}}" if len(stage.name) > width else ""
            yield f"  {stage.name:{width}}{gap}  {', '.join(counts)}"
            if stage.note:
                yield f"    ^ {stage.note}"

    def _edit_lines(self) -> Iterator[str]:
        marks = {"add": "+", "remove": "-", "move": ">"}
        for edit in self.edits:
            yield _wrapped(f"  {marks.get(edit.kind, '~')} {edit.sentence}", "    ")


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 100, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )
