"""Widgets that leave a picture behind, for readers who have no kernel."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
from markupsafe import Markup

from toycomp.views.markup import tag
from toycomp.views.view import View, scoped, style_rules

# JupyterLab takes plain keys from a focused control: the arrows leave the cell, Enter edits it,
# and "dd" deletes it. Its shortcuts with a modifier, such as Shift+Enter, still get through.
# And IR is not prose, to be checked for spelling.
_ON_LOAD = """const root = this.closest('.tc-live');
root.spellcheck = false;
root.onkeydown = key => {
  if (!(key.ctrlKey || key.metaKey || key.altKey || key.shiftKey || key.key == 'Escape'))
    key.stopPropagation();
}"""


class Screen(ipywidgets.HTML):
    """The place in a live widget where HTML is shown."""

    def __init__(self, html: str = "") -> None:
        super().__init__(_dom_classes=["tc-screen"])
        self.show(html)

    def show(self, html: str) -> None:
        self.value = str(scoped(html)) if html else ""


class Live(ipywidgets.VBox):
    """A column of widgets under our style sheets. `picture` draws what a saved notebook keeps."""

    def __init__(self, children: Iterable[ipywidgets.Widget], picture: Callable[[], View]) -> None:
        css = "".join(style_rules("views.css") + style_rules("widgets.css"))
        style = tag("style", Markup(css), onload=_ON_LOAD)
        sheet = ipywidgets.HTML(str(style), _dom_classes=["tc-hidden"])
        super().__init__([sheet, *children], _dom_classes=["tc-live"])
        self.picture = picture

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return (super()._repr_mimebundle_(**kwargs) or {}) | self.picture().bundle()


def button(label: str, action: Callable[[], object], tooltip: str = "") -> ipywidgets.Button:
    widget = ipywidgets.Button(description=label, tooltip=tooltip or label)
    widget.on_click(lambda _: action())
    return widget


def text_area(text: str, label: str, rows: int = 0, placeholder: str = "") -> ipywidgets.Textarea:
    """A field for code, by default as tall as its text."""
    rows = rows or min(max(text.count("\n") + 2, 5), 18)
    return ipywidgets.Textarea(text, description=label, rows=rows, placeholder=placeholder)


def box(css: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
    """Widgets laid out by a class of widgets.css, such as `tc-row` or `tc-column`."""
    return ipywidgets.Box(children, _dom_classes=css.split())


def set_visible(widget: ipywidgets.DOMWidget, visible: bool) -> None:
    (widget.remove_class if visible else widget.add_class)("tc-hidden")
