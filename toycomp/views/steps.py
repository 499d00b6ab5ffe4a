"""Views of the driver's steps: one at a time, or all as a story."""

from toycomp.scenarios import Step, Steps
from toycomp.views.listing import CHANGED, legend, listing_view
from toycomp.views.markup import aside, caption, folded, join, panel, prose, table, tag
from toycomp.views.view import View

MOST_SENTENCES = 100


def step_view(step: Step, title: str = "", previous: Step | str = "") -> View:
    """The sentence beside the IR. `previous` is the step before, or only its sentence."""
    lines = step.listing.lines
    listing = listing_view(lines)
    told = [panel(title, step.sentence, tone="note")]
    text = [f"{title}: {step.sentence}" if title else step.sentence]
    if step.counts:
        rows = _counts(step, previous if isinstance(previous, Step) else step)
        told.append(table(["Ops", "Count", "Change"], rows))
        text.append(", ".join(f"{name} {number}" for name, number, _ in rows))
    elif isinstance(previous, str) and previous:
        told += [caption("The step before"), aside(previous)]
    html = tag(
        "div",
        tag("div", *told, css="tc-step", role="status", style="flex:1 1 220px;padding-top:3px"),
        tag("div", listing.html, legend((lines, CHANGED)), style="flex:3 1 380px;min-width:0"),
        style="display:flex;flex-wrap:wrap;gap:12px",
    )
    return View(html, "\n".join([*text, listing.text]))


def numbered_step_view(steps: Steps, index: int) -> View:
    step, previous = steps[index], ""
    if index:  # Listing a step costs a run, which only a pipeline's counts are worth.
        previous = steps[index - 1] if step.counts else steps.sentences[index - 1]
    return step_view(step, f"Step {index} of {len(steps) - 1}", previous)


def story_view(steps: Steps) -> View:
    sentences = steps.sentences[:MOST_SENTENCES]
    html = [tag("ol", *(tag("li", prose(sentence)) for sentence in sentences), start="0")]
    text = [f"{number}. {sentence}" for number, sentence in enumerate(sentences)]
    if more := len(steps) - len(sentences):
        text.append(f"… and {more:,} more steps.")
        html.append(aside(text[-1]))
    return View(join(html), "\n".join(text))


def stepper_picture(steps: Steps, index: int) -> View:
    """For a reader who cannot step: one step, and the sentences of all."""
    step, story = numbered_step_view(steps, index), story_view(steps)
    return View(step.html + folded("All the steps", story.html), f"{step.text}\n\n{story.text}")


def _counts(step: Step, earlier: Step) -> list[tuple[str, str, str]]:
    dialects = sorted({*step.counts, *earlier.counts})
    rows = [(name, step.counts.get(name, 0), earlier.counts.get(name, 0)) for name in dialects]
    rows.append(("casts", step.casts, earlier.casts))
    return [(name, str(now), f"{now - was:+}" if now != was else "") for name, now, was in rows]
