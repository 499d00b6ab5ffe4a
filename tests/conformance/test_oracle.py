"""What is recorded here is what real MLIR does."""

import subprocess

import pytest

from tests.conformance.compare import disagreements
from tests.conformance.cpp import HERE, built
from tests.conformance.generate import make_case
from tests.conformance.record import corpus, oracle
from tests.conformance.replay import run_case

pytestmark = pytest.mark.conformance


@pytest.mark.parametrize("name", ["dev", "extended"])
def test_the_oracle_repeats_a_sample_of_the_corpus(name):
    with oracle() as run_on_mlir:
        for record in corpus(name)[::10]:
            result = run_on_mlir(record["case"])
            assert disagreements(record["expected"], result) == {}, record["case"]["id"]


def test_where_mlir_aborts_we_fail_with_its_message():
    cases = (make_case("aborts", number, extended=number % 2) for number in range(600))
    with oracle() as run_on_mlir:
        results = [(c, run_on_mlir(c)) for c in cases if not c["config"]["allow_pattern_rollback"]]
    aborts = [(case, result) for case, result in results if result.get("reason") == "fatal"]
    assert len(aborts) > 10
    for case, result in aborts:
        assert run_case(case)["diagnostics"][0]["message"] == result["detail"], case["id"]


def test_problems_txt_is_the_output_of_problems_cpp():
    output = subprocess.check_output([built("problems")], stderr=subprocess.STDOUT, text=True)
    assert output == (HERE / "problems.txt").read_text()
