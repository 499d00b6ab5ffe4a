"""Why a pipeline left ops or casts behind: a missing pass, the order, or an option."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING

from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from toycomp.conversion.trace import Edit
from toycomp.explain.upstream import passes_for
from toycomp.ir import op_name
from toycomp.lowerings import PASSES, ConversionPass
from toycomp.report.cast_findings import blameless, kept_alive
from toycomp.report.casts import BRIDGES
from toycomp.report.findings import Finding, listed
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import names
from toycomp.scenarios.stages import patterns_for
from toycomp.scenarios.why.aftermath import rejected
from toycomp.scenarios.why.evidence import Evidence, at_fault, grouped
from toycomp.scenarios.why.failure import failure
from toycomp.scenarios.why.unconverted import why_unconverted

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run


def pipeline_findings(run: Run) -> list[Finding]:
    history = _History(run)
    if not run.success:
        last = run.stages[-1]
        if last.error:
            return [rejected(run.listing, last.error, f"the pipeline stops at `{last.name}`")]
        return [
            replace(finding, headline=f"in `{last.name}`, {finding.headline}")
            for finding in failure(history.evidence[last.name])
        ]
    if run.fault:
        return [rejected(run.listing, run.fault, "the pipeline succeeded, but its IR is invalid")]
    blamed = set(run.casts.blamed)
    # A bridge goes with the op that it serves.
    left = run.leftovers or [op for op, twin in run.def_use[1].items() if twin in blamed]
    ops = [op for op in left if op.name not in BRIDGES] or left
    staying = set(ops)
    ops = [op for op in ops if not (op.parent_op() in staying and _goes_with_parent(op, history))]
    ops = sorted(ops, key=lambda op: run.def_use[1][op] not in blamed)
    groups = grouped(ops, lambda op: (history.lowerer(op) or op_name(op), history.came_late(op)))
    findings = [_left_behind(group, history) for group in groups]
    findings += blameless(run.casts)
    return [
        each.extended(seen=_differing_options(run)) if each.cause == "index-bitwidth" else each
        for each in findings
    ]


class _History:
    """Which pass made each op, and which pass would lower it."""

    def __init__(self, run: Run):
        self.run = run
        self._runs = [(s.name, Evidence(run, s, run.listing)) for s in run.stages if s.conversion]
        self.evidence = dict(self._runs)
        """For a pass that ran several times, that of the last."""
        self._conversions = {name: each.conversion for name, each in self.evidence.items()}
        for spare in _every_pass(run) if run.leftovers or run.casts.blamed else ():
            if spare.name not in self._conversions and isinstance(spare, ConversionPass):
                self._conversions[spare.name] = spare.conversion()
        self._lowerers: dict[str, str | None] = {}

    def maker(self, op: Operation) -> str | None:
        makers = (name for name, each in self._runs if each.editor(op, Edit.CREATED))
        return next(makers, None)

    def lowerer(self, op: Operation) -> str | None:
        if op_name(op) not in self._lowerers:
            # A pass that is content with the op only changes its types. Another may remove it.
            content = {
                name: bool(each.target.is_legal(op))
                for name, each in self._conversions.items()
                if patterns_for(op, each.patterns)
            }
            self._lowerers[op_name(op)] = min(content, key=content.__getitem__, default=None)
        return self._lowerers[op_name(op)]

    def came_late(self, op: Operation) -> str | None:
        """The pass that made `op`, if the one that lowers it ran only before that."""
        lowerer, has_run, maker = self.lowerer(op), False, None
        for name, each in self._runs:
            if name == lowerer:
                has_run, maker = True, None
            elif has_run and each.editor(op, Edit.CREATED):
                maker = name
        return maker


def _goes_with_parent(op: Operation, history: _History) -> bool:
    """Whether `op` is a terminator that its parent's pattern removes, as `scf.yield` is."""
    parent = op.parent_op()
    return (
        parent is not None
        and op.has_trait(IsTerminator, value_if_unregistered=False)
        and op.dialect_name() == parent.dialect_name()
        and history.lowerer(op) != history.lowerer(parent)
    )


def _every_pass(run: Run) -> list[ModulePass]:
    if run.scenario is None:
        return [cls() for cls in PASSES.values()]
    everything = {"passes": run.scenario.switch("passes").options}
    return run.scenario.setup(run.scenario.settings(everything)).passes


def _left_behind(ops: list[Operation], history: _History) -> Finding:
    run, why = history.run, _why_left(ops, history)
    graph, twins = run.casts, run.def_use[1]
    finding = replace(
        why,
        headline=f"{names(ops)} {'is' if len({*map(op_name, ops)}) == 1 else 'are'} "
        f"left behind: {why.headline}",
        marks=at_fault(run.listing, ops, "not lowered"),
        ops=tuple(dict.fromkeys(map(op_name, ops))),
    )
    if blamed := [twins[op] for op in ops if twins[op] in graph.chains_blamed_on]:
        alive = kept_alive(graph, blamed)
        return replace(finding, marks=alive.marks, seen=(alive.headline, *alive.seen, *why.seen))
    return finding


def _why_left(ops: list[Operation], history: _History) -> Finding:
    op = ops[0]
    lowerer, maker = history.lowerer(op), history.maker(op)
    origin = f"`{maker}` created `{op_name(op)}`" if maker else f"`{op_name(op)}` is in the input"
    if history.came_late(op):
        return Finding(
            f"`{lowerer}` ran too early",
            seen=(origin, f"`{lowerer}` has a pattern for it, but had already run by then"),
            advice=(f"run `{lowerer}` after `{maker}`",),
            lesson=Lesson.NOBODY_TO_BLAME,
            cause="wrong-order",
        )
    if lowerer in history.evidence:
        why = why_unconverted(op, history.evidence[lowerer])
        headline = f"in `{lowerer}`, {why.headline}"
        # The reader did not write the pass's patterns, so a pattern's name alone tells little.
        if why.cause == "pattern-declined":
            headline += f" ({history.evidence[lowerer].visits[op].attempts[-1].reason})"
        return replace(why, headline=headline, seen=(origin, *why.seen))
    after = f" after `{maker}`" if maker else ", before the passes that lower what it creates"
    advice = [f"add `{lowerer}`{after}" if lowerer else f"add a pass that lowers `{op_name(op)}`"]
    if upstream := [each for each in passes_for(op_name(op), "llvm")[:1] if each != lowerer]:
        advice.append(f"in MLIR, the pass for `{op_name(op)}` is {listed(upstream)}")
    # There is no seeing into a plain pass of someone else's.
    opaque = [s.name for s in history.run.stages if not s.conversion and s.name not in PASSES]
    doubt = f"its pass is missing, or it is inside {listed(opaque)} and never ran on this op"
    return Finding(
        "a pass is missing, or never ran" if opaque else "a pass is missing",
        seen=(origin,) if opaque else (origin, "no pass of the pipeline has a pattern for it"),
        inferred=(doubt,) if opaque else (),
        advice=tuple(advice),
        lesson=Lesson.MISSING_PASS,
        cause="missing-pass",
    )


def _differing_options(run: Run) -> list[str]:
    options = [
        (field.name.replace("_", "-"), getattr(stage.step, field.name), stage.name)
        for stage in run.stages
        for field in fields(stage.step)
    ]
    return [
        f"`{same[0][0]}` is {same[0][1]} in {listed([name for _, _, name in same])}"
        for option in grouped(options, lambda each: each[0])
        if len(by_value := grouped(option, lambda each: each[1])) > 1
        for same in by_value
    ]
