"""Errors that are about the compiler or its command line, whatever the IR."""

from toycomp.explain import upstream
from toycomp.explain.logs import Error, Wording
from toycomp.report.findings import Finding
from toycomp.report.lessons import Lesson


def tool_finding(error: Error) -> Finding:
    if error.wording is Wording.CRASH:
        return _crash(error)
    if error.wording is Wording.UNKNOWN_PASS:
        return _unknown_pass(error)
    return _badly_set_up(error)


def _crash(error: Error) -> Finding:
    inferred = "if it was in a pattern, that may have changed the IR behind the rewriter"
    if "still has uses" in error.message:
        inferred = "an op was erased while its result was in use: replace it instead"
    return Finding(
        "the compiler crashed",
        inferred=(inferred,),
        advice=("with `--mlir-print-ir-before-all`, the last header names the pass",),
        lesson=Lesson.WRITING_A_PATTERN,
        cause="unknown",
    )


def _unknown_pass(error: Error) -> Finding:
    flag = error.detail("flag")
    successor = upstream.successor_of(flag)
    return Finding(
        f"this version of the tool has no `{flag}`",
        advice=(
            f"use `{successor}`, which does its work today" if successor else "see its `--help`",
        ),
        lesson=Lesson.MISSING_PASS,
        cause="missing-pass" if successor else "unknown",
    )


def _badly_set_up(error: Error) -> Finding:
    if error.wording is Wording.WRONG_ANCHOR:
        anchor = error.detail("anchor") or "func.func"
        nest = "..." if anchor == "builtin.module" else f"{anchor}(...)"
        return Finding(
            f"`{error.detail('pass')}` cannot run on the op that it is nested under",
            advice=(f"run it on `{anchor}`: `--pass-pipeline='builtin.module({nest})'`",),
            lesson=Lesson.NOBODY_TO_BLAME,
            cause="pass-nesting",
        )
    if error.wording is Wording.NOT_LOADED:
        headline = f"`{error.op_name}` was built, but its dialect is not loaded"
        advice = "list that dialect in the `getDependentDialects` of the pass that builds the op"
    else:
        headline = f"the tool lacks an extension of the `{error.detail('dialect')}` dialect"
        advice = (
            "add it to the tool's registry: `registerAllDialects` and `registerAllExtensions` "
            "bring all of upstream's"
        )
    return Finding(headline, advice=(advice,), lesson=Lesson.YOUR_OWN_FAILURE, cause="unknown")


def failed_pass(name: str) -> Finding:
    return Finding(
        f"`{name}` failed",
        seen=("the dump's header says so, but the error is not in the input",),
        advice=("bring the error too: it is printed just above the dump",),
        lesson=Lesson.YOUR_OWN_FAILURE,
        cause="unknown",
    )
