"""What both languages need to know about a set-up."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterable
from dataclasses import fields
from functools import partial
from typing import Any

from toycomp.conversion import Rule, TypeConverter, populate_scf_structural_type_conversion_target
from toycomp.scenarios.stages import Conversion


def converter_names(conversion: Conversion) -> dict[TypeConverter, str]:
    """A variable for each type converter that a pattern or a predicate holds."""
    held: list[object] = [pattern.type_converter for pattern in conversion.patterns]
    for rule in conversion.target.rules:
        held += [*_held_by(rule.predicate), _scf_converter(rule)]
    found = dict.fromkeys(each for each in held if isinstance(each, TypeConverter))
    return {each: f"converter{n if n > 1 else ''}" for n, each in enumerate(found, 1)}


def target_rules(conversion: Conversion) -> list[Rule | TypeConverter]:
    """The target's rules. Those that the stock `scf` function added give way to its converter."""
    rules: list[Rule | TypeConverter] = []
    for rule in conversion.target.rules:
        converter = _scf_converter(rule)
        if converter is None or converter not in rules[-1:]:
            rules.append(converter or rule)
    return rules


def _scf_converter(rule: Rule) -> TypeConverter | None:
    maker = populate_scf_structural_type_conversion_target.__name__
    if rule.predicate and getattr(rule.predicate, "__qualname__", "").startswith(maker):
        return inspect.getclosurevars(rule.predicate).nonlocals["converter"]
    return None


def _held_by(function: object) -> Iterable[object]:
    return function.args if isinstance(function, partial) else [getattr(function, "__self__", None)]


def changed_fields(instance: Any) -> dict[str, Any]:
    """The fields of a config or a pass that differ from their defaults."""
    return {
        field.name: value
        for field in fields(instance)
        if (value := getattr(instance, field.name)) != field.default and field.name != "listener"
    }


def lambda_source(function: Any) -> str | None:
    """The text of a lambda, if it can be told from the others on its line."""
    if getattr(function, "__name__", "") != "<lambda>":
        return None
    try:
        tree = ast.parse("".join(inspect.findsource(function)[0]))
    except (OSError, SyntaxError):
        return None
    line = function.__code__.co_firstlineno
    found = [n for n in ast.walk(tree) if isinstance(n, ast.Lambda) and n.lineno == line]
    return ast.unparse(found[0]) if len(found) == 1 else None
