"""What a learner sees after an error, an interrupt and a restart."""

import time

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE

ENDLESS = """
from toycomp.conversion import ConversionPattern, ConversionTarget
from toycomp.scenarios import Goal, Scenario, pattern, record
from toycomp.views import workbench

class Endless(ConversionPattern):
    root = "my.op"
    def match_and_rewrite(self, op, adaptor, rewriter):
        open("started", "w").close()
        while True:
            pass

program = '"my.op"() : () -> ()'
workbench(Scenario("mine", "Mine", program, [pattern(Endless, on=False)], {}, Goal()))
"""
WRONG = """
class Wrong(Endless):
    def match_and_rewrite(self, op, adaptor, rewriter):
        rewriter.replace_op(op, adaptor.left)

record(program, ConversionTarget(), [Wrong()])
"""


def test_an_error_an_interrupt_and_a_restart(server, open_notebook):
    notebook = open_notebook(server.write("slips.ipynb", ENDLESS, WRONG, "1 + 1"))
    notebook.command("notebook:run-all-cells")
    _, wrong, later = notebook.saved_cells()
    (error,) = wrong["outputs"]
    shown = "\n".join(error["traceback"])
    assert "match_and_rewrite" in shown and "this adaptor has no 'left'" in shown
    assert "driver.py" not in shown
    assert not later["outputs"]

    bench = notebook.outputs.locator(".tc-live")
    bench.get_by_label("Endless", exact=True).check()
    deadline = time.monotonic() + PATIENCE
    while not (server.folder / "started").exists() and time.monotonic() < deadline:
        notebook.page.wait_for_timeout(50)
    notebook.command("notebook:interrupt-kernel")
    expect(bench).to_contain_text("Interrupted")

    notebook.restart_kernel()
    expect(bench).to_contain_class("jupyter-widgets-disconnected")
    assert "run the notebook again" in bench.evaluate(
        "it => getComputedStyle(it, '::before').content"
    )
