"""For every exercise: the starter as printed fails, the solution passes, shortcuts fail.

`shortcuts/NAME.py` has `SHORTCUTS = {exercise: {what it tries: code}}` for lesson `NN_NAME`.
The code runs after the solution's, so it need only redefine what it spoils.
"""

from importlib import import_module

import pytest

from tests.lessons.reading import LESSONS, exercise_names, worked

EXERCISES = [(lesson, name) for lesson in LESSONS for name in exercise_names(lesson)]
KNOWN_SHORTCUTS = {"erase", "everything legal", "hard-coded"}
each_exercise = pytest.mark.parametrize(("lesson", "name"), EXERCISES)


def test_the_course_has_thirty_exercises():
    assert len(EXERCISES) >= 30


@each_exercise
def test_the_starter_fails_and_gives_nothing_away(lesson, name):
    task = worked(lesson).tasks[name]
    feedback = task.attempt(task.starter)
    assert not feedback.passed
    assert len(task.exercise.cases) >= 2
    assert len(task.exercise.hints) >= 2
    assert not any(hint in repr(feedback) for hint in task.exercise.hints)
    assert task.exercise.why not in feedback._repr_html_()


@each_exercise
def test_the_solution_passes_in_place_of_the_starter(lesson, name):
    task = worked(lesson).tasks[name]
    feedback = task.attempt(task.exercise.solved)
    assert feedback.passed, feedback


@each_exercise
def test_shortcuts_fail(lesson, name):
    task = worked(lesson).tasks[name]
    shortcuts = import_module(f"tests.lessons.shortcuts.{lesson[3:]}").SHORTCUTS[name]
    assert set(shortcuts) >= KNOWN_SHORTCUTS
    for shortcut, source in shortcuts.items():
        if source is None:  # The answer has no way to do that, as when it is a list of passes.
            continue
        feedback = task.attempt(task.exercise.solved, source)
        assert not feedback.passed, shortcut
        assert any(result.run for result in feedback.results), f"{shortcut} only raises: {feedback}"
