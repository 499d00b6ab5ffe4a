"""The Python makes the same run, and the C++ compiles."""

import re

import pytest
from xdsl.dialects.builtin import i32, i64

from tests.conformance.cpp import check_compiles
from tests.scenarios.conversions import PROGRAM, becomes, pattern, target
from tests.scenarios.test_every_setting import combinations
from toycomp import conversion as api
from toycomp.scenarios import SCENARIOS, record, return_type

LOOP = """\
func.func @f(%n: index, %x: i32) -> i32 {
  %r = scf.for %i = %n to %n step %n iter_args(%y = %x) -> (i32) {
    "a.note"() {text = "\\"\\\\n"} : () -> ()
    scf.yield %y : i32
  }
  return %r : i32
}
"""


def with_every_feature(mode="partial"):
    converter = api.TypeConverter()
    converter.add_conversion(lambda type: type)
    converter.add_conversion(lambda type: i64 if type == i32 else None)
    converter.add_target_materialization(lambda builder, types, inputs: None, one_to_n=True)
    rules, patterns = target(legal=["a.note"]), []
    rules.mark_op_recursively_legal("a.note")
    rules.mark_op_recursively_legal("a.note", lambda op: True)
    rules.mark_unknown_op_dynamically_legal(lambda op: None)
    rules.add_dynamically_legal_dialect("func", converter.is_legal)
    rules.add_dynamically_legal_op("func.func", lambda op: converter.is_legal(op.body))
    api.populate_scf_structural_type_conversion_target(converter, rules)
    api.populate_scf_structural_type_conversions(patterns, converter)
    api.populate_cf_structural_type_conversions(patterns, converter, benefit=2)
    api.populate_branch_op_interface_type_conversion_pattern(patterns, converter, benefit=3)
    api.populate_function_op_interface_type_conversion_pattern(patterns, converter, benefit=2)
    api.populate_function_op_interface_type_conversion_pattern(patterns, converter, op="toy.func")
    api.populate_call_op_type_conversion_pattern(patterns, converter)
    api.populate_return_op_type_conversion_pattern(patterns, converter, benefit=2)
    config = api.ConversionConfig(
        build_materializations=False, folding_mode="never", attach_debug_materialization_kind=True
    )
    return record(LOOP, rules, patterns, config, mode)


def with_odd_patterns():
    patterns = [pattern("a.use", becomes("b.use"), name='9 "odd"', one_to_n=True) for _ in "12"]
    patterns[1].root = api.ANY_OP
    return record(PROGRAM, target(legal=["a.make"]), patterns)


def assert_reproduced(run, **namespace):
    exec(run.as_python(), namespace)
    again = namespace["run"]
    assert (again.verdict, again.message, again.after) == (run.verdict, run.message, run.after)
    assert list(map(str, again.traces)) == list(map(str, run.traces))


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_python_makes_the_same_run(name):
    scenario = SCENARIOS[name]
    for settings in [*scenario.presets.values(), *combinations(scenario, 4)]:
        assert_reproduced(scenario.run(settings))


def test_the_python_repeats_lambdas_and_stock_patterns():
    run = with_every_feature()
    assert "-> i64" in run.after.text and "PLACEHOLDER" not in run.as_python()
    assert_reproduced(run, i32=i32, i64=i64)


def test_what_cannot_be_written_down_is_marked():
    assert "# PLACEHOLDER" in with_odd_patterns().as_python()


def test_the_cpp_follows_the_settings():
    changes = {**return_type.mended, "mode": "full", "allowPatternRollback": False}
    cpp = return_type.run(changes).as_cpp()
    for line in [
        'target.addLegalDialect("arith");',
        "// PLACEHOLDER: port the Python `has_legal_signature`",
        "return converter.isLegal(op);",
        "populateReturnOpTypeConversionPattern(patterns, converter);",
        "config.allowPatternRollback = false;",
        "return applyFullConversion(module, target, std::move(patterns), config);",
    ]:
        assert line in cpp
    assert '"convert-index-to-llvm{index-bitwidth=32},"' in SCENARIOS["index_width"].run().as_cpp()


@pytest.mark.conformance
def test_the_cpp_compiles():
    runs = [with_every_feature(), with_every_feature("analysis"), with_odd_patterns()]
    for scenario in SCENARIOS.values():
        runs += map(scenario.run, [*scenario.presets.values(), *combinations(scenario, 2)])
    sources = list(dict.fromkeys(run.as_cpp() for run in runs))
    include = re.compile(r"^#include .*\n", re.MULTILINE)
    headers = sorted({line for source in sources for line in include.findall(source)})
    bodies = (f"namespace n{i} {{\n{include.sub('', each)}}}\n" for i, each in enumerate(sources))
    check_compiles("".join([*headers, *bodies]))
    check_compiles(SCENARIOS["still_live"].run("mended").as_cpp())
