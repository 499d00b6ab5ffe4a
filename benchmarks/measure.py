"""Timing and printing, shared by the benchmarks."""

import gc
import time


def best_of(work, *, setup=None, repeat=3, clock=time.perf_counter):
    """The seconds that the fastest of `repeat` calls of `work` takes.

    With `setup`, each call is `work(setup())`, and `setup` is not timed.
    """
    times = []
    for _ in range(repeat):
        arguments = [setup()] if setup else []
        gc.collect()
        start = clock()
        work(*arguments)
        times.append(clock() - start)
    return min(times)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            count = seconds / size
            return f"{count:.0f} {unit}" if count >= 100 else f"{count:.3g} {unit}"


def ratio(numerator, denominator):
    return f"{numerator / denominator:.1f}x"


def table(title, header, rows):
    """Print a Markdown table, ready for the docs."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |", flush=True)
