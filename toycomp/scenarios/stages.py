"""A run is a list of stages: one conversion, or the passes of a pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from toycomp.conversion import ConversionPattern, ConversionResult, Diagnostic, Moment, OpInterface
from toycomp.conversion.names import describe, name_of_op
from toycomp.dialects import new_context
from toycomp.ir import IRError, op_name, verify
from toycomp.ir.verifying import all_ops
from toycomp.lowerings import PASSES, Conversion, ConversionPass
from toycomp.scenarios.switches import ScenarioError

Plan = Sequence[Conversion | ModulePass]


@dataclass(frozen=True, eq=False)
class Stage:
    step: Conversion | ModulePass
    conversion: Conversion | None = None
    result: ConversionResult | None = None
    """A plain pass has neither of these two."""
    error: IRError | None = None
    """A pass refused its input, or left IR that does not verify."""
    counts: Counter[str] = field(default_factory=Counter[str])
    """The ops of each name that a pass left."""
    moments: Sequence[tuple[Moment, Any]] = ()
    """All that a listener heard, if the run is this one conversion."""

    @property
    def name(self) -> str:
        return self.step.name if isinstance(self.step, ModulePass) else "the conversion"

    @property
    def success(self) -> bool:
        return self.error is None and (self.result is None or self.result.success)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        found = list(self.result.diagnostics) if self.result is not None else []
        if self.error and (op := self.error.op):
            found.append(Diagnostic(self.error.cause, op.location, op))
        return found


def run_stages(module: ModuleOp, plan: Plan) -> Iterator[Stage]:
    """Changes `module` stage by stage, up to the first that fails."""
    for step in plan:
        stage = _run_stage(module, step)
        yield stage
        if not stage.success:
            return


def _run_stage(module: ModuleOp, step: Conversion | ModulePass) -> Stage:
    if isinstance(step, Conversion):
        return _convert(module, step)
    conversion = result = None
    try:
        if isinstance(step, ConversionPass):
            conversion = step.conversion()
            if not isinstance(conversion, Conversion):
                raise ScenarioError(
                    f"{type(step).__name__}.conversion must return Conversion(target, patterns), "
                    f"not {describe(conversion)}."
                )
            result = conversion.apply(module)
        else:
            step.apply(new_context(), module)
        # MLIR's pass manager verifies after every pass. For our own, once at the end will do.
        if (result is None or result.success) and type(step) is not PASSES.get(step.name):
            verify(module)
    except IRError as error:
        error.op = error.op or module
        return Stage(step, conversion, result, error, count_ops(module))
    return Stage(step, conversion, result, None, count_ops(module))


def _convert(module: ModuleOp, conversion: Conversion) -> Stage:
    moments: list[tuple[Moment, Any]] = []

    def listen(moment: Moment, subject: Any) -> None:
        moments.append((moment, subject))
        if conversion.config.listener:
            conversion.config.listener(moment, subject)

    result = conversion.apply(module, replace(conversion.config, listener=listen))
    return Stage(conversion, conversion, result, moments=moments)


def count_ops(module: ModuleOp) -> Counter[str]:
    return Counter(map(op_name, all_ops(module)))


def patterns_for(op: Operation, patterns: Sequence[ConversionPattern]) -> list[ConversionPattern]:
    """The patterns that are meant for ops of this kind. One for any op is meant for none."""
    name = op_name(op)
    return [pattern for pattern in patterns if name in root_names(pattern)]


def root_names(pattern: ConversionPattern) -> list[str]:
    roots = pattern.root.ops if isinstance(pattern.root, OpInterface) else [pattern.root]
    return [name_of_op(root) for root in roots]
