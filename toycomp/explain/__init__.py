"""Explains other people's IR, logs and pipelines. Nothing in the text is ever run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from toycomp.explain.diagnosis import Diagnosis
from toycomp.explain.explanation import Explanation, Status
from toycomp.explain.remedies import with_lesson
from toycomp.report.findings import Findings
from toycomp.report.source import UnusableInput, check_size

__all__ = ["Explanation", "Status", "UnusableInput", "explain"]


def explain(
    text: str,
    target: str | None = None,
    pipeline: str | Sequence[str] | None = None,
    mlir_opt: str | None = None,
    progress: Callable[[str], None] | None = None,
    filename: str = "input.mlir",
) -> Explanation:
    """Says why a lowering is stuck, from its IR, its dumps or its errors.

    `target` is the dialect to end in, or several with commas between; by default it is inferred.
    With a `pipeline`, `text` is that pipeline's input: `mlir-opt` runs it, and a fix is searched
    for; its command calls the input `filename`. Raises UnusableInput, or RepairError for a
    pipeline that cannot be run.
    """
    if not isinstance(text, str):
        raise TypeError(f"explain() takes the text of IR or of a log, not {type(text).__name__}")
    check_size(len(text))
    if not text.strip():
        raise UnusableInput("the input is empty")
    if target is not None and not re.fullmatch(r"\w+(,\w+)*", str(target)):
        raise UnusableInput(f"the target must be a dialect's name, such as llvm; got {target!r}")
    if pipeline is None:
        return Diagnosis(text, target).explanation()

    from toycomp.explain.repair import repair

    result = repair(text, pipeline, mlir_opt, target, progress, filename=filename)
    stuck = Diagnosis(f"{result.stuck_ir}\n{result.error}", result.target).explanation()
    findings = () if result.healthy else stuck.findings
    if result.fixed_pipeline:  # A fix that has run replaces every guess.
        advice = ("apply the fix below",)
        findings = (replace(finding, inferred=(), advice=advice) for finding in findings)
        findings = (with_lesson(finding, result.cause) for finding in findings)
    return replace(
        stuck,
        status=Status.HEALTHY if result.healthy else Status.PROBLEM,
        cause=result.cause or ("unknown" if stuck.healthy else stuck.cause),
        findings=Findings(findings),
        suggested_passes=list(dict.fromkeys([*result.added_passes, *stuck.suggested_passes])),
        notes=("line numbers count in the IR at which the pipeline ended", *stuck.notes),
        repair=result,
    )
