"""Why an op is still there after the walk, as it was or as a pattern made it.

The findings here have a clause for a headline and no marks. Callers say what it led to.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from xdsl.ir import Operation

from toycomp.conversion import Legality, Ruling
from toycomp.conversion.trace import Edit, Visit
from toycomp.ir import op_name
from toycomp.ir.dominance import Dominance
from toycomp.report.findings import Finding, listed
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import name, ruled
from toycomp.scenarios.stages import patterns_for
from toycomp.scenarios.why.evidence import Evidence
from toycomp.scenarios.why.stuck import dynamic_rule, why_stuck


def likeness(op: Operation, evidence: Evidence) -> Hashable:
    """Ops that are alike in this have the same reason, and share a finding."""
    visit = evidence.visits.get(op)
    # By identity, since a pattern that is a dataclass has no hash.
    attempts = visit and tuple((id(each.pattern), each.outcome) for each in visit.attempts)
    editor = evidence.editor(op, Edit.CREATED, Edit.UPDATED)
    return op_name(op), visit and str(visit.ruling), attempts, editor and id(editor.pattern)


def why_unconverted(op: Operation, evidence: Evidence) -> Finding:
    for parent in _ancestors(op):
        visit = evidence.visits.get(parent)
        if visit and visit.ruling and visit.ruling.recursive:
            return _sheltered(op, parent, visit.ruling)
    visit = evidence.visits.get(op)
    if visit is None or visit.ruling is None:
        return _never_visited(op)
    if not visit.legalized:
        tolerated = "it is not illegal, so the partial conversion let it stay, with no message"
        return why_stuck(visit, evidence).extended(seen=[tolerated])
    if visit.ruling.legality is Legality.LEGAL:
        if evidence.conversion.target.is_illegal(op):
            return _no_longer_legal(op, visit.ruling)
        return _legal(op, visit.ruling, evidence)
    return _left_by_its_pattern(visit, evidence)


def _legal(op: Operation, ruling: Ruling, evidence: Evidence) -> Finding:
    maker = evidence.editor(op, Edit.CREATED)
    seen = [f"`{maker.name}` created {name(op)}"] if maker else []
    seen.append(f"{name(op)} is {ruled(ruling)}")
    patterns = [each.name for each in patterns_for(op, evidence.conversion.patterns)]
    if patterns:
        seen.append(f"no pattern is tried on a legal op, so {listed(patterns)} never ran on it")
    if ruling.rule and ruling.rule.action == "dynamic":
        advice = f"make the predicate say no while {name(op)} has to change"
    elif evidence.run.goal.names(op):
        advice = f'mark it illegal: `target.add_illegal_op("{op_name(op)}")`'
    else:
        advice = f"make it legal only once its types are: {dynamic_rule(op, evidence)}"
    return Finding(
        "the target calls it legal",
        seen=tuple(seen),
        advice=(advice if patterns else f"{advice}, and add a pattern for it",),
        lesson=Lesson.WHAT_IS_LEGAL,
        cause="marked-legal",
        ops=(op_name(op),),
    )


def _left_by_its_pattern(visit: Visit, evidence: Evidence) -> Finding:
    op, who = visit.op, f"`{visit.attempts[-1].name}`"
    if evidence.editor(op, Edit.UPDATED):
        return Finding(
            f"{who} updated it only in part",
            seen=(
                f"{name(op)} was {ruled(visit.ruling)}",
                f"{who} updated it, and the target accepted it",
            ),
            advice=(
                f"let {who} convert all of it, and let the target's predicate check all of it",
            ),
            lesson=Lesson.CHANGING_TYPES,
            cause="partly-updated",
            ops=(op_name(op),),
        )
    return Finding(
        f"{who} matched, but left it in place",
        seen=(
            f"{name(op)} is {ruled(visit.ruling)}",
            f"{who} reported success, and neither replaced, erased nor updated it",
            "the driver takes a pattern at its word, and does not look at the op again",
        ),
        advice=(
            "end the pattern with `rewriter.replace_op`, `erase_op` or `modify_op_in_place`; "
            'to decline, `return rewriter.notify_match_failure(op, "why")`',
        ),
        lesson=Lesson.WRITING_A_PATTERN,
        cause="root-left-in-place",
        ops=(op_name(op),),
    )


def _sheltered(op: Operation, parent: Operation, ruling: Ruling) -> Finding:
    return Finding(
        f"it is inside {name(parent)}, which is recursively legal",
        seen=(f"{name(parent)} is {ruled(ruling)}", "the driver does not look inside it"),
        advice=(f"drop `mark_op_recursively_legal` for {name(parent)}, or narrow it",),
        lesson=Lesson.WHAT_IS_LEGAL,
        cause="recursively-legal",
        ops=(op_name(op),),
    )


def _no_longer_legal(op: Operation, ruling: Ruling) -> Finding:
    return Finding(
        "it was legal when its turn came, and is not any more",
        seen=(f"{name(op)} was {ruled(ruling)}", "the walk does not come back to an op"),
        advice=(
            "have it judged again, by wrapping the later change in `modify_op_in_place` on it",
        ),
        lesson=Lesson.WHAT_IS_LEGAL,
        cause="no-longer-legal",
        ops=(op_name(op),),
    )


def _never_visited(op: Operation) -> Finding:
    blocks = (each.parent for each in (op, *_ancestors(op)))
    if any(block and not Dominance().is_reachable(block) for block in blocks):
        return Finding(
            "the driver never visits a block that cannot be reached",
            seen=(f"{name(op)} is in a block to which no path leads from the entry block",),
            advice=("remove unreachable blocks before the conversion, as `canonicalize` does",),
            lesson=Lesson.WHAT_IS_LEGAL,
            cause="unreachable-block",
            ops=(op_name(op),),
        )
    return Finding(
        "the driver never saw it",
        seen=(f"{name(op)} had no turn in the walk, and no pattern told the rewriter of it",),
        inferred=("a materialization callback built it, or a pattern went round the rewriter",),
        advice=("let callbacks build only legal ops, and let patterns use `rewriter.insert`",),
        lesson=Lesson.WRITING_A_PATTERN,
        cause="never-visited",
        ops=(op_name(op),),
    )


def _ancestors(op: Operation) -> Iterator[Operation]:
    while parent := op.parent_op():
        yield parent
        op = parent
