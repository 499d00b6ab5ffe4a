"""Parts for an exercise's cases: a frame for short programs, and a judge that expects failure."""

from collections.abc import Iterator
from textwrap import dedent, indent

from toycomp.exercises.exercise import Judge
from toycomp.ir import op_name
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


def _indented(text: str) -> str:
    return indent(dedent(text).strip("\n") + "\n", "  ") if text else ""
