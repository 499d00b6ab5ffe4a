"""`toycomp explain`: why a lowering is stuck, from its IR, its dumps or its errors."""

import argparse
import gc
import json
import sys
from pathlib import Path

from toycomp.explain import Explanation, Status, explain
from toycomp.report.source import UnusableInput, read_source

EXIT_STATUS = {Status.HEALTHY: 0, Status.PROBLEM: 1, Status.UNCLEAR: 2}


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(_with_pipeline_attached(argv))
    if options.mlir_opt and options.pipeline is None:
        parser.error("--mlir-opt needs --pipeline")
    # The graph is all cycles and no garbage, and looking for some takes a third of the time.
    gc.disable()
    try:
        explanation = explain(
            read_source(options.file),
            options.target,
            options.pipeline,
            options.mlir_opt,
            progress=lambda line: print(line, file=sys.stderr),
            filename="input.mlir" if options.file == "-" else options.file,
        )
        if options.svg:
            _save_svg(explanation, options.svg)
    except ValueError as error:  # UnusableInput and RepairError.
        print(f"toycomp explain: {error}", file=sys.stderr)
        return 2
    finally:
        gc.freeze()
        gc.enable()
    print(json.dumps(explanation.as_json(), indent=2) if options.json else explanation)
    return EXIT_STATUS[explanation.status]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="toycomp explain",
        description="Say why a lowering is stuck, from its IR, its dumps or its errors.",
        epilog="Exit status: 0 if healthy, 1 if a problem was found, 2 if the input is of no use.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="IR, a log or a whole report; - for standard input")
    add("--target", metavar="DIALECT", help="the dialect to end in, or a,b,c (default: inferred)")
    add("--json", action="store_true", help="print the result as JSON")
    add("--svg", metavar="FILE", type=Path, help="draw the cast graph into this file")
    add("--pipeline", metavar="PASSES", help="run these passes on FILE, and search for a fix")
    add("--mlir-opt", metavar="PATH", help="the mlir-opt for --pipeline (default: from PATH)")
    return parser


def _with_pipeline_attached(argv: list[str]) -> list[str]:
    """A pipeline starts with dashes, so argparse would take it for an option of ours."""
    if "--pipeline" not in argv[:-1]:
        return argv
    at = argv.index("--pipeline")
    return [*argv[:at], f"--pipeline={argv[at + 1]}", *argv[at + 2 :]]


def _save_svg(explanation: Explanation, path: Path) -> None:
    from toycomp.views.drawing import to_svg

    try:
        path.write_text(to_svg(explanation.casts), encoding="utf-8")
    except OSError as error:
        raise UnusableInput(f"cannot write {path}: {error.strerror}") from None
