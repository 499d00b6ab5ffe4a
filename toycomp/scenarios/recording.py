"""A run of a conversion or a pipeline of one's own, with no scenario."""

from __future__ import annotations

from collections.abc import Iterable

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from toycomp.conversion import ConversionConfig, ConversionPattern, ConversionTarget
from toycomp.conversion.names import describe
from toycomp.lowerings import parse_pipeline
from toycomp.lowerings.conversion_pass import MODES, Conversion
from toycomp.scenarios.goal import Goal
from toycomp.scenarios.program import Functions, Input, parsed
from toycomp.scenarios.run import Run
from toycomp.scenarios.switches import ScenarioError, quoted


def record(
    module: ModuleOp | str,
    target: ConversionTarget,
    patterns: Iterable[ConversionPattern],
    config: ConversionConfig | None = None,
    mode: str = "partial",
    goal: Goal | None = None,
    functions: Functions | None = None,
) -> Run:
    """Apply a conversion to a clone of `module`, which may be text, and keep what happened."""
    if mode not in MODES:
        raise ScenarioError(f"The mode cannot be {mode!r}. The modes are {quoted(MODES)}.")
    if not isinstance(target, ConversionTarget):
        raise ScenarioError(f"The target must be a ConversionTarget, not {describe(target)}.")
    if not isinstance(patterns, Iterable):
        raise ScenarioError(f"The patterns must be a list, not {describe(patterns)}.")
    conversion = Conversion(target.copy(), list(patterns), mode, config or ConversionConfig())
    return Run(_input(module, functions), [conversion], goal or Goal())


def record_pipeline(
    module: ModuleOp | str,
    passes: ModulePass | Iterable[ModulePass | str],
    goal: Goal | None = None,
    functions: Functions | None = None,
) -> Run:
    """The same for passes, which may be given as text: `"a,b{option=1}"`."""
    plan: list[ModulePass] = []
    for each in (
        passes if isinstance(passes, Iterable) and not isinstance(passes, str) else [passes]
    ):
        if not isinstance(each, ModulePass | str):
            raise ScenarioError(
                f"Expected a pass or its name, but got {describe(each)}.{_pass_advice(each)}"
            )
        plan += parse_pipeline(each) if isinstance(each, str) else [each]
    return Run(_input(module, functions), plan, goal or Goal())


def _pass_advice(given: object) -> str:
    if isinstance(given, type) and issubclass(given, ModulePass):
        return f" Write {given.__name__}()."
    return " A pattern goes in a ConversionPass." if isinstance(given, ConversionPattern) else ""


def _input(module: object, functions: Functions | None) -> Input:
    """A copy: a run answers lazily, by which time the caller may have changed the original."""
    if isinstance(module, str):
        return Input(parsed(module), module, functions)
    if isinstance(module, ModuleOp):
        return Input(module.clone(), None, functions)
    raise ScenarioError(f"Expected a module or its text, but got {describe(module)}.")
