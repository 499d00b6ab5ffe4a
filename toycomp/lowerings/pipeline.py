"""The passes by name, and the order in which they take toy to llvm."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from difflib import get_close_matches
from importlib import import_module

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.transforms import get_all_passes
from xdsl.utils import arg_spec
from xdsl.utils.exceptions import ArgSpecParseError

from toycomp.dialects import new_context
from toycomp.ir import MAX_OPS, IRError, verify
from toycomp.ir.verifying import all_ops
from toycomp.report.source import UnusableInput

_STAGES = {
    "convert-toy-to-func": "toy_to_func.ToyToFunc",
    "convert-toy-to-loops": "toy_to_loops.ToyToLoops",
    "func-bufferize": "func_bufferize.FuncBufferize",
    "convert-toy-print": "toy_print.ToyPrint",
    "convert-scf-to-cf": "scf_to_cf.SCFToCF",
    "convert-printf-to-llvm": "printf_to_llvm.PrintfToLLVM",
    "convert-arith-to-llvm": "arith_to_llvm.ArithToLLVM",
    "convert-index-to-llvm": "index_to_llvm.IndexToLLVM",
    "finalize-memref-to-llvm": "memref_to_llvm.MemRefToLLVM",
    "convert-func-to-llvm": "func_to_llvm.FuncToLLVM",
    "convert-cf-to-llvm": "cf_to_llvm.CFToLLVM",
    "reconcile-unrealized-casts": "reconcile.ReconcileUnrealizedCasts",
}
_HOMES = _STAGES | {
    "convert-tosa-transpose-to-loops": "tosa_transpose.TosaTransposeToLoops",
    "toy-to-llvm": "pipeline.ToyToLLVM",
}


class _LazyPasses(Mapping[str, type[ModulePass]]):
    """Imports a pass when it is asked for: its dialects take most of a command's time."""

    def __getitem__(self, name: str) -> type[ModulePass]:
        module, class_name = _HOMES[name].split(".")
        return getattr(import_module(f"toycomp.lowerings.{module}"), class_name)

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)


PASSES: Mapping[str, type[ModulePass]] = _LazyPasses()


class PipelineError(UnusableInput):
    """A pipeline that names an unknown pass, or gives one a wrong option."""


@dataclass(frozen=True)
class ToyToLLVM(ModulePass):
    """The whole pipeline."""

    name = "toy-to-llvm"
    index_bitwidth: int = 64

    def passes(self) -> list[ModulePass]:
        classes = [PASSES[name] for name in _STAGES]
        return [each(**{f.name: getattr(self, f.name) for f in fields(each)}) for each in classes]

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for each in self.passes():
            each.apply(ctx, op)


def parse_pipeline(text: str) -> tuple[ModulePass, ...]:
    """The passes in `a,b{option=1}`, with `toy-to-llvm` spelled out. xDSL's are known too."""
    passes: list[ModulePass] = []
    try:
        for spec in arg_spec.parse_pipeline(",".join(map(str.strip, text.split(",")))):
            made = _made_from(spec)
            passes += made.passes() if isinstance(made, ToyToLLVM) else [made]
    except (ArgSpecParseError, ValueError) as error:
        raise PipelineError(str(error).strip()) from None
    return tuple(passes)


def _made_from(spec: arg_spec.ArgSpec) -> ModulePass:
    cls = _pass_named(spec.name)
    options = [field.name.replace("_", "-") for field in fields(cls)]
    for given in spec.parameters:
        if given.replace("_", "-") not in options:
            known = ", ".join(options) or "none"
            raise PipelineError(f"pass '{spec.name}' has no option '{given}'; it takes {known}")
    return cls.from_spec(spec)


def _pass_named(name: str) -> type[ModulePass]:
    if name in PASSES:
        return PASSES[name]
    others = get_all_passes()
    if name in others:
        return others[name]()
    close = get_close_matches(name, PASSES, n=1) or get_close_matches(name, others, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"ours are {', '.join(PASSES)}"
    raise PipelineError(f"there is no pass '{name}'; {hint}")


@contextmanager
def guarded(culprit: ModulePass, module: ModuleOp) -> Iterator[None]:
    """Around one pass. Whatever it raises becomes an `IRError`: xDSL's assert on unusual IR."""
    if len(all_ops(module)) > MAX_OPS:
        limit = f"more than {MAX_OPS:,} ops, which is the limit"
        raise IRError(f"the program has grown to {limit}, before {culprit.name}")
    try:
        yield
    except IRError:
        raise
    except Exception as error:
        if isinstance(error.__cause__, IRError):  # The driver wraps what a pattern raises.
            raise error.__cause__ from None
        raise IRError(f"pass {culprit.name} failed: {str(error) or repr(error)}") from error


def lower(module: ModuleOp, pipeline: str = "toy-to-llvm") -> ModuleOp:
    """Run a pipeline on `module` in place, verify the outcome, and return the module."""
    context = new_context()
    for each in parse_pipeline(pipeline):
        with guarded(each, module):
            each.apply(context, module)
    verify(module)
    return module
