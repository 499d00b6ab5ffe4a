"""Runs a program at any stage from toy down to cf.

This file knows control flow; `tensors` and `scalars` know what the other ops compute. An op with
regions is a generator: it yields a region to run and is sent that region's results. So calls use
no Python stack, and a loop costs the same on each turn. xDSL's interpreter has neither property.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from toycomp.dialects.scalars import SCALAR_FUNCTIONS, Function
from toycomp.dialects.tensors import TENSOR_FUNCTIONS, Tensor
from toycomp.ir import IRError, op_name, position, verify
from toycomp.ir.symbols import symbols_of

MAX_CALL_DEPTH = 20_000

_Values = dict[SSAValue, Any]
_Running = Generator["_Running", Any, Sequence[Any]]

_EXITS = {
    *("func.return", "toy.return", "spirv.Return"),
    *("scf.yield", "scf.condition", "spirv.mlir.merge"),
}


class NoFunction(IRError):
    """The interpreter does not know what an op computes. The program may well be right."""


def interpret(
    module: ModuleOp,
    functions: Mapping[str | type[Operation], Function] | None = None,
    max_steps: int | None = None,
) -> str:
    """Run `@main` and return what it prints, or raise an `IRError`.

    `functions` gives the meaning of your own ops, by name or class: `function(op, *operands)`
    returns the result, a tuple of several, or (for an op without results) text to print.
    """
    if not isinstance(module, Operation):
        raise TypeError(
            "interpret() takes a module, such as parse(text) or run.module, "
            f"not {type(module).__name__}"
        )
    verify(module)
    printed: list[str] = []
    Interpreter(module, printed.append, functions, max_steps).run_main()
    return "".join(printed)


class Interpreter:
    """Expects a module that verifies."""

    def __init__(
        self,
        module: ModuleOp,
        write: Callable[[str], object],
        functions: Mapping[str | type[Operation], Function] | None = None,
        max_steps: int | None = None,
    ):
        self.write = write
        self.symbols: dict[str, Any] = symbols_of(module)
        self.globals: dict[str, Tensor] = {}
        self.functions: dict[str, Function] = {
            **TENSOR_FUNCTIONS,
            **SCALAR_FUNCTIONS,
            "builtin.unrealized_conversion_cast": _cast,
            "memref.get_global": self.get_global,
        }
        for op, function in (functions or {}).items():
            self.functions[op if isinstance(op, str) else op.name] = function
        self.control: dict[str, Callable[..., _Running]] = {
            "func.call": self.call,
            "scf.for": self.loop,
            "scf.if": self.choose,
            "scf.while": self.repeat,
            "spirv.mlir.loop": lambda op, values: self.run(op.body, (), values),
        }
        self.plans: dict[Block, list[tuple[Any, str, Function | None, tuple[SSAValue, ...]]]] = {}
        self.depth = self.steps = 0
        self.max_steps = max_steps

    def run_main(self) -> None:
        main = self.symbols.get("main")
        if main is None:
            raise IRError("there is no function @main to run")
        if main.name not in ("toy.func", "func.func"):
            raise _unknown(main)
        if main.function_type.inputs.data or main.body.first_block is None:
            raise IRError("@main must have a body and no arguments", position(main), main)
        stack = [self.run(main.body, (), {})]
        results = None
        while stack:
            try:
                stack.append(stack[-1].send(results))
                results = None
            except StopIteration as finished:
                stack.pop()
                results = finished.value

    def run(self, region: Region, arguments: Sequence[Any], values: _Values) -> _Running:
        block = region.first_block
        while block is not None:
            values.update(zip(block.args, arguments, strict=True))
            plan, block = self.plan(block), None
            for op, name, function, operands in plan:
                inputs = [values[operand] for operand in operands]
                if function is not None:
                    self.compute(op, function, inputs, values)
                elif name in self.control:
                    results = yield self.control[name](op, values, *inputs)
                    values.update(zip(op.results, results, strict=True))
                elif name in _EXITS:
                    return inputs
                else:
                    block, arguments = _branch(op, inputs)
        return ()

    def plan(self, block: Block):
        """A block's ops with their functions, looked up once however often the block runs."""
        if block not in self.plans:
            self.plans[block] = [
                (op, op_name(op), self.functions.get(op_name(op)), tuple(op.operands))
                for op in block.ops
            ]
        self.steps += len(self.plans[block])
        if self.max_steps is not None and self.steps > self.max_steps:
            raise IRError(f"the program ran for more than {self.max_steps:,} steps")
        return self.plans[block]

    def compute(self, op: Operation, function: Function, inputs: list[Any], values: _Values):
        try:
            result = function(op, *inputs)
            if len(op.results) > 1:
                values.update(zip(op.results, result, strict=True))
            elif op.results:
                if result is None:
                    raise ValueError("its function returned nothing")
                values[op.results[0]] = result
        except Exception as error:
            raise IRError.at(op, f"cannot be run: {str(error) or repr(error)}") from error
        if isinstance(result, str) and not op.results:
            self.write(result)

    def call(self, op: Any, _: _Values, *arguments: Any) -> _Running:
        callee = self.symbols[op.callee.root_reference.data]
        if callee.body.first_block is None:
            raise IRError.at(op, f"cannot be run: {op.callee} has no body")
        if self.depth == MAX_CALL_DEPTH:
            raise IRError.at(op, f"is nested in {MAX_CALL_DEPTH:,} calls, which is the limit")
        self.depth += 1
        results = yield self.run(callee.body, arguments, {})
        self.depth -= 1
        return results

    def loop(self, op: Any, values: _Values, start: int, stop: int, step: int, *carried: Any):
        if step <= 0:
            raise IRError.at(op, f"cannot be run: its step is {step}, and must be positive")
        for index in range(start, stop, step):
            carried = yield from self.run(op.body, (index, *carried), values)  # pyright: ignore[reportAssignmentType]
        return carried

    def choose(self, op: Any, values: _Values, condition: int) -> _Running:
        return self.run(op.true_region if condition else op.false_region, (), values)

    def repeat(self, op: Any, values: _Values, *carried: Any) -> _Running:
        while True:
            again, *results = yield self.run(op.before_region, carried, values)
            if not again:
                return results
            carried = yield self.run(op.after_region, results, values)

    def get_global(self, op: Any) -> Tensor:
        name = op.name_.root_reference.data
        if name not in self.globals:
            initial = self.symbols[name].initial_value
            known = isinstance(initial, DenseIntOrFPElementsAttr)
            self.globals[name] = Tensor.of(initial) if known else self.functions["memref.alloc"](op)
        return self.globals[name]


def _branch(op: Any, inputs: list[Any]) -> tuple[Block, Sequence[Any]]:
    if op.name in ("cf.br", "spirv.Branch"):
        return op.successor, inputs
    if op.name in ("cf.cond_br", "spirv.BranchConditional"):
        then_block, else_block = op.successors
        split = 1 + len(then_block.args)
        return (then_block, inputs[1:split]) if inputs[0] else (else_block, inputs[split:])
    raise _unknown(op)


def _cast(op: Operation, *inputs: Any) -> Any:
    """A cast says that its two sides are the same value. Several values travel as a tuple."""
    return inputs[0] if len(inputs) == 1 else inputs


def _unknown(op: Operation) -> IRError:
    if op.name.startswith("llvm."):
        advice = "stop at convert-scf-to-cf, or give the lowered program to mlir-runner"
        return NoFunction.at(op, f"cannot be run: the interpreter does not run llvm; {advice}")
    return NoFunction.at(op, "cannot be run: the interpreter has no function for it")
