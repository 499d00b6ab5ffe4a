"""Why a conversion failed: an op that could not be legalized, or a cast that could not be built."""

from __future__ import annotations

from dataclasses import replace

from toycomp.conversion.trace import Outcome, Visit
from toycomp.ir import op_name
from toycomp.report.findings import Finding
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import name
from toycomp.scenarios.why.evidence import Evidence, at_fault
from toycomp.scenarios.why.live_casts import live_casts
from toycomp.scenarios.why.stuck import why_stuck


def failure(evidence: Evidence) -> list[Finding]:
    culprit = evidence.result.diagnostics[0].op
    if any(cast.op is culprit for cast in evidence.trace.casts):
        return live_casts(evidence)
    visit = evidence.trace.visits[-1]
    if visit.legalized or (visit.op is not culprit and not _aborted(visit)):
        return [_lost_value(evidence)]
    why = why_stuck(visit, evidence)
    # Without rollback the op may be gone; then the input shows it.
    run, op = evidence.run, visit.op
    if op not in evidence.listing and op in run.originals:
        marks = at_fault(run.input.listing, [run.originals[op]], "in the input")
    else:
        marks = at_fault(evidence.listing, [op], "could not be legalized")
    headline = f"{name(op)} could not be legalized: {why.headline}"
    if _aborted(visit):
        end = "with `allowPatternRollback` off nothing can be undone, so MLIR aborts the process"
    elif evidence.conversion.mode == "full":
        end = "a full conversion fails unless every op is legal"
    else:
        end = "a partial conversion fails on an op that is illegal"
    return [replace(why.extended(seen=[end]), headline=headline, marks=marks)]


def _aborted(visit: Visit) -> bool:
    return any(attempt.outcome is Outcome.ABORTED for attempt in visit.attempts)


def _lost_value(evidence: Evidence) -> Finding:
    error = evidence.result.diagnostics[0]
    return Finding(
        f"{name(error.op)} needs a value that was erased",
        at_fault(evidence.listing, [error.op], "uses a value that is gone"),
        (error.message, "MLIR itself crashes here"),
        advice=("replace the op that gave the value, in place of erasing it",),
        lesson=Lesson.WRITING_A_PATTERN,
        cause="erased-but-used",
        ops=(op_name(error.op),),
    )
