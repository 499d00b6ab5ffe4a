"""A program with switches: running it, why it failed, and the smallest change that mends it."""

from toycomp.scenarios.catalog import SCENARIOS
from toycomp.scenarios.controls import (
    Setup,
    legality,
    materialization,
    pass_option,
    passes,
    pattern,
    pattern_variants,
    type_rule,
)
from toycomp.scenarios.fix import Fix
from toycomp.scenarios.goal import Goal
from toycomp.scenarios.marks import Line, Mark, MarkedListing
from toycomp.scenarios.recording import record, record_pipeline
from toycomp.scenarios.run import Run, Verdict
from toycomp.scenarios.scenario import Scenario
from toycomp.scenarios.steps import Step, Steps
from toycomp.scenarios.switches import Group, Kind, ScenarioError, Settings, Switch

__all__ = [
    "SCENARIOS",
    "Fix",
    "Goal",
    "Group",
    "Kind",
    "Line",
    "Mark",
    "MarkedListing",
    "Run",
    "Scenario",
    "ScenarioError",
    "Settings",
    "Setup",
    "Step",
    "Steps",
    "Switch",
    "Verdict",
    "legality",
    "materialization",
    "pass_option",
    "passes",
    "pattern",
    "pattern_variants",
    "record",
    "record_pipeline",
    "type_rule",
]


def __getattr__(name: str) -> Scenario:
    """Each scenario of the catalogue by its name: `from toycomp.scenarios import still_live`."""
    if name in SCENARIOS:
        return SCENARIOS[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *SCENARIOS]
