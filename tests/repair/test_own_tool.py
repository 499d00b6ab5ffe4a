"""Repair with a tool that the table knows nothing of, and that may hang, crash or write."""

import sys
from pathlib import Path

import pytest

from toycomp.explain.repair import RepairError, find_mlir_opt, repair


def program(op):
    return f""""builtin.module"() ({{
  "llvm.func"() <{{function_type = () -> (), sym_name = "main"}}> ({{
    "{op}"() : () -> ()
  }}) : () -> ()
}}) : () -> ()"""


def executable(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def opt(tmp_path_factory):
    source = Path(__file__).with_name("mock_opt.py").read_text()
    path = tmp_path_factory.mktemp("bin") / "toy-opt"
    return executable(path, f"#!{sys.executable} -S\n{source}")


def test_passes_are_found_by_name_and_description(opt):
    lines = []
    found = repair(program("toy.op"), "", opt, progress=lines.append)
    assert found.fixed_pipeline == ["--toy-to-mid", "--finish"]
    assert found.command == f"{opt} input.mlir --toy-to-mid --finish"
    assert (found.cause, found.added_passes) == ("missing-passes", ["toy-to-mid", "finish"])
    assert "pass by pass" in lines[0] and "2 edits" in " ".join(lines)


def test_a_pass_that_names_no_dialect_is_found_by_trying_it(opt):
    assert repair(program("x.op"), "", opt).fixed_pipeline == ["--lower-the-rest"]


def test_own_passes_are_reordered(opt):
    found = repair(program("toy.op"), "-finish -toy-to-mid", opt)
    assert (found.cause, found.fixed_pipeline) == ("pass-order", ["-toy-to-mid", "-finish"])


def test_an_op_is_not_called_hopeless_before_its_pass_has_run(opt):
    found = repair(program("toy.op"), "--crash --crash --toy-to-mid --finish", opt)
    assert found.fixed_pipeline == ["--toy-to-mid", "--finish"]


def test_deleting_the_function_is_no_fix(opt):
    found = repair(program("odd.op"), "--finish", opt)
    assert (found.cause, found.fixed_pipeline, found.command) == ("missing-pattern", None, None)
    assert "No fix found" in found.summary and "`odd.op`" in found.summary


def test_a_pipeline_that_deletes_a_function_is_not_healthy(opt):
    found = repair(program("mid.op"), "--finish --lower-by-deleting", opt)
    assert found.story[-1].note == "deletes `@main`"
    assert found.fixed_pipeline == ["--finish"]


@pytest.mark.parametrize(("name", "note"), [("crash", "crashes"), ("hang", "hangs")])
def test_a_pass_that_misbehaves_is_named_and_removed(opt, name, note):
    found = repair(program("mid.op"), f"--{name} --finish", opt, seconds=8)
    assert (found.story[-1].name, found.story[-1].note) == (name, note)
    assert (found.cause, found.fixed_pipeline) == ("harmful-pass", ["--finish"])


def test_the_search_stops_when_time_is_up(opt, monkeypatch):
    def let_time_pass(line):
        if line.startswith("Trying"):
            monkeypatch.setattr("toycomp.explain.repair.tool.time.monotonic", lambda: 1e12)

    found = repair(program("toy.op"), "", opt, progress=let_time_pass)
    assert (found.cause, found.fixed_pipeline) == (None, None)
    assert "before time ran out" in found.summary


@pytest.mark.parametrize("where", ["kept.txt", "{here}/kept.txt", "../{name}/kept.txt", "a/new"])
def test_files_are_read_but_never_written(opt, tmp_path, monkeypatch, where):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.txt").write_text("mine")
    where = where.format(here=tmp_path, name=tmp_path.name)
    typed = f"--load=library=kept.txt --save=where={where} --trace-to {where} --fast"
    found = repair(program("mid.op"), typed, opt)
    assert found.fixed_pipeline == ["--fast", "--finish", *typed.split()[:2]]
    assert found.command.endswith(f"{typed.split()[1]} --trace-to {where}")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.txt", "mine")]


def test_a_pasted_program_is_never_run(opt, tmp_path):
    pasted = executable(tmp_path / "pasted-opt", f"#!/bin/sh\ntouch {tmp_path}/ran")
    repair(program("mid.op"), f"{pasted} in.mlir --finish; touch {tmp_path}/ran", opt)
    assert not (tmp_path / "ran").exists()


def test_the_newest_versioned_name_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RepairError, match=r"none on PATH.*apt install mlir-22-tools"):
        repair(program("mid.op"), "--finish")
    for name in ("mlir-opt-19", "mlir-opt-21"):
        executable(tmp_path / name, "")
    assert find_mlir_opt() == str(tmp_path / "mlir-opt-21")


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "no such program"), ("#!/bin/sh\necho hi", "lists no passes"), ("hi", "cannot run")],
)
def test_a_tool_that_is_not_one(tmp_path, text, message):
    path = executable(tmp_path / "opt", text) if text else tmp_path / "opt"
    with pytest.raises(RepairError, match=message):
        repair(program("mid.op"), "--finish", path)
