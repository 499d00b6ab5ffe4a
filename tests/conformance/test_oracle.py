"""What is recorded here is what real MLIR does."""

import subprocess

import pytest

from tests.conformance.compare import disagreements
from tests.conformance.cpp import HERE, built
from tests.conformance.record import corpus, oracle

pytestmark = pytest.mark.conformance


@pytest.mark.parametrize("name", ["dev", "extended"])
def test_the_oracle_repeats_a_sample_of_the_corpus(name):
    with oracle() as run_on_mlir:
        for record in corpus(name)[::10]:
            result = run_on_mlir(record["case"])
            assert disagreements(record["expected"], result) == {}, record["case"]["id"]


def test_problems_txt_is_the_output_of_problems_cpp():
    output = subprocess.check_output([built("problems")], stderr=subprocess.STDOUT, text=True)
    assert output == (HERE / "problems.txt").read_text()
