"""A finding reads like one of rustc's errors: headline, marked IR, facts, then advice.

In every sentence, `backticks` mark code.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from toycomp.report.graph import Op, Program
from toycomp.report.lessons import Lesson

MAX_MARKS = 6
MAX_WIDTH = 200


class Mark(NamedTuple):
    """One line of IR, and what to notice in it."""

    line: int
    text: str
    label: str
    primary: bool = False
    """Whether the fault is here. Other marks are context."""


@dataclass(frozen=True)
class Finding:
    headline: str
    marks: tuple[Mark, ...] = ()
    seen: tuple[str, ...] = ()
    """The chain of facts, each read off the IR, the trace or the log."""
    inferred: tuple[str, ...] = ()
    """What probably lies behind them."""
    advice: tuple[str, ...] = ()
    lesson: Lesson | None = None
    cause: str = ""
    """The kind of fault, for programs: `missing-pass`, `missing-reconcile`, ..."""
    ops: tuple[str, ...] = ()
    """The names of the ops at fault."""
    severity: Literal["error", "warning", "note"] = "error"

    def extended(
        self, seen: Iterable[str] = (), inferred: Iterable[str] = (), advice: Iterable[str] = ()
    ) -> Finding:
        """This finding, with what a caller knows besides."""
        return replace(
            self,
            seen=(*self.seen, *seen),
            inferred=(*self.inferred, *inferred),
            advice=(*self.advice, *advice),
        )

    def __str__(self) -> str:
        width = max((len(str(mark.line)) for mark in self.marks), default=1)
        margin = " " * width
        lines = [f"{self.severity}: {self.headline}"]
        for mark in self.marks:
            underline = ("^" if mark.primary else "-") * 3
            lines.append(f" {mark.line:>{width}} | {mark.text}")
            lines.append(f" {margin} | {underline} {mark.label}")
        lesson = [str(self.lesson)] if self.lesson else []
        parts = {
            "seen": self.seen,
            "inferred": self.inferred,
            "help": self.advice,
            "lesson": lesson,
        }
        lines += [f" {margin} = {part}: {text}" for part, texts in parts.items() for text in texts]
        return "\n".join(lines)


class Findings(tuple[Finding, ...]):
    """The findings of one run or paste, most important first."""

    def __str__(self) -> str:
        return "\n\n".join(map(str, self)) or "No findings."


def mark(program: Program, op: Op, label: str, primary: bool = False) -> Mark:
    return Mark(op.line, shortened(program.lines[op.line - 1].strip()), label, primary)


def excerpt(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """The first few marks, one for each line, in the order of the text."""
    by_line: dict[int, Mark] = {}
    for each in marks:
        by_line.setdefault(each.line, each)
        if len(by_line) == MAX_MARKS:
            break
    return tuple(sorted(by_line.values()))


def shortened(text: str) -> str:
    """Drops the middle of a long text, since an op's name comes first and its types last."""
    half = MAX_WIDTH // 2
    return text if len(text) <= MAX_WIDTH else f"{text[:half]} ... {text[5 - half :]}"


def listed(names: Sequence[str], limit: int = 4) -> str:
    """`a`, `b` and `c`; or, past the limit, `a`, `b` and 7 more."""
    words = [f"`{shortened(name)}`" for name in names[:limit]]
    if len(names) > limit:
        words.append(f"{len(names) - limit} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
