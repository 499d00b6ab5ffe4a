"""What a check says: each program's result, a look at the first miss, and hints on request."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from toycomp.scenarios import Run
from toycomp.views.markup import aside, code_block, folded, join, panel, paragraph, prose, tag
from toycomp.views.runs import show
from toycomp.views.view import View, stack


@dataclass(frozen=True)
class Result:
    title: str
    misses: tuple[str, ...]
    run: Run | None = None
    error: str = ""
    """What the learner's code raised, if there is no run."""
    reasons: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"✗ {self.title}: {'; '.join(self.misses)}" if self.misses else f"✓ {self.title}"


@dataclass(frozen=True, repr=False)
class Feedback:
    title: str
    results: Sequence[Result]
    hints: Sequence[str]
    panes: Sequence[str]
    says_why: bool
    wrong_call: str = ""
    """Why no program was tried, if none was."""

    @property
    def passed(self) -> bool:
        return not self.wrong_call and not any(result.misses for result in self.results)

    def view(self) -> View:
        if self.wrong_call:
            heading = f"Not checked: {self.title}"
            html = panel(heading, self.wrong_call, tone="warning", quiet=True)
            return View(html, f"{heading}\n{self.wrong_call}")
        missed = [result for result in self.results if result.misses]
        count = f"{len(self.results) - len(missed)} of {len(self.results)} programs"
        heading = f"{'Not yet' if missed else 'Solved'}: {self.title} ({count})"
        lines = [str(result) for result in self.results]
        cause = _cause(missed[0], self.says_why) if missed else View(Markup(), "")
        html = panel(
            heading,
            join(tag("div", prose(line)) for line in lines),
            cause.html,
            self._evidence((missed or self.results)[0]),
            self._hints() if missed else "",
            tone="warning" if missed else "good",
            quiet=True,
        )
        return View(html, stack(View(html, "\n".join([heading, *lines])), cause).text)

    def __repr__(self) -> str:
        return self.view().text

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()

    def _evidence(self, result: Result) -> Markup:
        if result.run is None:
            return Markup()
        return folded(
            f"What your code does with: {result.title}", show(result.run, *self.panes).html
        )

    def _hints(self) -> Markup:
        """Each hint holds the next, so that they can only be opened in order."""
        rest = aside("Still stuck? Call the exercise's `.solution()` in a new cell.")
        for number, hint in reversed(list(enumerate(self.hints, 1))):
            rest = folded(f"Hint {number} of {len(self.hints)}", paragraph(hint), rest)
        return rest


def _cause(result: Result, says_why: bool) -> View:
    if result.run is None:
        return _verbatim(result.error)
    if not says_why:
        return _verbatim(result.run.message or str(result.run.fault or ""))
    lines = [f"Why: {reason}." for reason in result.reasons]
    return View(join(map(paragraph, lines)), "\n".join(lines))


def _verbatim(text: str) -> View:
    return View(code_block(text) if text else Markup(), text)
