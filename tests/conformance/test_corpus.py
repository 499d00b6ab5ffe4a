"""Our driver against what MLIR 22 did on the recorded cases."""

import pytest

from tests.conformance.compare import disagreements
from tests.conformance.generate import make_case
from tests.conformance.record import corpus
from tests.conformance.replay import run_case


@pytest.mark.parametrize("name", ["dev", "extended"])
def test_recorded_cases_agree_on_every_level(name):
    records = corpus(name)
    found = {r["case"]["id"]: disagreements(r["expected"], run_case(r["case"])) for r in records}
    assert found
    assert {id_: levels for id_, levels in found.items() if levels} == {}


@pytest.mark.parametrize("name", ["dev", "extended"])
def test_the_generator_still_gives_the_recorded_cases(name):
    for record in corpus(name):
        seed, number = map(int, record["case"]["id"][1:].split("-"))
        assert make_case(seed, number, extended=name == "extended") == record["case"]
