"""Records what mlir-opt prints, each with the def-use graph of its generic form.

xDSL reads the generic form, so our reader has no part in what it is compared with.
Run `python -m tests.explain.record_outputs` to write `outputs.json.xz` anew.
"""

import itertools
import json
import lzma
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
RECORDED = HERE / "outputs.json.xz"
VERSIONS = (16, 19, 22)
CAST = "builtin.unrealized_conversion_cast"

BUFFERIZE = "--empty-tensor-to-alloc-tensor --one-shot-bufferize=allow-unknown-ops"
PIPELINES = (
    "",
    "--convert-arith-to-llvm --convert-math-to-llvm",
    "--convert-func-to-llvm=index-bitwidth=32 --convert-vector-to-llvm",
    "--lower-affine --convert-vector-to-scf --convert-scf-to-cf --MEMREF --convert-func-to-llvm",
    "--convert-scf-to-cf --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm",
    f"{BUFFERIZE} --convert-linalg-to-parallel-loops --convert-scf-to-openmp",
    "--gpu-kernel-outlining --async-to-async-runtime --expand-strided-metadata",
    "--convert-scf-to-spirv --convert-func-to-spirv",
    "--convert-scf-to-emitc --convert-arith-to-emitc --convert-func-to-emitc",
)
PRINTING = ("", "--mlir-print-debuginfo", "", "--mlir-print-local-scope", "--mlir-print-op-generic")


def outputs(tool_for_version):
    """Each distinct output of every program, pipeline and version that go together."""
    programs = sorted([*HERE.glob("programs/*.mlir"), *HERE.glob("stuck/*/input.mlir")])
    printing, seen = itertools.cycle(PRINTING), set()
    for version, program, pipeline in itertools.product(VERSIONS, programs, PIPELINES):
        memref = "convert-memref-to-llvm" if version == 16 else "finalize-memref-to-llvm"
        command = [tool_for_version(version), *pipeline.replace("MEMREF", memref).split()]
        generic = _run([*command, "--mlir-print-op-generic"], program)
        if generic and generic not in seen:
            seen.add(generic)
            yield {
                "version": version,
                "source": f"{program.relative_to(HERE)} {pipeline}",
                "text": _run([*command, *next(printing).split()], program),
                "generic": generic,
            }


def _run(command, program):
    command = [*command, "--allow-unregistered-dialect"]
    run = subprocess.run(command, input=program.read_text(), capture_output=True, text=True)
    return run.stdout if run.returncode == 0 else None


def with_graph(output):
    """The output, with the graph of its generic form in the place of that form."""
    from xdsl.context import Context
    from xdsl.dialects.builtin import Builtin
    from xdsl.parser import Parser

    context = Context(allow_unregistered=True)
    context.load_dialect(Builtin)
    module = Parser(context, output["generic"]).parse_module()
    is_generic = output["text"] == output["generic"]
    ops = list(module.walk() if is_generic else _as_printed(module))
    number = {op: index for index, op in enumerate(ops)}

    def describe(value, index, suppliers):
        users = {number[use.operation] for use in value.uses if use.operation in number}
        return [index, sorted({number[op] for op in suppliers}), sorted(users)]

    def values(op):
        yield from (describe(value, value.index, [op]) for value in op.results)
        for region in op.regions:
            for block in region.blocks:
                branches = [use.operation for use in block.uses]
                suppliers = [op] if block is region.first_block else branches
                yield from (describe(value, -1, suppliers) for value in block.args)

    def types(op):
        sides = (op.operands, op.results) if _name(op) == CAST else ()
        return [[str(value.type) for value in side] for side in sides]

    graph = [
        [_name(op), number.get(op.parent_op()), sorted(v for v in values(op) if v[2]), types(op)]
        for op in ops
    ]
    return {key: output[key] for key in ("version", "source", "text")} | {"graph": graph}


def _name(op):
    return op.op_name.data if op.name == "builtin.unregistered" else op.name


def _as_printed(op):
    """The ops that custom syntax shows, in its order."""
    name, regions = _name(op), list(op.regions)
    if name == "scf.index_switch":  # The default case is the first region, but is printed last.
        regions.append(regions.pop(0))
    if name.startswith("linalg.") and name not in ("linalg.generic", "linalg.reduce"):
        regions = []
    if name != "gpu.module_end":
        yield op
    for block in (block for region in regions for block in region.blocks):
        for nested in block.ops:
            yield from _as_printed(nested)


def recorded():
    return json.loads(lzma.decompress(RECORDED.read_bytes()))


if __name__ == "__main__":
    cases = [with_graph(output) for output in outputs(lambda version: f"mlir-opt-{version}")]
    RECORDED.write_bytes(lzma.compress(json.dumps(cases).encode()))
    print(f"recorded {len(cases)} outputs")
