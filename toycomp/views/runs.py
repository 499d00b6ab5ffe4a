"""Views of a run. `show` picks among them by name."""

from collections.abc import Callable, Iterable

from toycomp.conversion import ConversionResult
from toycomp.conversion.names import describe
from toycomp.ir import Listing
from toycomp.scenarios import Run, Verdict
from toycomp.views.findings import findings_view, message_view
from toycomp.views.graph import graph_view
from toycomp.views.highlight import Language, code
from toycomp.views.listing import GONE, NEW, legend, listing_view, plain_listing_view
from toycomp.views.markup import Tone, caption, columns, folded, join, table, tag
from toycomp.views.steps import story_view
from toycomp.views.trace import trace_view
from toycomp.views.view import View, stack

MOST_RULINGS = 40

_TONES: dict[Verdict, Tone] = {
    Verdict.CLEAN: "good",
    Verdict.CASTS_LEFT: "warning",
    Verdict.UNCHANGED: "warning",
    Verdict.INVALID: "bad",
    Verdict.FAILED: "bad",
}


def verdict_view(run: Run) -> View:
    message = str(run.fault) if run.verdict is Verdict.INVALID else run.message
    view = message_view(run.summary, message, _TONES[run.verdict])
    return View(tag("div", view.html, css="tc-verdict", role="status"), view.text)


def before_view(run: Run) -> View:
    return titled("Before", listing_view(run.before.lines, GONE))


def after_view(run: Run) -> View:
    return titled("After", listing_view(run.after.lines, NEW))


def ir_view(run: Run) -> View:
    before, after = before_view(run), after_view(run)
    signs = legend((run.before.lines, GONE), (run.after.lines, NEW))
    rulings = legality_view(run)
    # Hovering needs a mouse, so the same rulings are also a key press away.
    unfold = folded("Legality of each op, and its rule", rulings.html) if rulings.text else ""
    html = join([columns(before.html, after.html), signs, unfold])
    return View(html, stack(before, after).text)


def legality_view(run: Run) -> View:
    lines = (*run.before.lines, *run.after.lines)
    rows = list({(line.op, line.rule): None for line in lines if line.rule})
    if len(rows) > MOST_RULINGS:
        rows[MOST_RULINGS:] = [("…", f"and {len(rows) - MOST_RULINGS:,} more")]
    html = table(["Op", "Ruling"], ((tag("code", op), rule) for op, rule in rows))
    return View(html, "\n".join(f"{op}: {rule}" for op, rule in rows))


def result_view(result: ConversionResult) -> View:
    """What `apply_partial_conversion` and its like return."""
    message = "\n".join(map(str, result.diagnostics))
    title, tone = ("Success.", "good") if result.success else ("Failure.", "bad")
    return stack(
        message_view(title, message, tone), plain_listing_view(Listing(result.module).text)
    )


def show_code(text: str, language: Language = "mlir") -> View:
    """Highlighted `mlir`, `python`, `cpp` or `bash`."""
    return View(code(text, language), text.strip("\n"))


def titled(title: str, view: View) -> View:
    return View(tag("div", caption(title), view.html), f"{title}:\n{view.text}")


VIEWS: dict[str, Callable[[Run], View]] = {
    "verdict": verdict_view,
    "ir": ir_view,
    "before": before_view,
    "after": after_view,
    "legality": legality_view,
    "graph": lambda run: graph_view(run.casts),
    "steps": lambda run: story_view(run.steps),
    "trace": lambda run: trace_view(run.trace),
    "why": lambda run: findings_view(run.findings),
    "cpp": lambda run: show_code(run.as_cpp(), "cpp"),
    "python": lambda run: show_code(run.as_python(), "python"),
    "code": lambda run: show(run, "cpp", "python"),
}


def show(run: Run, *panes: str) -> View:
    """Some panes of a run, one below the other: by default the verdict, and the IR."""
    if not isinstance(run, Run):
        raise TypeError(
            f"show() takes a run, from scenario.run() or record(...), not {describe(run)}."
        )
    if not all(isinstance(pane, str) for pane in panes):
        raise TypeError('Name the panes one by one, as in show(run, "verdict", "graph").')
    check_panes(panes, VIEWS)
    return stack(*(VIEWS[pane](run) for pane in panes or ("verdict", "ir")))


def check_panes(panes: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for pane in panes:
        if pane not in known:
            raise ValueError(f"There is no pane {pane!r}. The panes are: {', '.join(known)}.")
