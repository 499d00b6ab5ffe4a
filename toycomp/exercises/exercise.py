"""An exercise: the learner's code is run on several programs, and judged by what it does."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from toycomp.exercises.answers import Kind, mismatch, wanted
from toycomp.exercises.feedback import Feedback, Result
from toycomp.scenarios import Run
from toycomp.views.highlight import code
from toycomp.views.markup import panel
from toycomp.views.tracebacks import own_frames
from toycomp.views.view import View

Judge = Callable[[Run], Iterable[str]]
"""Names each thing that is wrong with a run, in a clause such as "it leaves 2 casts"."""


def meets_goal(run: Run) -> Iterable[str]:
    """It succeeds, leaves no cast and nothing that its goal rejects, and prints the same."""
    return run.misses


def headlines(run: Run) -> Iterator[str]:
    """The gist of the first findings. Their advice would give the answer away."""
    for finding in run.findings[:2]:
        # These two headlines only repeat the miss.
        repeats = finding.cause in ("prints-differently", "invalid-ir")
        yield finding.seen[0].rstrip(".") if repeats else finding.headline


@dataclass(frozen=True)
class Case:
    title: str
    program: str
    judge: Judge = meets_goal
    explained: bool = True
    """Whether the run's findings bear on what the judge objects to."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Exercise:
    title: str
    takes: Sequence[Kind]
    """The arguments of `check`."""
    cases: Sequence[Case]
    run: Callable[..., Run]
    """Takes a case's program, then whatever the learner passed to `check`."""
    hints: Sequence[str]
    """From where to look, to which idea applies."""
    solved: str
    """Code that can take the place of the starter."""
    why: str
    """Why that code works."""
    panes: Sequence[str] = ("verdict", "ir")
    """What to show of the first program that goes wrong."""
    reasons: Callable[[Run], Iterable[str]] = headlines
    """Why a program goes wrong."""
    says_why: bool = True
    """False where finding the cause is the task: a miss then shows only what MLIR would say."""

    def check(self, *answer: Any) -> Feedback:
        if wrong_call := mismatch(self.takes, answer):
            return Feedback(self.title, [], self.hints, self.panes, self.says_why, wrong_call)
        results = [self._try(case, answer) for case in self.cases]
        return Feedback(self.title, results, self.hints, self.panes, self.says_why)

    def solution(self) -> View:
        source = dedent(self.solved).strip("\n")
        html = panel(f"A solution: {self.title}", code(source, "python"), self.why, tone="note")
        return View(html, f"{source}\n\n{self.why}")

    def __repr__(self) -> str:
        return f"Exercise: {self.title}. Call .check(...) with {wanted(self.takes)}."

    def _try(self, case: Case, answer: Sequence[Any]) -> Result:
        # Unfinished work may raise anything, and must not halt the notebook.
        try:
            run = self.run(dedent(case.program).strip("\n"), *answer)
            misses = tuple(case.judge(run))
            reasons = tuple(self.reasons(run)) if misses and case.explained else ()
            return Result(case.title, misses, run, reasons=reasons)
        except Exception as error:
            return Result(case.title, ("your code raises an error",), error=_report(error))


def _report(error: Exception) -> str:
    """The error, under the last line of the learner's own code that led to it."""
    own = [frame for frame in traceback.extract_tb(own_frames(error)) if frame.line]
    lines = [f"in {frame.name}, line {frame.lineno}:\n    {frame.line}" for frame in own[-1:]]
    lines.append(f"{type(error).__name__}: {error}")
    if NameError in (type(error), type(error.__cause__)):
        lines.append(
            "If a cell above defines that name, run it: Run → Run All Above Selected Cell."
        )
    return "\n".join(lines)
