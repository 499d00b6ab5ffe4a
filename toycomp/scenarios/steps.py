"""A run, step by step. No copy of the IR is kept: to list a step, the run is made again."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import TYPE_CHECKING, Any, overload

from xdsl.ir import Operation

from toycomp.conversion.trace import Attempt, Edit, Moment, Outcome
from toycomp.ir import Listing
from toycomp.report.graph import CAST
from toycomp.scenarios.marks import Mark, MarkedListing, marked_listing
from toycomp.scenarios.narration import Beat, narrate, narrate_pass
from toycomp.scenarios.stages import Conversion, count_ops, run_stages

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run


@dataclass(frozen=True, repr=False)
class Step:
    sentence: str
    listing: MarkedListing
    depth: int = 0
    """How many attempts are open around it."""
    counts: Mapping[str, int] = field(default_factory=dict[str, int])
    """For a pipeline, the ops of each dialect, without the module and the casts."""
    casts: int = 0

    def __str__(self) -> str:
        return f"{self.sentence}\n\n{self.listing}"

    __repr__ = __str__


class Steps(Sequence[Step]):
    sentences: tuple[str, ...]

    @abstractmethod
    def _step(self, index: int) -> Step: ...

    def __len__(self) -> int:
        return len(self.sentences)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        return self._step(chosen) if isinstance(chosen, int) else list(map(self._step, chosen))

    def __str__(self) -> str:
        return "\n".join(f"{number:3} {text}" for number, text in enumerate(self.sentences))

    __repr__ = __str__


class ConversionSteps(Steps):
    """The input, each decision of the driver, and the result."""

    def __init__(self, run: Run, conversion: Conversion):
        self._run, self._conversion = run, conversion
        assert run.trace is not None
        self._beats = list(narrate(run.stages[0].moments, run.trace, conversion))
        middle = (beat.sentence for beat in self._beats)
        errors = [f"MLIR reports: {each.message}." for each in run.diagnostics]
        end = " ".join([run.summary, *errors])
        self.sentences = ("The input, before the driver starts.", *middle, end)

    def _step(self, index: int) -> Step:
        if index == 0:
            listing, depth = marked_listing(self._run.input.listing, {}), 0
        elif index == len(self) - 1:
            listing, depth = self._run.after, 0
        else:
            beat = self._beats[index - 1]
            listing, depth = self._listing_at(beat), beat.depth
        return Step(self.sentences[index], listing, depth, casts=len(listing.marked(Mark.CAST)))

    def _listing_at(self, beat: Beat) -> MarkedListing:
        clock = count()
        originals: list[Operation] = []
        standing: list[Attempt] = []
        found: list[MarkedListing] = []

        def listen(moment: Moment, subject: Any) -> None:
            if not originals:  # The root comes first. An analysis works on a clone of its own.
                originals.extend(subject.op.walk())
            if moment is Moment.REWRITTEN:
                standing.append(subject)
            elif moment is Moment.ATTEMPT_ENDED and subject.outcome is Outcome.ROLLED_BACK:
                while standing.pop() is not subject:
                    pass
            elif moment is Moment.RESTORED:
                standing.clear()
            if next(clock) == beat.moment:
                found.append(_snapshot(originals, standing, subject))

        config = replace(self._conversion.config, listener=listen)
        self._conversion.apply(self._run.input.module.clone(), config)
        return found[0]


def _snapshot(originals: list[Operation], standing: list[Attempt], subject: Any) -> MarkedListing:
    root, old = originals[0], set(originals)
    changes = [change for attempt in standing for change in attempt.changes]
    current = (getattr(subject, "built", None) or [subject.op]) if subject else []
    marks = {
        Mark.CURRENT: current,
        Mark.NEW: (op for op in root.walk() if op not in old),
        Mark.REPLACED: (op for edit, op in changes if edit in (Edit.REPLACED, Edit.ERASED)),
        Mark.CHANGED: (op for edit, op in changes if edit is Edit.UPDATED),
    }
    return marked_listing(Listing(root), marks)


class PipelineSteps(Steps):
    """The input, then the IR after each pass."""

    def __init__(self, run: Run):
        self._run = run
        self._counts = [count_ops(run.input.module), *(stage.counts for stage in run.stages)]
        passes = map(narrate_pass, run.stages, self._counts)
        self.sentences = ("The input, before any pass runs.", *passes)

    def _step(self, index: int) -> Step:
        module = self._run.input.module.clone()
        stages = run_stages(module, self._run.plan)
        list(islice(stages, max(index - 1, 0)))
        old = set(module.walk())
        if index:
            next(stages)
        new = (op for op in module.walk() if op not in old)
        listing = marked_listing(Listing(module), {Mark.NEW: new})
        counts = self._counts[index]
        dialects = Counter[str]()
        for name in sorted(counts.keys() - {CAST, "builtin.module"}):
            dialects[name.partition(".")[0]] += counts[name]
        return Step(self.sentences[index], listing, 0, dict(dialects), counts[CAST])
