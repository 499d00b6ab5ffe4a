"""Real JupyterLab, started by `toycomp lab` and driven through Chromium.

with serve(folder) as server, chromium() as browser:
    notebook = server.open(browser, server.write("try.ipynb", "print(1 + 1)"))
    notebook.run_all()
    notebook.screenshot("try.png")
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.notebooks import METADATA
from tests.tools import learner_environment, tool

PATIENCE = 90  # Seconds. Only a failing test waits this long.
OFFLINE = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@contextmanager
def chromium():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    path = tool("chromium")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@contextmanager
def serve(folder, toycomp=(sys.executable, "-m", "toycomp")):
    """`toycomp lab folder` on a free port of this machine, with none of the user's settings."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = learner_environment() | dict.fromkeys(places, name)
        news = home / "lab/user-settings/@jupyterlab/apputils-extension"
        news.mkdir(parents=True)
        (news / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        options = ["--no-browser", "--ip=127.0.0.1", "--port", "0", "--expose-app-in-browser"]
        command, log = [*toycomp, "lab", folder, *options, *OFFLINE], home / "log"
        with (
            log.open("w") as file,
            subprocess.Popen(command, env=environment, cwd=home, stdout=file, stderr=file) as lab,
        ):
            try:
                deadline = time.monotonic() + PATIENCE
                while "to stop this server" not in log.read_text():
                    assert lab.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
                about = json.loads(next(home.glob("jpserver-*.json")).read_text())
                yield Server(Path(folder), about["url"], about["token"], environment)
            finally:
                lab.terminate()


@dataclass
class Server:
    folder: Path
    url: str
    token: str
    environment: dict

    def write(self, name, *cells):
        """Add a notebook of these code cells, and return its name."""
        cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), self.folder / name)
        return name

    def open(self, browser, name=None, width=1280, height=900):
        """Open a notebook in a new window. With no name, go where `toycomp lab` leads."""
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE * 1000)
        # In a workspace of its own, so that the notebooks of earlier tests do not come back.
        path = f"lab/workspaces/w{time.monotonic_ns()}/tree/{name}" if name else ""
        page.goto(f"{self.url}{path}?token={self.token}")
        return Notebook(page)


class Notebook:
    """The notebook in front. `page` is Playwright's; `cells` and `outputs` are locators."""

    def __init__(self, page):
        self.page = page
        self.cells = page.locator(".jp-Notebook:visible .jp-Cell")
        self.outputs = self.cells.locator(".jp-OutputArea-output")
        self._wait_for_kernel()

    def _evaluate(self, expression, argument=None):
        """`app` is JupyterLab, `panel` the notebook, and `argument` what was passed."""
        return self.page.evaluate(
            "async argument => { const app = window.jupyterapp, panel = app.shell.currentWidget;"
            f" return await ({expression}); }}",
            argument,
        )

    def _wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self._evaluate(f"Promise.all([app.restored, {kernel}.info]).then(() => null)")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        """Carry out one of JupyterLab's commands, and wait for its end."""
        self._evaluate("app.commands.execute(...argument).then(() => null)", [name, arguments])

    def saved_cells(self):
        """The cells with their outputs, as they would be saved now."""
        return self._evaluate("panel.model.toJSON().cells")

    def run_all(self):
        """Run every cell. Fails if one raises, unless it is tagged `raises-exception`."""
        self.command("notebook:run-all-cells")
        for cell in self.saved_cells():
            if "raises-exception" not in cell["metadata"].get("tags", ()):
                errors = [out for out in cell.get("outputs", ()) if out["output_type"] == "error"]
                assert not errors, "\n".join(errors[0]["traceback"])

    def run_cell(self, index):
        self._evaluate("panel.content.activeCellIndex = argument", index)
        self.command("notebook:run-cell")

    def restart_kernel(self):
        self._evaluate("panel.sessionContext.restartKernel()")
        self._wait_for_kernel()

    def set_theme(self, theme):
        """`theme` is "Light" or "Dark". The server remembers it."""
        name = f"JupyterLab {theme}"
        self.command("apputils:change-theme", theme=name)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def screenshot(self, path, part=None):
        """Save a picture of the locator `part`, or of the whole notebook, however long it is."""
        size, notebook = self.page.viewport_size, self.page.locator(".jp-Notebook:visible")
        for _ in range(2):  # Cells that were out of sight only now get their true height.
            cells = self.cells.evaluate_all("all => all.reduce((h, c) => h + c.offsetHeight, 0)")
            self.page.set_viewport_size(size | {"height": max(size["height"], cells + 250)})
            self.page.wait_for_timeout(300)
            # JupyterLab scrolls past the end, so even a notebook that fits may be out of view.
            notebook.locator(".jp-WindowedPanel-outer").evaluate("view => view.scrollTop = 0")
        (part or notebook).screenshot(path=path)
        self.page.set_viewport_size(size)

    def close(self):
        self._evaluate("panel.sessionContext.shutdown()")
        self.page.context.close()
