"""The pieces that every view is made of. A plain string is always text; only `Markup` is HTML.

A saved notebook may be shown without style sheets or classes (untrusted, or on GitHub). So the
markup reads well bare, and the little layout that it cannot do without is inline.
"""

import re
from collections.abc import Iterable
from typing import Literal

from markupsafe import Markup, escape

Tone = Literal["good", "warning", "bad", "note", "plain"]

# A sign for those who cannot see the colour, and a colour that suits both themes.
TONES: dict[Tone, tuple[str, str]] = {
    "good": ("✓", "46,160,67"),
    "warning": ("▲", "212,153,20"),
    "bad": ("✗", "229,72,77"),
    "note": ("", "56,139,253"),
    "plain": ("", "130,138,150"),
}


def join(parts: Iterable[str], separator: str = "") -> Markup:
    return Markup(escape(separator).join(map(escape, parts)))


def tag(name: str, *children: str, css: str = "", **attributes: str) -> Markup:
    """An element. `css` is its class; empty attributes are left out."""
    pairs = {"class": css, **attributes}.items()
    opening = "".join(f' {key}="{escape(value)}"' for key, value in pairs if value)
    return Markup(f"<{name}{opening}>{join(children)}</{name}>")


def prose(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    if isinstance(text, Markup):
        return text
    parts = re.split(r"`([^`\n]+)`", text)
    return join(tag("code", part) if index % 2 else part for index, part in enumerate(parts))


def paragraph(text: str) -> Markup:
    return tag("p", prose(text))


def aside(text: str) -> Markup:
    """A quiet remark, such as a legend."""
    return tag("p", tag("small", prose(text)), css="tc-aside")


def caption(text: str) -> Markup:
    return tag("div", tag("b", text), css="tc-caption")


def bullets(items: Iterable[str]) -> Markup:
    return tag("ul", *(tag("li", prose(item)) for item in items))


def folded(summary: str, *body: str) -> Markup:
    """Content that stays hidden until it is asked for, with or without a kernel."""
    return tag("details", tag("summary", prose(summary)), *body)


def tint(tone: Tone, strength: float) -> str:
    return f"background-color:rgba({TONES[tone][1]},{strength})"


def panel(title: str, *body: str, tone: Tone = "plain", quiet: bool = False) -> Markup:
    """A titled box. Plain strings in `body` become paragraphs. A `quiet` box is grey inside."""
    sign, colour = TONES[tone]
    fill = tint("plain", 0.05) if quiet else tint(tone, 0.07)
    badge = tag("span", f"{sign} ", css=f"tc-{tone}") if sign else ""
    return tag(
        "div",
        tag("div", badge, tag("b", prose(title)), css="tc-title") if title else "",
        *(part if isinstance(part, Markup) else paragraph(part) for part in body if part),
        css="tc-panel",
        style=f"border-left:3px solid rgb({colour});padding:8px 12px;{fill}",
    )


def code_block(*content: str, css: str = "") -> Markup:
    style = "font-size:12px;word-break:normal"
    return tag("pre", *content, css=f"tc-code {css}".strip(), style=style)


def code_line(*content: str, hang: int = 0, fill: str = "", title: str = "") -> Markup:
    """One line of a `code_block`. If it wraps, it goes on at column `hang`."""
    room = f"{hang * 0.6:g}em"  # JupyterLab's sanitizer does not know the unit `ch`.
    hanging = f"padding-left:{room};text-indent:-{room}" if hang else ""
    style = ";".join(filter(None, ["display:block", hanging, fill])) if hang or fill else ""
    return tag("span", *content, "\n", style=style, title=title)


def capitalized(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def columns(*cells: str) -> Markup:
    """Side by side, or one above the other where there is no room."""
    return tag(
        "div",
        *(tag("div", cell, style="flex:1 1 300px;min-width:0") for cell in cells),
        style="display:flex;flex-wrap:wrap;gap:12px",
    )


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> Markup:
    def row(name: str, cells: Iterable[str]) -> Markup:
        return tag("tr", *(tag(name, prose(cell)) for cell in cells))

    return tag("table", row("th", header), *(row("td", cells) for cells in rows), css="tc-table")
