"""What each of MLIR's errors means, and what to do about it."""

import re
from dataclasses import replace

from toycomp.explain import upstream
from toycomp.explain.logs import (
    AFTER_LOWERING,
    NOT_LOWERED,
    OF_THE_TOOL,
    STILL_LIVE,
    Error,
    Wording,
)
from toycomp.explain.remedies import RECONCILE, Advisor, is_upstream
from toycomp.explain.tool_findings import tool_finding
from toycomp.report.findings import Finding, Mark, listed, shortened
from toycomp.report.graph import CAST
from toycomp.report.lessons import Lesson

NOT_UPSTREAM = "no upstream pass can help: the op is not of an upstream dialect"
BRING_THE_IR = (
    "run again with `--mlir-print-ir-after-failure` or `--mlir-print-ir-after-all`, and explain "
    "that output: the IR shows the ops around the cast"
)


def error_finding(error: Error, advisor: Advisor) -> Finding:
    if error.wording in STILL_LIVE:
        finding = _still_live(error, advisor)
    elif error.wording in NOT_LOWERED and error.op_name == CAST:
        finding = _cast_left(error)
    elif error.reason:
        finding = _refused(error)
    elif error.wording in NOT_LOWERED and error.op_name:
        finding = _not_lowered(error, advisor)
    elif error.wording is Wording.ROLLED_BACK:
        finding = _rolled_back(error)
    elif error.wording is Wording.NO_ROLLBACK:
        finding = _illegal_output(error)
    elif error.wording in OF_THE_TOOL:
        finding = tool_finding(error)
    elif error.wording is Wording.INVALID:
        finding = _invalid(error)
    else:
        advice = "if a pass failed, bring what `--mlir-print-ir-after-failure` prints"
        headline = "the log has an error that this tool cannot interpret"
        finding = Finding(
            headline, advice=(advice,), lesson=Lesson.YOUR_OWN_FAILURE, cause="unknown"
        )
    return replace(finding, marks=(Mark(error.line, shortened(error.message), "the error", True),))


def as_symptom(error: Error, finding: Finding, is_sure: bool = True) -> Finding:
    if error.wording in (*OF_THE_TOOL, Wording.NO_ROLLBACK):
        return finding
    misleads = error.wording in (Wording.NOT_FOUND, Wording.UNREGISTERED)
    is_sure = is_sure and error.wording not in (Wording.OTHER, Wording.INVALID)
    hedge = "follows" if is_sure else "may follow"
    return Finding(
        f"this error {hedge} from what is above",
        finding.marks,
        inferred=finding.inferred[:1] if misleads else (),
        lesson=finding.lesson,
        severity="note",
    )


def _still_live(error: Error, advisor: Advisor) -> Finding:
    user, new, old = error.blocking_op, error.types("new"), error.types("old")
    subject = {
        Wording.LIVE_ARGUMENT: "a block argument",
        Wording.MATERIALIZATION: "a value",
    }.get(error.wording, f"the result of `{error.op_name}`" if error.op_name else "a result")
    if error.wording is Wording.ERASED:
        seen = [f"a pattern erased `{error.op_name}` without giving its result a replacement"]
    elif error.wording is Wording.MATERIALIZATION and old:
        have = listed(new) or "no value at all"
        seen = [f"the driver has {have} where {listed(old)} is needed, and no callback built that"]
    else:
        types = f" from {listed(old)}" * bool(old) + f" to {listed(new)}" * bool(new)
        seen = [f"a pattern changed the type of {subject}{types}, and no callback built it back"]
    lesson = Lesson.BLOCK_ARGUMENTS if error.wording is Wording.LIVE_ARGUMENT else Lesson.STILL_LIVE
    if len(new) > 1 or len(old) > 1:
        lesson = Lesson.ONE_TO_MANY
    elif user.rpartition(".")[2] in ("return", "call"):
        lesson = Lesson.FUNCTION_SIGNATURES
    materialize = "if both types are meant to stay, add a source materialization to the converter"
    if lesson is Lesson.BLOCK_ARGUMENTS:
        materialize += ", and pass that converter to the signature conversion"
    if not user:
        advice = ("find the note `see existing live user here`: it names the op", BRING_THE_IR)
        headline = f"{subject} is still needed in another type"
        return Finding(headline, (), tuple(seen), (), advice, lesson, "unknown")

    seen.append(f"`{user}` still uses it")
    finding = Finding(
        f"`{user}` still uses {subject} in its old type", (), tuple(seen), ops=(user,)
    )
    finding = replace(finding, lesson=lesson, cause="missing-pattern")
    if has_converted_user(error, advisor.target):
        return replace(finding, headline=f"`{user}` needs {subject} in a converted type").extended(
            inferred=["the value's producer was not converted, so a target materialization is due"],
            advice=["convert the producer in the same pass, or add a target materialization"],
        )
    finding = finding.extended(
        inferred=[f"`{user}` was left as it is: the target calls it legal, or it has no pattern"],
        advice=[
            f"in a pass of your own, give `{user}` a pattern, and make it legal only when its "
            "types are (`addDynamicallyLegalOp` with the converter's `isLegal`)"
        ],
    )
    if is_upstream(user):
        finding = advisor.advise(finding, advisor.need_of(user, error.user_text))
    else:
        finding = finding.extended(inferred=[NOT_UPSTREAM])
    return finding if error.wording is Wording.ERASED else finding.extended(advice=[materialize])


def has_converted_user(error: Error, target: str) -> bool:
    """Whether the live user is in the target, or the cast leads away from a project's own type."""
    if error.wording not in STILL_LIVE:
        return False
    have, wanted = (re.findall(r"!(\w+\.)", error.detail(side)) for side in ("new", "old"))
    leaves_own_type = have and not any(map(is_upstream, have)) and all(map(is_upstream, wanted))
    return bool(leaves_own_type) or upstream.in_target(error.blocking_op, target)


def _cast_left(error: Error) -> Finding:
    seen = []
    if (cast := error.current) and cast.name == CAST and cast.results:
        have, wanted = ([v.type for v in values] for values in (cast.operands, cast.results))
        seen.append(f"the cast goes from {listed(have) or 'nothing'} to {listed(wanted)}")
    advice = [BRING_THE_IR]
    if error.wording is Wording.ILLEGAL:
        inferred = "an op that uses or supplies it was never converted; the cast is only the sign"
    else:
        inferred = (
            "either the casts were not reconciled, or an op beside this one was never lowered"
        )
        advice.insert(0, f"run `{RECONCILE}` last; since MLIR 19 it is silent about what it leaves")
    headline = "a cast was left when the lowering ended"
    return Finding(
        headline, (), tuple(seen), (inferred,), tuple(advice), Lesson.MISSING_PASS, "unknown"
    )


def _not_lowered(error: Error, advisor: Advisor) -> Finding:
    name = error.op_name
    finding = Finding(f"`{name}` was not lowered", lesson=Lesson.MISSING_PASS, ops=(name,))
    if error.wording in (Wording.NOT_FOUND, Wording.UNREGISTERED):
        own = "; from `mlir-opt`, it means that you need your project's own opt tool"
        finding = finding.extended(
            [f"the tool that read the IR does not know `{name}`"],
            [
                "from `mlir-translate`, this message misleads: the op should be gone by then, and "
                f"registering its dialect would not help{'' if is_upstream(name) else own}"
            ],
        )
    elif error.wording in AFTER_LOWERING:
        finding = finding.extended([f"`{name}` was still there when the IR was translated"])
    elif error.wording is Wording.STILL_THERE:
        finding = finding.extended([f"`{name}` was still there when the result was checked"])
    elif error.wording is Wording.NOT_BUFFERIZED:
        return replace(finding, cause="missing-pass").extended(
            [f"`one-shot-bufferize` has no way to bufferize `{name}`"],
            advice=[
                f"lower `{name}` first{_with(advisor, error)}, or give it a "
                "`BufferizableOpInterface`, or pass `allow-unknown-ops`"
            ],
        )
    else:
        why = "marks it illegal" if error.detail("marked") else "does not call it legal"
        finding = replace(finding, headline=f"no pattern could legalize `{name}`").extended(
            [f"the pass's target {why}, and the op was still there after every pattern was tried"],
            _why_no_pattern(name),
        )
        if not is_upstream(name):
            return replace(
                finding, cause="missing-pattern", lesson=Lesson.NOTHING_HAPPENED
            ).extended(
                inferred=[NOT_UPSTREAM],
                advice=[
                    "see that its pattern is added, and that every op the pattern creates is "
                    "legal; a debug build tells with `--debug-only=dialect-conversion`"
                ],
            )
    if upstream.in_target(name, advisor.target):
        advice = _how_to_accept(error)
        headline = f"`{name}` may stay, but is not accepted"
        return replace(finding, headline=headline, inferred=(), advice=(advice,), cause="unknown")
    finding = advisor.advise(finding, advisor.need_of(name, error.op_text))
    if error.wording is Wording.ILLEGAL and not error.detail("marked"):
        stay = f"if a pass of yours should leave `{name}` alone, make it legal there"
        return finding.extended(advice=[f"{stay}, or use `applyPartialConversion`"])
    return finding


def _how_to_accept(error: Error) -> str:
    if error.wording is Wording.ILLEGAL:
        return "make it legal in the pass's target: a full conversion asks that of every op"
    if error.wording is Wording.TRANSLATION:
        return "register its dialect's translation, as `registerAllToLLVMIRTranslations` does"
    return "see that the tool which reads the IR has its dialect, and is of the same version"


def _why_no_pattern(name: str) -> list[str]:
    reasons = [
        "the pass has no pattern for it; or the pattern declined; or it created an op that "
        "is not legal either, and was rolled back without a word"
    ]
    if not is_upstream(name) and name.split(".")[1] == "constant":
        reasons.append("a constant often goes with its last user, so look for a user that is left")
    return reasons


def _refused(error: Error) -> Finding:
    """The code that handles this op was found, and said why it would not."""
    name = error.op_name
    who = "its translation" if error.wording is Wording.TRANSLATION else "a pattern for it"
    return Finding(
        f"`{name}` is not supported in this form",
        seen=(f"the error before says why: {shortened(error.reason)}",),
        inferred=(f"{who} exists, and declined",),
        advice=("change the op, or what creates it, so that this no longer holds",),
        lesson=Lesson.NOTHING_HAPPENED,
        cause="missing-pattern",
        ops=(name,),
    )


def _with(advisor: Advisor, error: Error) -> str:
    passes = advisor.need_of(error.op_name, error.op_text).passes
    return f" with `{passes[0]}`" if passes and passes[0] != "one-shot-bufferize" else ""


def _rolled_back(error: Error) -> Finding:
    name, root = error.op_name, error.source_op
    verb = "created" if "generated" in error.message else "changed"
    return Finding(
        f"the pattern{f' for `{root.name}`' if root else ''} matched, but was rolled back",
        seen=(f"it {verb} `{name}`, which is not legal, and which no pattern could make legal",),
        advice=(f"make `{name}` legal in the target, or add a pattern for it",),
        lesson=Lesson.NOTHING_HAPPENED,
        cause="missing-pattern",
        ops=(name,),
    )


def _illegal_output(error: Error) -> Finding:
    created = error.detail("new").replace(",", " ").split()
    return Finding(
        "a pattern created an op that cannot become legal",
        seen=(f"it created {listed(created)}",) if created else (),
        inferred=("with rollback, the same fault would undo the pattern without a word",),
        advice=("make each op that it creates legal, or add a pattern for it",),
        lesson=Lesson.NOTHING_HAPPENED,
        cause="missing-pattern",
    )


def _invalid(error: Error) -> Finding:
    message, name = error.message, error.op_name
    if re.search(r"return operand|function (?:signature|result)|operand type mismatch", message):
        lesson = Lesson.FUNCTION_SIGNATURES
        advice = "convert signatures, calls and returns together, with the same type converter"
    elif re.search(r"(?:bb|block) argument|control flow edge|region", message):
        lesson = Lesson.BLOCK_ARGUMENTS
        advice = "convert the block's arguments together with the ops that pass them values"
    elif re.search(r"must be .*but got|same type|types? mismatch", message):
        lesson = Lesson.CHANGING_TYPES
        advice = "build the op from the adaptor's operands, and with converted result types"
    else:
        lesson = Lesson.WRITING_A_PATTERN
        advice = "find the pass that made it with `--mlir-print-ir-after-failure`"
    return Finding(
        f"`{name}` does not verify" if name else "the IR does not verify",
        inferred=(
            "if the input was valid, a pattern built this op wrongly or converted half of it",
        ),
        advice=(advice,),
        lesson=lesson,
        cause="missing-pattern",
        ops=(name,) if name else (),
    )
