"""Whatever the switches say, nothing raises, a miss has a finding, and a fix works."""

import functools
import itertools
import math
import random

import pytest

from toycomp.dialects import interpret, parse
from toycomp.scenarios import SCENARIOS, Kind, Verdict


def values_of(switch):
    if switch.kind is not Kind.SEQUENCE:
        return switch.options
    sizes = range(len(switch.options) + 1)
    return [each for size in sizes for each in itertools.permutations(switch.options, size)]


def combinations(scenario, limit):
    """All of them or, if there are more than `limit`, a seeded sample."""
    choices = {switch.key: values_of(switch) for switch in scenario.switches}
    total = math.prod(map(len, choices.values()))
    for number in random.Random(scenario.name).sample(range(total), min(total, limit)):
        changes = {}
        for key, values in choices.items():
            number, index = divmod(number, len(values))
            changes[key] = values[index]
        yield scenario.settings(changes)


def check(scenario, settings):
    run = scenario.run(settings)
    assert run.summary and run.before.lines and run.after.lines
    assert bool(run.message) == (run.verdict is Verdict.FAILED)
    assert len(run.casts.casts) >= run.after.text.count("unrealized_conversion_cast")
    assert run.steps[len(run.steps) // 2].listing.lines
    assert run.as_cpp() and run.as_python()
    if run.goal_met:
        assert run.fix() is None
        return
    assert run.findings, (settings, run.misses)
    assert all(each.headline and each.seen and each.advice for each in run.findings), settings
    fix = run.fix()
    assert fix is not None, settings
    text = fix.run.after.text
    assert fix.run.success and "unrealized_conversion_cast" not in text
    module = parse(text)
    assert not any(map(scenario.goal.rejects, module.walk()))
    if run.input.output is not None:
        assert interpret(module, run.input.functions) == run.input.output
    assert fix.changes.get("buildMaterializations") is not False


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("limit", [5, pytest.param(2000, marks=pytest.mark.conformance)])
def test_combinations(name, limit, monkeypatch):
    scenario = SCENARIOS[name]
    # A run is a pure function of its settings, and the searches ask for the same ones again.
    monkeypatch.setattr(scenario, "run", functools.lru_cache(maxsize=10_000)(scenario.run))
    for settings in combinations(scenario, limit):
        check(scenario, settings)
