"""The view of a cast graph."""

from markupsafe import Markup

from toycomp.report.casts import CastGraph, Fate, Kind
from toycomp.report.diagram import Diagram, Node
from toycomp.views.drawing import describe, dot_of, footnote, lay_out, what_to_draw, width_of
from toycomp.views.markup import aside, join, paragraph, prose, tag
from toycomp.views.view import View, download

_MEANINGS = {
    Kind.SOURCE: "A source cast goes back to the old type.",
    Kind.TARGET: "A target cast goes on to the new type.",
    Fate.LIVE: "Live: an op still needs it.",
    Fate.CANCELLING: "Cancelling: `reconcile-unrealized-casts` removes it.",
    Fate.BUILT: "Built: a materialization made it a real op.",
}


def graph_view(graph: CastGraph, whole: bool = False, downloads: bool = False) -> View:
    picture = what_to_draw(graph, whole)
    if not picture.nodes:
        return View(tag("div", paragraph("No casts."), css="tc-figure"), "No casts.")
    dot = dot_of(picture)
    svg = lay_out(dot)
    present = {word for cast in graph.casts for word in (cast.kind, cast.fate)}
    notes = [prose(meaning) for word, meaning in _MEANINGS.items() if word in present]
    if downloads:
        svg_link = download("SVG", "casts.svg", "image/svg+xml", svg)
        dot_link = download("DOT", "casts.dot", "text/vnd.graphviz", dot)
        notes.append(join(["Save as ", svg_link, " or ", dot_link, "."]))
    # A wide graph shrinks to fit while it stays legible, and scrolls beyond that.
    drawing = tag("div", Markup(svg), style=f"min-width:{width_of(svg) * 3 // 4}px")
    figure = tag("div", drawing, css="tc-figure")
    return View(figure + aside(join(notes, " ")), _as_text(picture))


def _as_text(picture: Diagram) -> str:
    def name(node: Node) -> str:
        return "{} [{}]".format(*describe(node))

    connected = {node for edge in picture.edges for node in (edge.source, edge.target)}
    lines = [f"{name(e.source)} --{e.type}--> {name(e.target)}" for e in picture.edges]
    lines += [name(node) for node in picture.nodes if node not in connected]
    return "\n".join(filter(None, [*lines, footnote(picture)]))
