"""Why an op could not be legalized: from its rule, down through each attempt, to the fault.

The findings here have a clause for a headline and no marks. Callers say what it led to.
"""

from __future__ import annotations

import re
from dataclasses import replace
from difflib import get_close_matches

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from toycomp.conversion import Legality
from toycomp.conversion.names import name_of_op
from toycomp.conversion.trace import Attempt, Change, Edit, Outcome, Visit
from toycomp.ir import op_name
from toycomp.report.findings import Finding, listed
from toycomp.report.lessons import Lesson
from toycomp.scenarios.narration import name, ruled, tried
from toycomp.scenarios.stages import patterns_for
from toycomp.scenarios.why.evidence import Evidence

_STOCK = {
    "func.func": "populate_function_op_interface_type_conversion_pattern",
    "func.call": "populate_call_op_type_conversion_pattern",
    "func.return": "populate_return_op_type_conversion_pattern",
}
# How the driver and the stock patterns say that the converter has no answer for a type.
_NO_TYPE_RULE = re.compile(r"^the type converter cannot|(type|argument)\b.* cannot be converted$")


def why_stuck(visit: Visit, evidence: Evidence, maker: Attempt | None = None) -> Finding:
    """`maker` is the attempt that created or updated the op, if it is not one of the input's."""
    attempts = tried(visit)
    if not attempts:
        why = _no_attempt(visit, evidence, maker)
    else:
        # The attempt that got furthest tells most. The others get a line each.
        main = max(attempts, key=lambda each: (bool(each.visits), each.outcome != Outcome.SKIPPED))
        why = _why_failed(main, evidence)
        why = why.extended(seen=(_in_brief(each) for each in attempts if each is not main))
    verb = "is"
    if maker and Change(Edit.CREATED, visit.op) not in maker.changes:
        why, verb = _still_not_legal(visit, maker, why, evidence), "is still"
    elif maker and [(each.pattern, each.outcome) for each in attempts] == [
        (maker.pattern, Outcome.SKIPPED)
    ]:
        why = _recreated(visit, maker, why)
    fact = f"{name(visit.op)} {verb} {ruled(visit.ruling)}"
    ops = tuple(dict.fromkeys((op_name(visit.op), *why.ops)))
    return replace(why, seen=(fact, *why.seen), ops=ops)


def _no_attempt(visit: Visit, evidence: Evidence, maker: Attempt | None) -> Finding:
    op = op_name(visit.op)
    if unusable := patterns_for(visit.op, evidence.trace.unusable):
        return Finding(
            "its patterns declare ops that cannot become legal, so none is tried",
            seen=tuple(
                f"`{each.name}` is unusable: it declares that it generates "
                f"{listed(list(map(name_of_op, each.generates)))}"
                for each in unusable
            ),
            advice=("make each declared op legal, give it a pattern, or correct `generates`",),
            lesson=Lesson.WRITING_A_PATTERN,
            cause="unusable-pattern",
        )
    no_pattern = f"no pattern has `{op}` as its root"
    unknown = visit.ruling is not None and visit.ruling.legality is Legality.UNKNOWN
    if maker:
        dialect = op.partition(".")[0]
        allow = f'add_legal_dialect("{dialect}")' if unknown else f'add_legal_op("{op}")'
        strict = "what a pattern creates has to be legal: unknown is not enough, in any mode"
        return Finding(
            f"`{maker.name}` creates `{op}`, which is not legal",
            seen=(no_pattern, strict) if unknown else (no_pattern,),
            advice=(f"if `{op}` may stay, say so: `target.{allow}`; if not, add a pattern for it",),
            lesson=Lesson.NOTHING_HAPPENED,
            cause="created-op-not-legal",
        )
    if isinstance(visit.op, ModuleOp):
        return Finding(
            "the module is an op like any other, and has to be legal too",
            seen=(no_pattern,),
            advice=('add `target.add_legal_op("builtin.module")`',),
            lesson=Lesson.WHAT_IS_LEGAL,
            cause="module-not-legal",
        )
    advice = f"add a pattern for `{op}`"
    if op in _STOCK:
        advice = f"add MLIR's own pattern for `{op}`: `{_STOCK[op]}(patterns, converter)`"
    elif unknown and evidence.conversion.mode == "full":
        advice += "; if it may stay, mark it legal, or apply a partial conversion"
    return Finding(
        "it has no pattern",
        seen=(no_pattern, *_near_miss(op, evidence)),
        advice=(advice,),
        lesson=Lesson.WRITING_A_PATTERN,
        cause="no-pattern",
    )


def _near_miss(op: str, evidence: Evidence) -> list[str]:
    """A root that is given as text can be misspelt, and nothing would complain."""
    met = {op_name(visit.op) for visit in evidence.trace.all_visits()}
    roots = {
        pattern.root: pattern.name
        for pattern in evidence.conversion.patterns
        if isinstance(pattern.root, str) and pattern.root not in met
    }
    close = get_close_matches(op, roots, n=1, cutoff=0.85)
    return [f"`{roots[root]}` has a similar root, `{root}`, which matched no op" for root in close]


def _why_failed(attempt: Attempt, evidence: Evidence) -> Finding:
    if attempt.outcome is Outcome.SKIPPED:
        return Finding(
            f"the patterns go round in a cycle, back to `{attempt.name}`",
            seen=(_in_brief(attempt),),
            advice=(
                "let some pattern in the cycle produce legal ops, or mark one of its ops legal",
            ),
            lesson=Lesson.WRITING_A_PATTERN,
            cause="pattern-cycle",
        )
    if attempt.outcome is Outcome.NO_MATCH:
        return _declined(attempt)
    culprit = attempt.visits[-1]
    why = why_stuck(culprit, evidence, attempt)
    undone = attempt.outcome is Outcome.ROLLED_BACK
    end = (
        f"so `{attempt.name}` was rolled back" if undone else f"so `{attempt.name}` failed for good"
    )
    return replace(why, seen=(_matched(attempt), *why.seen, end))


def _declined(attempt: Attempt) -> Finding:
    who, seen = f"`{attempt.name}`", (_in_brief(attempt),)
    if attempt.reason.endswith("does not support 1:N conversion"):
        return Finding(
            f"{who} takes one value for each operand, and one operand has become several or none",
            seen=seen,
            advice=(
                f"set `one_to_n = True` on {who}, and read the operands from `adaptor.groups`",
            ),
            lesson=Lesson.ONE_TO_MANY,
            cause="one-to-n",
        )
    if _NO_TYPE_RULE.search(attempt.reason):
        return Finding(
            f"the type converter of {who} cannot convert one of its types",
            seen=seen,
            advice=(
                "add a rule for that type; a converter keeps no type unless a rule says so, "
                "such as `converter.add_conversion(lambda type: type)`, added first",
            ),
            lesson=Lesson.CHANGING_TYPES,
            cause="unconvertible-type",
        )
    return Finding(
        f"{who} declined it",
        seen=seen,
        advice=(f"teach {who} this case, or add a pattern that handles it",),
        lesson=Lesson.WRITING_A_PATTERN,
        cause="pattern-declined",
    )


def _still_not_legal(visit: Visit, updater: Attempt, why: Finding, evidence: Evidence) -> Finding:
    """Where the cycle guard or the lack of a pattern stops an op that was updated in place."""
    if why.cause not in ("pattern-cycle", "created-op-not-legal") or any(
        attempt.visits for attempt in visit.attempts
    ):
        return why
    rule = visit.ruling and visit.ruling.rule
    op = op_name(visit.op)
    if rule and rule.action == "dynamic":
        advice = f"make `{updater.name}` change all that the predicate for `{op}` looks at"
    else:
        advice = f"give it a rule that tells before from after: {dynamic_rule(visit.op, evidence)}"
    return Finding(
        f"`{updater.name}` updates `{op}` in place, which does not make it legal",
        seen=tuple(map(_in_brief, tried(visit))),
        advice=(advice,),
        lesson=Lesson.STILL_LIVE,
        cause="updated-op-not-legal",
    )


def _recreated(visit: Visit, maker: Attempt, why: Finding) -> Finding:
    """A cycle of one: the pattern's new op is of the very kind that it runs on."""
    return replace(
        why,
        headline=f"`{maker.name}` creates another {name(visit.op)}, which is not legal either",
        advice=(
            "let the new op differ in all that the target looks at, with operands from `adaptor`; "
            "a rule that tells old from new has to be dynamic",
        ),
    )


def dynamic_rule(op: Operation, evidence: Evidence) -> str:
    """The code that makes ops like this one dynamically legal."""
    if not any(pattern.type_converter for pattern in evidence.conversion.patterns):
        predicate = "has_no_old_type"
    elif op.name == "func.func":
        predicate = "lambda op: converter.is_signature_legal(op.function_type)"
    else:
        predicate = "converter.is_legal"
    return f'`target.add_dynamically_legal_op("{op_name(op)}", {predicate})`'


def _matched(attempt: Attempt) -> str:
    culprit = attempt.visits[-1].op
    created = Change(Edit.CREATED, culprit) in attempt.changes
    deed = f"created {name(culprit)}" if created else f"updated {name(culprit)} in place"
    return f"`{attempt.name}` matched {name(attempt.op)}, and {deed}"


def _in_brief(attempt: Attempt) -> str:
    who = f"`{attempt.name}`"
    if attempt.outcome is Outcome.SKIPPED:
        return f"the cycle guard held {who} back, as it was still at work further up"
    if attempt.outcome is Outcome.NO_MATCH:
        return f"{who} did not match: {attempt.reason}"
    return f"{_matched(attempt)}, which could not be legalized either"
