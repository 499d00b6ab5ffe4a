import re
import subprocess

import pytest

from tests.explain.cases import read
from toycomp.explain import Status, explain

TWO_FUNCTIONS = read("loop_block_args", "input.mlir") + (
    "func.func private @declared(index)\n"
    "func.func @twice(%n: index) -> index {\n %m = arith.addi %n, %n : index\n return %m : index\n}"
)
TOO_EARLY = "convert-arith-to-llvm,convert-scf-to-cf"
REST = "finalize-memref-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts"
FLAGS = [
    "--mlir-print-ir-after-all",
    "--mlir-print-ir-before-all",
    "--mlir-print-ir-before-all --mlir-print-ir-after-all",
    "--mlir-print-ir-after-all --mlir-print-ir-after-change",
    "--mlir-print-ir-after-all --mlir-print-ir-module-scope",
    "--mlir-print-ir-before-all --mlir-print-ir-module-scope",
    "--mlir-print-ir-after-all --mlir-print-op-generic",
    "--mlir-print-ir-after-all --mlir-print-debuginfo",
]


@pytest.fixture
def run(tool):
    def run(pipeline, flags, version=22):
        command = [tool(f"mlir-opt-{version}"), f"--pass-pipeline=builtin.module({pipeline})"]
        command += ["--mlir-disable-threading", *flags.split()]
        return subprocess.run(command, input=TWO_FUNCTIONS, capture_output=True, text=True)

    return run


def facts(result):
    return [fact for finding in result.findings for fact in finding.seen]


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize("first", [f"cse,{TOO_EARLY}", f"func.func(cse,{TOO_EARLY})"])
def test_the_pass_that_brought_in_the_op_is_named(run, first, flags):
    printed = run(f"{first},{REST}", flags)
    output = explain(printed.stdout)
    for log in (printed.stderr, printed.stderr + printed.stdout):
        result = explain(log)
        assert (result.live_casts, result.culprits) == (output.live_casts, output.culprits)
        assert result.cause == "pass-order"
        assert "came in with `convert-scf-to-cf`" in " ".join(facts(result))
        assert "move `convert-arith-to-llvm` after `convert-scf-to-cf`" in str(result)


@pytest.mark.parametrize(
    "version", [22, *(pytest.param(old, marks=pytest.mark.conformance) for old in (16, 19))]
)
@pytest.mark.parametrize("flags", ["", "--mlir-print-op-generic"])
def test_functions_that_are_dumped_last_replace_those_of_the_module(run, version, flags):
    printed = run(f"cse,func.func({TOO_EARLY})", f"--mlir-print-ir-after-all {flags}", version)
    from_dumps, output = explain(printed.stderr), explain(printed.stdout)
    assert from_dumps.live_casts == output.live_casts > 0
    assert from_dumps.leftover_ops == output.leftover_ops


@pytest.mark.parametrize(
    "header",
    [r"// *** IR Dump After \2 ***", r"// -----// IR Dump After \1: \2{a=1} //----- //"],
)
def test_other_headers(header):
    text = re.sub(
        r"// -----// IR Dump After (\w+) \((.*)\).*", header, read("paste_dump_after_all")
    )
    result = explain(text)
    assert (result.live_casts, result.cause) == (4, "pass-order")


def test_a_dump_before_the_last_pass_does_not_show_the_result(run):
    printed = run(f"convert-scf-to-cf,convert-arith-to-llvm,{REST}", "--mlir-print-ir-before-all")
    assert explain(printed.stderr).status is Status.UNCLEAR
    assert explain(printed.stderr + printed.stdout).healthy


def test_after_a_failure_ops_whose_turn_had_not_come_are_set_aside():
    result = explain(read("tosa_pool_illegal"))
    assert result.findings[0].ops == ("tosa.max_pool2d",)
    assert "later passes may well lower `func.func`, `func.return` and `tosa.add`" in result.notes
