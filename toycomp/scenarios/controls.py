"""The kinds of switch that scenarios are made of. Each one's default is its broken value."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from xdsl.ir import Attribute, Operation
from xdsl.passes import ModulePass

from toycomp.conversion import ConversionConfig, ConversionPattern, ConversionTarget, TypeConverter
from toycomp.conversion.names import describe
from toycomp.lowerings.conversion_pass import MODES
from toycomp.scenarios.switches import Group, Option, ScenarioError, Switch

LEGALITIES = ("legal", "dynamically legal", "illegal", "unknown")


def keep_type(type: Attribute) -> Attribute:
    """The rule for every type that no other rule claims. MLIR has none built in."""
    return type


def has_legal_signature(converter: TypeConverter, op: Any) -> bool:
    """Legal once the types of its signature are."""
    return converter.is_signature_legal(op.function_type)


@dataclass
class Setup:
    """What the switches fill in, afresh for each run."""

    converter: TypeConverter = field(default_factory=TypeConverter)
    target: ConversionTarget = field(default_factory=ConversionTarget)
    patterns: list[ConversionPattern] = field(default_factory=list[ConversionPattern])
    mode: str = "partial"
    config: ConversionConfig = field(default_factory=ConversionConfig)
    passes: list[ModulePass] = field(default_factory=list[ModulePass])


def add_rule(target: ConversionTarget, name: str, legality: str, predicate: Any = None) -> None:
    """One of `LEGALITIES`, for an op or, if the name has no dot, a dialect."""
    is_op = "." in name
    if legality == "legal":
        (target.add_legal_op if is_op else target.add_legal_dialect)(name)
    elif legality == "illegal":
        (target.add_illegal_op if is_op else target.add_illegal_dialect)(name)
    elif legality == "dynamically legal":
        add = target.add_dynamically_legal_op if is_op else target.add_dynamically_legal_dialect
        add(name, predicate)


def legality(
    name: str, default: str, when: Callable[[TypeConverter, Operation], bool] | None = None
) -> Switch:
    """The rule for an op or, if the name has no dot, a dialect. "unknown" adds no rule.

    Dynamically legal means `when(converter, op)`, or without it `converter.is_legal(op)`.
    """

    def apply(setup: Setup, value: str) -> None:
        predicate = partial(when, setup.converter) if when else setup.converter.is_legal
        add_rule(setup.target, name, value, predicate)

    meaning = _first_line(when) or "Legal once all its operand and result types are."
    return Switch(name, Group.LEGALITY, LEGALITIES, default, apply, f"If dynamic: {meaning}")


def pattern(cls: type[ConversionPattern], on: bool = True, converter: bool = True) -> Switch:
    """A checkbox for a pattern, which gets the type converter unless `converter` is false."""
    if not (isinstance(cls, type) and issubclass(cls, ConversionPattern)):
        raise ScenarioError(f"A switch needs the pattern's class, not {describe(cls)}.")

    def apply(setup: Setup, value: bool) -> None:
        if value:
            setup.patterns.append(cls(setup.converter if converter else None))

    return Switch(cls.__name__, Group.PATTERNS, (False, True), on, apply, _first_line(cls))


def pattern_variants(
    key: str, variants: Mapping[str, type[ConversionPattern]], default: str
) -> Switch:
    """A choice between ways to write one pattern, and "off"."""

    def apply(setup: Setup, value: str) -> None:
        if value != "off":
            setup.patterns.append(variants[value](setup.converter))

    return Switch(key, Group.PATTERNS, ("off", *variants), default, apply)


def type_rule(key: str, rule: Callable[[Attribute], Any], on: bool = True) -> Switch:
    """A checkbox for a rule of the type converter."""

    def apply(setup: Setup, value: bool) -> None:
        if value:
            setup.converter.add_conversion(rule)

    return Switch(key, Group.TYPES, (False, True), on, apply, _first_line(rule))


def materialization(
    kind: Literal["source", "target"],
    callbacks: Mapping[str, Callable[..., Any]],
    default: str = "none",
) -> Switch:
    """A choice between materialization callbacks, and "none"."""

    def apply(setup: Setup, value: str) -> None:
        if value != "none":
            getattr(setup.converter, f"add_{kind}_materialization")(callbacks[value])

    options = ("none", *callbacks)
    return Switch(f"{kind} materialization", Group.MATERIALIZATIONS, options, default, apply)


def passes(*pipeline: type[ModulePass], spare: Sequence[type[ModulePass]] = ()) -> Switch:
    """The passes that run, in order, and spare ones that can be put in. Makes a pipeline."""
    classes = {cls.name: cls for cls in (*pipeline, *spare)}

    def apply(setup: Setup, names: tuple[str, ...]) -> None:
        setup.passes = [classes[name]() for name in names]

    default = tuple(cls.name for cls in pipeline)
    return Switch("passes", Group.PASSES, tuple(classes), default, apply)


def pass_option(cls: type[ModulePass], option: str, *values: Option) -> Switch:
    """An option of one pass; the first value is the default. List it after `passes`."""

    def apply(setup: Setup, value: Option) -> None:
        setup.passes = [
            replace(each, **{option: value}) if isinstance(each, cls) else each
            for each in setup.passes
        ]

    key = f"{cls.name} {option.replace('_', '-')}"
    return Switch(key, Group.PASSES, values, values[0], apply)


def _config_flag(key: str, name: str, help: str) -> Switch:
    def apply(setup: Setup, value: bool) -> None:
        setup.config = replace(setup.config, **{name: value})

    return Switch(key, Group.CONFIG, (False, True), True, apply, help)


def _set_mode(setup: Setup, mode: str) -> None:
    setup.mode = mode


def _first_line(documented: object) -> str:
    return (documented.__doc__ or "").strip().partition("\n")[0] if documented else ""


DRIVER_SWITCHES = (
    Switch(
        "mode", Group.CONFIG, (*MODES,), "partial", _set_mode, "Which ops have to become legal."
    ),
    _config_flag(
        "buildMaterializations",
        "build_materializations",
        "Off, casts that are still needed stay in the IR instead of going to the callbacks.",
    ),
    _config_flag(
        "allowPatternRollback",
        "allow_pattern_rollback",
        "Off, replacements happen at once, and a pattern whose output is not legal aborts.",
    ),
)
"""Every scenario that is a single conversion has these."""
