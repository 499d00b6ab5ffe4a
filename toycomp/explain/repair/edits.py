"""How a mended pipeline differs from the user's: in sentences, as a cause, and in reverse."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from toycomp.explain.repair.pipeline import Pipeline, Step
from toycomp.report.findings import listed

SAME_WIDTH = "all passes must turn `index` into the same type"


@dataclass(frozen=True)
class Edit:
    kind: str
    """One of "add", "move", "nest", "option" and "remove"."""
    sentence: str
    step: Step | None = None
    """The pass as it is after the edit; for a removal, as it was."""


def edits_between(original: Pipeline, fixed: Pipeline) -> list[Edit]:
    edits: list[Edit] = []
    if fixed.root != original.root:
        sentence = f"Wrap the pipeline in `{fixed.root}(...)`: it must name the outermost op."
        edits.append(Edit("nest", sentence))
    for index, step in enumerate(fixed.steps):
        place = f"after `{fixed.steps[index - 1].name}`" if index else "at the start"
        for kind, reason in step.reasons.items():
            old = step if step.origin is None else original.steps[step.origin]
            edits.append(Edit(kind, f"{_action(kind, old, step, place)}: {reason}.", step))
    for step in _removed(original, fixed):
        sentence = f"Remove `{step.name}`: nothing that was tried works with it in the pipeline."
        edits.append(Edit("remove", sentence, step))
    return edits


def _removed(original: Pipeline, fixed: Pipeline) -> list[Step]:
    kept = {step.origin for step in fixed.steps}
    return [step for step in original.steps if step.origin not in kept]


def _action(kind: str, old: Step, step: Step, place: str) -> str:
    name = f"`{step.name}`"
    if kind == "add":
        return f"Add `{replace(step, nest=())}` {place}"
    if kind == "move":
        return f"Run {name} {place}"
    if kind == "nest":
        return f"Nest {name} under `{step.nest[-1]}`" if step.nest else f"Run {name} on the module"
    gained = [option for option in step.options if option not in old.options]
    dropped = [option for option in old.options if option not in step.options]
    if gained:
        return f"Set {listed(gained)} on {name}" + (f", not {listed(dropped)}" if dropped else "")
    return f"Drop {listed(dropped)} from {name}"


def cause_of(edits: list[Edit]) -> str:
    kinds = Counter(edit.kind for edit in edits)
    added = [edit.step.name for edit in edits if edit.step and edit.kind == "add"]
    if any(SAME_WIDTH in edit.sentence for edit in edits):
        return "index-bitwidth"
    if added == ["reconcile-unrealized-casts"] and len(edits) == 1:
        return "missing-reconcile"
    if kinds["remove"]:
        return "harmful-pass"
    if added:
        return "missing-pass" if len(added) == 1 else "missing-passes"
    return "pass-option" if kinds["option"] else "pass-nesting" if kinds["nest"] else "pass-order"


def undoings(original: Pipeline, fixed: Pipeline) -> Iterator[Pipeline]:
    """The fixed pipeline with one edit taken back, for each of its edits."""

    def put_back(step: Step, rest: Pipeline) -> Pipeline:
        earlier = [
            index + 1
            for index, other in enumerate(rest.steps)
            if other.origin in range(step.origin or 0) and "move" not in other.reasons
        ]
        return rest.inserting(max(earlier, default=0), step)

    for index, step in enumerate(fixed.steps):
        if step.origin is None:
            yield fixed.without(index)
            continue
        old = original.steps[step.origin]
        for kind in step.reasons:
            undone = replace(step, reasons={k: v for k, v in step.reasons.items() if k != kind})
            if kind == "move":
                yield put_back(undone, fixed.without(index))
            elif kind == "nest":
                yield fixed.with_step(index, replace(undone, nest=old.nest))
            else:
                yield fixed.with_step(index, replace(undone, options=old.options))
    for step in _removed(original, fixed):
        yield put_back(step, fixed)
