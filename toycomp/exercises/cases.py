"""Parts for an exercise's cases: a frame for short programs, judges, and reasons for a miss."""

from collections.abc import Iterator
from textwrap import dedent, indent

from toycomp.exercises.exercise import Case, Judge, headlines
from toycomp.ir import op_name
from toycomp.report.graph import CAST
from toycomp.scenarios import Run


def in_main(body: str, functions: str = "") -> str:
    """A module with these functions, and with `body` as its `@main`."""
    main = f"func.func @main() {{\n{_indented(body)}  func.return\n}}"
    return f"builtin.module {{\n{_indented(functions)}{_indented(main)}}}"


def fails_on(name: str) -> Judge:
    """The right outcome is an error about the op of this name."""

    def judge(run: Run) -> Iterator[str]:
        if run.success:
            yield f"it succeeds, but should fail on `{name}`"
        elif (blamed := op_name(run.diagnostics[0].op)) != name:
            yield f"it fails on `{blamed}`, but should fail on `{name}`"

    return judge


def refuses_each(title: str, *names: str) -> Case:
    """Any one of these ops has to make the conversion fail.

    The miss does not name them, since a rule for each name is not the answer.
    """

    def judge(run: Run) -> Iterator[str]:
        conversion = run.stages[0].conversion
        assert conversion is not None
        target, is_full = conversion.target, conversion.mode == "full"
        ops = [op for op in run.input.module.walk() if op_name(op) in names]
        allowed = sum(target.is_legal(op) if is_full else not target.is_illegal(op) for op in ops)
        if allowed:
            yield f"it lets {allowed} of these {len(ops)} stay, but should fail on each"

    program = in_main("\n".join(f'"{name}"() : () -> ()' for name in names))
    return Case(title, program, judge, explained=False)


def unbuilt_cast(run: Run) -> Iterator[str]:
    """Where a cast is meant to stay, the fault lies with the callbacks and not with its user."""
    if not run.success and run.diagnostics[0].op.name == CAST:
        yield run.findings[0].seen[-1]
    else:
        yield from headlines(run)


def _indented(text: str) -> str:
    return indent(dedent(text).strip("\n") + "\n", "  ") if text else ""
