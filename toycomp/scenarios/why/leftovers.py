"""What a successful conversion can hide: ops and casts that are still there."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from xdsl.ir import Operation

from toycomp.conversion import Legality
from toycomp.conversion.trace import Edit, Outcome
from toycomp.ir import op_name
from toycomp.report.findings import Finding, counted, listed
from toycomp.report.graph import CAST
from toycomp.report.lessons import Lesson
from toycomp.scenarios.marks import legalities
from toycomp.scenarios.narration import name, tried
from toycomp.scenarios.stages import patterns_for
from toycomp.scenarios.why.evidence import Evidence, at_fault, grouped
from toycomp.scenarios.why.live_casts import standing_casts
from toycomp.scenarios.why.unconverted import likeness, why_unconverted


def leftover_ops(evidence: Evidence, explained: Collection[str]) -> list[Finding]:
    """Ops that the goal or the target rejects, or that a pattern failed to convert."""
    run = evidence.run
    rejected = set(run.leftovers)
    materialized = {op for cast in evidence.trace.casts for op in (cast.op, *cast.built)}
    tolerated = ("legal",) if evidence.conversion.mode == "full" else ("legal", "unknown")

    def is_left(op: Operation, legality: str) -> bool:
        if op in rejected:
            return True
        visit = evidence.visits.get(op)
        if op in materialized or legality == "legal":
            return False
        if visit and visit.legalized:
            return not evidence.editor(op, Edit.UPDATED)
        if visit:
            return bool(tried(visit) or patterns_for(op, evidence.trace.unusable))
        return legality not in tolerated

    verdicts = legalities(run.module, evidence.conversion.target)
    ops = (op for op, (legality, _) in verdicts.items() if is_left(op, legality))
    return _still_there([op for op in ops if op_name(op) not in explained], evidence)


def _still_there(ops: list[Operation], evidence: Evidence) -> list[Finding]:
    findings: list[Finding] = []
    for group in grouped(ops, lambda op: likeness(op, evidence)):
        op, visit = group[0], evidence.visits.get(group[0])
        why = why_unconverted(op, evidence)
        undone = visit and not visit.legalized and visit.attempts
        silent = undone and any(each.outcome is Outcome.ROLLED_BACK for each in undone)
        fate = "was silently rolled back" if silent else "is still there"
        subject = f"the conversion of {name(op)}" if silent else name(op)
        if silent and visit and visit.ruling and visit.ruling.legality is Legality.UNKNOWN:
            why = why.extended(
                advice=[f"mark {name(op)} illegal, so that this is an error next time"]
            )
        findings.append(
            replace(
                why,
                headline=f"{subject} {fate}: {why.headline}",
                marks=at_fault(evidence.listing, group, "not converted"),
                severity="warning",
            )
        )
    # A rollback or a refusal is a cause; an op that is merely legal is often its consequence.
    return sorted(findings, key=lambda finding: finding.cause == "marked-legal")


def foreign_casts(evidence: Evidence) -> list[Finding]:
    """Casts that came with the input, or from a pattern."""
    own = standing_casts(evidence)
    casts = [op for op in evidence.run.module.walk() if op.name == CAST and op not in own]
    if not casts:
        return []
    makers = (evidence.editor(op, Edit.CREATED) for op in casts)
    origins = list(dict.fromkeys(f"`{each.name}`" if each else "the input" for each in makers))
    live = {cast.op for cast in evidence.run.casts.live}
    if any(evidence.run.def_use[1][op] in live for op in casts):
        advice = "convert the ops on both sides, then run `reconcile-unrealized-casts`"
    else:
        advice = "run `reconcile-unrealized-casts` afterwards: it removes them all"
    return [
        Finding(
            f"the IR still has {counted(len(casts), 'cast')} that the driver did not make",
            at_fault(evidence.listing, casts, "left as it was"),
            (f"made by {' and '.join(origins)}", "the driver erases and builds only its own casts"),
            advice=(advice,),
            lesson=Lesson.MISSING_PASS,
            cause="leftover-casts",
            severity="warning",
        )
    ]


def nothing_to_do(evidence: Evidence) -> list[Finding]:
    """Why nothing changed, when no pattern was even tried."""
    patterns = evidence.conversion.patterns
    ops = list(evidence.run.module.walk())
    if spared := [op for op in ops if patterns_for(op, patterns)]:
        return _still_there(spared, evidence)
    fact = "there are no patterns"
    if patterns:
        fact = f"the program has no op for {listed([each.name for each in patterns])} to match"
    return [
        Finding(
            "nothing changed, because no pattern was tried",
            seen=(fact,),
            advice=("add a pattern whose `root` is the op to convert, and mark that op illegal",),
            lesson=Lesson.NOTHING_HAPPENED,
            cause="nothing-to-do",
            severity="note",
        )
    ]
