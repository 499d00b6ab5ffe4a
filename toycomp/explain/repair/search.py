"""A best-first search for a working pipeline that is few edits from the user's."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from toycomp.explain.repair.edits import edits_between, undoings
from toycomp.explain.repair.pipeline import Pipeline, Step
from toycomp.explain.repair.proposals import CATCH_ALL, Proposals
from toycomp.explain.repair.tool import OutOfTime
from toycomp.explain.repair.trials import Trial
from toycomp.explain.upstream import covered_by
from toycomp.report.findings import counted

MAX_RUNS = 800
SMALL = 2
"""A fix with more edits than this is kept while the search looks a little further."""
EXTRA_RUNS = 100


class Search:
    def __init__(self, start: Trial, progress: Callable[[str], None]):
        self.start, self.runner, self.progress = start, start.runner, progress
        self.fix: Trial | None = None
        self.nearest = start
        self.out_of_time = False
        self._seen = {start.pipeline}
        self._limit = self.runner.tool.runs + MAX_RUNS

    def run(self) -> None:
        try:
            for self.fix in self._fixes():
                self._shrink()
                if self._size(self.fix.pipeline) <= SMALL:
                    break
                self._limit = min(self._limit, self.runner.tool.runs + EXTRA_RUNS)
        except OutOfTime:
            self.out_of_time = True

    def _size(self, pipeline: Pipeline) -> int:
        return len(edits_between(self.start.pipeline, pipeline))

    def _fixes(self) -> Iterator[Trial]:
        """Working pipelines, each with fewer edits than the last.

        An edit that gets no nearer, and the turn to unlikely edits, each count as a detour. The
        queue takes the fewest detours first, and among those the trial that is nearest.
        """
        ticket = count()
        queue = [(0, self.start.distance, 0, next(ticket), self.start, Proposals.likely)]
        while queue:
            detours, distance, size, _, parent, propose = heapq.heappop(queue)
            if self.fix and size + 1 >= self._size(self.fix.pipeline):
                continue
            if propose is Proposals.likely:
                entry = (detours + 1, distance, size, next(ticket), parent, Proposals.unlikely)
                heapq.heappush(queue, entry)
            for pipeline in propose(Proposals(parent)):
                if self.runner.tool.runs >= self._limit:
                    return
                size = self._size(pipeline)
                if pipeline in self._seen or (self.fix and size >= self._size(self.fix.pipeline)):
                    continue
                trial = self._attempt(pipeline)
                if trial.works:
                    yield trial
                    continue
                self.nearest = min(self.nearest, trial, key=lambda each: each.distance)
                cost = detours + (not _is_nearer(trial, parent))
                entry = (cost, trial.distance, size, next(ticket), trial, Proposals.likely)
                heapq.heappush(queue, entry)
                if parent.output.trouble == "hangs" and trial.output.trouble != "hangs":
                    break

    def _attempt(self, pipeline: Pipeline) -> Trial:
        self._seen.add(pipeline)
        edits, runs = counted(self._size(pipeline), "edit"), self.runner.tool.runs
        self.progress(f"Trying a pipeline with {edits} ({runs} runs so far)")
        return self.runner.attempt(pipeline)

    def _shrink(self) -> None:
        """Take back every edit that the fix works without."""
        while self.fix:
            smaller = (*undoings(self.start.pipeline, self.fix.pipeline), *self._merged(self.fix))
            trial = next((trial for trial in map(self._attempt, smaller) if trial.works), None)
            if trial is None:
                return
            self.fix = trial

    def _merged(self, fix: Trial) -> Iterator[Pipeline]:
        """One `convert-to-llvm` for a user who has no conversion to LLVM at all, and needs many."""
        steps, covered = fix.pipeline.steps, covered_by(CATCH_ALL)
        parts = [index for index, step in enumerate(steps) if step.name in covered]
        theirs = any(step.name in (*covered, CATCH_ALL) for step in self.start.pipeline.steps)
        if len(parts) > SMALL and not theirs and CATCH_ALL in self.runner.tool.passes:
            names = ", ".join(f"`{steps[index].name}`" for index in parts)
            step = Step(CATCH_ALL).edited("add", f"it does the work of {names} in one go")
            merged = fix.pipeline.with_step(parts[-1], step).steps
            yield replace(fix.pipeline, steps=tuple(s for s in merged if s.name not in covered))


def _is_nearer(trial: Trial, parent: Trial) -> bool:
    # The table cannot tell which of two dialects that it has never seen is the lower one.
    gone = parent.last.left.keys() - trial.last.left.keys()
    unknown = any(not kind.lowerings(trial.runner.target) for kind in gone)
    return trial.distance < parent.distance or (unknown and not trial.failed)
