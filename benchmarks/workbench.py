"""How fast the workbench answers: in the browser, in the kernel, at start-up and under load."""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

from ipywidgets import Widget

from benchmarks.measure import duration, ratio, table
from tests.browser.lab import chromium, serve
from toycomp.scenarios import SCENARIOS, Kind
from toycomp.views import drawing, highlight, workbench
from toycomp.views.panes import TITLES

CLICKS = 12
PANES = ["ir", "graph"]

BARE = """
import ipywidgets as w
box, panes = w.Checkbox(description="bare"), [w.HTML() for _ in range(3)]
def swap(change):
    for pane in panes:
        lines = (f"<b>%{n}</b> = op %{n + box.value} : <i>i32</i>" for n in range(40))
        pane.value = "<pre>" + "\\n".join(lines) + "</pre>"
box.observe(swap, "value")
swap(None)
w.VBox([box, w.HBox(panes)])
"""

# From the click to the end of the frame that paints the last change to the output's HTML.
CLICK_TO_PAINT = """async (control, options) => {
    await new Promise(done => setTimeout(done, 60));
    let painted = 0, changed = 0;
    const observer = new MutationObserver(() => {
        changed = performance.now();
        requestAnimationFrame(() => setTimeout(() => painted = performance.now()));
    });
    for (const html of control.closest(".jp-OutputArea").querySelectorAll(".widget-html-content"))
        observer.observe(html, {childList: true});
    const start = performance.now();
    if (options) {
        control.selectedIndex = options[control.selectedIndex === options[0] ? 1 : 0];
        control.dispatchEvent(new Event("change", {bubbles: true}));
    } else control.click();
    while (painted <= changed || performance.now() - painted < 150) {
        if (performance.now() - start > 10000) throw new Error("nothing was painted");
        await new Promise(done => setTimeout(done, 50));
    }
    observer.disconnect();
    return (painted - start) / 1000;
}"""

START = """
import time, ipykernel.zmqshell, IPython
shell = IPython.InteractiveShell.instance()
start = time.perf_counter()
from toycomp.views import workbench
shell.display_formatter.format(workbench("still_live", panes=["ir", "graph"]))
print(time.perf_counter() - start)
"""

TOGGLES = """
import resource, sys
from toycomp.views import workbench
bench = workbench("still_live", panes=["ir", "graph"])
control = bench.controls.by_key["buildMaterializations"]
for _ in range(1000):
    control.value = not control.value
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")
"""


def telling_edit(scenario):
    """A switch, and a value of it, that turn the broken run into one that looks different."""
    broken = scenario.run()
    switches = sorted(scenario.switches, key=lambda s: scenario.mended[s.key] == s.default)
    for switch in switches:
        old = scenario.broken[switch.key]
        values = [scenario.mended[switch.key], *switch.neighbours(old)]
        if switch.kind is Kind.SEQUENCE:  # One click unticks a pass.
            values = [tuple(item for item in old if item != gone) for gone in reversed(old)]
        for value in values:
            if str(scenario.run({switch.key: value})) != str(broken):
                return switch, value
    raise AssertionError(f"No switch of {scenario.name} changes anything.")


def clicker(output, scenario):
    switch, value = telling_edit(scenario)
    old, label, options = scenario.broken[switch.key], switch.label, None
    if switch.kind is Kind.SEQUENCE:
        (label,) = set(old) - set(value)
    elif switch.kind is Kind.CHOICE:
        options = [switch.options.index(old), switch.options.index(value)]
    return partial(output.get_by_label(label, exact=True).evaluate, CLICK_TO_PAINT, options)


def in_the_browser():
    rows = []
    with tempfile.TemporaryDirectory() as folder, serve(folder) as server, chromium() as browser:
        set_up = f"from toycomp.views import workbench\nnames = iter({list(SCENARIOS)})\n{BARE}"
        cells = set_up, f"workbench(next(names), panes={PANES})", TOGGLES
        notebook = server.open(browser, server.write("clicks.ipynb", *cells), height=1600)
        notebook.run_cell(0)
        bare = partial(notebook.outputs.first.get_by_label("bare").evaluate, CLICK_TO_PAINT)
        for name, scenario in SCENARIOS.items():
            notebook.run_cell(1)
            ours = clicker(notebook.outputs.nth(1), scenario)
            pairs = [(bare(), ours()) for _ in range(CLICKS)]
            floor, median = map(statistics.median, zip(*pairs, strict=True))
            rows.append([name, duration(floor), duration(median), ratio(median, floor)])
        notebook.run_cell(2)
        memory = notebook.outputs.nth(2).inner_text().strip()
    header = ["Scenario", "Bare checkbox", "Workbench", "Ratio"]
    table("Click to paint in JupyterLab, with the IR and the cast graph open", header, rows)
    return memory


def kernel_time(bench, key, values, clicks=CLICKS):
    """The median answer to an edit, with nothing remembered from the answers before."""
    times = []
    for click in range(clicks):
        highlight.highlight_ir_line.cache_clear()
        drawing.lay_out.cache_clear()
        start = time.perf_counter()
        bench.controls.by_key[key].value = values[click % 2]
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def in_the_kernel():
    rows = []
    for name, scenario in SCENARIOS.items():
        switch, value = telling_edit(scenario)
        values = value, scenario.broken[switch.key]
        times = [kernel_time(workbench(name, panes=[pane]), switch.key, values) for pane in TITLES]
        rows.append([name, *map(duration, times)])
    table("The kernel's share of a click, by open pane", ["Scenario", *TITLES], rows)


def long_programs(ops):
    """One whose ops are lowered one for one, and one that grows more than fourfold."""
    sums = (f"%{n} = index.add %{n - 1}, %{n // 2}" for n in range(1, ops))
    yield (
        "ignored_adaptor",
        ["%0 = index.constant 1", *sums, 'printf.print_format "{}", %7 : index'],
    )
    pair = "%{0} = toy.constant dense<{0}.0> : tensor<2xf64>\ntoy.print %{0} : tensor<2xf64>"
    yield "still_live", [pair.format(n) for n in range(ops // 2)]


def on_long_programs():
    rows = []
    for ops in (200, 2000):
        for name, lines in long_programs(ops):
            program = "\n".join(["func.func @main() {", *lines, "return", "}"])
            settings = SCENARIOS[name].settings(program=program)
            times = []
            for pane in TITLES:
                bench = workbench(name, panes=[pane], settings=settings)
                times.append(kernel_time(bench, "buildMaterializations", (False, True), 4))
                after = len(bench.run.after.lines)
                Widget.close_all()
            rows.append([name, ops, after, *map(duration, times)])
    table("The same on long programs", ["Scenario", "Ops", "Lines after", *TITLES], rows)


def start_up():
    runs = (subprocess.check_output([sys.executable, "-c", START]) for _ in range(3))
    return min(map(float, runs))


def main():
    in_the_kernel()
    on_long_programs()
    memory = in_the_browser()
    rows = [
        ["Import and first workbench", duration(start_up())],
        ["Kernel's peak memory after 1000 toggles", memory],
    ]
    table("Start-up and memory", ["What", "Measured"], rows)


if __name__ == "__main__":
    main()
