"""A widget for each kind of switch. They know nothing of what a switch means."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import ipywidgets

from toycomp.scenarios import Kind, Settings, Switch
from toycomp.views.live import box, button
from toycomp.views.markup import caption, join, tag
from toycomp.views.view import View


class Controls:
    """The switches in their groups. `on_change` hears of the user's edits, and not of `show`."""

    def __init__(
        self, switches: Sequence[Switch], settings: Settings, on_change: Callable[[str, Any], None]
    ) -> None:
        self._switches = switches
        self._on_change = on_change
        self._showing = False
        self.by_key = {switch.key: _control(switch, settings[switch.key]) for switch in switches}
        for key, control in self.by_key.items():
            control.observe(partial(self._changed, key), "value")
        groups = [
            box("tc-column", _heading(title), *(self.by_key[switch.key] for switch in members))
            for title, members in self._groups()
        ]
        self.widget = box("tc-controls", *groups)

    def show(self, settings: Settings) -> None:
        self._showing = True
        try:
            for key, control in self.by_key.items():
                control.value = settings[key]
        finally:
            self._showing = False

    def picture(self, settings: Settings) -> View:
        groups, text = [], []
        for title, members in self._groups():
            states = [describe_setting(switch, settings[switch.key]) for switch in members]
            groups.append(tag("div", caption(title), *(tag("div", state) for state in states)))
            text.append(f"{title}: {'; '.join(states)}")
        html = tag("div", *groups, style="display:flex;flex-wrap:wrap;column-gap:28px")
        return View(html if groups else join([]), "\n".join(text))

    def _groups(self) -> list[tuple[str, list[Switch]]]:
        groups = groupby(self._switches, key=lambda switch: switch.group)
        return [(group.capitalize(), list(members)) for group, members in groups]

    def _changed(self, key: str, change: Any) -> None:
        if not self._showing:
            self._on_change(key, change.new)


class Ordering(ipywidgets.Box, ipywidgets.ValueWidget):
    """A list whose items can be ticked and moved. Its value is the ticked ones, in order."""

    def __init__(self, options: Sequence[str], value: tuple[str, ...]) -> None:
        self._options = options
        self._order = list(options)
        self._arranging = False
        self.ticks = {item: _checkbox(item, False) for item in options}
        self._numbers = {item: ipywidgets.Label() for item in options}
        self._rows = {item: self._row(item) for item in options}
        super().__init__(list(self._rows.values()), _dom_classes=["tc-ordering"])
        columns = 1 if len(options) <= 5 else 2
        self.layout.grid_template_rows = f"repeat({-(-len(options) // columns)}, auto)"
        self.observe(lambda _: self._arrange(), "value")
        self.value = value

    def move(self, item: str, by: int) -> None:
        place = self._order.index(item)
        self._order.insert(max(place + by, 0), self._order.pop(place))
        self._place_rows()
        self._publish()

    def _row(self, item: str) -> ipywidgets.Box:
        self.ticks[item].observe(lambda _: self._publish(), "value")
        earlier = button("↑", lambda: self.move(item, -1), f"Move {item} earlier")
        later = button("↓", lambda: self.move(item, 1), f"Move {item} later")
        return box("tc-item", self._numbers[item], self.ticks[item], earlier, later)

    def _ticked(self) -> tuple[str, ...]:
        return tuple(item for item in self._order if self.ticks[item].value)

    def _publish(self) -> None:
        if not self._arranging:
            self.value = self._ticked()

    def _arrange(self) -> None:
        """Follow a value that was set from outside. Unticked items keep their usual places."""
        if self.value != self._ticked():
            ticked = iter(self.value)
            self._order = [next(ticked) if item in self.value else item for item in self._options]
            self._arranging = True
            for item, tick in self.ticks.items():
                tick.value = item in self.value
            self._arranging = False
        self._place_rows()

    def _place_rows(self) -> None:
        # By CSS: new children would be rebuilt in the browser, and the button lose the focus.
        for number, item in enumerate(self._order, 1):
            self._rows[item].layout.order = self._numbers[item].value = str(number)


def describe_setting(switch: Switch, value: Any) -> str:
    if switch.kind is Kind.CHECKBOX:
        return f"{'☑' if value else '☐'} {switch.label}"
    if switch.kind is Kind.SEQUENCE:
        return " → ".join(value) or "none"
    return f"{switch.label}: {value}"


def _control(switch: Switch, value: Any) -> Any:
    hint = switch.help.replace("`", "") or switch.label
    if switch.kind is Kind.CHECKBOX:
        return _checkbox(switch.label, value, hint)
    if switch.kind is Kind.SEQUENCE:
        return Ordering([str(option) for option in switch.options], value)
    return ipywidgets.Dropdown(
        options=switch.options, value=value, description=switch.label, tooltip=hint
    )


def _checkbox(label: str, value: bool, hint: str | None = None) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(value=value, description=label, indent=False, tooltip=hint)


def _heading(title: str) -> ipywidgets.Label:
    return ipywidgets.Label(title, _dom_classes=["tc-heading"])
