"""A best-first search for a working pipeline that is few edits from the user's."""

import heapq
from collections.abc import Callable, Iterator
from itertools import count

from toycomp.explain.repair.edits import edits_between, undoings
from toycomp.explain.repair.pipeline import Pipeline, Step
from toycomp.explain.repair.proposals import CATCH_ALL, Proposals
from toycomp.explain.repair.tool import OutOfTime
from toycomp.explain.repair.trials import Trial
from toycomp.explain.upstream import covered_by
from toycomp.report.findings import counted

PATIENCE = 300
"""The search ends after this many runs of mlir-opt that get no nearer."""
SMALL = 2
"""A fix with more edits than this is kept while the search looks a little further."""
EXTRA_RUNS = 80


class Search:
    def __init__(self, start: Trial, progress: Callable[[str], None]):
        self.start, self.runner, self.progress = start, start.runner, progress
        self.fix: Trial | None = None
        self.nearest = start
        self.out_of_time = False
        self._seen = {start.pipeline}
        self._errors: set[str] = set()
        self._limit = self.runner.tool.runs + PATIENCE

    def run(self) -> None:
        try:
            for trial in self._fixes():
                self.fix = trial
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

        Of the edits to one pipeline, all but the one that gets nearest are detours. So is turning
        to unlikely edits, except at a dead end. The queue takes the fewest detours first.
        """
        queue: list[tuple[int, object, int, int, Trial, bool]] = []
        ticket = count()

        def push(trial: Trial, detours: int, widely: bool) -> None:
            # Among trials that leave the same kinds of op, the table's first choice goes first.
            size = self._size(trial.pipeline)
            heapq.heappush(queue, (detours, trial.distance[:-1], size, next(ticket), trial, widely))

        push(self.start, 0, widely=False)
        while queue and self.runner.tool.runs < self._limit:
            detours, _, size, _, parent, widely = heapq.heappop(queue)
            if self.fix and size + 1 >= self._size(self.fix.pipeline):
                continue
            proposals = Proposals(parent)
            children: list[Trial] = []
            for trial in self._trials(proposals.unlikely() if widely else proposals.likely()):
                if trial.works:
                    yield trial
                else:
                    children.append(trial)
                if parent.output.trouble == "hangs" and trial.output.trouble != "hangs":
                    break
            nearer = (child for child in children if _is_nearer(child, parent))
            best = min(nearer, key=lambda child: child.distance[:-1], default=None)
            for child in children:
                promising = child is best or self._is_new_obstacle(child)
                push(child, detours + (not promising), widely=False)
            dead_end = not best and parent.distance[:-1] <= self.nearest.distance[:-1]
            if not widely:
                push(parent, detours + (not dead_end), widely=True)
            elif dead_end and parent.beyond_the_table:
                return

    def _is_new_obstacle(self, trial: Trial) -> bool:
        """An added pass that fails in a way not yet seen may only lack an option or a helper."""
        message = trial.output.error.partition("\n")[0]
        if not trial.new_pass_fails or trial.output.trouble != "fails" or message in self._errors:
            return False
        self._errors.add(message)
        return True

    def _trials(self, pipelines: Iterator[Pipeline]) -> Iterator[Trial]:
        for pipeline in pipelines:
            if self.runner.tool.runs >= self._limit:
                return
            too_big = self.fix and self._size(pipeline) >= self._size(self.fix.pipeline)
            if pipeline not in self._seen and not too_big:
                trial = self._attempt(pipeline)
                if not self.fix and trial.distance < self.nearest.distance:
                    self.nearest, self._limit = trial, self.runner.tool.runs + PATIENCE
                yield trial

    def _attempt(self, pipeline: Pipeline) -> Trial:
        self._seen.add(pipeline)
        edits, runs = counted(self._size(pipeline), "edit"), self.runner.tool.runs
        self.progress(f"Trying a pipeline with {edits} ({runs} runs so far)")
        return self.runner.attempt(pipeline)

    def _shrink(self) -> None:
        """Take back every edit that the fix works without."""
        while self.fix:
            smaller = (*undoings(self.start.pipeline, self.fix.pipeline), *self._merged(self.fix))
            trials = (self._attempt(each) for each in smaller if each not in self._seen)
            trial = next((trial for trial in trials if trial.works), None)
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
            yield fix.pipeline.with_steps([step for step in merged if step.name not in covered])


def _is_nearer(trial: Trial, parent: Trial) -> bool:
    # The table cannot tell which of two dialects that it has never seen is the lower one.
    unknown = bool(parent.beyond_the_table - trial.beyond_the_table)
    return trial.distance < parent.distance or (unknown and not trial.failed)
