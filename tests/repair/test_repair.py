"""Repair with real mlir-opt."""

import json
import shlex
from itertools import islice
from pathlib import Path

import pytest

from tests.repair.breaking import broken_pipelines, programs, works
from tests.repair.samples import SAMPLES
from toycomp.explain.repair import RepairError, repair

STUCK = Path(__file__).parents[1] / "explain" / "stuck"
ADD = "func.func @add(%a: index) -> index {\n%r = arith.addi %a, %a : index\nreturn %r : index\n}"
ABS = """func.func @abs(%t: tensor<2xf32>) -> tensor<2xf32> {
  %r = tosa.abs %t : (tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}"""
LOWER = "--convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts"


@pytest.fixture(autouse=True)
def mlir_opt(tool):
    tool("mlir-translate-22")
    return tool("mlir-opt-22")


def case(name):
    return [(STUCK / name / file).read_text() for file in ("input.mlir", "pipeline.txt")]


@pytest.mark.parametrize("name", sorted(path.parent.name for path in STUCK.glob("*/pipeline.txt")))
def test_stuck_case(mlir_opt, name):
    text, pipeline = case(name)
    expected = json.loads((STUCK / name / "expected.json").read_text())
    found = repair(text, pipeline, mlir_opt)
    assert (found.cause, found.target) == (expected["cause"], expected["target"])
    if found.healthy:
        assert (found.fixed_pipeline, found.edits) == (None, ())
    else:
        assert works(text, found.fixed_pipeline, found.target)
        assert sorted(found.added_passes) == sorted(expected["passes_to_add"])
        assert shlex.split(found.command)[2:] == found.fixed_pipeline


def test_the_report(mlir_opt):
    text = str(repair(*case("anchored_on_vanished_func"), mlir_opt, filename="mean.mlir"))
    assert "func.func(convert-arith-to-llvm)  arith 5, llvm 2, 3 casts\n    ^ never runs" in text
    assert "~ Run `convert-arith-to-llvm` on the module: no `func.func` exists" in text
    assert "mean.mlir --pass-pipeline='builtin.module(convert-func-to-llvm,convert-arith" in text


def test_flags_become_a_pipeline_when_a_pass_must_be_nested(mlir_opt):
    typed = "--tosa-to-linalg --one-shot-bufferize=bufferize-function-boundaries"
    typed += " --convert-linalg-to-loops --affine-loop-tile --convert-scf-to-cf --convert-to-llvm"
    found = repair(ABS, typed, mlir_opt)
    assert [edit.kind for edit in found.edits] == ["nest"]
    assert "func.func(affine-loop-tile)" in found.fixed_pipeline[0]
    assert works(ABS, found.fixed_pipeline, "llvm")


@pytest.mark.parametrize(
    ("typed", "cause", "fixed"),
    [
        ("-p convert-to-llvm", "pass-nesting", "--pass-pipeline=builtin.module(convert-to-llvm)"),
        ("--convert-to-llvm=use-opaque-pointers", "pass-option", "--convert-to-llvm"),
        ("--convert-to-llvm=dynamik=false", "pass-option", "--convert-to-llvm=dynamic=false"),
        ("--convert-func-to-llvm", "missing-passes", LOWER),
    ],
)
def test_small_slips(mlir_opt, typed, cause, fixed):
    found = repair(ADD, typed, mlir_opt)
    assert (found.cause, found.fixed_pipeline) == (cause, fixed.split())


def test_no_file_is_written(mlir_opt, tmp_path):
    writers = [
        "-o {}",
        "--mlir-pass-pipeline-crash-reproducer={}",
        "--mlir-generate-reproducer {}",
        "--mlir-print-ir-after-all --mlir-print-ir-tree-dir={}",
        "--log-actions-to={}",
        "--profile-actions-to={}",
        "--remarks-output-file={}",
        "--snapshot-op-locations=filename={}",
        "--composite-fixed-point-pass='pipeline=snapshot-op-locations{{filename={}}}'",
        "> {}",
    ]
    typed = " ".join(flag.format(tmp_path / str(index)) for index, flag in enumerate(writers))
    found = repair(ADD, f"--convert-func-to-llvm {typed}", mlir_opt)
    assert found.fixed_pipeline and "Left out of the runs" in str(found)
    assert not list(tmp_path.iterdir())


def test_an_op_that_needs_a_pattern_ends_the_search_early(mlir_opt):
    text = ADD.replace("arith.addi %a, %a : index", '"my.op"(%a) : (index) -> index')
    found = repair(text, f"--allow-unregistered-dialect {LOWER}", mlir_opt)
    assert (found.cause, found.fixed_pipeline) == ("missing-pattern", None)
    assert "my.op" in found.stuck_ir and found.runs < 100


def test_a_kernel_is_lowered_inside_its_module(mlir_opt):
    typed = "--gpu-kernel-outlining --gpu-to-llvm --reconcile-unrealized-casts"
    found = repair(SAMPLES["gpu.launch"], typed, mlir_opt)
    assert found.added_passes == ["convert-gpu-to-nvvm"] and "nvvm." in found.fixed_ir


def test_inlining_may_delete_a_private_function(mlir_opt):
    text = f"{ADD}\n{ADD.replace('@add', 'private @unused')}"
    assert repair(text, f"--inline {LOWER}", mlir_opt).healthy


@pytest.mark.parametrize(
    ("text", "message"), [("func.func @", "before any pass runs"), ("// nothing", "holds no ops")]
)
def test_unusable_input(mlir_opt, text, message):
    with pytest.raises(RepairError, match=message):
        repair(text, LOWER, mlir_opt)


@pytest.mark.conformance
@pytest.mark.parametrize("name", ["tuning", "held_out"])
def test_working_pipelines_are_healthy(mlir_opt, name):
    for text, pipeline, target in programs(name):
        assert works(text, pipeline.arguments(), target)
        assert repair(text, pipeline.arguments(), mlir_opt).healthy


@pytest.mark.conformance
def test_an_added_pass_gets_the_option_that_it_fails_without(tool):
    text = next(programs("tuning"))[0]
    found = repair(text, LOWER, tool("mlir-opt-16"))
    assert "allow-return-allocs" in found.command


@pytest.mark.conformance
def test_pipelines_broken_at_random(mlir_opt):
    for _, text, arguments, target in islice(broken_pipelines("tuning", seed=100), 40):
        found = repair(text, arguments, mlir_opt, target)
        assert works(text, found.fixed_pipeline, target) and len(found.edits) <= 3, arguments


@pytest.mark.conformance
@pytest.mark.parametrize(
    ("name", "version"), [("memref_left_v16", 16), ("spirv_block_arg_v19", 19)]
)
def test_older_versions_get_passes_that_they_have(tool, name, version):
    expected = json.loads((STUCK / name / "expected.json").read_text())
    found = repair(*case(name), tool(f"mlir-opt-{version}"))
    assert sorted(found.fixed_pipeline) == sorted(expected["fixed_pipeline_same_version"].split())


def test_a_target_of_several_dialects():
    result = repair(ADD, "--convert-arith-to-llvm", target="func,llvm,builtin")
    assert result.healthy


def test_an_op_on_tensors_is_told_from_one_on_scalars(mlir_opt):
    text = """func.func @f(%x: f32, %i: index) -> f32 {
      %t = tensor.splat %x : tensor<4xf32>
      %n = arith.negf %t : tensor<4xf32>
      %r = tensor.extract %n[%i] : tensor<4xf32>
      return %r : f32
    }"""
    typed = "--one-shot-bufferize --convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm"
    assert repair(text, typed, mlir_opt).added_passes == ["convert-elementwise-to-linalg"]


def test_a_pass_may_have_to_run_later_than_is_usual(mlir_opt):
    text = """func.func @f(%m: memref<i32>) {
      %r = memref.generic_atomic_rmw %m[] : memref<i32> {
      ^bb0(%old: i32):
        %new = arith.muli %old, %old : i32
        memref.atomic_yield %new : i32
      }
      return
    }"""
    found = repair(text, LOWER, mlir_opt)
    assert (found.added_passes, len(found.edits)) == (["finalize-memref-to-llvm"], 1)
    assert works(text, found.fixed_pipeline, "llvm")
