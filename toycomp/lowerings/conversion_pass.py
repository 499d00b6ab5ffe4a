"""A pass that is one dialect conversion, which anyone may look at, rerun or reconfigure."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from toycomp.conversion import (
    ConversionConfig,
    ConversionPattern,
    ConversionResult,
    ConversionTarget,
    apply_analysis_conversion,
    apply_full_conversion,
    apply_partial_conversion,
)
from toycomp.ir import IRError, position

MODES = {
    "partial": apply_partial_conversion,
    "full": apply_full_conversion,
    "analysis": apply_analysis_conversion,
}


@dataclass(frozen=True)
class Conversion:
    target: ConversionTarget
    patterns: Sequence[ConversionPattern]
    mode: str = "partial"
    config: ConversionConfig = field(default_factory=ConversionConfig)

    def apply(self, module: ModuleOp, config: ConversionConfig | None = None) -> ConversionResult:
        return MODES[self.mode](module, self.target, self.patterns, config or self.config)


class PassFailure(IRError):
    """A pass's conversion failed. It prints as MLIR would, then says why patterns declined."""

    def __init__(self, pass_name: str, result: ConversionResult):
        first = result.diagnostics[0]
        super().__init__(first.message, position(first.location), first.op)
        self.pass_name = pass_name
        self.result = result

    def __str__(self) -> str:
        lines = [diagnostic.render(self.source) for diagnostic in self.result.diagnostics]
        culprits = {diagnostic.op for diagnostic in self.result.diagnostics}
        lines += [
            f"note: {attempt.name} did not apply: {attempt.reason}"
            for attempt in self.result.trace.all_attempts()
            if attempt.op in culprits and attempt.pattern and attempt.reason
        ]
        return "\n".join([*lines, f"note: the pass that failed is {self.pass_name}"])


@dataclass(frozen=True)
class ConversionPass(ModulePass):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = getattr(cls, "name", cls.__name__)

    @abstractmethod
    def conversion(self) -> Conversion:
        """A fresh target and fresh patterns."""

    def convert(self, module: ModuleOp, config: ConversionConfig | None = None) -> ConversionResult:
        """Convert `module` in place. A failure is in the result."""
        return self.conversion().apply(module, config)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        result = self.convert(op)
        if not result.success:
            raise PassFailure(self.name, result)
