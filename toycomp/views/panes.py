"""The panes of the workbench. Each is built when first opened, and redrawn only while open."""

from collections.abc import Callable

import ipywidgets

from toycomp.conversion.collector import collector_paused
from toycomp.conversion.names import describe
from toycomp.scenarios import Run, Settings, Steps
from toycomp.views.findings import error_view, fix_view
from toycomp.views.graph import graph_view
from toycomp.views.live import Live, Screen, box, button, set_visible
from toycomp.views.markup import aside, join, panel
from toycomp.views.runs import VIEWS
from toycomp.views.steps import numbered_step_view, stepper_picture
from toycomp.views.view import View, download

TITLES = {
    "ir": "Before and after",
    "graph": "Cast graph",
    "steps": "Steps",
    "trace": "Trace",
    "why": "Why",
    "code": "Take it home",
}


class Pane:
    """Shows the view of its name. Subclasses add controls of their own."""

    run: Run

    def __init__(self, name: str) -> None:
        self.name = name
        self.screen = Screen()
        self.widget: ipywidgets.DOMWidget = self.screen

    def show(self, run: Run) -> None:
        if run is not getattr(self, "run", None):
            self.run = run
            try:
                self.draw()
            except (Exception, KeyboardInterrupt) as error:
                # The pane must not go on showing the run before.
                self.screen.show(error_view(error, "This pane cannot be drawn").html)
                raise

    def draw(self) -> None:
        self.screen.show(self.picture().html)

    def picture(self) -> View:
        return VIEWS[self.name](self.run)


class GraphPane(Pane):
    def __init__(self) -> None:
        super().__init__("graph")
        self.whole = ipywidgets.Checkbox(description="Draw the whole program", indent=False)
        self.whole.observe(lambda _: self.draw(), "value")
        self.widget = box("tc-column", self.screen, self.whole)

    def draw(self) -> None:
        self.screen.show(graph_view(self.run.casts, self.whole.value, downloads=True).html)


class Stepper:
    """Walks through steps, by buttons or by a slider."""

    steps: Steps

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.slider = ipywidgets.IntSlider(0, max=1, readout=False, tooltip="Step")
        self.slider.observe(self._draw, "value")
        buttons = [
            button("First", lambda: self.go_to(0)),
            button("← Back", lambda: self.go_to(self.index - 1)),
            button("Next →", lambda: self.go_to(self.index + 1)),
            button("Last", lambda: self.go_to(len(self.steps) - 1)),
        ]
        self.widget = box("tc-column", box("tc-row", *buttons, self.slider), screen)

    @property
    def index(self) -> int:
        return min(self.slider.value, len(self.steps) - 1)

    def show(self, steps: Steps, index: int = 0) -> None:
        self.steps = steps
        self.slider.unobserve(self._draw, "value")
        self.slider.value = 0
        self.slider.max = max(len(steps) - 1, 1)  # The browser's slider needs two ends.
        self.slider.value = index
        self.slider.observe(self._draw, "value")
        self._draw()

    def go_to(self, index: int) -> None:
        self.slider.value = min(index, len(self.steps) - 1)

    def picture(self) -> View:
        return stepper_picture(self.steps, self.index)

    @collector_paused()
    def _draw(self, _: object = None) -> None:
        self.screen.show(numbered_step_view(self.steps, self.index).html)


class StepsPane(Pane):
    def __init__(self) -> None:
        super().__init__("steps")
        self.stepper = Stepper(self.screen)
        self.widget = self.stepper.widget

    def draw(self) -> None:
        # Staying at the same step shows what a switch changes there.
        self.stepper.show(self.run.steps, self.stepper.slider.value)

    def picture(self) -> View:
        return self.stepper.picture()


class WhyPane(Pane):
    """The findings. The fix would spoil a lesson, so it waits to be asked for."""

    def __init__(self, apply: Callable[[Settings], None]) -> None:
        super().__init__("why")
        self._apply = apply
        self.answer = Screen()
        self.find = button("Find a fix", self._find_fix, "Search for the smallest change")
        self.accept = button("Apply the fix", self._apply_fix)
        self.widget = box(
            "tc-column", self.screen, self.answer, box("tc-row", self.find, self.accept)
        )

    def draw(self) -> None:
        run = self.run
        goal = str(run.goal)
        if run.goal_met:
            status = panel("The goal is met", goal, tone="good")
        else:
            status = panel(f"The goal is not met: {'; '.join(run.misses)}", goal)
        self.screen.show(join([self.picture().html if run.findings else "", status]))
        self.answer.show("")
        set_visible(self.find, not run.goal_met)
        set_visible(self.accept, False)

    def _find_fix(self) -> None:
        self.answer.show(aside("Trying other settings…"))
        try:
            fix = self.run.fix()
        except (Exception, KeyboardInterrupt) as error:
            self.answer.show(error_view(error, "The search cannot go on").html)
            return
        none = panel("No fix found", "No small change to these switches meets the goal.")
        self.answer.show(fix_view(fix).html if fix else none)
        set_visible(self.accept, fix is not None)

    def _apply_fix(self) -> None:
        if fix := self.run.fix():
            self._apply(fix.settings)


class CodePane(Pane):
    def __init__(self) -> None:
        super().__init__("code")
        options = {"C++ for real MLIR": "cpp", "Python": "python"}
        self.language = ipywidgets.ToggleButtons(options=options, _dom_classes=["tc-choice"])
        self.language.observe(lambda _: self.draw(), "value")
        self.widget = box("tc-column", self.language, self.screen)

    def draw(self) -> None:
        view = self.picture()
        filename = "conversion.cpp" if self.language.value == "cpp" else "conversion.py"
        link = download(filename, filename, "text/plain", view.text + "\n")
        self.screen.show(join([view.html, aside(join(["Save as ", link, "."]))]))

    def picture(self) -> View:
        return VIEWS[str(self.language.value)](self.run)


def new_pane(name: str, apply: Callable[[Settings], None]) -> Pane:
    """`apply` is how a pane changes the workbench's settings."""
    with_controls = {
        "graph": GraphPane,
        "steps": StepsPane,
        "why": lambda: WhyPane(apply),
        "code": CodePane,
    }
    return with_controls[name]() if name in with_controls else Pane(name)


def stepper(run: Run | Steps, at: int = 0) -> Live:
    """Step through any run, starting at `run.steps[at]`."""
    steps = run.steps if isinstance(run, Run) else run
    if not isinstance(steps, Steps):
        raise TypeError(f"stepper() takes a run, not {describe(run)}.")
    if not -len(steps) <= at < len(steps):
        raise IndexError(f"There is no step at {at}: this run has {len(steps)}, counted from 0.")
    walker = Stepper(Screen())
    walker.show(steps, at % len(steps))
    return Live([walker.widget], walker.picture)
