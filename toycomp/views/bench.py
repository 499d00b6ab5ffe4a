"""The workbench: controls that edit a scenario's settings, and panes that show the run."""

from collections.abc import Sequence

import ipywidgets

from toycomp.conversion.collector import collector_paused
from toycomp.conversion.names import describe
from toycomp.ir import IRError
from toycomp.scenarios import SCENARIOS, Run, Scenario, Settings
from toycomp.scenarios.scenario import Changes
from toycomp.views.controls import Controls, describe_setting
from toycomp.views.findings import error_view
from toycomp.views.live import Live, Screen, box, button, set_visible, text_area
from toycomp.views.markup import aside, join, prose, tag
from toycomp.views.panes import TITLES, Pane, new_pane
from toycomp.views.runs import check_panes, verdict_view
from toycomp.views.view import View, stack

MOST_STACKED = 2
"""With more panes than this, they become tabs."""

_EDITED = "(edited)"


def workbench(
    scenario: Scenario | str,
    controls: Sequence[str] | None = None,
    panes: Sequence[str] | None = None,
    settings: Changes = None,
) -> "Workbench":
    """Run a scenario, and run it again whenever a control changes.

    `controls` names switches, groups of switches, "program" and "presets". `panes` picks from
    "ir", "graph", "steps", "trace", "why" and "code". Both default to all. `settings` are changes
    to the scenario's broken settings, or the name of a preset.
    """
    if isinstance(scenario, str) and scenario in SCENARIOS:
        scenario = SCENARIOS[scenario]
    if not isinstance(scenario, Scenario):
        raise ValueError(
            f"workbench() takes a scenario, not {describe(scenario)}. For a run of your own, use "
            f"show(run) or stepper(run). The scenarios are: {', '.join(SCENARIOS)}."
        )
    everything = [*(switch.key for switch in scenario.switches), "program", "presets"]
    controls, panes = _names(controls, everything), _names(panes, list(TITLES))
    panes = [pane for pane in panes if pane != "verdict"]  # It is always shown.
    check_panes(panes, TITLES)
    return Workbench(scenario, controls, panes, scenario.settings(settings))


class Workbench(Live):
    run: Run | None
    """None if the settings could not be run, as when a pattern raises."""

    def __init__(
        self, scenario: Scenario, controls: list[str], panes: list[str], settings: Settings
    ) -> None:
        self.scenario = scenario
        self.settings = self._initial = settings
        chosen = scenario.select([key for key in controls if key not in ("program", "presets")])
        switches = [switch for switch in scenario.switches if switch in chosen]
        self.controls = Controls(switches, settings, lambda key, value: self.set({key: value}))
        self._hidden = [switch for switch in scenario.switches if switch not in switches]
        self.presets = ipywidgets.Dropdown(
            options=[*scenario.presets, _EDITED], description="Preset"
        )
        self.presets.observe(lambda _: self._load_preset(), "value")
        self.editor = text_area(settings.program, "Program")
        self.editor.observe(lambda _: self._edit_program(), "value")
        self.editor_error = Screen()
        self.verdict = Screen()

        self.panes: dict[str, Pane] = {}
        self._offered = panes
        self._body = box("tc-panes")
        self.tabs = None
        if len(panes) > MOST_STACKED:
            options = [(TITLES[pane], pane) for pane in panes]
            self.tabs = ipywidgets.ToggleButtons(options=options, _dom_classes=["tc-tabs"])
            self.tabs.observe(lambda _: self._show_panes(), "value")

        top = self._top(controls) if controls else []
        tabs = [self.tabs] if self.tabs else []
        super().__init__([*top, self.verdict, *tabs, self._body], self._picture)
        self._rerun()

    def set(self, changes: Changes = None, program: str | None = None) -> None:
        """Change switches or the program, as the controls would."""
        old = self.settings
        self.settings = self.scenario.settings(changes, program, base=old)
        self.controls.show(self.settings)
        if program is not None or self.settings.program != old.program:
            self.editor.value = self.settings.program
        self._rerun()

    def reset(self) -> None:
        self.set(self._initial, self._initial.program)

    def select(self, pane: str) -> None:
        """Bring a tab to the front."""
        check_panes([pane], self._offered)
        if self.tabs:
            self.tabs.value = pane

    def _top(self, controls: list[str]) -> list[ipywidgets.Widget]:
        title = Screen(tag("b", prose(self.scenario.title), css="tc-title"))
        header: list[ipywidgets.Widget] = [title]
        if "presets" in controls:
            header.append(self.presets)
        top: list[ipywidgets.Widget] = [self.controls.widget] if self.controls.by_key else []
        if "program" in controls:
            editing = box("tc-column", self.editor, self.editor_error)
            toggle = ipywidgets.ToggleButton(not self.controls.by_key, description="Edit program")
            toggle.observe(lambda _: set_visible(editing, toggle.value), "value")
            set_visible(editing, toggle.value)
            header.append(toggle)
            top.append(editing)
        header.append(button("Reset", self.reset, "Back to how this workbench began"))
        return [box("tc-row tc-header", *header), *top]

    def _load_preset(self) -> None:
        if self.presets.value not in (_EDITED, *self._matching_presets()):
            self.set(self.presets.value)

    def _matching_presets(self) -> list[str]:
        now = dict(self.settings)
        return [name for name, preset in self.scenario.presets.items() if dict(preset) == now]

    @collector_paused()
    def _edit_program(self) -> None:
        """A program that cannot be read is reported under the editor; the last good run stays."""
        if self.editor.value != self.settings.program:
            settings = self.scenario.settings(program=self.editor.value, base=self.settings)
            outcome = self._try(settings)
            if isinstance(outcome, IRError):
                title = "This program has an error. Below is the last one that had none."
                self.editor_error.show(error_view(outcome, title).html)
                return
            self.settings = settings
            self._show(outcome)
        self.editor_error.show("")

    def _try(self, settings: Settings) -> Run | BaseException:
        try:
            return self.scenario.run(settings)
        except (Exception, KeyboardInterrupt) as error:
            # Raised from a widget's callback, it would be seen by nobody.
            return error

    @collector_paused()  # On a long program, it would take half of the time.
    def _rerun(self) -> None:
        self._show(self._try(self.settings))

    def _show(self, outcome: Run | BaseException) -> None:
        if isinstance(outcome, Run):
            self.run, verdict = outcome, verdict_view(outcome)
        else:
            self.run, verdict = None, error_view(outcome)
        self._verdict = stack(verdict, self._unseen_changes())
        self.verdict.show(self._verdict.html)
        self._show_panes()
        self.presets.value = next(iter(self._matching_presets()), _EDITED)

    @collector_paused()
    def _show_panes(self) -> None:
        for name in self._open_panes():
            if name not in self.panes:
                self.panes[name] = new_pane(name, self.set)
            if self.run:
                self.panes[name].show(self.run)
        self._body.children = [self.panes[name].widget for name in self._open_panes()]

    def _open_panes(self) -> list[str]:
        if self.run is None:
            return []
        return [str(self.tabs.value)] if self.tabs else self._offered

    def _unseen_changes(self) -> View:
        """A fix or a preset may change a switch that has no control here."""
        changed = [
            describe_setting(switch, self.settings[switch.key])
            for switch in self._hidden
            if self.settings[switch.key] != self._initial[switch.key]
        ]
        text = f"Also changed: {'; '.join(changed)}" if changed else ""
        return View(aside(text) if text else join([]), text)

    def _picture(self) -> View:
        note = aside("A picture of the workbench. Run the notebook to use its controls.")
        panes = (self.panes[name].picture() for name in self._open_panes())
        return stack(self.controls.picture(self.settings), self._verdict, *panes, View(note, ""))


def _names(given: Sequence[str] | None, default: list[str]) -> list[str]:
    if given is None:
        return default
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))
