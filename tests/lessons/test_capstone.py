"""What lesson 11 claims, beyond its saved outputs."""

import shlex
import subprocess

import pytest

from tests.lessons.reading import execute, fenced, worked
from toycomp.scenarios import record_pipeline

LESSON = "11_capstone"


def solved(name):
    task = worked(LESSON).tasks[name]
    return task.attempt(task.exercise.solved)


def test_the_runner_prints_what_is_shown(tool, tmp_path, monkeypatch):
    blocks = dict(fenced(LESSON))
    runner, *arguments = shlex.split(blocks["bash"])
    monkeypatch.chdir(tmp_path)
    execute(blocks["python"], dict(worked(LESSON).names))
    printed = subprocess.check_output([tool(f"{runner}-22"), *arguments], text=True)
    assert printed.split() == blocks["text"].split()


def test_the_flip_runs_as_machine_code(tool):
    command = [tool("mlir-runner-22"), "-e", "main", "-entry-point-result=void"]
    runs = [result.run for result in solved("all_the_way").results]
    printed = [subprocess.check_output(command, input=r.listing.text, text=True) for r in runs]
    assert printed == [run.input.output for run in runs]
    assert [float(word) for word in printed[1].split()] == [2, 1, 4, 3, 6, 5]


def test_the_stage_that_is_interpreted_has_branches_and_no_toy():
    names = worked(LESSON).names
    run = record_pipeline(names["module"], [names["NegToLoops"](), *names["TO_BRANCHES"]])
    dialects = {op.dialect_name() for op in run.module.walk()}
    assert "cf" in dialects and not dialects & {"toy", "scf"}


def test_the_outer_product_is_a_multiplication_table():
    printed = solved("define").results[0].run.output
    assert printed == "3.000000 4.000000 5.000000 \n6.000000 8.000000 10.000000 \n"


def test_the_flip_may_join_toys_own_pass():
    task = worked(LESSON).tasks["all_the_way"]
    joined = """
        class Everything(ToyToLoops):
            def conversion(self):
                loops, flip = super().conversion(), FlipLowering(bufferizing_converter())
                return Conversion(loops.target, [*loops.patterns, flip])

        passes = [Everything(), "toy-to-llvm"]
    """
    assert task.attempt(task.exercise.solved, joined).passed


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("first", "Failure."),
        ("second", "Success, but the IR does not verify."),
        ("third", "Success, but nothing changed."),
    ],
)
def test_a_patient_has_its_symptom_and_the_check_keeps_the_cause_to_itself(name, summary):
    task = worked(LESSON).tasks[name]
    feedback = task.attempt(task.starter)
    assert {result.run.summary for result in feedback.results} == {summary}
    assert "Why:" not in repr(feedback) + feedback._repr_html_()


def test_the_third_patients_first_repair_makes_it_fail():
    task = worked(LESSON).tasks["third"]
    rule = "converter.add_conversion(lambda type: i32 if type == IndexType() else None)"
    assert not any(result.run.success for result in task.attempt(task.starter, rule).results)
