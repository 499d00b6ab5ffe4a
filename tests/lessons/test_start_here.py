"""What lesson 0 claims, beyond its saved outputs."""

import re

import pytest

from tests.lessons.reading import prose, worked
from toycomp.explain import explain
from toycomp.explain.logs import Wording
from toycomp.report.lessons import Lesson
from toycomp.scenarios import Goal, record_pipeline, still_live

LESSON = "00_start_here"


def rows():
    """The first cell of each row of the tables, and the lessons that the row links to."""
    lines = [line for line in prose(LESSON).splitlines() if line.startswith("| ")]
    return [(line.split("|")[1], re.findall(r"\((\w+\.ipynb)\)", line)) for line in lines]


def test_every_other_lesson_is_listed_under_its_title():
    for number, lesson in list(enumerate(Lesson))[1:]:
        assert f"| [{number}. {lesson.title}]({lesson.file}) |" in prose(LESSON)


@pytest.mark.parametrize(
    "wording",
    ["MATERIALIZATION", "LIVE_RESULT", "LIVE_ARGUMENT", "ERASED", "ILLEGAL", "NO_ROLLBACK"],
)
def test_the_table_sends_an_error_where_explain_does(wording):
    quoted = [(re.findall(r"`([^`]+)`", first), links) for first, links in rows()]
    messages = [(spans[0].replace("'x'", "'my.op'"), links) for spans, links in quoted if spans]
    message, links = next(each for each in messages if re.search(Wording[wording].value, each[0]))
    message = message.replace("…", "('i32')", 1).replace("…", "('index')")
    assert explain(f"error: {message}").findings[0].lesson.file in links


def test_the_switch_trades_the_error_for_a_cast():
    assert "remained live" in still_live.run().message
    assert still_live.run({"buildMaterializations": False}).summary == "Success, with 1 cast left."


def test_a_pass_that_only_retypes_an_op_is_not_taken_for_the_one_that_lowers_it():
    program = worked(LESSON).names["program"]
    run = record_pipeline(program, ["convert-toy-to-loops"], Goal(without=["toy"]))
    (finding,) = run.findings
    assert finding.cause == "missing-pass"
    assert "convert-toy-print" in finding.advice[0]
