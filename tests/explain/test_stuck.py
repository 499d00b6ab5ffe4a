import pytest

from tests.explain.cases import NAMES, expected, read
from tests.explain.mangling import MANGLINGS
from toycomp.explain import explain
from toycomp.report.lessons import Lesson

# The other causes need the pipeline: without it, they look like one missing pass.
CAUSE_SHOWS = {"healthy", "index-bitwidth", "missing-reconcile", "missing-pass", "pass-option"}


def with_error(name):
    return read(name, "error.txt") + read(name)


def test_all_cases_are_there():
    assert len(NAMES) == 18


@pytest.mark.parametrize("text_of", [read, with_error])
@pytest.mark.parametrize("name", NAMES)
def test_case(name, text_of):
    case, result = expected(name), explain(text_of(name))
    for key in ("live_casts", "culprits", "leftover_ops", "target"):
        assert getattr(result, key) == case[key], key
    assert len(result.casts.casts) == case["casts_in_stuck"]
    assert result.healthy == (case["cause"] == "healthy") == (not result.findings)
    assert all(finding.lesson for finding in result.findings)
    if case["cause"] in CAUSE_SHOWS:
        assert result.cause == case["cause"]
    if case["passes_to_add"]:
        assert result.suggested_passes[0] in case["passes_to_add"]


@pytest.mark.parametrize("name", [name for name in NAMES if expected(name)["blocking_op"]])
def test_the_error_alone_names_the_blocking_op(name):
    assert explain(read(name, "error.txt")).blocking_op == expected(name)["blocking_op"]


@pytest.mark.parametrize("mangling", MANGLINGS)
def test_the_way_to_a_bug_report_changes_nothing(mangling):
    def verdict(text):
        result = explain(text)
        return result.summary, result.cause, result.culprits, result.leftover_ops

    for name in NAMES:
        text = with_error(name)
        assert verdict(MANGLINGS[mangling](text)) == verdict(text), name


def test_blame_looks_through_bridges():
    result = explain(read("transpose_left_behind"))
    assert result.blamed == ["tosa.transpose"]
    (finding,) = result.findings
    assert [mark.line for mark in finding.marks if mark.primary] == [13]
    assert finding.advice[0] == "add `tosa-to-linalg-named`, nested under `func.func`"


def test_marks_count_lines_as_the_paste_does():
    text = MANGLINGS["markdown"](read("loop_block_args"))
    (finding,) = explain(text).findings
    assert finding.lesson is Lesson.MISSING_PASS  # `scf.for` needs a pass, not a pattern.
    assert [mark.text for mark in finding.marks] == [
        text.split("\n")[mark.line - 1].strip() for mark in finding.marks
    ]


def test_ops_that_need_the_same_pass_share_a_finding():
    (finding,) = explain(read("anchored_on_vanished_func")).findings
    assert set(finding.ops) == {"arith.addi", "arith.divui", "arith.muli", "arith.subi"}
    assert "also left, with no cast beside: `arith.constant`" in finding.seen


def test_an_old_version_gets_the_old_name_of_a_pass():
    assert "`convert-memref-to-llvm`" in str(explain(read("memref_left_v16")))


@pytest.mark.parametrize(
    "name", ["anchored_on_vanished_func", "reconcile_too_early", "bufferize_boundaries_option"]
)
def test_a_pasted_command_tells_order_nesting_and_options(name):
    command = f"$ mlir-opt input.mlir {read(name, 'pipeline.txt')}\n"
    assert explain(command + read(name)).cause == expected(name)["cause"]


def test_a_report_with_only_its_input_command_and_error():
    name = "memref_left_v16"
    command = f"$ mlir-opt input.mlir \\\n  {read(name, 'pipeline.txt')}"
    report = f"```mlir\n{read(name, 'input.mlir')}```\n```\n{command}{read(name, 'error.txt')}```"
    result = explain(report)
    assert (result.cause, result.suggested_passes[0]) == ("missing-pass", "finalize-memref-to-llvm")
    assert "convert-arith-to-llvm" not in result.suggested_passes


@pytest.mark.parametrize("between", ["\n```\nand then:\n```\n", "\nThe output is this:\n"])
def test_of_several_listings_the_stuck_one_is_explained(between):
    name = "loop_block_args"
    result = explain(between.join([read(name, "input.mlir"), read(name), read("healthy_affine")]))
    assert (result.live_casts, result.leftover_ops) == (4, ["cf.br", "cf.cond_br"])
    assert "there are 3 listings" in result.notes[0]
