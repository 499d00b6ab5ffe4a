import io
import json
import subprocess
import sys

import pytest

from tests.explain.cases import STUCK, read
from toycomp.cli.explain import main
from toycomp.report import source

TRANSPOSE = str(STUCK / "transpose_left_behind/stuck.mlir")


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*argv, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return main(list(argv)), *capsys.readouterr()

    return run


def test_json(run):
    status, out, _ = run(TRANSPOSE, "--json")
    wanted = {
        "live_casts": 2,
        "culprits": ["bufferization.to_buffer", "bufferization.to_tensor"],
        "leftover_ops": ["bufferization.to_buffer", "bufferization.to_tensor", "tosa.transpose"],
        "cause": "missing-pass",
        "blamed": ["tosa.transpose"],
        "suggested_passes": ["tosa-to-linalg-named"],
    }
    assert status == 1
    assert {key: json.loads(out)[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("text", "status", "last_line"),
    [
        (read("healthy_affine"), 0, "Healthy: "),
        (read("erf_without_casts"), 1, "Stuck: `math.erf` is not lowered"),
        ("%1 = llvm.add %0, %0 : i32", 2, "Cannot tell: "),
    ],
    ids=["healthy", "stuck", "unclear"],
)
def test_exit_status(run, text, status, last_line):
    result, out, _ = run("-", stdin=text.encode())
    assert result == status
    assert out.splitlines()[-1].startswith(last_line)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(run, encoding):
    text = read("paste_dump_after_all")
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert run("-", stdin=saved) == run("-", stdin=text.encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the input is empty"),
        (b"\x7fELF\0\0\0", "the input is binary"),
        (b"ML\xefR\x0d", "the input is MLIR bytecode"),
        (b" " * (2**20 + 1), "the input is over the limit of 1 MiB"),
    ],
    ids=["empty", "binary", "bytecode", "oversized"],
)
def test_unusable_input_gets_one_line(run, monkeypatch, data, message):
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    status, out, err = run("-", stdin=data)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"toycomp explain: {message}")


def test_paths_that_do_not_work(run, tmp_path):
    assert "cannot read" in run(str(tmp_path / "missing.mlir"))[2]
    assert "cannot write" in run(TRANSPOSE, "--svg", str(tmp_path))[2]


def test_svg(run, tmp_path):
    assert run(TRANSPOSE, "--svg", str(tmp_path / "casts.svg"))[0] == 1
    assert "tosa.transpose" in (tmp_path / "casts.svg").read_text()


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [("reconcile_too_early", 1, "pass-order"), ("healthy_affine", 0, "healthy")],
)
def test_with_a_pipeline_the_cause_is_the_repairs(run, tool, name, status, cause):
    arguments = ["--pipeline", read(name, "pipeline.txt"), "--mlir-opt", tool("mlir-opt-22")]
    result, out, err = run(str(STUCK / name / "input.mlir"), "--json", *arguments)
    assert (result, json.loads(out)["cause"]) == (status, cause)
    fixed = json.loads(out)["fixed_pipeline"]
    assert isinstance(fixed, str) if status else fixed is None
    assert err or not status


def test_the_command_to_copy_names_the_users_file(run, tool, tmp_path):
    name, path = "only_reconcile_missing", tmp_path / "mine.mlir"
    path.write_text(read(name, "input.mlir"))
    pipeline = f"--pipeline={read(name, 'pipeline.txt')}"
    assert f" {path} " in run(str(path), pipeline, "--mlir-opt", tool("mlir-opt-22"))[1]


def test_neither_xdsl_nor_jupyter_is_loaded():
    code = (
        f"import sys; from toycomp.cli import main; main(['explain', {TRANSPOSE!r}]); "
        "sys.exit(any(name in sys.modules for name in ('xdsl', 'IPython', 'graphviz')))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
