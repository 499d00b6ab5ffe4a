"""What lesson 7 claims, beyond its saved outputs."""

import subprocess

import pytest

from tests.conformance.cpp import built
from tests.lessons.reading import worked
from toycomp.scenarios import loop_to_spirv, record

LESSON = "07_block_arguments"
LIVE = "from ('i32') to ('index') that remained live after conversion"
CAST = "unrealized_conversion_cast"


@pytest.fixture
def names():
    return worked(LESSON).names


def test_without_the_converter_no_callback_is_called(names):
    def unreachable(builder, type, inputs):
        raise AssertionError

    assert LIVE in names["lower"](names["ForToSpirv"], unreachable, unreachable).message


@pytest.mark.parametrize(
    ("row", "preset", "outcome"),
    [
        ("no callback", "broken", "the error"),
        ("target callback only", "target materialization only", "the error"),
        ("source: unrealized cast", "cast as source materialization", CAST),
        ("source: index_cast", "mended", "index_cast"),
        ("source, converter not passed", "no converter", "the error"),
    ],
)
def test_the_table_and_the_workbench_agree(names, row, preset, outcome):
    """The workbench calls `index.add` legal, where the notebook leaves it unknown."""
    for build, expected in [(True, outcome), (False, CAST)]:
        own = names["lower"](*names["ROWS"][row], build=build)
        base = loop_to_spirv.presets[preset]
        bench = loop_to_spirv.run(
            loop_to_spirv.settings({"buildMaterializations": build}, base=base)
        )
        assert names["outcome"](own) == expected
        assert own.success or LIVE in own.message
        assert str(bench) == str(own)


def test_converting_the_region_mends_the_moved_loop(names):
    class Converting(names["MovingForLowering"]):
        def match_and_rewrite(self, op, adaptor, rewriter):
            rewriter.convert_region_types(op.body, self.type_converter)
            super().match_and_rewrite(op, adaptor, rewriter)

    patterns = [*names["patterns"], Converting(names["converter"])]
    assert record(names["COUNT"], names["target"], patterns).goal_met


def test_the_stock_patterns_solve_the_last_two_exercises():
    tasks, stock = (
        worked(LESSON).tasks,
        "from toycomp.conversion import {0}Conversion as {0}Lowering",
    )
    assert tasks["while_loop"].attempt(stock.format("While")).passed
    assert tasks["branches"].attempt(stock.format("Branch")).passed


@pytest.mark.conformance
def test_no_callback_helps_mlirs_own_loop_pattern():
    printed = subprocess.check_output([built("upstream_loop")], text=True)
    callbacks, *ways_out = printed.splitlines()
    assert LIVE in callbacks
    assert ways_out == ["success", "success"]
