"""What lesson 4 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.conversion import ConversionConfig
from toycomp.scenarios import Verdict, missing_target_materialization, record

LESSON = "04_changing_types"
NO_ROLLBACK = ConversionConfig(allow_pattern_rollback=False)


@pytest.fixture
def names():
    return worked(LESSON).names


def with_add(names, pattern, config=None):
    patterns = [*names["others"], names[pattern](names["converter"])]
    return record(names["program"], names["target"], patterns, config)


def test_a_pattern_is_not_called_on_an_operand_that_cannot_be_converted(names):
    class Raising(names["PrintfLowering"]):
        def match_and_rewrite(self, op, adaptor, rewriter):
            raise AssertionError

    program = '%x = arith.constant 1.0 : f64\nprintf.print_format "{}", %x : f64'
    run = record(program, names["ConversionTarget"](), [Raising(names["forgetful"])])
    assert "Raising: declined" in str(run.trace)


def test_without_rollback_the_original_operand_is_a_cast(names, capsys):
    capsys.readouterr()
    run = with_add(names, "NosyAddLowering", NO_ROLLBACK)
    assert "index, from builtin.unrealized_conversion_cast" in capsys.readouterr().out
    assert run.after.text == names["run"].after.text


def test_the_careless_pattern_is_an_error_by_default(names):
    assert "remained live" in with_add(names, "CarelessAddLowering").message


def test_the_error_reads_in_the_direction_of_the_missing_callback():
    run = missing_target_materialization.run
    assert "from ('index') to ('i32')" in run().message
    both = {"target materialization": "arith.index_cast"}
    assert run(both).verdict is Verdict.CLEAN
    assert "from ('i32') to ('index')" in run(both | {"source materialization": "none"}).message


def test_two_products_in_a_row_need_no_cast_between_them():
    task = worked(LESSON).tasks["both_ways"]
    assert task.attempt(task.exercise.solved).results[1].run.after.text.count("arith.extf") == 1


def test_the_last_solution_works_for_64_bits_too():
    task = worked(LESSON).tasks["casts_of_its_own"]
    wide = """
        converter = TypeConverter()
        converter.add_conversion(lambda t: IntegerType(64) if t == IndexType() else t)
        others = [IndexConstantLowering(converter), PrintfLowering(converter)]
    """
    assert task.attempt(task.exercise.solved, wide).passed


def test_a_converter_that_keeps_nothing_is_told_so():
    task = worked(LESSON).tasks["widen"]
    forgetful = "widening = TypeConverter(); widening.add_conversion(small_to_i32)"
    text = repr(task.attempt(task.exercise.solved, forgetful))
    assert "`i8` becomes `i32`, but no rule keeps `i32`" in text
    assert "cycle" not in text


@pytest.mark.parametrize("kind", ["source", "target"])
def test_the_check_names_the_missing_materialization(kind):
    task = worked(LESSON).tasks["both_ways"]
    feedback = task.attempt(task.exercise.solved, f"narrowing.{kind}_materializations.clear()")
    assert f"Why: the converter of `MulLowering` has no {kind} materialization" in repr(feedback)


def test_the_check_gives_the_verifiers_reason():
    task = worked(LESSON).tasks["casts_of_its_own"]
    feedback = task.attempt(task.exercise.solved.replace("data > value", "data >= value"))
    missed = feedback.results[2]
    assert missed.misses == ("the IR does not verify",)
    assert missed.run.fault.cause.startswith(missed.reasons[0])
