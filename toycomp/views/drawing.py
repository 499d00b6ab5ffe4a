"""The cast graph as DOT and as SVG. Words carry the meaning; shape and colour repeat it."""

import os
import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from pathlib import Path

import graphviz

from toycomp.report.casts import CastGraph, Fate, Kind
from toycomp.report.diagram import Diagram, Node, diagram
from toycomp.report.graph import Value

PAGE_WIDTH = 800
"""About what a notebook has room for, in pixels."""

# Each colour on a light page, and on a dark one. DOT has only the first.
_INK = "#1f2328", "#e6e9ed"
_QUIET = "#59636e", "#a5adb8"
_TYPE = "#0b6e63", "#62d0c0"
_OUTLINES_AND_FILLS = {
    "op": (("#8c959f", "#737c88"), ("#f6f8fa", "#22262c")),
    "argument": (("#2f7bd9", "#5a9cf0"), ("#eaf3ff", "#14263d")),
    "blamed": (("#c9222e", "#ff8078"), ("#ffefee", "#3a1a1a")),
    Fate.LIVE: (("#b57d0a", "#e3b341"), ("#fff6d9", "#352b10")),
    Fate.BUILT: (("#1a7f37", "#57c26b"), ("#e6f8ea", "#14301c")),
    Fate.CANCELLING: (("#8c959f", "#737c88"), ("#fefefe", "#151515")),
}
_COLOURS = dict([_INK, _QUIET, _TYPE, *(c for pair in _OUTLINES_AND_FILLS.values() for c in pair)])


def to_dot(graph: CastGraph, whole: bool = False) -> str:
    """The casts and their surroundings, or the `whole` program."""
    return dot_of(what_to_draw(graph, whole))


def to_svg(graph: CastGraph, whole: bool = False) -> str:
    return lay_out(to_dot(graph, whole))


def save_graph(graph: CastGraph, path: str | os.PathLike[str], whole: bool = False) -> None:
    """Write SVG or DOT, as the file's suffix says."""
    path = Path(path)
    draw = {".svg": to_svg, ".dot": to_dot, ".gv": to_dot}.get(path.suffix.lower())
    if draw is None:
        raise ValueError(f"Cannot tell the format of {path.name!r}: end it in .svg or .dot.")
    path.write_text(draw(graph, whole), encoding="utf-8")


def what_to_draw(graph: CastGraph, whole: bool) -> Diagram:
    """Ops that neither use nor give a value would only take up room."""
    picture = diagram(graph, whole)
    connected = {node for edge in picture.edges for node in (edge.source, edge.target)}
    return picture._replace(nodes=[n for n in picture.nodes if n.cast or n in connected])


def dot_of(picture: Diagram) -> str:
    # At this size Courier is a whole number of pixels wide, so Graphviz and browsers agree.
    font = {"fontname": "Courier", "fontcolor": _INK[0], "fontsize": "12.5"}
    dot = graphviz.Digraph(
        "casts",
        graph_attr={"bgcolor": "transparent", "ranksep": "0.25", "nodesep": "0.35", **font},
        node_attr={"shape": "box", "margin": "0.18,0.08", **font},
        edge_attr={**font, "fontcolor": _TYPE[0], "color": _QUIET[0], "arrowsize": "0.7"},
    )
    names = {node: f"n{number}" for number, node in enumerate(picture.nodes)}
    for node, name in names.items():
        dot.node(name, _label(node), **_look(node))
    for edge in picture.edges:
        label = f"<{_wrapped(edge.type)}>" if edge.type else None
        dot.edge(names[edge.source], names[edge.target], label)
    if note := footnote(picture):
        dot.attr(label=note, fontcolor=_QUIET[0])
    return dot.source


def footnote(picture: Diagram) -> str:
    if picture.left_out:
        return f"Not drawn: {picture.left_out:,} more."
    return "" if picture.nodes else "No casts."


def describe(node: Node) -> tuple[str, str]:
    """A node's title, and the remark under it."""
    title, remarks = node.label, [node.detail]
    if cast := node.cast:
        kind = "cast" if cast.kind is Kind.UNKNOWN else f"{cast.kind} cast"
        built = cast.fate is Fate.BUILT
        title, remarks = (title, [f"{kind}, built"]) if built else (kind, [str(cast.fate)])
    if node.blamed:
        remarks.insert(0, "TO BLAME")
    if lines := node.lines:
        first = ", ".join(map(str, lines[:3])) + (", ..." if len(lines) > 3 else "")
        remarks.append(f"line {first}" if len(lines) == 1 else f"lines {first}")
    times = f" ({node.count:,} alike)" if node.count > 1 else ""
    return title + times, " · ".join(filter(None, remarks))


def _label(node: Node) -> str:
    title, remark = describe(node)
    colour = _OUTLINES_AND_FILLS["blamed"][0] if node.blamed else _QUIET
    below = f'<br/><font point-size="11" color="{colour[0]}">{_text(remark) or " "}</font>'
    return f"<<b>{_text(title) or ' '}</b>{below}>"


def _look(node: Node) -> dict[str, str]:
    is_value = isinstance(node.subject, Value)
    role = node.cast.fate if node.cast else "argument" if is_value else "op"
    outline, fill = _OUTLINES_AND_FILLS["blamed" if node.blamed else role]
    style = "filled" + ",rounded" * bool(node.cast) + ",dashed" * (role is Fate.CANCELLING)
    look = {"color": outline[0], "fillcolor": fill[0], "style": style}
    if is_value:
        look["shape"] = "tab"
    if node.blamed:
        look["penwidth"] = "2.5"
    return look


def _wrapped(type: str) -> str:
    """A type beside its edge. Only one of several hundred characters is cut short."""
    lines = textwrap.wrap(type[:1000], 48, max_lines=10, placeholder=" ...")
    return "".join(f'  {_text(line)}  <br align="left"/>' for line in lines) or " "


def _text(text: str) -> str:
    """Text that stays text in an HTML label, where Graphviz also expands backslashes."""
    text = text if len(text) <= 64 else f"{text[:40]}...{text[-20:]}"
    printable = "".join(char if char.isprintable() else "?" for char in text)
    return escape(printable).replace("\\", "\\\\").replace("]", "&#93;")


@lru_cache(maxsize=64)
def lay_out(dot: str) -> str:
    """SVG that suits light and dark pages. Many chains abreast are turned on their side to fit."""
    svg = _run_graphviz(dot, "TB")
    if width_of(svg) > PAGE_WIDTH:
        svg = min(svg, _run_graphviz(dot, "LR"), key=width_of)
    svg = re.sub(r'<!--.*?-->|<title>.*?</title>| id="\w+" class="\w+"|\n', "", svg, flags=re.S)
    size, _, body = svg[svg.index("<svg") :].partition(">")
    # Graphviz measures in points, which a browser would enlarge by a third.
    size = size.replace('pt"', '"').replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"')
    body = body.replace(' xml:space="preserve"', "").replace(' font-family="Courier,monospace"', "")
    return f'{size} class="tc-graph" role="img" aria-label="The cast graph">{_style(body)}{body}'


def _style(body: str) -> str:
    rules = [
        "svg:root{color-scheme:light dark;background:light-dark(#fff,#111)}",
        '.tc-graph text{font-family:Menlo,Consolas,"Liberation Mono",Courier,monospace;'
        "white-space:pre}",
    ]
    for paint, light in sorted(set(re.findall(r'(fill|stroke)="(#\w+)"', body))):
        if dark := _COLOURS.get(light):
            rules.append(f'.tc-graph [{paint}="{light}"]{{{paint}:light-dark({light},{dark})}}')
    return f"<style>{''.join(rules)}</style>"


def width_of(svg: str) -> int:
    return int(re.findall(r' width="(\d+)', svg)[0])


def _run_graphviz(dot: str, direction: str) -> str:
    import pygraphviz  # Slow to load, and a run without casts never needs it.

    with _stderr_muted():
        graph = pygraphviz.AGraph(string=dot)
        graph.graph_attr["rankdir"] = direction
        return (graph.draw(format="svg_inline", prog="dot") or b"").decode()


@contextmanager
def _stderr_muted() -> Iterator[None]:
    """The Fontconfig in pygraphviz's wheel complains about the system's newer settings."""
    saved = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
