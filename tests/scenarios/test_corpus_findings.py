"""Findings on conversions that no scenario foresaw, judged by what real MLIR recorded."""

import re

import pytest

from tests.conformance.record import corpus
from tests.conformance.replay import build
from toycomp.scenarios import Verdict, record

# What a pattern's description has to say for a finding to be right in blaming it.
GUILT = {
    "one-to-n": lambda pattern: not pattern.get("one_to_n"),
    "missing-type-rule": lambda pattern: pattern.get("converter", True),
    "no-converter": lambda pattern: not pattern.get("converter", True),
    "original-operands": lambda each: (
        each.get("operands") == "original" or each["action"] == "split"
    ),
    "converted-twice": lambda pattern: pattern.get("operands") != "original",
}


def check_blame(finding, case):
    named = [each for each in case["patterns"] if f"`{each['name']}`" in finding.headline]
    assert finding.cause not in GUILT or any(map(GUILT[finding.cause], named)), str(finding)


def check(case, expected):
    run = record(*build(case))
    findings = run.findings
    assert all(each.headline and each.seen and each.advice for each in findings)
    for finding in findings:
        check_blame(finding, case)
    assert run.before.lines and run.after.lines and run.steps[len(run.steps) // 2].sentence
    if run.verdict is not Verdict.CLEAN or not run.goal_met:
        assert findings
    if expected["success"]:
        return
    text, error = str(findings[0]), expected["diagnostics"][0]
    if stuck := re.match(r"failed to legalize operation '(.*?)'", error["message"]):
        assert findings[0].ops[0] == stuck[1]
        assert re.search(rf"`{stuck[1]}` is (illegal|unknown), because", text)
        last = [each for each in expected["attempts"] if each[1:3] == [stuck[1], error["op"]]][-1:]
        assert all(f"`{pattern}`" in text for pattern, *_ in last) or "no pattern has" in text
    else:
        assert findings[0].ops and f"`{findings[0].ops[0]}`" in findings[0].headline
        assert any(mark.primary for mark in findings[0].marks)
        patterns = [each["name"] for each in case["patterns"]]
        assert any(f"`{pattern}`" in text for pattern in [*patterns, "fold"])


@pytest.mark.parametrize("name", ["dev", "extended"])
@pytest.mark.parametrize("stride", [12, pytest.param(1, marks=pytest.mark.conformance)])
def test_each_failure_has_a_finding_that_names_the_op_and_the_fault(name, stride):
    for each in corpus(name)[::stride]:
        try:
            check(each["case"], each["expected"])
        except Exception as error:
            error.add_note(f"in case {each['case']['id']}")
            raise
