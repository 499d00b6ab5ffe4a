"""IR with line numbers and marks. A long listing is folded around the lines that matter."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from toycomp.report.findings import counted
from toycomp.scenarios import Line, Mark
from toycomp.views.highlight import highlight_ir_line, shorten
from toycomp.views.markup import Tone, aside, folded, join, tag, tint
from toycomp.views.view import View

FOLD_ABOVE = 40
"""Up to this many lines, a listing is shown whole."""
OMIT_ABOVE = 400
"""Beyond this many, what is folded is left out."""


class Sign(NamedTuple):
    """What a marked line has in its margin, and what that means."""

    symbol: str
    meaning: str
    tone: Tone


GONE = Sign("-", "gone or changed", "bad")
NEW = Sign("+", "new or changed", "good")
CHANGED = Sign("~", "changed", "note")
_SIGNS = {  # The first that a line has wins.
    Mark.CURRENT: Sign("▶", "current op", "note"),
    Mark.REPLACED: Sign("-", "replaced, but there until the commit", "plain"),
    Mark.CAST: Sign("◆", "cast", "warning"),
    Mark.NEW: Sign("+", "new", "good"),
}


def listing_view(lines: Sequence[Line], changed: Sign = CHANGED) -> View:
    """`changed` is the sign for lines that differ from those of the other listing."""
    width = len(str(len(lines)))
    shown = _lines_to_show(lines)
    html: list[str] = []
    text: list[str] = []
    for is_shown, group in groupby(lines, key=lambda line: line.number in shown):
        part = list(group)
        gap = f"{'⋯':>{width}}   {counted(len(part), 'line')}"
        if not is_shown and len(lines) > OMIT_ABOVE:
            html.append(tag("span", tag("small", f" {gap} left out"), "\n"))
            text.append(f"{gap} left out")
            continue
        rows = [_row(line, width, _sign(line, changed)) for line in part]
        body = Markup("".join(row.html for row in rows))
        html.append(body if is_shown else folded(f" {gap}", body))
        text += [row.text for row in rows]
    return View(tag("pre", *html, css="tc-code tc-listing"), "\n".join(text))


def plain_listing_view(text: str) -> View:
    """IR about which nothing is known but its text."""
    lines = text.rstrip("\n").split("\n")
    return listing_view([Line(number, line) for number, line in enumerate(lines, 1)])


def legend(*listings: tuple[Sequence[Line], Sign]) -> str:
    """What the signs in these listings mean."""
    signs = {_sign(line, changed): None for lines, changed in listings for line in lines}
    entries = [
        join([tag("code", sign.symbol), f" {sign.meaning}"]) for sign in signs if sign is not None
    ]
    return aside(join(entries, "\u2003")) if entries else ""


def _sign(line: Line, changed: Sign) -> Sign | None:
    if not line.marks:
        return None
    otherwise = changed if Mark.CHANGED in line.marks else None
    return next((sign for mark, sign in _SIGNS.items() if mark in line.marks), otherwise)


def _row(line: Line, width: int, sign: Sign | None) -> View:
    source = shorten(line.text)
    margin = f"{line.number:>{width}} {sign.symbol if sign else ' '} "
    replaced = Mark.REPLACED in line.marks
    blamed = Mark.BLAMED in line.marks
    remark = "to blame" if blamed else "illegal" if line.legality == "illegal" else ""

    op = source.lstrip(" ")
    indent = source[: len(source) - len(op)]
    code = f"<s>{highlight_ir_line(op)}</s>" if replaced else highlight_ir_line(op)
    badge = f" <em class=tc-bad>✗\u00a0{remark}</em>" if remark else ""
    style = f"--i:{min(len(margin) + len(indent) + 3, 24)}"
    if blamed:
        style += f";{tint('bad', 0.12)}"
    elif sign:
        style += f";{tint(sign.tone, 0.2 if Mark.CAST in line.marks else 0.12)}"
    hover = f' title="{escape(_ruling(line))}"' if line.rule else ""
    html = f'<span style="{style}"{hover}><small> {margin}</small>{indent}{code}{badge}\n</span>'
    notes = ", ".join(filter(None, [remark, "replaced" * replaced]))
    return View(Markup(html), margin + source + (f"  <- {notes}" if notes else ""))


def _ruling(line: Line) -> str:
    return shorten(f"{line.op}: {line.rule}".replace("`", ""))


def _lines_to_show(lines: Sequence[Line]) -> Collection[int]:
    if len(lines) <= FOLD_ABOVE:
        return range(len(lines) + 1)
    shown: set[int] = set()
    for number in _by_interest(lines):
        shown.update(range(max(number - 2, 1), min(number + 2, len(lines)) + 1))
        if len(shown) >= FOLD_ABOVE * 0.6:
            break
    # A fold takes a line itself, so a single line is never folded.
    edges = shown | {0, len(lines) + 1}
    return shown | {number + 1 for number in edges if number + 2 in edges}


def _by_interest(lines: Sequence[Line]) -> Iterator[int]:
    """Line numbers, the ones that a reader looks for first."""
    for mark in (Mark.CURRENT, Mark.BLAMED):
        yield from (line.number for line in lines if mark in line.marks)
    yield from (line.number for line in lines if line.legality == "illegal")
    for mark in (Mark.CAST, Mark.NEW, Mark.REPLACED, Mark.CHANGED):
        yield from (line.number for line in lines if mark in line.marks)
    yield from (line.number for line in lines)
