"""Which view each kind of value gets when it ends a cell."""

from collections.abc import Callable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from xdsl.ir import Operation

from toycomp.conversion import ConversionResult
from toycomp.conversion.trace import Trace
from toycomp.explain import Explanation
from toycomp.explain.repair import Repair
from toycomp.ir import Listing
from toycomp.report.casts import CastGraph
from toycomp.report.findings import Finding, Findings
from toycomp.scenarios import Fix, MarkedListing, Run, Step, Steps
from toycomp.views.explanation import explanation_view, repair_view
from toycomp.views.findings import finding_view, findings_view, fix_view
from toycomp.views.graph import graph_view
from toycomp.views.listing import listing_view, plain_listing_view
from toycomp.views.panes import stepper
from toycomp.views.runs import result_view, show
from toycomp.views.steps import step_view, story_view
from toycomp.views.trace import trace_view
from toycomp.views.tracebacks import OUR_ERRORS, show_briefly
from toycomp.views.view import View

_VIEWS: dict[type, Callable[[Any], View]] = {
    Run: show,
    CastGraph: graph_view,
    Trace: trace_view,
    Step: step_view,
    Steps: story_view,
    Finding: finding_view,
    Findings: findings_view,
    Fix: fix_view,
    MarkedListing: lambda listing: listing_view(listing.lines),
    Listing: lambda listing: plain_listing_view(listing.text),
    Operation: lambda op: plain_listing_view(Listing(op).text),
    ConversionResult: result_view,
    Explanation: explanation_view,
    Repair: repair_view,
}


def view_of(value: object) -> View:
    """The static view of a run, or of any part of one."""
    for cls, view in _VIEWS.items():
        if isinstance(value, cls):
            return view(value)
    raise TypeError(f"There is no view of a {type(value).__name__}.")


def register(shell: InteractiveShell) -> None:
    formatter: Any = shell.display_formatter
    for cls in _VIEWS:
        formatter.mimebundle_formatter.for_type(cls, _bundle)
    # IPython's own printer for tuples would take precedence over the bundle's text.
    formatter.formatters["text/plain"].for_type(Findings, lambda it, out, _: out.text(str(it)))
    shell.set_custom_exc(OUR_ERRORS, show_briefly)


def _bundle(value: object) -> dict[str, Any]:
    if isinstance(value, Steps):
        return stepper(value)._repr_mimebundle_()
    return view_of(value).bundle()
