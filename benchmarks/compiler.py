"""`toycomp opt` and `toycomp run`: beside xDSL's own tools, and on inputs that grow.

Every figure is the processor time of a whole command, start-up included.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.compiler_inputs import SHAPES, counting_loop, huge_constant, long_block
from benchmarks.measure import duration, ratio, table
from toycomp.dialects import parse
from toycomp.ir import Listing
from toycomp.lowerings import lower

TOYCOMP = [sys.executable, "-m", "toycomp"]
XDSL_OPT = [sys.executable, "-m", "xdsl.tools.xdsl_opt"]
XDSL_RUN = [sys.executable, "-m", "xdsl.tools.xdsl_run"]
SIZES = (10, 100, 1000)


def cost(command, text, *options, repeat=1):
    """Seconds and peak megabytes. A child's peak starts at the size of this process."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.mlir")
        path.write_text(text)
        costs = []
        for _ in range(repeat):
            child = subprocess.Popen([*command, path, *options], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode:
                raise subprocess.CalledProcessError(child.returncode, child.args)
            costs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def as_loops(text):
    """With no toy ops, and in generic form where xDSL knows no other."""
    module = lower(parse(text), "convert-toy-to-loops,convert-toy-print")
    listing = Listing(module)
    lines = listing.text.split("\n")
    for op in module.ops:
        if op.name == "memref.global":
            lines[listing.line_of(op) - 1] = listing.op_text(op, generic=True)
    return "\n".join(lines)


def beside_xdsl():
    loops = as_loops(long_block(300))
    constant = huge_constant(1000).replace("toy.constant", "arith.constant").split("\n")
    jobs = [
        ("read and print a small program", as_loops(long_block(0)), []),
        ("read and print 600 loops", loops, []),
        ("convert-scf-to-cf, 600 loops", loops, ["-p", "convert-scf-to-cf"]),
        ("read and print 100,000 numbers", constant[1], []),
    ]
    rows = [
        (f"opt: {name}", [*TOYCOMP, "opt"], XDSL_OPT, text, options) for name, text, options in jobs
    ]
    rows.append(
        ("run: 10,000 turns of a loop", [*TOYCOMP, "run"], XDSL_RUN, counting_loop(100), [])
    )
    for name, ours, theirs, text, options in rows:
        a, b = (cost(command, text, *options, repeat=2)[0] for command in (ours, theirs))
        yield name, duration(a), duration(b), ratio(b, a)


def growing(command, *options):
    for name, program in SHAPES.items():
        costs = [cost([*TOYCOMP, command], program(size), *options) for size in SIZES]
        yield name, *(duration(seconds) for seconds, _ in costs), f"{costs[-1][1]:.0f} MB"


def main():
    table("The same job", ["job", "toycomp", "xDSL", "xDSL / toycomp"], list(beside_xdsl()))
    header = ["shape", *(f"size {size:,}" for size in SIZES), "peak memory"]
    table("toycomp run", header, list(growing("run")))
    table("toycomp opt -p toy-to-llvm", header, list(growing("opt", "-p", "toy-to-llvm")))


if __name__ == "__main__":
    main()
