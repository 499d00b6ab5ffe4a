"""Every scenario's workbench, behind one menu."""

import ipywidgets

from toycomp.scenarios import SCENARIOS
from toycomp.views.bench import Workbench, workbench
from toycomp.views.live import Live, box


def playground() -> "Playground":
    """A menu of the scenarios, above the full workbench of the one that is chosen."""
    return Playground()


class Playground(Live):
    """A workbench is built when it is first chosen, and keeps its state from then on."""

    bench: Workbench

    def __init__(self) -> None:
        self.menu = ipywidgets.Dropdown(options=list(SCENARIOS), description="Scenario")
        self.menu.observe(lambda _: self._open(), "value")
        self._benches: dict[str, Workbench] = {}
        self._body = box("tc-column")
        super().__init__([box("tc-row", self.menu), self._body], lambda: self.bench.picture())
        self._open()

    def _open(self) -> None:
        name = str(self.menu.value)
        if name not in self._benches:
            self._benches[name] = workbench(name)
        self.bench = self._benches[name]
        self._body.children = [self.bench]
