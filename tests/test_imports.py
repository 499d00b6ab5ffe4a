"""Imports run one way."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "toycomp"
# A package imports only from those after it.
LAYERS = [
    "cli",
    "exercises",
    "views",
    "scenarios",
    "lowerings",
    "explain",
    "conversion",
    "dialects",
    "ir",
    "report",
]
JUPYTER = {"IPython", "ipykernel", "ipywidgets", "jupyter_server", "jupyterlab", "traitlets"}
GRAPHVIZ = {"graphviz", "pygraphviz"}


def modules(layer):
    """Each module of the layer, by its dotted name, with its file."""
    for path in sorted((PACKAGE / layer).rglob("*.py")):
        yield ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts), path


def imports(module, path):
    """All that the module imports: in functions and for type checking too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{source}.{alias.name}" for alias in node.names)


def forbidden(layer):
    names = {"tests", "benchmarks", *(f"toycomp.{up}" for up in LAYERS[: LAYERS.index(layer)])}
    if layer not in ("cli", "views"):
        names |= JUPYTER | GRAPHVIZ
    if layer in ("explain", "report"):
        names |= {"xdsl", "toycomp.conversion", "toycomp.dialects", "toycomp.ir"}
    if layer == "conversion":  # Any xDSL project can use it.
        names.add("toycomp.dialects")
    return tuple(f"{name}." for name in names)


def test_every_package_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_what_it_may(layer):
    found = [(module, name) for module, path in modules(layer) for name in imports(module, path)]
    assert found
    assert [pair for pair in found if f"{pair[1]}.".startswith(forbidden(layer))] == []


def test_explain_loads_neither_xdsl_nor_jupyter():
    names = [name for layer in ("explain", "report") for name, _ in modules(layer)]
    names += ["toycomp.cli.explain", "toycomp.views.drawing"]
    script = f"import sys, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"xdsl", *JUPYTER} & set(loaded) == set()
