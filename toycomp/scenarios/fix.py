"""The smallest change of switches that mends a run, found and proved by running."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from typing import TYPE_CHECKING

from toycomp.conversion import ConversionError
from toycomp.scenarios.switches import Settings, Value

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run
    from toycomp.scenarios.scenario import Scenario

BLIND_EFFORT = 1500
"""Bounds the search among two edits, where nothing guides it: runs, times ops, times passes."""


@dataclass(frozen=True)
class Fix:
    original: Settings
    settings: Settings
    run: Run
    """The run under the new settings. It meets the goal."""

    @property
    def changes(self) -> dict[str, Value]:
        return {key: new for key, new in self.settings.items() if new != self.original[key]}

    @property
    def edits(self) -> tuple[str, ...]:
        return _edits(self.original, self.settings)

    @property
    def checks(self) -> tuple[str, ...]:
        """What the run under the new settings has shown."""
        checks = ("The run succeeds.", str(self.run.goal))
        compared = self.run.output and self.run.output == self.run.input.output
        return (*checks, "The program prints the same.") if compared else checks

    def __str__(self) -> str:
        lines = [f"fix: {edit}" for edit in self.edits]
        return "\n".join(lines + [f"  = checked: {check}" for check in self.checks])

    __repr__ = __str__


def find_fix(run: Run, scenario: Scenario, start: Settings) -> Fix | None:
    """Tries every single edit; then the mended settings, less each edit that they can spare;
    then, unless that came down to two edits, pairs of edits for as long as the effort allows.
    """
    mended = scenario.settings(scenario.mended, start.program)
    failed = {start}

    def attempt(settings: Settings) -> Fix | None:
        if settings in failed:
            return None
        try:
            candidate = scenario.run(settings)
            if candidate.goal_met:
                return Fix(start, settings, candidate)
        except ConversionError:
            pass  # A pattern that these settings bring in cannot handle this program.
        failed.add(settings)
        return None

    def first(candidates: Iterator[Settings]) -> Fix | None:
        return next(filter(None, map(attempt, candidates)), None)

    def neighbours(settings: Settings, towards: Settings) -> list[Settings]:
        return sorted(_neighbours(scenario, settings), key=lambda each: _distance(each, towards))

    def shrunk(fix: Fix) -> Fix:
        size = _distance(fix.settings, start)
        closer = (each for each in neighbours(fix.settings, start) if _distance(each, start) < size)
        smaller = first(closer) if size > 2 else None
        return shrunk(smaller) if smaller else fix

    singles = neighbours(start, mended)
    if fix := first(iter(singles)):
        return fix
    if fix := attempt(mended):
        fix = shrunk(fix)
        if len(fix.edits) <= 2:
            return fix
    pairs = (pair for one in singles for pair in neighbours(one, mended) if pair not in failed)
    return first(islice(pairs, BLIND_EFFORT // (run.input.size * len(run.plan) or 1))) or fix


def _neighbours(scenario: Scenario, settings: Settings) -> Iterator[Settings]:
    for switch in scenario.switches:
        for value in switch.neighbours(settings[switch.key]):
            # Casts that go unbuilt are hidden, not mended; an analysis converts nothing.
            if (switch.key, value) not in [("buildMaterializations", False), ("mode", "analysis")]:
                yield Settings({**settings, switch.key: value}, settings.program)


def _distance(one: Settings, other: Settings) -> int:
    return len(_edits(one, other))


def _edits(old: Settings, new: Settings) -> tuple[str, ...]:
    return tuple(
        edit for key in old if old[key] != new[key] for edit in _described(key, old[key], new[key])
    )


def _described(key: str, old: Value, new: Value) -> Iterator[str]:
    if isinstance(old, tuple) and isinstance(new, tuple):
        blocks = SequenceMatcher(a=old, b=new).get_matching_blocks()
        in_place = {name for start, _, size in blocks for name in old[start : start + size]}
        yield from (f"Drop `{name}`." for name in old if name not in new)
        for index, name in enumerate(new):
            if name not in in_place:
                where = f"after `{new[index - 1]}`" if index else "first"
                yield f"Run `{name}` {where}." if name in old else f"Add `{name}` {where}."
    elif isinstance(new, bool):
        yield f"Turn `{key}` {'on' if new else 'off'}."
    else:
        yield f"Change `{key}` from {old} to {new}."
