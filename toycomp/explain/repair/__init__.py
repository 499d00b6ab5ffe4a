"""Mend a real mlir-opt pipeline, and prove the fix by running it."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from toycomp.explain.repair.command import (
    Command,
    parse_command,
    plugins_in,
    program_in,
    split_words,
)
from toycomp.explain.repair.edits import Edit, cause_of, edits_between
from toycomp.explain.repair.errors import RepairError
from toycomp.explain.repair.pipeline import Pipeline
from toycomp.explain.repair.result import Repair, Stage, story_of
from toycomp.explain.repair.search import Search
from toycomp.explain.repair.tool import OutOfTime, Tool, find_mlir_opt
from toycomp.explain.repair.trials import Runner, Trial
from toycomp.report.findings import counted, listed

__all__ = ["Edit", "Repair", "RepairError", "Stage", "find_mlir_opt", "repair"]


def repair(
    text: str,
    pipeline: str | Sequence[str],
    mlir_opt: str | os.PathLike[str] | None = None,
    target: str | None = None,
    progress: Callable[[str], None] | None = None,
    seconds: float = 60,
    filename: str = "input.mlir",
) -> Repair:
    """Run `pipeline` on the IR in `text` and, if it does not reach `target`, search for a fix.

    `pipeline` is a command line as typed, or its arguments. `progress` is called with a line of
    text before each attempt. `filename` is only shown, in the command and in MLIR's messages.
    """
    began, report = time.monotonic(), progress or (lambda _: None)
    words = split_words(pipeline)
    typed = program_in(words)
    # A pasted command may choose among the installed versions, but never names what else to run.
    installed = re.fullmatch(r"mlir-opt(-\d+)?", typed) and shutil.which(typed)
    path = find_mlir_opt(mlir_opt or installed)
    with tempfile.TemporaryDirectory(prefix="toycomp-") as scratch:
        try:
            tool = Tool(path, Path(scratch), seconds, plugins_in(words))
            command = parse_command(
                words, tool, isinstance(pipeline, str) and "\n" in pipeline.strip()
            )
            runner = Runner(tool, text, command.flags, target or _target_of(command.pipeline, text))
            report(f"Running the pipeline pass by pass with {tool.name}")
            start = runner.attempt(command.pipeline)
            # It is for the user's own passes to delete a private function, as `inline` does.
            runner.functions -= runner.private - start.last.symbols
            result = _describe(start, command, filename)
        except OutOfTime:
            raise RepairError(f"running the pipeline took over {seconds:g} s") from None
        if not start.works:
            search = Search(start, report)
            search.run()
            program = tool.name if shutil.which(tool.name) == path else path
            result = _conclude(result, search, command, program, filename)
    return replace(result, runs=tool.runs, seconds=time.monotonic() - began)


def _target_of(pipeline: Pipeline, text: str) -> str:
    named = re.findall(r"to-(llvm|spirv|emitc)", pipeline.text())
    return named[-1] if named else "spirv" if "spirv" in pipeline.text() + text else "llvm"


def _readable(runner: Runner, ir: str) -> str:
    """In custom syntax, as users know it."""
    return runner.tool.run(runner.flags, ir).ir or ir


def _describe(start: Trial, command: Command, filename: str) -> Repair:
    runner = start.runner
    left_out = (
        f"Left out of the runs, since they may print or write: {listed(command.left_out, 8)}."
    )
    return Repair(
        target=runner.target,
        cause="healthy" if start.works else None,
        summary=f"Nothing is wrong: {_proof(runner)}.",
        story=story_of(start),
        stuck_ir=_readable(runner, start.last.ir),
        error=start.output.error.replace("<stdin>", filename) if start.failed else "",
        notes=(left_out,) if command.left_out else (),
        runs=0,
        seconds=0,
    )


def _proof(runner: Runner) -> str:
    return (
        f"with {runner.tool.name}, the result has no casts, only ops for `{runner.target}`, and"
        " every function"
    )


def _conclude(result: Repair, search: Search, command: Command, program: str, file: str) -> Repair:
    runner, fix = search.runner, search.fix
    if fix is None:
        return _give_up(result, search)
    edits = edits_between(command.pipeline, fix.pipeline)
    notes = result.notes
    if command.pipeline.as_flags and not fix.pipeline.as_flags:
        notes += ("Flags cannot nest every pass that this needs, so it uses `--pass-pipeline`.",)
    runner.tool.deadline += runner.tool.patience  # A fix found at the last moment is still shown.
    return replace(
        result,
        cause=cause_of(edits),
        summary=f"Mended with {counted(len(edits), 'edit')}, and run: {_proof(runner)}.",
        edits=tuple(edits),
        fixed_pipeline=[*command.flags, *fix.pipeline.arguments()],
        command=command.spell(fix.pipeline, program, file),
        fixed_ir=_readable(runner, fix.last.ir),
        notes=notes,
    )


def _give_up(result: Repair, search: Search) -> Repair:
    runner, left = search.runner, search.nearest.last.left
    ending = " before time ran out" if search.out_of_time else ""
    summary = f"No fix found in {runner.tool.runs} runs of {runner.tool.name}{ending}."
    beyond = sorted(search.nearest.beyond_the_table)
    if beyond and not search.out_of_time:
        summary += f" None of the passes tried lowers {listed(beyond)}: that needs a new pattern."
        return replace(result, cause="missing-pattern", summary=summary)
    if left and not search.nearest.failed:
        summary += f" The nearest attempt leaves {listed(sorted({kind.name for kind in left}))}."
    return replace(result, summary=summary)
