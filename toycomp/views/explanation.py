"""What `explain` found, and a box to paste into."""

from typing import Any

import ipywidgets

from toycomp.explain import Explanation, explain
from toycomp.explain.explanation import Status
from toycomp.explain.repair import Repair, RepairError, find_mlir_opt
from toycomp.report.findings import listed
from toycomp.report.source import UnusableInput, decode
from toycomp.views.findings import error_view, findings_view, message_view
from toycomp.views.graph import graph_view
from toycomp.views.highlight import code
from toycomp.views.listing import plain_listing_view
from toycomp.views.live import Live, Screen, box, button, text_area
from toycomp.views.markup import (
    Tone,
    aside,
    bullets,
    capitalized,
    caption,
    folded,
    join,
    panel,
    table,
    tag,
)
from toycomp.views.view import View

LONGEST_SHOWN = 200_000
"""An upload longer than this is explained, but not put in the field, which would crawl."""

_INVITATION = "Paste here, or upload a file: up to 10 MB either way."

_TONES: dict[Status, Tone] = {
    Status.HEALTHY: "good",
    Status.UNCLEAR: "warning",
    Status.PROBLEM: "bad",
}


def explanation_view(explanation: Explanation, downloads: bool = False) -> View:
    notes = [capitalized(note).rstrip(".") + "." for note in explanation.notes]
    if left := explanation.leftover_ops:
        notes.append(f"Not in `{explanation.target}` yet: {listed(left, limit=30)}.")
    headline = panel(explanation.summary, *map(aside, notes), tone=_TONES[explanation.status])
    parts = [tag("div", headline, css="tc-verdict", role="status")]
    if explanation.repair:
        parts.append(repair_view(explanation.repair).html)
    if explanation.findings:
        parts.append(findings_view(explanation.findings).html)
    if explanation.casts.casts:
        parts.append(graph_view(explanation.casts, downloads=downloads).html)
    return View(join(parts), str(explanation))


def repair_view(repair: Repair) -> View:
    rows = [(tag("code", s.name), str(s.ops.total()), str(s.casts), s.note) for s in repair.story]
    story = table(["After", "Ops", "Casts", ""], rows)
    body = [aside(note) for note in repair.notes]
    if repair.command:
        body[:0] = [bullets(edit.sentence for edit in repair.edits), code(repair.command, "bash")]
    parts = [
        panel(
            repair.summary, *body, tone="good" if repair.command or repair.healthy else "warning"
        ),
        tag("div", caption("Your pipeline, pass by pass"), story),
        message_view("What mlir-opt said", repair.error, "plain").html if repair.error else "",
        folded("The IR at which your pipeline ended", plain_listing_view(repair.stuck_ir).html),
    ]
    return View(join(parts), str(repair))


def explain_box(text: str = "", pipeline: str = "", mlir_opt: str | None = None) -> "ExplainBox":
    """A box to paste or upload IR, a dump or a log into. `text` and `pipeline` fill it in."""
    return ExplainBox(text, pipeline, mlir_opt)


class ExplainBox(Live):
    explanation: Explanation | None = None

    def __init__(self, text: str, pipeline: str, mlir_opt: str | None) -> None:
        self._mlir_opt = mlir_opt
        self._long_upload = ""
        self._view = View(
            aside("Run the notebook for a box to paste into."), "A box to paste into."
        )
        self.text = text_area(text, "Your IR, dump or error log", 10, _INVITATION)
        self.pipeline = text_area(
            pipeline,
            "mlir-opt arguments to run on it and mend (optional)",
            4 if pipeline else 2,
            "--convert-arith-to-llvm --convert-func-to-llvm",
        )
        self.target = ipywidgets.Text(description="Target dialect", placeholder="inferred")
        self.upload = ipywidgets.FileUpload(description="Upload a file")
        self.upload.observe(self._uploaded, "value")
        self.result = Screen()
        actions = box("tc-row", button("Explain", self.explain), self.upload, self.target)
        children = [self.text, self.pipeline, Screen(self._about_mlir_opt()), actions, self.result]
        super().__init__(children, lambda: self._view)
        if text:
            self.explain()

    def explain(self) -> None:
        self._progress("Reading…")
        try:
            self.explanation = explain(
                self.text.value or self._long_upload,
                target=self.target.value.strip() or None,
                pipeline=self.pipeline.value.strip() or None,
                mlir_opt=self._mlir_opt,
                progress=self._progress,
            )
        except (Exception, KeyboardInterrupt) as error:  # Or it would say "Reading…" for ever.
            self._refuse(error)
        else:
            self._view = explanation_view(self.explanation)
            self.result.show(explanation_view(self.explanation, downloads=True).html)

    def _uploaded(self, change: Any) -> None:
        if not change.new:
            return
        (file,) = change.new
        self.upload.value = ()  # So that the same file can be uploaded again.
        try:
            text = decode(bytes(file.content))
        except UnusableInput as error:
            self._refuse(error)
            return
        is_long = len(text) > LONGEST_SHOWN
        self.text.value, self._long_upload = ("", text) if is_long else (text, "")
        self.text.placeholder = (
            f"{file.name} is loaded, but too long to show" if is_long else _INVITATION
        )
        self.explain()

    def _progress(self, message: str) -> None:
        self.result.show(tag("div", panel("", message, tone="note"), role="status"))

    def _refuse(self, error: BaseException) -> None:
        self.explanation = None
        self._view = error_view(error, "This cannot be explained")
        self.result.show(self._view.html)

    def _about_mlir_opt(self) -> str:
        try:
            return aside(f"Arguments are run with `{find_mlir_opt(self._mlir_opt)}`.")
        except RepairError as error:
            return aside(f"Pasting works as it is, but arguments cannot be run here: {error}")
