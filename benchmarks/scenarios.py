"""What a learner waits for: a toggle, the findings, a fix, and the same on large programs."""

import time
from functools import partial

from benchmarks.measure import best_of, duration, ratio, table
from toycomp.scenarios import SCENARIOS

cpu = partial(best_of, clock=time.process_time)


def toggle(scenario, changes=None, program=None):
    """All that the workbench's first panes ask of a new run."""
    run = scenario.run(changes, program)
    return run.summary, run.message, run.before, run.after, run.casts


def long_program(size):
    adds = [f"%v{i + 1} = index.add %v{i}, %v{i}" for i in range(size - 5)]
    end = f'printf.print_format "{{}}", %v{size - 5} : index'
    return "\n".join(["func.func @main() {", "%v0 = index.constant 1", *adds, end, "return", "}"])


def measure(scenario, program=None):
    fresh = partial(scenario.run, None, program)
    toggle(scenario, "mended", program)

    def with_steps():
        return fresh().steps

    return [
        cpu(lambda: toggle(scenario, None, program)),
        cpu(lambda: toggle(scenario, "mended", program)),
        cpu(lambda run: run.findings, setup=fresh),
        cpu(lambda run: run.fix(), setup=fresh),
        cpu(lambda steps: steps[len(steps) // 2], setup=with_steps),
    ]


def main():
    header = ["toggle to broken", "toggle to mended", "findings", "fix", "one step"]
    rows = [[name, *map(duration, measure(each))] for name, each in SCENARIOS.items()]
    title = "Scenarios, CPU time (aims: toggle 25 ms, findings 10 ms, fix 300 ms)"
    table(title, ["scenario", *header], rows)

    small, large = (measure(SCENARIOS["ignored_adaptor"], long_program(n)) for n in (200, 2000))
    rows = [[200, *map(duration, small)], [2000, *map(duration, large)]]
    rows.append(["ratio", *map(ratio, large, small)])
    table("ignored_adaptor on one long block, CPU time", ["ops", *header], rows)


if __name__ == "__main__":
    main()
