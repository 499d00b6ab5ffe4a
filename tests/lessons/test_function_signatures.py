"""What lesson 6 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.dialects import interpret, parse
from toycomp.ir import verify
from toycomp.scenarios import SCENARIOS, Verdict, return_type

LESSON = "06_function_signatures"


def mended_but(changes):
    return return_type.run(return_type.settings(changes, base=return_type.mended))


def test_a_legal_function_keeps_its_promise_of_a_tensor():
    run = mended_but({"func.func": "legal"})
    assert run.verdict is Verdict.INVALID
    assert [str(op.operand_types[0]) for op in run.module.walk() if op.name == "func.return"] == [
        "i32"
    ]


def test_without_its_pattern_the_return_is_named():
    assert (
        "failed to legalize operation 'func.return'"
        in mended_but({"ReturnConversion": False}).message
    )


@pytest.mark.parametrize("name", ["return_type_by_pattern", "return_type_by_pass"])
def test_the_other_two_designs_get_there_too(name):
    assert SCENARIOS[name].run("mended").goal_met


def test_the_plain_pass_keeps_the_meaning():
    assert interpret(worked(LESSON).names["module"]) == "8"


def test_the_plain_pass_handles_declarations_and_any_number_of_results():
    module = parse("""
        func.func private @pair() -> (i32, f64)
        func.func @again() -> (i32, f64) {
          %a, %b = func.call @pair() : () -> (i32, f64)
          func.return %a, %b : i32, f64
        }
    """)
    worked(LESSON).names["results_to_buffers"](module)
    verify(module)
    assert {str(op.function_type) for op in module.body.ops} == {"(memref<i32>, memref<f64>) -> ()"}


def test_a_plain_pass_that_forgets_a_place_is_given_the_verifiers_words():
    forgetful = """
        def drop_unused_arguments(module):
            for op in module.walk():
                if isinstance(op, func.CallOp):
                    op.operands = op.operands[1:]
    """
    feedback = repr(worked(LESSON).tasks["unused_arguments"].attempt(forgetful))
    assert "but @show takes" in feedback


def test_the_stock_patterns_solve_the_exercises():
    tasks = worked(LESSON).tasks
    assert (
        tasks["calls"]
        .attempt("from toycomp.conversion import CallConversion as CallLowering")
        .passed
    )
    assert tasks["entry_block"].attempt("FunctionLowering = FunctionSignatureConversion").passed
