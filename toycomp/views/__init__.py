"""Everything that the learner sees. In IPython, importing this gives runs and their parts a view.

The names load on first use, since `toycomp explain --svg` needs `drawing` but not Jupyter or xDSL.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from toycomp.views.bench import workbench
    from toycomp.views.drawing import save_graph
    from toycomp.views.explanation import explain_box
    from toycomp.views.formatters import view_of
    from toycomp.views.panes import stepper
    from toycomp.views.picker import playground
    from toycomp.views.runs import show, show_code

__all__ = [
    "explain_box",
    "playground",
    "save_graph",
    "show",
    "show_code",
    "stepper",
    "view_of",
    "workbench",
]

_HOMES = {
    "explain_box": "explanation",
    "playground": "picker",
    "save_graph": "drawing",
    "show": "runs",
    "show_code": "runs",
    "stepper": "panes",
    "view_of": "formatters",
    "workbench": "bench",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    import_module(f"{__name__}.formatters").register(_shell)
