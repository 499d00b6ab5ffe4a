import pytest

from tests.lowerings.random_programs import random_program
from tests.lowerings.stages import assert_prints_at_every_stage

SEEDS = range(200)
QUICK = 6


@pytest.mark.parametrize(
    "seed", [pytest.param(s, marks=[pytest.mark.conformance] * (s >= QUICK)) for s in SEEDS]
)
def test_every_stage_and_real_mlir_print_what_the_reference_does(seed):
    assert_prints_at_every_stage(*random_program(seed))


def test_the_programs_hold_the_hard_cases():
    texts, outputs = zip(*map(random_program, SEEDS), strict=True)
    assert sum("= func.call" in text for text in texts) >= 50
    for feature in ("tensor<f64>", "dense<>", "[[[[", "toy.reshape", "toy.func", "private"):
        assert sum(feature in text for text in texts) >= 10, feature
    for number in ("nan", "-inf", "-0.000000"):
        assert any(number in output for output in outputs), number
