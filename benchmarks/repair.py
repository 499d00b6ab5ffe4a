"""Break working pipelines at random, and see how many are mended and at what cost."""

import argparse
import shutil
import subprocess
import time
from collections import defaultdict
from itertools import islice
from statistics import median

from benchmarks.measure import best_of, duration, table
from tests.repair.breaking import broken_pipelines, works
from toycomp.explain.repair import repair


def main(programs="held_out", count=200, seed=1, faults=1):
    if not shutil.which("mlir-opt-22"):
        print("\nPipeline repair: skipped, since mlir-opt-22 is not on PATH")
        return
    results = defaultdict(list)
    for how, text, arguments, target in islice(broken_pipelines(programs, seed, faults), count):
        start = time.perf_counter()
        found = repair(text, arguments, "mlir-opt-22", target)
        seconds = time.perf_counter() - start
        mended = found.fixed_pipeline is not None and works(text, found.fixed_pipeline, target)
        results[how].append((len(found.edits) if mended else None, found.runs, seconds))
    one_run = best_of(lambda: subprocess.run(["mlir-opt-22"], input=b"", capture_output=True))
    rows = [*sorted(results.items()), ("all", [each for row in results.values() for each in row])]
    table(
        f"Pipeline repair on the {programs} programs (one run of mlir-opt: {duration(one_run)})",
        ["damage", "cases", "mended", "in 3 edits", "in 1", "median runs", "most", "median time"],
        [[how, *summary(row)] for how, row in rows],
    )


def summary(results):
    edits, runs, seconds = zip(*results, strict=True)
    mended = [count for count in edits if count is not None]
    within = [sum(count <= limit for count in mended) for limit in (3, 1)]
    return len(edits), len(mended), *within, median(runs), max(runs), duration(median(seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", choices=["held_out", "tuning"], default="held_out")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=1, help="how often each pipeline is damaged")
    main(**vars(parser.parse_args()))
