"""A run: one program converted once, and everything that can be asked about it afterwards."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from xdsl.ir import Operation

from toycomp.conversion import Diagnostic
from toycomp.conversion.names import describe
from toycomp.conversion.trace import Outcome, Trace, Visit
from toycomp.dialects.interpreter import NoFunction
from toycomp.ir import IRError, Listing, verify
from toycomp.report import graph
from toycomp.report.casts import CastGraph
from toycomp.report.findings import Findings, counted
from toycomp.scenarios.cast_graph import cast_graph
from toycomp.scenarios.fix import Fix, find_fix
from toycomp.scenarios.goal import Goal
from toycomp.scenarios.marks import Mark, MarkedListing, legalities, marked_listing, unchanged
from toycomp.scenarios.narration import names
from toycomp.scenarios.own_fix import find_own_fix
from toycomp.scenarios.program import Input
from toycomp.scenarios.stages import Conversion, Plan, run_stages
from toycomp.scenarios.steps import ConversionSteps, PipelineSteps, Steps
from toycomp.scenarios.switches import ScenarioError, Settings
from toycomp.scenarios.take_home import as_cpp, as_python
from toycomp.scenarios.why import find

if TYPE_CHECKING:
    from toycomp.scenarios.scenario import Scenario


class Verdict(StrEnum):
    CLEAN = "success"
    CASTS_LEFT = "success, with casts left"
    UNCHANGED = "success, but nothing changed"
    INVALID = "success, but the IR does not verify"
    FAILED = "failure"


class Run:
    """The stages run at once, on a clone of the input. All else is worked out when asked for."""

    def __init__(
        self,
        input: Input,
        plan: Plan,
        goal: Goal,
        scenario: Scenario | None = None,
        settings: Settings | None = None,
    ):
        if not isinstance(goal, Goal):
            raise ScenarioError(f"The goal must be a Goal(...), not {describe(goal)}.")
        self.input, self.plan, self.goal = input, plan, goal
        self.scenario, self.settings = scenario, settings
        self.module = input.module.clone()
        """The IR afterwards, also after a failure."""
        self.originals = dict(zip(self.module.walk(), input.module.walk(), strict=True))
        """For each op that the run began with, its twin in the input."""
        self.stages = list(run_stages(self.module, plan))
        self.conversion = plan[0] if plan and isinstance(plan[0], Conversion) else None
        """None for a pipeline."""
        self.is_pipeline = self.conversion is None
        self.success = all(stage.success for stage in self.stages)

    # What happened

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [each for stage in self.stages for each in stage.diagnostics]

    @cached_property
    def message(self) -> str:
        """The diagnostics, as MLIR prints them."""
        return "\n".join(each.render(self.input.text) for each in self.diagnostics)

    @property
    def traces(self) -> list[Trace]:
        return [stage.result.trace for stage in self.stages if stage.result is not None]

    @property
    def trace(self) -> Trace | None:
        """For a pipeline, that of the last conversion that ran."""
        return self.traces[-1] if self.traces else None

    @cached_property
    def fault(self) -> IRError | None:
        """Why the IR afterwards does not verify, if it does not."""
        try:
            verify(self.module)
        except IRError as error:
            return error
        return None

    @cached_property
    def execution(self) -> str | IRError:
        """What the program prints afterwards, or why it cannot be run."""
        return self.fault or self.input.execute(self.module)

    @property
    def output(self) -> str | None:
        return self.execution if isinstance(self.execution, str) else None

    @cached_property
    def verdict(self) -> Verdict:
        if not self.success:
            return Verdict.FAILED
        if self.fault:
            return Verdict.INVALID
        if self.listing.text == self.input.listing.text:
            return Verdict.UNCHANGED
        return Verdict.CASTS_LEFT if self._cast_count else Verdict.CLEAN

    @cached_property
    def summary(self) -> str:
        """The verdict in one line."""
        match self.verdict:
            case Verdict.FAILED if self.is_pipeline:
                return f"Failure in `{self.stages[-1].name}`."
            case Verdict.CASTS_LEFT:
                return f"Success, with {counted(self._cast_count, 'cast')} left."
            case Verdict.CLEAN if self.leftovers:
                return f"Success, with no casts, but with {names(self.leftovers)} left."
            case Verdict.CLEAN:
                return "Success, with no casts left."
            case verdict:
                return f"{verdict[0].upper()}{verdict[1:]}."

    # The goal

    @cached_property
    def leftovers(self) -> list[Operation]:
        """The ops that the goal wants gone, and those whose patterns were rolled back."""
        visits = self.trace.visits if self.trace and not self.is_pipeline else ()
        stranded = {visit.op for visit in visits if _was_rolled_back(visit)}
        return [op for op in self.module.walk() if op in stranded or self.goal.rejects(op)]

    @cached_property
    def goal_met(self) -> bool:
        return next(self._misses(), None) is None

    @cached_property
    def misses(self) -> tuple[str, ...]:
        """Each way in which the run falls short of its goal."""
        return tuple(self._misses())

    @cached_property
    def prints_differently(self) -> bool:
        """A crash or an endless loop counts. An op that the interpreter lacks does not."""
        if self.input.output is None or self.fault:
            return False
        return not isinstance(self.execution, NoFunction) and self.execution != self.input.output

    def _misses(self) -> Iterator[str]:
        if not self.success:
            yield "it fails"
            return
        if self._cast_count:
            yield f"it leaves {counted(self._cast_count, 'cast')}"
        if self.leftovers:
            yield f"it leaves {names(self.leftovers)}"
        for old, new in self.goal.lost(self.input.module, self.module):
            yield f"it has fewer `{new}` ops than it had `{old}` ops"
        if self.fault:
            yield "the IR does not verify"
        elif self.prints_differently:
            yield "the program prints something else"

    @cached_property
    def _cast_count(self) -> int:
        return sum(op.name == graph.CAST for op in self.module.walk())

    # What to look at

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.module, verified=self.success and not self.fault)

    @cached_property
    def before(self) -> MarkedListing:
        kept = set(self._unchanged.values())
        changed = (op for op in self.originals.values() if op not in kept)
        verdicts = self.conversion and legalities(self.input.module, self.conversion.target)
        return marked_listing(self.input.listing, {Mark.CHANGED: changed}, verdicts)

    @cached_property
    def after(self) -> MarkedListing:
        changed = (op for op in self.module.walk() if op not in self._unchanged)
        culprits = set(self.casts.blamed) if self._cast_count else set[graph.Op]()
        blamed = (
            [op for op, twin in self.def_use[1].items() if twin in culprits] if culprits else []
        )
        verdicts = None
        if self.conversion and self.trace:
            verdicts = legalities(self.module, self.conversion.target)
            for cast in self.trace.casts:
                unchecked = "", f"a {cast.kind} materialization: the target is never asked about it"
                verdicts |= dict.fromkeys((cast.op, *cast.built), unchecked)
        return marked_listing(self.listing, {Mark.CHANGED: changed, Mark.BLAMED: blamed}, verdicts)

    @cached_property
    def _unchanged(self) -> dict[Operation, Operation]:
        return unchanged(self.originals, self.module)

    @cached_property
    def def_use(self) -> tuple[graph.Program, dict[Operation, graph.Op]]:
        """The IR afterwards as the def-use graph that reports read, and each op's twin in it."""
        return self.listing.program()

    @cached_property
    def casts(self) -> CastGraph:
        unconverted = self.goal.rejects if self.is_pipeline and self.goal.only else None
        return cast_graph(*self.def_use, self.traces, unconverted)

    @cached_property
    def steps(self) -> Steps:
        return ConversionSteps(self, self.conversion) if self.conversion else PipelineSteps(self)

    # Why, and what now

    @cached_property
    def findings(self) -> Findings:
        return find(self)

    def fix(self) -> Fix | None:
        """The smallest change of switches that meets the goal.

        For a run from `record`, the switches are its target's rules. None if there is nothing to
        mend, or if nothing was found.
        """
        return self._fix

    @cached_property
    def _fix(self) -> Fix | None:
        if self.scenario and self.settings:
            return None if self.goal_met else find_fix(self.scenario, self.settings)
        return self.conversion and find_own_fix(self, self.conversion)

    def as_cpp(self) -> str:
        """The set-up of this run for real MLIR."""
        return as_cpp(self)

    def as_python(self) -> str:
        """Code that makes this run again, and calls it `run`."""
        return as_python(self)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.summary, self.message, self.listing.text]))

    __repr__ = __str__


def _was_rolled_back(visit: Visit) -> bool:
    return not visit.legalized and any(a.outcome is Outcome.ROLLED_BACK for a in visit.attempts)
