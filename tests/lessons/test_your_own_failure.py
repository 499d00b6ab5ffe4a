"""What lesson 12 claims, beyond its saved outputs."""

import shlex
import subprocess
import sysconfig

import pytest

from tests.lessons.reading import fenced, worked
from toycomp.explain import explain
from toycomp.report.lessons import Lesson
from toycomp.views import explain_box

LESSON = "12_your_own_failure"
ROOT = """\
func.func @root(%x: f32) -> f32 {
  %y = math.sqrt %x : f32
  return %y : f32
}
"""
SAMPLE = """\
func.func @sample(%channel: index) -> f32 {
  %one = arith.constant 1 : index
  %next = arith.addi %channel, %one : index
  %volts = "sensor.read"(%next) : (index) -> f32
  return %volts : f32
}
"""
NEXT = """\
func.func @next(%n: index) -> index {
  %m = affine.apply affine_map<(i) -> (i + 1)>(%n)
  return %m : index
}
"""


@pytest.fixture
def names():
    return worked(LESSON).names


@pytest.fixture
def shell(tool, tmp_path):
    """Runs a script in a folder, where `mlir-opt` is MLIR 22's."""
    (tmp_path / "mlir-opt").symlink_to(tool("mlir-opt-22"))
    path = f"{tmp_path}:{sysconfig.get_path('scripts')}"

    def run(script, text=""):
        command = ["bash", "-c", f"exec 2>&1; PATH={shlex.quote(path)}:$PATH; {script}"]
        return subprocess.run(command, cwd=tmp_path, input=text, capture_output=True, text=True)

    return run


def words(text):
    return " ".join(text.split())


def test_the_error_is_real_and_the_quiz_is_right_about_it(names, shell, tool):
    translate = f"{tool('mlir-translate-22')} --mlir-to-llvmir"
    lower = "mlir-opt --convert-func-to-llvm"
    assert words(names["error"]) in words(shell(f"{lower} | {translate}", ROOT).stdout)
    assert shell(f"{lower} | {translate} --allow-unregistered-dialect", ROOT).returncode
    assert not shell(f"{lower} --convert-math-to-llvm | {translate}", ROOT).returncode


@pytest.mark.conformance
def test_the_stuck_ir_is_real(names, shell, tool):
    passes = "--convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts"
    done = shell(f"{tool('mlir-opt-19')} --allow-unregistered-dialect {passes}", SAMPLE)
    assert words(done.stdout) == words(names["stuck"])


def test_the_dump_is_real(names, shell):
    passes = "--convert-arith-to-llvm --lower-affine --convert-func-to-llvm"
    done = shell(f"mlir-opt {passes} --mlir-print-ir-after-all -o /dev/null", NEXT)
    assert words(done.stdout) == words(names["dump"])


def test_custom_syntax_is_read_in_the_same_way(names):
    custom = names["stuck"].replace('"sensor.read"(%2) : (index) ->', "sensor.read channel %2 as")
    assert custom != names["stuck"]
    assert explain(custom).summary == explain(names["stuck"]).summary


def test_only_the_dump_shows_that_the_order_is_wrong(names):
    whole, last = explain(names["dump"]), explain(names["dump"].rpartition("//----- //")[2])
    assert (whole.cause, whole.findings[0].lesson) == ("pass-order", Lesson.NOBODY_TO_BLAME)
    assert (last.cause, last.findings[0].lesson) == ("missing-pass", Lesson.MISSING_PASS)
    assert last.suggested_passes[0] == "convert-arith-to-llvm"


def test_the_commands_do_what_is_shown(names, shell, tmp_path):
    (_, reading), (_, program), (_, mending), (_, shown) = fenced(LESSON)
    (tmp_path / "stuck.mlir").write_text(names["stuck"])
    (tmp_path / "input.mlir").write_text(program)
    for command in [*reading.replace("|\n", "|").splitlines(), mending]:
        done = shell(command)
        assert done.returncode == 1 and "Stuck: " in done.stdout, done.stdout
    assert "<svg" in (tmp_path / "casts.svg").read_text()
    assert all(words(piece) in words(done.stdout) for piece in shown.split("..."))


def test_the_box_mends_the_same_case(names, tool):
    filled = names["box"]
    assert filled.text.value == dict(fenced(LESSON))["mlir"]
    box = explain_box(filled.text.value, filled.pipeline.value, tool("mlir-opt-22"))
    assert [edit.kind for edit in box.explanation.repair.edits] == ["move", "add"]
    assert "cf.br" not in box.explanation.repair.stuck_ir


def test_what_is_saved_of_a_box_does_not_depend_on_mlir_opt(names, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert explain_box().picture() == names["box"].picture()
