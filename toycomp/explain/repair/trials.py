"""Running a pipeline on the user's program, whole or pass by pass, and seeing what is left."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from toycomp.explain.reader import ReadProgram, read_program
from toycomp.explain.repair.errors import RepairError
from toycomp.explain.repair.pipeline import MODULE, Pipeline, Step
from toycomp.explain.repair.tool import Output, Tool
from toycomp.explain.upstream import Lowering, in_target, lowerings_for, ranks
from toycomp.report.graph import Op

_SYMBOL = re.compile(r'sym_name = "((?:[^"\\]|\\.)*)"')
_ELEMENTS = re.compile(r"> : tensor<")  # The type of a `dense<...>` attribute, not of a value.


class Kind(NamedTuple):
    """Ops that the same passes lower."""

    name: str
    on_tensors: bool

    def lowerings(self, target: str) -> list[Lowering]:
        return lowerings_for(self.name, target, "tensor<" if self.on_tensors else "")

    def height(self, target: str) -> int:
        """How far it is from the target: by the table, lowering an op gives only lower ones."""
        return len(ranks()) - min((each.rank for each in self.lowerings(target)[:1]), default=-1)


class Snapshot:
    """The IR at some point, in generic syntax."""

    def __init__(self, ir: str, target: str):
        program = read_program(ir)
        self.ir = ir
        self.ops = Counter(op.name for op in program.ops)
        self.kinds = Counter(_kind(op, program) for op in _device_side(program.ops, target))
        self.left = {kind: n for kind, n in self.kinds.items() if not in_target(kind.name, target)}
        self.symbols = set(_SYMBOL.findall(ir))


def _kind(op: Op, program: ReadProgram) -> Kind:
    return Kind(op.name, "tensor<" in _ELEMENTS.sub("", program.text_of(op)))


def _device_side(ops: list[Op], target: str) -> list[Op]:
    """Kernels become SPIR-V modules beside the host's code, which is not meant to follow."""
    if target != "spirv" or not {"gpu.module", "spirv.module"} <= {op.name for op in ops}:
        return ops
    inside: dict[Op, None] = {}
    for op in ops:
        if op.name == "spirv.module" or op.parent in inside:
            inside[op] = None
    return list(inside)


@dataclass(eq=False)
class Trial:
    """One run of a whole pipeline."""

    runner: "Runner"
    pipeline: Pipeline
    output: Output

    @cached_property
    def history(self) -> list[Snapshot]:
        """The IR before each pass that was reached and, if none failed, after the last."""
        snapshots = [self.runner.start]
        for step in self.pipeline.steps:
            ir = self.runner.run(self.pipeline.with_steps([step]), snapshots[-1].ir).ir
            if ir is None:
                break
            snapshots.append(self.runner.snapshot(ir))
        return snapshots

    @property
    def failed(self) -> bool:
        return self.output.ir is None

    @property
    def failing(self) -> int | None:
        """The index of the pass that fails."""
        reached = len(self.history) - 1 if self.failed else len(self.pipeline.steps)
        return reached if reached < len(self.pipeline.steps) else None

    @property
    def new_pass_fails(self) -> bool:
        return self.failing is not None and self.pipeline.steps[self.failing].origin is None

    @property
    def last(self) -> Snapshot:
        """The result, or what the failing pass was given."""
        return self.history[-1] if self.output.ir is None else self.runner.snapshot(self.output.ir)

    @property
    def lost(self) -> set[str]:
        return self.runner.functions - self.last.symbols

    @property
    def works(self) -> bool:
        return not (self.failed or self.last.left or self.lost)

    @property
    def beyond_the_table(self) -> set[str]:
        """The ops that no upstream pass is known to lower, and that all these passes leave."""
        left = () if self.failed else self.last.left
        return {kind.name for kind in left if not kind.lowerings(self.runner.target)}

    @cached_property
    def distance(self) -> tuple[int, list[int], int, int]:
        """Less is nearer to working. One high op outweighs any number of lower ones."""
        heights = sorted({kind.height(self.runner.target) for kind in self.last.left}, reverse=True)
        unrun = len(self.pipeline.steps) + 2 - len(self.history) if self.failed else 0
        return len(self.lost), heights, unrun, sum(self.last.left.values())

    def birth(self, ops: Kind | str) -> int:
        """The first place after which no pass creates more ops of this kind, or of this name."""
        counts = [s.ops[ops] if isinstance(ops, str) else s.kinds[ops] for s in self.history]
        return max((at for at in range(1, len(counts)) if counts[at] > counts[at - 1]), default=0)


class Runner:
    """Runs pipelines on one program, and nothing twice."""

    def __init__(self, tool: Tool, text: str, flags: Sequence[str], target: str):
        self.tool, self.flags, self.target = tool, flags, target
        self._outputs: dict[tuple[str, ...], Output] = {}
        self._snapshots: dict[str, Snapshot] = {}
        self.text = text
        began = time.monotonic()
        parsed = self.run(Pipeline((), as_flags=True), text)
        if parsed.ir is None:
            raise RepairError(
                f"{tool.name} {parsed.trouble} on the input before any pass runs:\n"
                + "\n".join(line[:200] for line in parsed.error.splitlines()[:3])
            )
        tool.patience = min(tool.patience, 5 + 50 * (time.monotonic() - began))
        self.start = self.snapshot(parsed.ir)
        if self.start.ops.keys() <= {MODULE}:
            raise RepairError("the input holds no ops")
        signatures = [line for line in parsed.ir.split("\n") if "function_type = " in line]
        self.functions = {name for line in signatures for name in _SYMBOL.findall(line)}
        self.private = {
            name
            for line in signatures
            if 'sym_visibility = "private"' in line
            for name in _SYMBOL.findall(line)
        }

    def run(self, pipeline: Pipeline, ir: str) -> Output:
        arguments = (*self.flags, *pipeline.arguments(), "--mlir-print-op-generic")
        if (ir, *arguments) not in self._outputs:
            self._outputs[ir, *arguments] = self.tool.run(arguments, ir)
        return self._outputs[ir, *arguments]

    def snapshot(self, ir: str) -> Snapshot:
        if ir not in self._snapshots:
            self._snapshots[ir] = Snapshot(ir, self.target)
        return self._snapshots[ir]

    def attempt(self, pipeline: Pipeline) -> Trial:
        if pipeline.as_flags and any(
            step.nest and step.nest != self._implicit_nest(step) for step in pipeline.steps
        ):
            # Flags cannot say this, and `--pass-pipeline` nests nothing by itself.
            steps = [replace(s, nest=s.nest or self._implicit_nest(s)) for s in pipeline.steps]
            pipeline = replace(pipeline.with_steps(steps), as_flags=False)
        return Trial(self, pipeline, self.run(pipeline, self.text))

    def nest_for(self, name: str) -> tuple[str, ...]:
        """Where a pass can run: on the module if possible."""
        if name in ranks():
            anchor = Lowering(name).anchor
            return (anchor,) if anchor else ()
        if "unable to schedule" in self._refusal(name):
            return ("func.func",)
        return self._implicit_nest(Step(name))

    def _implicit_nest(self, step: Step) -> tuple[str, ...]:
        return tuple(re.findall(r"restricted to '([\w.]+)'", self._refusal(step.name))[:1])

    def _refusal(self, name: str) -> str:
        return self.run(Pipeline((Step(name),)), "module {}").error
