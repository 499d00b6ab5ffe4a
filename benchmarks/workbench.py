"""How fast the workbench answers: in the browser, in the kernel, at start-up and under load."""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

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
    control.scrollIntoView({block: "start"});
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
        for name, scenario in SCENARIOS.items():
            cell = f"from toycomp.views import workbench\nworkbench({name!r}, panes={PANES})"
            notebook = server.open(browser, server.write(f"{name}.ipynb", BARE, cell))
            notebook.run_all()
            bare = partial(notebook.page.get_by_label("bare").last.evaluate, CLICK_TO_PAINT)
            ours = clicker(notebook.outputs.nth(1), scenario)
            pairs = [(bare(), ours()) for _ in range(CLICKS)]
            floor, median = map(statistics.median, zip(*pairs, strict=True))
            rows.append([name, duration(floor), duration(median), ratio(median, floor)])
            notebook.close()
        notebook = server.open(browser, server.write("toggles.ipynb", TOGGLES))
        notebook.run_all()
        memory = notebook.outputs.last.inner_text().strip()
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


def long_program(ops):
    body = "".join(
        f'  %{n} = "toy.constant"() <{{value = dense<{n}.0> : tensor<2xf64>}}> '
        f': () -> tensor<2xf64>\n  "toy.print"(%{n}) : (tensor<2xf64>) -> ()\n'
        for n in range(ops // 2)
    )
    return f"func.func @main() {{\n{body}  return\n}}\n"


def on_long_programs():
    rows, scenario = [], SCENARIOS["still_live"]
    for ops in (200, 2000):
        settings = scenario.settings(program=long_program(ops))
        benches = (workbench(scenario, panes=[pane], settings=settings) for pane in TITLES)
        times = [kernel_time(b, "buildMaterializations", (False, True), 4) for b in benches]
        rows.append([ops, *map(duration, times)])
    table("The same on long programs", ["Ops", *TITLES], rows)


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
