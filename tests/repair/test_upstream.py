"""The table of upstream passes: its look-up, and every row of it against real MLIR."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.repair.samples import ON_TENSORS, SAMPLES
from toycomp.explain.upstream import (
    Lowering,
    in_target,
    lowerings_for,
    passes_for,
    ranks,
    successor_of,
    table,
)

STUCK = Path(__file__).parents[1] / "explain" / "stuck"
SPIRV = """spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64],
  [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>"""
CASES = [
    pytest.param(op, target, types, id=f"{op}-{target}{'-tensors' if types else ''}")
    for samples, types in ((SAMPLES, ""), (ON_TENSORS, "tensor<4xf32>"))
    for op in samples
    for target in ("llvm", "spirv")
    if target == "llvm" or (not types and op.partition(".")[0] in table()["spirv"])
]


def test_an_ops_own_row_beats_its_dialects():
    assert passes_for("memref.load")[0] == "finalize-memref-to-llvm"
    assert passes_for("memref.subview") == ["expand-strided-metadata"]
    assert passes_for("memref.load", "spirv")[0] == "convert-memref-to-spirv"


def test_tensors_must_be_bufferized_first():
    (lowering,) = lowerings_for("func.return", "llvm", "tensor<2xf32>")
    assert str(lowering) == "one-shot-bufferize{bufferize-function-boundaries}"
    assert passes_for("tosa.add", "llvm", "tensor<2xf32>") == ["tosa-to-linalg"]


@pytest.mark.parametrize(
    ("op", "target"),
    [("mine.op", "llvm"), ("tosa.custom", "llvm"), ("arith.addi", "order"), ("", "llvm")],
)
def test_no_pass_is_made_up(op, target):
    assert passes_for(op, target) == []


def test_what_may_remain():
    assert in_target("llvm.add", "llvm") and in_target("omp.parallel", "llvm")
    assert not in_target("llvm.add", "spirv")
    assert not in_target("builtin.unrealized_conversion_cast", "llvm")


def test_old_names_have_successors():
    assert successor_of("convert-memref-to-llvm") == Lowering("finalize-memref-to-llvm")
    assert successor_of("tensor-bufferize") == Lowering("one-shot-bufferize")
    assert successor_of("cse") is None


@pytest.mark.parametrize("path", sorted(STUCK.glob("*/expected.json")), ids=lambda p: p.parent.name)
def test_a_missing_pass_is_among_the_first_for_some_op_left(path):
    case = json.loads(path.read_text())
    first = {name for op in case["leftover_ops"] for name in passes_for(op, case["target"])[:1]}
    missing = set(case["passes_to_add"]) - {"reconcile-unrealized-casts"}
    assert not missing or missing & first


def test_every_row_has_a_sample_and_a_place_in_the_order():
    for section in ("tensors", "any", "llvm", "spirv"):
        samples = ON_TENSORS if section == "tensors" else SAMPLES
        for dialect, rows in table()[section].items():
            named = {f"{dialect}.{op}" for key in rows for op in key.split()} - {f"{dialect}.*"}
            assert named <= samples.keys()
            if "*" in rows:
                assert {op for op in samples if op.startswith(f"{dialect}.")} - named, dialect
            passes = {Lowering.parse(text).name for row in rows.values() for text in row}
            assert passes - {"canonicalize"} <= ranks().keys()


def lower(mlir_opt, op, target, types, passes):
    """The lines that show `op` still unconverted after `passes`, or None if they fail."""
    text = (ON_TENSORS if types else SAMPLES)[op]
    if target == "spirv" and op in ("memref.alloc", "memref.alloca"):
        # SPIR-V allocates in workgroup memory and on a function's stack only.
        text = text.replace("xf32>", "xf32, 3>" if op == "memref.alloc" else "xf32, 6>")
    done = subprocess.run(
        [mlir_opt, "--mlir-print-op-generic", f"-pass-pipeline=builtin.module({','.join(passes)})"],
        input=f"module attributes {{gpu.container_module, {SPIRV}}} {{{text}}}",
        capture_output=True,
        text=True,
    )
    if done.returncode:
        return None
    output = done.stdout
    if '"spirv.module"' in output:  # The kernel is copied, not replaced.
        output = re.sub(r'(?s)"gpu.module".*?\n    }\)', "", output)
    # Some ops stay, with other types.
    if op == "omp.loop_nest":
        return re.findall(r"\^bb0\(%\w+: index\)", output)
    if op == "gpu.launch_func":
        return re.findall(r'"gpu.launch_func".*index', output)
    if types and op in ("scf.if", "linalg.fill"):
        return re.findall(r"}\).* -> tensor<", output)
    return re.findall(rf'"{re.escape(op)}".*{"tensor<" if types else ""}', output)


def nested(lowering):
    return f"{lowering.anchor}({lowering})" if lowering.anchor else str(lowering)


@pytest.mark.conformance
@pytest.mark.parametrize(("op", "target", "types"), CASES)
def test_row_against_mlir(tool, op, target, types):
    mlir_opt = tool("mlir-opt-22")
    assert lower(mlir_opt, op, target, types, []), "the sample does not hold the op"
    lowerings = lowerings_for(op, target, types)
    if lowerings:
        alone = [lower(mlir_opt, op, target, types, [nested(each)]) == [] for each in lowerings]
        together = [nested(each) for each in sorted(lowerings, key=lambda each: each.rank)]
        assert all(alone) if any(alone) else lower(mlir_opt, op, target, types, together) == []
    else:
        dialect = op.partition(".")[0]
        for lowering in lowerings_for(f"{dialect}.any_other", target):
            assert lower(mlir_opt, op, target, types, [nested(lowering)]) != [], lowering


@pytest.mark.conformance
def test_every_name_and_anchor_against_mlir(tool):
    def refusal(pipeline):
        command = [tool("mlir-opt-22"), f"--pass-pipeline=builtin.module({pipeline})"]
        return subprocess.run(command, input="", capture_output=True, text=True).stderr

    for lowering in map(Lowering, ranks()):
        assert not refusal(nested(lowering))
        assert bool(refusal(lowering.name)) == bool(lowering.anchor), lowering
    for names, successor in table()["successors"].items():
        assert not refusal(successor)
        for name in names.split():
            assert "does not refer to a registered pass" in refusal(name)
