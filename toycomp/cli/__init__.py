"""The `toycomp` command. Each subcommand is a module here, imported only when it is asked for."""

import io
import os
import sys
from importlib import import_module

COMMANDS = {
    "lab": "copy the lessons to a folder and open them in JupyterLab",
    "opt": "run passes on a file of IR, as mlir-opt does",
    "run": "interpret a program and show what it prints",
    "explain": "say why a conversion failed, from its IR, its log or its pipeline",
}

USAGE = "\n".join(
    [
        "usage: toycomp [--version] COMMAND [OPTIONS]",
        "",
        "Learn MLIR's dialect conversion, and get unstuck in it.",
        "",
        *(f"  {name:9}{summary}" for name, summary in COMMANDS.items()),
        "",
        "`toycomp COMMAND --help` lists the options of a command.",
    ]
)


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As standard error does.
    try:
        try:
            return _dispatch(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would complain again at its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _dispatch(argv: list[str]) -> int:
    match argv:
        case [command, *options] if command in COMMANDS:
            return import_module(f"toycomp.cli.{command}").main(options)
        case ["-h" | "--help", *_]:
            print(USAGE)
            return 0
        case ["--version"]:
            from importlib.metadata import version

            print("toycomp", version("toycomp"))
            return 0
        case _:
            problem = f"unknown command {argv[0]!r}" if argv else "a command is needed"
            print(f"toycomp: error: {problem}\n\n{USAGE}", file=sys.stderr)
            return 2
