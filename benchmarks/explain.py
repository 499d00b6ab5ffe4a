"""`toycomp explain` as a whole process: beside mlir-opt, on a small file, and on odd shapes."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import duration, ratio, table
from tests.explain.shapes import SHAPES, lowered_module

SMALL = Path(__file__).parent.parent / "tests/explain/stuck/transpose_left_behind/stuck.mlir"


def cost(*command, repeat=3):
    """The least CPU seconds of a few runs, and the peak memory in MB."""
    runs = []
    for _ in range(repeat):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode in (0, 1), command
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024))
    return min(runs)


def explain(path, repeat=3):
    return cost(sys.executable, "-m", "toycomp", "explain", path, repeat=repeat)


def beside_mlir_opt(path, mlir_opt):
    for name, flags in (("custom syntax", []), ("generic syntax", ["--mlir-print-op-generic"])):
        printed = subprocess.run(
            [mlir_opt, *flags],
            input=lowered_module(100_000).encode(),
            capture_output=True,
            check=True,
        )
        path.write_bytes(printed.stdout)
        ours, theirs = explain(path)[0], cost(mlir_opt, *flags, path)[0]
        yield f"100,000 ops, {name}", duration(ours), duration(theirs), ratio(ours, theirs), "5x"


def growth(path):
    for name, shape in SHAPES.items():
        costs = []
        for size in (10_000, 100_000):
            path.write_text(shape(size))
            costs.append(explain(path, repeat=1))
        (small, _), (large, megabytes) = costs
        yield name, duration(small), duration(large), ratio(large, small), f"{megabytes} MB"


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.mlir")
        rows = [("a small file", duration(explain(SMALL)[0]), "", "", "0.3 s")]
        if mlir_opt := shutil.which("mlir-opt-22"):
            rows += beside_mlir_opt(path, mlir_opt)
        else:
            print("mlir-opt-22 is missing, so there is nothing to compare with")
        header = ("input", "explain", "mlir-opt-22", "ratio", "goal")
        table("explain: CPU time of whole processes", header, rows)
        header = ("shape", "size 10,000", "size 100,000", "growth", "peak memory")
        table("explain: ten times the input", header, list(growth(path)))


if __name__ == "__main__":
    main()
