"""Compile C++ against MLIR 22. Needs Debian's g++, libmlir-22-dev and llvm-22-dev."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.tools import tool

HERE = Path(__file__).parent
BUILD = HERE.parents[1] / "build"


def llvm_config(option):
    return subprocess.check_output([tool("llvm-config-22"), option], text=True).strip()


def gxx(*arguments, source=None):
    headers = Path(llvm_config("--includedir"))
    if not (headers / "mlir").is_dir():
        pytest.skip("MLIR 22's headers are not installed")
    command = [tool("g++"), "-std=c++17", "-DNDEBUG", "-fno-exceptions", "-isystem", headers]
    done = subprocess.run([*command, *arguments], input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def check_compiles(source):
    """Fail with the compiler's errors unless `source` is a valid translation unit."""
    gxx("-fsyntax-only", "-x", "c++", "-", source=source)


def built(name):
    """The program made from `name`.cpp in this folder, rebuilt if the source is newer."""
    source, program = HERE / f"{name}.cpp", BUILD / name
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        BUILD.mkdir(exist_ok=True)
        libraries = llvm_config("--libdir")
        link = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lMLIR", "-lLLVM"]
        gxx("-O1", source, "-o", program, *link)
    return program


if __name__ == "__main__":
    try:
        print(built(sys.argv[1]))
    except pytest.skip.Exception as missing:
        sys.exit(f"{missing}. On Debian: apt-get install g++ libmlir-22-dev llvm-22-dev")
