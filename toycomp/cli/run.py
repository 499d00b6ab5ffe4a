"""`toycomp run`: interpret a program, as it is or after some passes."""

from __future__ import annotations

import argparse
import sys

from toycomp.cli.compiling import display_name, with_source
from toycomp.dialects import parse
from toycomp.dialects.interpreter import Interpreter


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="toycomp run", description="Interpret a program's @main, and show what it prints."
    )
    parser.add_argument("file", metavar="FILE", help="the program; - for standard input")
    parser.add_argument("-p", "--passes", help="passes to run first, as for `toycomp opt`")
    options = parser.parse_args(argv)

    def run(text: str) -> None:
        module = parse(text, display_name(options.file))
        if options.passes:
            # Only now, as a program that is not lowered should not wait for the driver to load.
            from toycomp.lowerings import lower

            lower(module, options.passes)
        Interpreter(module, sys.stdout.write).run_main()

    return with_source("run", options.file, run)
