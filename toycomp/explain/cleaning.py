"""Undoes what terminals, test runners, browsers and word processors do to a log."""

import html
import re
from collections import Counter

from toycomp.explain.syntax import DOTTED, HEAD, RESULTS
from toycomp.report.source import with_plain_line_ends

_TYPOGRAPHY = {
    "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u2026": "...", "\u2192": "->",
    "\u2013": "--", "\u2014": "--", "\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "",
}  # fmt: skip
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PREFIXED_OP = re.compile(rf'\s*+([^\s%{{}}^/][^%{{}}]{{0,120}}+){RESULTS} = "?{DOTTED}')
_PREFIXED_DIAGNOSTIC = re.compile(
    r"\s*+(\S.{0,120}?)\s++(?:\^~*+\s*$|(?:\S++(?<=[\d)]:) )?(?:error|note): )"
)
_OWN_START = re.compile(r"\s*$|\s*(?:\}|\^|//|```|[#!]\S+ = )|\S*:\d+:(?:\d+:)? |(?:error|note): ")
_TERMINAL_WIDTHS = (80, 100, 120)


def cleaned_lines(text: str) -> list[str]:
    """The lines as the compiler printed them. Each keeps its number, escaped line ends apart."""
    text = _COLOUR.sub("", with_plain_line_ends(text))
    for fancy, plain in _TYPOGRAPHY.items():
        text = text.replace(fancy, plain)
    if "&gt;" in text or "&quot;" in text or "&#39;" in text:
        text = html.unescape(text)
    lines = text.split("\n")
    if "\\n" in text:
        lines = [part for line in lines for part in _unescaped(line).split("\n")]
    return _unwrapped(lines, _without_prefixes(lines))


def _unescaped(line: str) -> str:
    """Python shows a subprocess's stderr, and JSON any text, as one escaped string."""
    if "\\n" not in line or HEAD.match(line) or not re.search(r"error: |IR Dump|%\w+ = ", line):
        return line
    line = re.sub(r"""(?:\bb|std(?:out|err)=b?)['"]""", "\n", line, count=1)
    escapes = {"n": "\n", "t": "\t", "r": ""}
    return re.sub(r"""\\([ntr'"\\])""", lambda found: escapes.get(found[1], found[1]), line)


def _without_prefixes(lines: list[str]) -> list[str]:
    """Every runner has its own prefix, so learn it from what stands before an op or an error."""
    shapes: Counter[str] = Counter()
    for line in lines:
        found = _PREFIXED_OP.match(line)
        if ("^" in line or "error: " in line or "note: " in line) and not HEAD.match(line):
            found = _PREFIXED_DIAGNOSTIC.match(line) or found
        if found and not re.search(r"//|(?:error|note):|operation:|here:|#\d+:|\S:\d+:$", found[1]):
            shape = re.sub(r"(?:\\\s)+", r"\\s+", re.escape(found[1].strip()))
            shapes[re.sub(r"\d+", r"\\d++", shape)] += 1
    if not shapes:
        return lines
    common = sorted((shape for shape, _ in shapes.most_common(8)), key=len, reverse=True)
    prefix = re.compile(rf"\s*+(?:{'|'.join(common)})(?:\s|$|(?=%))")
    return [line[found.end() :] if (found := prefix.match(line)) else line for line in lines]


def _unwrapped(printed: list[str], lines: list[str]) -> list[str]:
    """Joins lines that a terminal broke at its edge. Breaks between words need no joining."""
    width = max((len(line) for line in printed if "%" in line or "error" in line), default=0)
    if not 40 <= width <= 400:
        return lines
    near_edge = [index for index, line in enumerate(printed[:-1]) if 0 <= width - len(line) < 20]
    broken = [
        index
        for index in near_edge
        if lines[index + 1] == printed[index + 1] and not _starts_afresh(lines[index + 1])
    ]
    # One short of the edge: the last character was a space, and it was trimmed.
    at_edge = [index for index in broken if len(printed[index]) >= width - 1]
    if len(at_edge) < max(0.8 * len(broken), 1 if width in _TERMINAL_WIDTHS else 4):
        return lines
    parts = [[line] for line in lines]
    first: dict[int, int] = {}
    for index in at_edge:
        first[index + 1] = first.get(index, index)
        parts[first[index + 1]] += [" " * (width - len(printed[index])), lines[index + 1]]
        parts[index + 1] = []
    return ["".join(each) for each in parts]


def _starts_afresh(line: str) -> bool:
    head = HEAD.match(line)
    is_op = head and (head[1] or line[:1] in " \t" or line[head.end() :][:2] in (" %", " ^", " @"))
    return bool(is_op or _OWN_START.match(line))
