"""What lesson 3 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.scenarios import Verdict, record, silent_rollback

LESSON = "03_nothing_happened"


@pytest.fixture
def names():
    return worked(LESSON).names


def test_the_workbench_starts_from_the_notebooks_own_run(names):
    run = silent_rollback.run()
    assert (str(run), str(run.trace)) == (str(names["run"]), str(names["run"].trace))


def test_the_pattern_runs_to_its_end(names):
    ended = []

    class Printing(names["MyOpLowering"]):
        def match_and_rewrite(self, op, adaptor, rewriter):
            super().match_and_rewrite(op, adaptor, rewriter)
            ended.append(op)

    assert record(names["program"], names["target"], [Printing()]).verdict is Verdict.UNCHANGED
    assert len(ended) == 1


def test_three_steps_after_the_match_comes_the_rollback(names):
    steps = names["run"].steps.sentences
    assert "`MyOpLowering` matches" in steps[9]
    assert "rolled back" in steps[12]


def test_the_error_is_the_same_as_with_no_pattern(names):
    with_it = record(names["program"], names["strict"], names["patterns"])
    assert with_it.message == record(names["program"], names["strict"], []).message
    assert with_it.after.text == names["run"].after.text


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"memref": "legal"}, Verdict.CLEAN),
        ({"memref": "legal", "arith": "unknown"}, Verdict.UNCHANGED),
        ({"buildMaterializations": False}, Verdict.UNCHANGED),
    ],
)
def test_the_switches(changes, verdict):
    assert silent_rollback.run(changes).verdict is verdict


def test_the_last_exercise_shows_three_rows_of_the_table(names):
    assert names["quiet"].verdict is Verdict.UNCHANGED
    for words in ("legal", "there is no pattern to try", "declined", "rolled back"):
        assert words in str(names["quiet"].trace)


def test_widening_the_machine_is_refused():
    task = worked(LESSON).tasks["no_heap"]
    widened = 'small_machine.add_legal_dialect("memref", "arith")'
    assert "it leaves `memref.alloc`" in repr(task.attempt(task.starter, widened))
