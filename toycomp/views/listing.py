"""IR with line numbers and marks. A long listing is folded around the lines that matter."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from toycomp.report.findings import counted
from toycomp.scenarios import Line, Mark
from toycomp.views.highlight import TYPE_WITH_PARAMETERS, highlight_ir_line, shorten
from toycomp.views.markup import Tone, aside, code_block, code_line, folded, join, tag, tint
from toycomp.views.view import View

FOLD_ABOVE = 40
"""Up to this many lines, a listing is shown whole."""
OMIT_ABOVE = 400
"""Beyond this many, what is folded is left out."""
_NEVER_WRAPS = 32
_LONG_TYPE = 50
_TYPE = re.compile(TYPE_WITH_PARAMETERS)


class Sign(NamedTuple):
    """What a marked line has in its margin, and what that means."""

    symbol: str
    meaning: str
    tone: Tone
    strength: float = 0.12


GONE = Sign("-", "gone or changed", "bad")
NEW = Sign("+", "new or changed", "good")
CHANGED = Sign("~", "changed", "note")
_SIGNS = {  # The first that a line has wins.
    Mark.CURRENT: Sign("▶", "current op", "note"),
    Mark.REPLACED: Sign("-", "replaced, but there until the commit", "plain"),
    Mark.CAST: Sign("◆", "cast", "warning", 0.2),
    Mark.NEW: Sign("+", "new", "good"),
}


def listing_view(lines: Sequence[Line], changed: Sign = CHANGED) -> View:
    """`changed` is the sign for lines that differ from those of the other listing."""
    width = len(str(len(lines)))
    shown = _lines_to_show(lines)
    aliases = _aliases(line for line in lines if len(lines) <= OMIT_ABOVE or line.number in shown)
    html: list[str] = []
    text: list[str] = []
    for is_shown, group in groupby(lines, key=lambda line: line.number in shown):
        part = list(group)
        gap = f"{'⋯':>{width}}   {counted(len(part), 'line')}"
        if not is_shown and len(lines) > OMIT_ABOVE:
            html.append(code_line(tag("small", f" {gap} left out")))
            text.append(f"{gap} left out")
            continue
        rows = [_row(line, width, _sign(line, changed), aliases) for line in part]
        body = join(row.html for row in rows)
        html.append(body if is_shown else folded(f"{counted(len(part), 'line')} folded", body))
        text += [row.text for row in rows]
    for type, alias in aliases.items():
        definition = highlight_ir_line(f"{alias} = {type}")
        html.append(
            code_line(tag("small", " where "), definition, hang=9, fill=tint("plain", 0.08))
        )
    return View(code_block(*html, css="tc-listing"), "\n".join(text))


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


def _aliases(lines: Iterable[Line]) -> dict[str, str]:
    """Short names for long types that repeat, as a memref's descriptor does after lowering."""
    types = Counter(type for line in lines for type in _TYPE.findall(shorten(line.text)))
    long = (type for type, uses in types.items() if len(type) > _LONG_TYPE and uses > 2)
    return {type: f"!type{number}" for number, type in enumerate(long, 1)}


def _row(line: Line, width: int, sign: Sign | None, aliases: dict[str, str]) -> View:
    source = shorten(line.text)
    margin = f"{line.number:>{width}} {sign.symbol if sign else ' '} "
    replaced = Mark.REPLACED in line.marks
    blamed = Mark.BLAMED in line.marks
    remark = "to blame" if blamed else "illegal" if line.legality == "illegal" else ""

    op = source.lstrip(" ")
    indent = source[: len(source) - len(op)]
    if aliases:
        op = _TYPE.sub(lambda type: aliases.get(type[0], type[0]), op)
    code = tag("s", highlight_ir_line(op)) if replaced else highlight_ir_line(op)
    html = code_line(
        tag("small", f" {margin}"),
        indent,
        code,
        join([" ", tag("em", f"✗\u00a0{remark}", css="tc-bad")]) if remark else "",
        hang=min(len(margin + indent) + 3, 24) if len(indent + op + remark) > _NEVER_WRAPS else 0,
        fill=tint("bad", 0.12) if blamed else tint(sign.tone, sign.strength) if sign else "",
        title=shorten(f"{line.op}: {line.rule}".replace("`", "")) if line.rule else "",
    )
    notes = ", ".join(filter(None, [remark, "replaced" * replaced]))
    return View(html, margin + source + (f"  <- {notes}" if notes else ""))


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
