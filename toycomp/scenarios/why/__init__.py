"""Why a run went as it did. Findings are read off the trace and the IR, for any conversion."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from toycomp.conversion import Legality
from toycomp.conversion.target import Rule
from toycomp.ir import Listing
from toycomp.report.findings import Finding, Findings
from toycomp.report.lessons import Lesson
from toycomp.scenarios.why.aftermath import changed_meaning, invalid_ir
from toycomp.scenarios.why.evidence import Evidence
from toycomp.scenarios.why.failure import failure
from toycomp.scenarios.why.leftovers import foreign_casts, leftover_ops, nothing_to_do
from toycomp.scenarios.why.live_casts import live_casts
from toycomp.scenarios.why.pipelines import pipeline_findings

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run


def find(run: Run) -> Findings:
    found = pipeline_findings(run) if run.is_pipeline else _conversion_findings(run)
    if run.success and not found:
        found = changed_meaning(run)
    if found:
        found[1:1] = _silent_predicates(run)
    return Findings(found)


def _conversion_findings(run: Run) -> list[Finding]:
    stage = run.stages[0]
    evidence = Evidence(run, stage, run.listing)
    if evidence.conversion.mode == "analysis":
        # The trace speaks of the clone that the analysis converted.
        clone = Evidence(run, stage, Listing(evidence.result.module))
        return [_only_analysed(run)] if run.success else failure(clone)
    if not run.success:
        return failure(evidence)
    found = [replace(each, severity="warning") for each in live_casts(evidence)]
    found += leftover_ops(evidence, {name for each in found for name in each.ops})
    found += foreign_casts(evidence)
    if run.fault:
        found.insert(0, invalid_ir(evidence, run.fault))
    if not found and run.listing.text == run.input.listing.text:
        found += nothing_to_do(evidence)
    return found


def _silent_predicates(run: Run) -> list[Finding]:
    """None means "no opinion". For every op, it more likely means a forgotten `return`."""
    answers: dict[Rule, set[Legality]] = {}
    for trace in run.traces:
        for visit in trace.all_visits():
            if (ruling := visit.ruling) and ruling.rule and ruling.rule.action == "dynamic":
                answers.setdefault(ruling.rule, set()).add(ruling.legality)
    return [
        Finding(
            f"the predicate for {f'`{rule.name}`' if rule.name else 'unknown ops'} "
            "never returned True or False",
            seen=("it returned None each time, which leaves an op neither legal nor illegal",),
            advice=("see whether it lacks a `return`",),
            lesson=Lesson.WHAT_IS_LEGAL,
            cause="silent-predicate",
            severity="warning",
        )
        for rule, given in answers.items()
        if given == {Legality.UNKNOWN}
    ]


def _only_analysed(run: Run) -> Finding:
    result = run.stages[0].result
    assert result is not None
    return Finding(
        "nothing changed, because an analysis only reports what could be converted",
        seen=(
            f"{len(result.legalizable_ops)} of {run.input.size} ops are legal or could become so",
        ),
        advice=("to change the IR, apply a partial or a full conversion",),
        lesson=Lesson.WHAT_IS_LEGAL,
        cause="analysis",
        severity="note",
    )
