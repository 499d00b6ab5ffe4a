"""One mlir-opt: finding it, asking what it has, and running it where it can do no harm."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from toycomp.explain.repair.errors import RepairError

HOW_TO_GET = (
    "Install it with `apt install mlir-22-tools` or `conda install -c conda-forge mlir`, or name"
    " your project's own tool with --mlir-opt (`mlir_opt=` in Python)."
)
_FLAG = re.compile(r"( +)--?(\w[^\s=\[]*)(?:[= ]<([^>]*)>)?\S*\s*(?:- (.*))?")
_FILE_FLAG = re.compile(r"(?s)(--?(?:load-\w+-plugin|irdl-file)=)(.*)")
_OPTION_VALUE = re.compile(r"""(?<=[={,"'])(?:(?<=["'])[^"'={},]+|[^\s"'={},()]+)""")


class OutOfTime(Exception):
    """The whole repair has used up its time."""


@dataclass
class Pass:
    description: str
    options: dict[str, list[str]] = field(default_factory=dict)
    """For each key, the settings worth trying: the bare key of a switch, or each choice."""


@dataclass(frozen=True)
class Output:
    ir: str | None
    """None if the run failed."""
    error: str = ""
    trouble: str = ""
    """How it failed: "fails", "crashes" or "hangs"."""


def find_mlir_opt(name: str | os.PathLike[str] | None = None) -> str:
    """The path of the named tool, or else of `mlir-opt` or its newest versioned name on PATH."""
    names = [name] if name else ["mlir-opt", *(f"mlir-opt-{n}" for n in range(40, 13, -1))]
    if path := next(filter(None, map(shutil.which, names)), None):
        return os.path.abspath(path)
    if name:
        raise RepairError(f"cannot run `{name}`: there is no such program. {HOW_TO_GET}")
    raise RepairError(f"mending a pipeline needs mlir-opt, and there is none on PATH. {HOW_TO_GET}")


class Tool:
    """Runs in `scratch`, so that whatever it writes is thrown away."""

    def __init__(self, path: str, scratch: Path, seconds: float, plugins: Sequence[str] = ()):
        self.path, self.name, self.scratch = path, Path(path).name, scratch
        self.deadline = time.monotonic() + seconds
        self.patience = seconds / 4
        """The seconds after which one run counts as hung."""
        self.runs = 0
        listing = self.run([*plugins, "--help-hidden"], "")
        self.passes, self.flags = _read_help(listing.ir or "")
        if not self.passes:
            reason = f"it {listing.trouble}" if listing.trouble else "it lists no passes"
            raise RepairError(f"`{path}` does not answer --help-hidden as mlir-opt does: {reason}")

    def run(self, arguments: Sequence[str], ir: str) -> Output:
        remaining = self.deadline - time.monotonic()
        if remaining <= 0:
            raise OutOfTime
        self.runs += 1
        try:
            process = subprocess.Popen(
                [self.path, *map(self._confined, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                cwd=self.scratch,
                env=os.environ | {"TMPDIR": str(self.scratch), "LLVM_DISABLE_SYMBOLIZATION": "1"},
                start_new_session=True,
            )
        except OSError as error:
            raise RepairError(f"cannot run `{self.path}`: {error.strerror}") from None
        with process:
            try:
                printed, error = process.communicate(ir, min(self.patience, remaining))
            except subprocess.TimeoutExpired:
                if remaining < self.patience:
                    raise OutOfTime from None
                return Output(None, f"stopped after {self.patience:.1f} s", "hangs")
            finally:
                if process.returncode is None:
                    _kill(process)
        if process.returncode == 0:
            return Output(printed, error)
        return Output(None, error, "fails" if process.returncode == 1 else "crashes")

    def _confined(self, argument: str) -> str:
        """Any option of a pass may name a file to write, so it only ever gets a copy."""
        if flag := _FILE_FLAG.fullmatch(argument):
            return flag[1] + (os.path.abspath(flag[2]) if os.path.exists(flag[2]) else flag[2])
        return _OPTION_VALUE.sub(lambda value: self._copy(value[0]), argument)

    def _copy(self, name: str) -> str:
        outside = os.path.isabs(name.strip()) or ".." in Path(name.strip()).parts
        inside = f"copy{abs(hash(name))}{Path(name).suffix}" if outside else name
        copy = self.scratch / inside
        with suppress(OSError):  # What cannot be read is for the pass to complain of.
            copy.parent.mkdir(parents=True, exist_ok=True)
            if os.path.isfile(name):
                shutil.copyfile(name, copy)
            elif os.path.isdir(name):
                copy.mkdir()
                for file in Path(name).glob("*.mlir"):
                    shutil.copy(file, copy)
        return inside


def _kill(process: subprocess.Popen[str]) -> None:
    if os.name == "posix":  # The whole group, since a project's tool is often a wrapper script.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


@lru_cache(maxsize=4)
def _read_help(text: str) -> tuple[dict[str, Pass], dict[str, str]]:
    """The passes, and for each other flag the kind of value that it needs, if any."""
    passes: dict[str, Pass] = {}
    flags: dict[str, str] = {}
    options: dict[str, list[str]] = {}
    key = ""
    for line in text.splitlines():
        if match := _FLAG.match(line):
            indent, name, kind, description = match.groups(default="")
            key = ""
            if len(indent) == 6:
                passes[name] = Pass(description, options := {})
            elif len(indent) > 6:
                key = name
                options[key] = [] if kind else [key]
            else:
                # A flag listed both with and without a value does not need one.
                flags[name] = kind if flags.get(name, kind) else ""
        elif key and (choice := re.match(r" +=(\S+)", line)):
            options[key].append(f"{key}={choice[1]}")
    return passes, flags
