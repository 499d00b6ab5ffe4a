"""The smallest change of switches that mends a run, found and proved by running."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain
from typing import TYPE_CHECKING

from toycomp.conversion import ConversionError
from toycomp.scenarios.switches import Settings, Value

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run
    from toycomp.scenarios.scenario import Scenario

BLIND_EFFORT = 800
"""Bounds the blind search, in ops converted: about fifty runs of a small program."""

NO_FIX = [("buildMaterializations", False), ("mode", "analysis")]
"""Casts that go unbuilt are hidden, not mended, and an analysis converts nothing."""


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


def find_fix(scenario: Scenario, start: Settings) -> Fix | None:
    """The mended settings show the way, and a blind search then looks for something shorter."""
    search = _Search(scenario, start)
    if fix := search.first(search.closer(start, search.mended)):
        return fix
    if fix := search.first([search.mended]):
        # Leave out each edit that the fix can spare.
        while len(fix.edits) > 2 and (smaller := search.first(search.closer(fix.settings, start))):
            fix = smaller
    singles = list(search.neighbours(start))
    pairs = (pair for single in singles for pair in search.neighbours(single))
    shorter = singles if fix and len(fix.edits) <= 2 else chain(singles, pairs)
    return search.first(shorter, BLIND_EFFORT) or fix


class _Search:
    def __init__(self, scenario: Scenario, start: Settings):
        self.scenario, self.start = scenario, start
        self.mended = scenario.settings(scenario.mended, start.program)
        self.failed = {start}

    def first(self, candidates: Iterable[Settings], effort: float = math.inf) -> Fix | None:
        for settings in candidates:
            if effort <= 0:
                break
            if settings in self.failed:
                continue
            # A pattern that these settings bring in may be unable to handle this program.
            with suppress(ConversionError):
                run = self.scenario.run(settings)
                if run.goal_met:
                    return Fix(self.start, settings, run)
                effort -= len(run.stages) * sum(1 for _ in run.module.walk())
            self.failed.add(settings)
        return None

    def neighbours(self, settings: Settings) -> Iterator[Settings]:
        for switch in self.scenario.switches:
            for value in switch.neighbours(settings[switch.key]):
                if (switch.key, value) not in NO_FIX:
                    yield Settings({**settings, switch.key: value}, settings.program)

    def closer(self, settings: Settings, goal: Settings) -> Iterator[Settings]:
        distance = _distance(settings, goal)
        return (each for each in self.neighbours(settings) if _distance(each, goal) < distance)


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
