"""What the driver never checks: that the IR verifies, and that it means what it meant."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from toycomp.conversion.trace import Edit
from toycomp.ir import IRError, Listing, op_name
from toycomp.report.findings import Finding, shortened
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import name, ruled
from toycomp.scenarios.why.evidence import Evidence, at_fault

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run


def rejected(listing: Listing, error: IRError, headline: str) -> Finding:
    op = error.op or listing.root
    if op.name.rpartition(".")[2] in ("func", "call", "return"):
        lesson, advice = Lesson.FUNCTION_SIGNATURES, "a function, its returns and its calls"
    elif op.successors or op.regions:
        lesson, advice = Lesson.BLOCK_ARGUMENTS, "a block's arguments and all that feeds them"
    else:
        lesson, advice = Lesson.CHANGING_TYPES, "an op's operands, results and attributes"
    return Finding(
        headline,
        at_fault(listing, [op], "rejected"),
        (error.cause.partition("\n")[0],),
        advice=(f"change the types of {advice} together",),
        lesson=lesson,
        cause="invalid-ir",
        ops=(op_name(op),),
    )


def invalid_ir(evidence: Evidence, error: IRError) -> Finding:
    finding = rejected(evidence.listing, error, "the conversion succeeded, but its IR is invalid")
    op = error.op or evidence.run.module
    facts: list[str] = []
    for each in filter(None, [op, op.parent_op()]):
        for edit in (Edit.CREATED, Edit.UPDATED, Edit.CONVERTED_BLOCK):
            if editor := evidence.editor(each, edit):
                facts.append(f"`{editor.name}` {edit} {name(each)}")
    visit = evidence.visits.get(op)
    if visit and not evidence.editor(op, Edit.CREATED, Edit.UPDATED):
        facts.append(f"{name(op)} was left as it was: it is {ruled(visit.ruling)}")
    return finding.extended(seen=[*facts, "the driver never runs the verifier"])


def changed_meaning(run: Run) -> list[Finding]:
    findings = [
        Finding(
            f"`{old}` has been lost" if old == new else f"`{old}` has not become `{new}`",
            seen=(f"the output has fewer `{new}` ops than the input has `{old}` ops",),
            advice=(f"keep each `{old}`" if old == new else f"convert each `{old}` to `{new}`",),
            lesson=Lesson.WRITING_A_PATTERN,
            cause="op-lost",
            ops=(old,),
        )
        for old, new in run.goal.lost(run.input.module, run.module)
    ]
    if run.prints_differently:
        outputs = run.input.output, run.execution
        rows = zip_longest(*(str(output).split("\n") for output in outputs))
        old, new = (
            f"`{shortened(row)}`" if row else "nothing"
            for row in next(pair for pair in rows if pair[0] != pair[1])
        )
        findings.append(
            Finding(
                "the converted program prints something else",
                seen=(f"where the input prints {old}, it prints {new}",),
                advice=("check that each pattern computes what its op computed",),
                lesson=Lesson.WRITING_A_PATTERN,
                cause="prints-differently",
            )
        )
    return findings
