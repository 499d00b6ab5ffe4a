import json
import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.explain.cases import NAMES, read
from tests.explain.shapes import SHAPES
from toycomp.conversion.collector import collector_paused
from toycomp.explain import UnusableInput, explain
from toycomp.report.diagram import diagram

SCRAPS = [
    *"{}()[]<>\"'%^#!:,=\\\n`",
    *("...", "//", "```\n", " to ", " -> ", "%0", "%0:2", "%0#1", " = ", "^bb1", "({", "x.y "),
    *("builtin.unrealized_conversion_cast", "bufferization.to_tensor", "<<NULL VALUE>>", "loc("),
    *("error: ", "note: see current operation: ", "note: see existing live user here: "),
    *("\n// IR Dump After A (a)\n", "\n// IR Dump Before B\n", "\nmodule {\n", "\n$ x-opt --"),
]


def exercise(text):
    try:
        result = explain(text)
    except UnusableInput as refusal:
        assert "\n" not in str(refusal)
        return
    assert result.summary in str(result)
    assert json.loads(json.dumps(result.as_json()))["live_casts"] == len(result.casts.live)
    assert len(diagram(result.casts).nodes) <= 60
    assert not (result.healthy and (result.findings or result.casts.casts or result.leftover_ops))


def damaged(random):
    name = random.choice(NAMES)
    text = "".join(random.sample([read(name), read(name, "error.txt")], 2))
    for _ in range(random.randint(1, 8)):
        start = random.randrange(len(text) + 1)
        end = start + random.choice([0, 1, 5, 40, 400])
        elsewhere = text[random.randrange(len(text) + 1) :][:150]
        text = text[:start] + random.choice([*SCRAPS, "", "", elsewhere, elsewhere]) + text[end:]
    return text


@pytest.mark.parametrize("count", [500, pytest.param(20_000, marks=pytest.mark.conformance)])
def test_damaged_pastes(count):
    for seed in range(count):
        exercise(damaged(random.Random(seed)))


@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=60))
def test_any_jumble(scraps):
    exercise("".join(scraps))


@collector_paused()  # It would run the finalizers of what other tests left behind.
def calls_made(text):
    """A measure of work that does not depend on how busy the machine is."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        exercise(text)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("shape", SHAPES)
def test_work_grows_linearly(shape):
    assert calls_made(SHAPES[shape](1200)) < 4.5 * calls_made(SHAPES[shape](300))
