"""The view of a trace: its own tree, with the outcomes picked out."""

import re

from toycomp.conversion.trace import Trace
from toycomp.views.highlight import shorten
from toycomp.views.markup import code_block, code_line, paragraph, tag
from toycomp.views.view import View

MOST_LINES = 300

_WORDS = re.compile(
    r"(?P<bad>\b(?:illegal|rolled back|aborted|still live)\b)"
    r"|(?P<good>\b(?:legal|applied)\b)"
    r"|(?P<k>\b[a-z_]\w*\.[\w.]*\w)"
    r"|(?P<c>[│├└─]+)"
    r"|(?P<text>\w+|.)",
    re.DOTALL,
)


def trace_view(trace: Trace | None) -> View:
    if trace is None:
        return View(paragraph("No conversion ran."), "No conversion ran.")
    lines = [shorten(line) for line in str(trace).split("\n")]
    if (more := len(lines) - MOST_LINES) > 0:
        lines[MOST_LINES:] = [f"… and {more:,} more lines; print(run.trace) shows them all."]
    return View(code_block(*map(_line, lines), css="tc-listing"), "\n".join(lines))


def _line(line: str) -> str:
    words = (
        word[0] if word.lastgroup == "text" else tag("span", word[0], css=f"tc-{word.lastgroup}")
        for word in _WORDS.finditer(line)
    )
    indent = len(line) - len(line.lstrip(" │├└─"))
    return code_line(" ", *words, hang=min(indent + 3, 40) if len(line) > 70 else 0)
