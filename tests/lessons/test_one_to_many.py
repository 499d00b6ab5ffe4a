"""What lesson 8 claims, beyond its saved outputs."""

from tests.lessons.reading import worked
from toycomp.scenarios import record

LESSON = "08_one_to_many"


def test_a_pattern_without_the_flag_is_never_called():
    names = worked(LESSON).names

    class Raising(names["FlatAddLowering"]):
        def match_and_rewrite(self, op, adaptor, rewriter):
            raise AssertionError

    patterns = [each(names["converter"]) for each in (names["CreateLowering"], Raising)]
    assert record(names["PROGRAM"], names["target"], patterns).message == names["flat"].message


def test_the_pairs_compute_the_real_part_of_the_sum():
    names = worked(LESSON).names
    assert record(names["PROGRAM"], names["target"], names["patterns"]).output == "3.000000\n"


def test_a_source_cast_joins_and_a_target_cast_splits():
    names = worked(LESSON).names
    run = record(names["MIXED"], names["target"], names["patterns"], names["keep_casts"])
    shapes = [(cast.kind, len(cast.operands), len(cast.results)) for cast in run.casts.live]
    assert shapes == [("source", 2, 1), ("target", 1, 2)]


def test_the_op_that_makes_a_token_may_simply_be_erased():
    task = worked(LESSON).tasks["tokens"]
    erase = "StartLowering.match_and_rewrite = lambda self, op, _, rewriter: rewriter.erase_op(op)"
    assert task.attempt(task.exercise.solved, erase).passed


def test_an_error_in_a_pattern_never_points_into_a_library():
    task = worked(LESSON).tasks["tokens"]
    unwritten = task.attempt(task.starter, "del StartLowering.match_and_rewrite")
    assert unwritten.results[0].error.startswith("PatternError: pattern 'StartLowering'")
    slip = task.attempt(task.starter, "StartLowering.match_and_rewrite = lambda *_: 1 / 0")
    assert "lambda *_: 1 / 0" in slip.results[0].error
