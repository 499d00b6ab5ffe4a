"""What `explain` gives back."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from toycomp.report.casts import CastGraph
from toycomp.report.findings import Finding, Findings, counted, listed

if TYPE_CHECKING:
    from toycomp.explain.repair import Repair

_MENDED_BY_A_PASS = ("missing-pass", "missing-passes", "missing-reconcile")


class Status(StrEnum):
    HEALTHY = "healthy"
    PROBLEM = "problem"
    UNCLEAR = "unclear"
    """Nothing wrong was found, but not all of the IR was there, or not all was understood."""


@dataclass(frozen=True, repr=False)
class Explanation:
    status: Status
    cause: str
    target: str
    findings: Findings
    casts: CastGraph
    leftover_ops: list[str]
    """The names of the ops that are not in the target dialect, casts apart."""
    blamed: list[str]
    """The names of the ops that keep casts alive, through bridges, or that stopped a pass."""
    blocking_op: str | None
    """The op that the first error names, unless that is a cast."""
    suggested_passes: list[str]
    """Best first."""
    notes: tuple[str, ...]
    """What was read, and what was assumed."""
    repair: Repair | None = None

    @property
    def healthy(self) -> bool:
        return self.status is Status.HEALTHY

    @property
    def live_casts(self) -> int:
        return len(self.casts.live)

    @property
    def culprits(self) -> list[str]:
        """The names of the leftover ops that use a live cast or supply one."""
        return sorted({op.name for op in self.casts.culprits})

    @property
    def summary(self) -> str:
        if self.healthy:
            return f"Healthy: no cast is left, and every op is in `{self.target}`."
        if self.status is Status.UNCLEAR:
            return (
                "Cannot tell: nothing is wrong in what was read, but that is not the whole result."
            )
        text = self.findings[0].headline if self.findings else "the pipeline fails"
        if self.live_casts and self.blamed:
            text = f"{counted(self.live_casts, 'live cast')}, because of {listed(self.blamed)}"
        if self.suggested_passes and not self.repair and self.cause in _MENDED_BY_A_PASS:
            text += f". Try `{self.suggested_passes[0]}`"
        return f"Stuck: {text}."

    def as_json(self) -> dict[str, Any]:
        names = "status summary cause target live_casts culprits blamed blocking_op leftover_ops"
        data = {name: getattr(self, name) for name in [*names.split(), "suggested_passes"]}
        data["casts"] = len(self.casts.casts)
        data["findings"] = [_as_json(finding) for finding in self.findings]
        data["notes"] = list(self.notes)
        if self.repair:
            fixed = self.repair.fixed_pipeline
            data["fixed_pipeline"] = None if fixed is None else shlex.join(fixed)
        return data

    def __str__(self) -> str:
        notes = [f"note: {note}" for note in self.notes]
        if self.leftover_ops:
            notes.append(f"not in `{self.target}` yet: {listed(self.leftover_ops, limit=30)}")
        parts = [*map(str, self.findings), "\n".join(notes), self.summary, str(self.repair or "")]
        return "\n\n".join(filter(None, parts))

    __repr__ = __str__


def _as_json(finding: Finding) -> dict[str, Any]:
    marks = [mark._asdict() for mark in finding.marks]
    return vars(finding) | {"marks": marks, "lesson": finding.lesson and finding.lesson.file}
