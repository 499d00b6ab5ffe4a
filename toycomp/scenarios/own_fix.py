"""A fix for a conversion of one's own. It has no switches, but its target's rules can be changed.

The findings say which rule to try. An op that should have been converted is never made legal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from xdsl.ir import Operation

from toycomp.conversion import ConversionError, Fate, Outcome, TypeConverter
from toycomp.ir import op_name
from toycomp.scenarios.controls import add_rule, has_legal_signature
from toycomp.scenarios.fix import Fix
from toycomp.scenarios.stages import Conversion, root_names
from toycomp.scenarios.switches import Settings

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run

MAX_RUNS = 20


class _NewRule(NamedTuple):
    name: str
    old: str
    new: str
    predicate: Callable[[Operation], bool] | None = None


def find_own_fix(run: Run, conversion: Conversion) -> Fix | None:
    """Breadth first, so that the first fix has the fewest new rules."""
    waiting = [[rule] for rule in _suggested(run, conversion)]
    for rules in islice(waiting, MAX_RUNS):
        changed = replace(conversion, target=conversion.target.copy())
        for rule in rules:
            add_rule(changed.target, rule.name, rule.new, rule.predicate)
        try:
            again = type(run)(run.input, [changed], run.goal)
        except ConversionError:
            continue  # A pattern that runs for the first time has a fault of its own.
        if again.goal_met and not again.findings and all(_took_effect(r, again) for r in rules):
            text = run.input.text or run.input.listing.text
            old = Settings({rule.name: rule.old for rule in rules}, text)
            return Fix(old, Settings({rule.name: rule.new for rule in rules}, text), again)
        taken = {rule.name for rule in rules}
        waiting += [[*rules, more] for more in _suggested(again, changed) if more.name not in taken]
    return None


def _suggested(run: Run, conversion: Conversion) -> Iterator[_NewRule]:
    rooted = {name: each for each in conversion.patterns for name in root_names(each)}
    for finding in (each for each in run.findings if each.ops):
        op = finding.ops[-1]
        action = conversion.target.get_op_action(op)
        if finding.cause == "module-not-legal" and action is None:
            yield _NewRule(op, "unknown", "legal")
        elif finding.cause == "created-op-not-legal" and action is None:
            dialect = op.partition(".")[0]
            being_lowered = any(name.startswith(f"{dialect}.") for name in rooted)
            yield _NewRule(op if being_lowered else dialect, "unknown", "legal")
        elif finding.cause in ("marked-legal", "updated-op-not-legal") and op in rooted:
            if action != "dynamic":
                predicate = _predicate(op, rooted[op].type_converter, run)
                yield _NewRule(op, action or "unknown", "dynamically legal", predicate)
            if action == "legal":
                yield _NewRule(op, action, "illegal")


def _predicate(op: str, converter: TypeConverter | None, run: Run) -> Callable[[Operation], bool]:
    if converter:
        return partial(has_legal_signature, converter) if op == "func.func" else converter.is_legal
    casts = (cast for trace in run.traces for cast in trace.casts if cast.fate is Fate.LIVE)
    old_types = {cast.original.type for cast in casts}
    return lambda op: old_types.isdisjoint(op.operand_types)


def _took_effect(rule: _NewRule, run: Run) -> bool:
    """A predicate that lets the op through as it is would only hide it."""
    attempts = (attempt for trace in run.traces for attempt in trace.all_attempts())
    applied = (op_name(each.op) for each in attempts if each.outcome is Outcome.APPLIED)
    return rule.predicate is None or rule.name in applied
