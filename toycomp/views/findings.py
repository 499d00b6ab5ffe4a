"""Views of what went wrong: MLIR's diagnostics, our findings, and a fix."""

import re
import traceback
from collections.abc import Sequence

from markupsafe import Markup

from toycomp.report.findings import Finding, Mark
from toycomp.scenarios import Fix
from toycomp.views.highlight import highlight_ir_line, shorten
from toycomp.views.markup import (
    Tone,
    aside,
    bullets,
    capitalized,
    caption,
    code_block,
    code_line,
    join,
    panel,
    paragraph,
    tag,
    tint,
)
from toycomp.views.tracebacks import OUR_ERRORS
from toycomp.views.view import View, stack

MOST_MESSAGE_LINES = 40

_TONES: dict[str, Tone] = {"error": "bad", "warning": "warning", "note": "note"}


def message_view(title: str, message: str, tone: Tone) -> View:
    """A headline over a compiler's message, whose wording and carets are kept."""
    lines = [shorten(line) for line in message.strip("\n").splitlines()]
    if (more := len(lines) - MOST_MESSAGE_LINES) > 0:
        lines[MOST_MESSAGE_LINES:] = [f"… and {more:,} more lines"]
    text = "\n".join(lines)
    body = map(_message_line, lines)
    html = panel(title, code_block(*body, css="tc-message") if text else "", tone=tone)
    return View(html, f"{title}\n{text}".strip())


def error_view(error: BaseException, title: str = "This cannot run") -> View:
    """Our own errors explain themselves. Any other comes with the end of its traceback."""
    if isinstance(error, KeyboardInterrupt):
        return message_view(
            "Interrupted", "Nothing is lost. Change something, or try again.", "warning"
        )
    is_ours = isinstance(error, OUR_ERRORS)
    message = str(error) if is_ours else "".join(traceback.format_exception(error, limit=-2))
    return message_view(title, message, "bad")


def finding_view(finding: Finding) -> View:
    parts: list[str] = [_excerpt(finding.marks)] if finding.marks else []
    sections = {"Seen": finding.seen, "Inferred": finding.inferred, "What to try": finding.advice}
    for title, sentences in sections.items():
        if sentences:
            parts += [caption(title), bullets(map(capitalized, sentences))]
    if lesson := finding.lesson:
        parts.append(
            aside(join(["Lesson: ", tag("a", lesson.title, href=lesson.file, target="_blank")]))
        )
    html = panel(capitalized(finding.headline), *parts, tone=_TONES[finding.severity], quiet=True)
    return View(html, str(finding))


def findings_view(findings: Sequence[Finding]) -> View:
    if not findings:
        return View(paragraph("No findings."), "No findings.")
    return stack(*map(finding_view, findings))


def fix_view(fix: Fix) -> View:
    checks = [caption("Checked by running it"), bullets(fix.checks)]
    return View(panel("A verified fix", bullets(fix.edits), *checks, tone="good"), str(fix))


def _message_line(line: str) -> Markup:
    parts = re.split(r"\b(error:|note:|warning:)", line, maxsplit=1)
    if len(parts) == 3:
        return code_line(parts[0], tag("b", parts[1]), parts[2], hang=2)
    is_quoted_source = line.startswith(" ")
    return code_line(tag("span", line, css="tc-c") if is_quoted_source else line)


def _excerpt(marks: Sequence[Mark]) -> Markup:
    width = max(len(str(mark.line)) for mark in marks)
    rows = []
    for mark in marks:
        number = tag("small", f" {mark.line:>{width}} {'▶' if mark.primary else ' '} ")
        css, fill = ("tc-bad", tint("bad", 0.1)) if mark.primary else ("tc-c", "")
        label = tag("em", f"← {mark.label.replace('`', '')}", css=css) if mark.label else ""
        text = highlight_ir_line(mark.text)
        rows.append(code_line(number, text, " ", label, hang=width + 6, fill=fill))
    return code_block(*rows, css="tc-listing")
