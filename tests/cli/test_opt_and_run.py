import codecs
import io
from pathlib import Path

import pytest

from tests.lowerings.stages import run_natively
from toycomp.cli import main
from toycomp.ir import parsing

PROGRAM = """// Größe: two by two
toy.func @main() {
  %0 = toy.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>
  %1 = toy.transpose(%0 : tensor<2x2xf64>) to tensor<2x2xf64>
  toy.print %1 : tensor<2x2xf64>
  toy.return
}
"""
PRINTED = "1.000000 3.000000 \n2.000000 4.000000 \n"


@pytest.fixture
def toycomp(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(command, *options, text=PROGRAM):
        Path("a.mlir").write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main([command, "a.mlir", *options])
        return status, *capsys.readouterr()

    return call


def test_run_prints_the_same_before_and_after_lowering(toycomp):
    passes = "convert-toy-to-func,convert-toy-to-loops,convert-toy-print,convert-scf-to-cf"
    assert toycomp("run") == toycomp("run", "-p", passes) == (0, PRINTED, "")


def test_opt_gives_what_mlir_runner_runs(toycomp):
    status, lowered, errors = toycomp("opt", "-p", "toy-to-llvm")
    assert (status, errors) == (0, "")
    assert run_natively(lowered) == PRINTED


@pytest.mark.parametrize(("argv", "word"), [(["opt"], "toy.func"), (["run", "-"], PRINTED)])
def test_standard_input(monkeypatch, capsys, argv, word):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PROGRAM.encode())))
    assert main(argv) == 0
    assert word in capsys.readouterr().out


@pytest.mark.parametrize("command", ["opt", "run"])
@pytest.mark.parametrize(
    "saved",
    [
        PROGRAM.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + PROGRAM.encode(),
        PROGRAM.encode("utf-16"),
        PROGRAM.encode("cp1252"),
    ],
    ids=["crlf", "bom", "utf-16", "cp1252"],
)
def test_a_file_as_people_save_it(toycomp, command, saved):
    assert toycomp(command, text=saved) == toycomp(command)


@pytest.mark.parametrize("command", ["opt", "run"])
def test_bad_ir_gets_file_line_column_and_cause(toycomp, command):
    status, printed, errors = toycomp(command, text=PROGRAM.replace("print %1", "print %7"))
    assert (status, printed) == (1, "")
    assert errors == (
        "a.mlir:5:13: error: use of undeclared SSA value name %7\n"
        "  toy.print %7 : tensor<2x2xf64>\n"
        "            ^\n"
    )


@pytest.mark.parametrize("command", ["opt", "run"])
def test_a_missing_file_and_an_unknown_pass(toycomp, capsys, command):
    assert main([command, "absent.mlir"]) == 2
    assert "cannot read absent.mlir" in capsys.readouterr().err
    status, _, errors = toycomp(command, "-p", "toy-to-lvm")
    assert status == 2
    assert "did you mean 'toy-to-llvm'" in errors


def test_run_keeps_what_was_printed_before_a_fault(toycomp):
    text = PROGRAM.replace("toy.return", '"some.op"() : () -> ()\ntoy.return')
    status, printed, errors = toycomp("run", text=text)
    assert (status, printed) == (1, PRINTED)
    assert errors.startswith("a.mlir:6:3: error: 'some.op' op cannot be run")


def test_an_unregistered_op_needs_its_flag_and_then_fails_to_legalize(toycomp):
    text = PROGRAM.replace("toy.return", '"toy.neg"() : () -> ()\ntoy.return')
    assert "add --allow-unregistered-dialect" in toycomp("opt", text=text)[2]
    flags = ["--allow-unregistered-dialect", "-p", "toy-to-llvm"]
    status, printed, errors = toycomp("opt", *flags, text=text)
    assert (status, printed) == (1, "")
    assert errors.startswith("a.mlir:6:3: error: failed to legalize operation 'toy.neg'")
    assert "the pass that failed is convert-toy-to-loops" in errors


def test_the_trace_and_the_dumps_go_to_standard_error(toycomp):
    passes = ["-p", "convert-toy-to-func,convert-toy-to-loops"]
    _, printed, errors = toycomp("opt", *passes, "--trace", "--print-between-passes")
    assert printed == toycomp("opt", *passes)[1]
    assert "TransposeLowering" in errors
    assert "IR Dump After convert-toy-to-func" in errors


def test_without_materializations_the_casts_stay(toycomp):
    text = 'func.func @f(%m: memref<f64>) {\n"func.return"(%m) : (memref<f64>) -> () }'
    options = ["-p", "convert-func-to-llvm,reconcile-unrealized-casts"]
    text = text.replace(") {", ") -> memref<f64> {", 1)
    _, built, errors = toycomp("opt", *options, text=text)
    assert ("llvm.insertvalue" in built, "unrealized" in built, errors) == (True, False, "")
    _, kept, errors = toycomp("opt", *options, "--no-build-materializations", text=text)
    assert ("llvm.insertvalue" in kept, "unrealized" in kept) == (False, True)
    assert "casts left: 1" in errors


def test_the_output_file_may_be_the_input_and_survives_a_failure(toycomp):
    assert toycomp("opt", "-p", "convert-toy-to-func", "-o", "a.mlir") == (0, "", "")
    assert "func.func @main" in Path("a.mlir").read_text()
    assert toycomp("opt", "-o", "a.mlir", text="nonsense")[0] == 1
    assert Path("a.mlir").read_text() == "nonsense"
    assert "cannot write no/b.mlir" in toycomp("opt", "-o", "no/b.mlir")[2]


def test_a_split_file_keeps_its_line_numbers(toycomp):
    text = f"{PROGRAM}// -----\n{PROGRAM.replace('toy.return', '')}"
    status, printed, _ = toycomp("opt", "--split-input-file", "--verify-diagnostics", text=text)
    assert status == 0
    assert "toy.transpose" in printed
    assert "a.mlir:13:3: error: 'toy.print' op ends a block with no terminator" in printed


@pytest.mark.parametrize("command", ["opt", "run"])
def test_too_many_ops_are_refused_before_any_is_parsed(toycomp, command):
    text = "not an op\n" + "%0 = a.b\n" * (parsing.MAX_OPS + 1)
    status, printed, errors = toycomp(command, text=text)
    assert (status, printed) == (1, "")
    assert errors.startswith("a.mlir:500002:1: error: the program has more than 500,000 ops")


@pytest.mark.parametrize("command", ["opt", "run"])
def test_the_limit_on_ops_holds_on_one_line_and_between_passes(toycomp, command, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_OPS", 5)
    assert toycomp(command, text=PROGRAM.replace("[", "[\n").replace(", ", ",\n"))[0] == 0
    one_line = " ".join(f"%{n} = arith.constant 1 : i32" for n in range(6))
    assert "more than 5 ops" in toycomp(command, text=one_line)[2]
    monkeypatch.setattr("toycomp.lowerings.pipeline.MAX_OPS", 10)
    errors = toycomp(command, "-p", "toy-to-llvm")[2]
    assert "has grown to more than 10 ops, which is the limit, before func-bufferize" in errors
