import itertools
import re
import subprocess
from pathlib import Path

import pytest

from tests.lowerings.stages import INTERPRETED, STAGES, assert_prints_at_every_stage, run_natively
from toycomp.dialects import interpret, parse
from toycomp.ir import IRError, Listing, op_name
from toycomp.lowerings import PASSES, PassFailure, PipelineError, lower, parse_pipeline

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.mlir"))
CAST = "builtin.unrealized_conversion_cast"
SQUARE = """
func.func @square(%x: tensor<2xf64>) -> tensor<2xf64> {
  %y = toy.mul %x, %x : tensor<2xf64>
  return %y : tensor<2xf64>
}
toy.func @main() {
  %x = toy.constant dense<[2.0, 3.0]> : tensor<2xf64>
  %y = func.call @square(%x) : (tensor<2xf64>) -> tensor<2xf64>
  toy.print %y : tensor<2xf64>
  toy.return
}"""


def names(module):
    return [op_name(op) for op in module.walk()]


def main(*lines):
    return "\n".join(["func.func @main() {", *lines, "return", "}"])


@pytest.mark.parametrize(("path", "index_bitwidth"), [(PROGRAMS[0], 32), (PROGRAMS[1], 64)])
def test_a_program_prints_what_its_comments_say(path, index_bitwidth):
    text = path.read_text()
    expected = interpret(parse(text))
    assert [line.strip() for line in expected.splitlines()] == re.findall("PRINTS: (.*)", text)
    assert_prints_at_every_stage(text, expected, index_bitwidth)


def test_the_interpreter_and_the_machine_agree_on_every_scalar_op():
    integers, floats = [-128, -7, 3, 127], ["-0.0", "0.0", "-2.5", "1.0e30", "0x7FC00000"]
    integer_ops = [
        "addi",
        "subi",
        "muli",
        "divsi",
        "divui",
        "remsi",
        "remui",
        "andi",
        "ori",
        "xori",
    ]
    float_ops = ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]
    orders = ["lt", "le", "gt", "ge"]
    cmpi = ["eq", "ne", *(sign + order for sign in "su" for order in orders)]
    cmpf = ["false", "true", "ord", "uno", *(k + r for k in "ou" for r in ["eq", "ne", *orders])]
    cases = {
        "i8": (
            integers,
            [(f"{op} %a, %b : i8", "i8") for op in integer_ops]
            + [(f"cmpi {predicate}, %a, %b : i8", "i1") for predicate in cmpi]
            + [(f"{op} %a : i8 to i32", "i32") for op in ("extsi", "extui")]
            + [("trunci %a : i8 to i4", "i4"), ("index_cast %a : i8 to index", "index")],
        ),
        "f32": (
            floats,
            [(f"{op} %a, %b : f32", "f32") for op in float_ops]
            + [(f"cmpf {predicate}, %a, %b : f32", "i1") for predicate in cmpf]
            + [("negf %a : f32", "f32"), ("extf %a : f32 to f64", "f64")],
        ),
    }
    functions, calls = [], []
    for type, (numbers, ops) in cases.items():
        body = [
            f'%{n} = arith.{op}\nprintf.print_format "{op}: {{}}\\n", %{n} : {result}'
            for n, (op, result) in enumerate(ops)
        ]
        functions += [f"func.func @{type}(%a: {type}, %b: {type}) {{", *body, "return }"]
        calls += [f"%{type}.{n} = arith.constant {x} : {type}" for n, x in enumerate(numbers)]
        calls += [
            f"call @{type}(%{type}.{a}, %{type}.{b}) : ({type}, {type}) -> ()"
            for a, b in itertools.product(range(len(numbers)), repeat=2)
        ]
    module = parse("\n".join([*functions, main(*calls)]))
    assert interpret(module) == run_natively(Listing(lower(module)).text)


def test_casts_appear_between_passes_and_cancel_at_the_end():
    module, casts = parse(SQUARE), {}
    for stage in STAGES:
        casts[stage] = names(lower(module, stage)).count(CAST)
    assert casts["convert-toy-to-loops"] == 4  # An argument and a result, on each side.
    assert casts["convert-cf-to-llvm"] > 0
    assert casts["reconcile-unrealized-casts"] == 0


def test_the_passes_to_llvm_may_run_in_any_order():
    to_llvm = STAGES[len(INTERPRETED) : -1]
    for order in (to_llvm[::-1], to_llvm[3:] + to_llvm[:3]):
        module = lower(parse(SQUARE), ",".join([*INTERPRETED, *order, STAGES[-1]]))
        assert run_natively(Listing(module).text) == "4.000000 9.000000 \n"


@pytest.mark.parametrize(
    ("missing", "left"),
    [("convert-arith-to-llvm", "arith.mulf"), ("finalize-memref-to-llvm", "memref.alloc")],
)
def test_a_missing_pass_leaves_its_ops_and_casts(missing, left):
    module = lower(parse(SQUARE), ",".join(stage for stage in STAGES if stage != missing))
    assert {left, CAST} <= set(names(module))


def test_passes_that_disagree_on_the_width_of_index_leave_casts():
    pipeline = ",".join(STAGES).replace("arith-to-llvm", "arith-to-llvm{index-bitwidth=32}")
    assert "i32 to index" in Listing(lower(parse(SQUARE), pipeline)).text


def test_signatures_are_those_that_mlir_gives(tool):
    text = """func.func private @f(memref<2x?xf32>, index, memref<i8>) -> (memref<3xindex>, i1)
              func.func private @g(memref<4xf64, strided<[?], offset: ?>>) -> memref<f64>"""

    def types(text, *passes):
        command = [tool("mlir-opt-22"), "--mlir-print-op-generic", *passes]
        printed = subprocess.run(command, input=text, text=True, capture_output=True, check=True)
        return re.findall(r"function_type = (.*?), linkage", printed.stdout)

    ours = Listing(lower(parse(text), "convert-func-to-llvm")).text
    assert types(ours) == types(text, "--convert-func-to-llvm") != []


def test_many_loops_in_one_long_block():
    loop = 'scf.for %i = %c0 to %c1 step %c1 { printf.print_format "{} ", %i : index }'
    filler = [f"%{n} = index.add %c0, %c1" for n in range(600)]
    bounds = ["%c0 = index.constant 0", "%c1 = index.constant 1"]
    last = 'printf.print_format "{}", %599 : index'
    module = parse(main(*bounds, loop, *filler, loop, last))
    assert interpret(lower(module, "convert-scf-to-cf")) == "0 0 1"


TRANSPOSE = main(
    "%t = toy.constant dense<[[[1.0, 2.0, 3.0]], [[4.0, 5.0, 6.0]]]> : tensor<2x1x3xf64>",
    "%m = builtin.unrealized_conversion_cast %t : tensor<2x1x3xf64> to memref<2x1x3xf64>",
    "%in = bufferization.to_tensor %m : memref<2x1x3xf64> to tensor<2x1x3xf64>",
    "%u = tosa.transpose %in {perms = array<i32: 1, 2, 0>}"
    " : (tensor<2x1x3xf64>) -> tensor<1x3x2xf64>",
    "%out = bufferization.to_buffer %u : tensor<1x3x2xf64> to memref<1x3x2xf64>",
    "toy.print %out : memref<1x3x2xf64>",
)


def test_a_transpose_is_left_behind_without_its_pass():
    left = {name for name in names(lower(parse(TRANSPOSE))) if not name.startswith("llvm.")}
    bridges = {"bufferization.to_tensor", "bufferization.to_buffer"}
    assert left == {"builtin.module", CAST, "tosa.transpose", *bridges}


def test_a_transpose_is_lowered_with_its_bridges():
    expected = "1.000000 4.000000 \n2.000000 5.000000 \n3.000000 6.000000 \n"
    assert interpret(parse(TRANSPOSE)) == expected
    lowered = lower(parse(TRANSPOSE), "convert-tosa-transpose-to-loops")
    assert_prints_at_every_stage(Listing(lowered).text, expected)


def test_a_failed_pass_says_why_its_pattern_declined():
    module = parse("""func.func @f(%t: tensor<?xf32>) {
      %u = tosa.transpose %t {perms = array<i32: 0>} : (tensor<?xf32>) -> tensor<?xf32>
      return }""")
    with pytest.raises(PassFailure) as failure:
        lower(module, "convert-tosa-transpose-to-loops")
    assert str(failure.value).startswith("in.mlir:2:12: error: failed to legalize operation")
    assert "TransposeLowering did not apply: the result's shape is not static" in str(failure.value)
    assert not failure.value.result.success


def test_a_function_may_not_take_the_name_of_one_from_c():
    with pytest.raises(IRError, match=r"in.mlir:2:1: .*takes the name of C's malloc"):
        lower(parse(SQUARE.replace("square", "malloc")))


def test_each_pass_is_listed_under_its_own_name():
    assert [each.name for each in PASSES.values()] == list(PASSES)


def test_a_pipeline_hands_its_option_on_and_may_hold_spaces_and_passes_of_xdsl():
    passes = parse_pipeline(" cse, toy-to-llvm{index-bitwidth=32}\n")
    assert [each.name for each in passes] == ["cse", *STAGES]
    assert {getattr(each, "index_bitwidth", None) for each in passes} == {None, 32}


@pytest.mark.parametrize(
    ("pipeline", "words"),
    [
        ("convert-scf-to-fc", "did you mean 'convert-scf-to-cf'"),
        ("zzz", "ours are convert-toy-to-func"),
        ("toy-to-llvm{index-bitwidth=7}", "must be 16, 32 or 64"),
        ("toy-to-llvm{index-bitwidth=wide}", "wide"),
        ("toy-to-llvm{width=32}", "no option 'width'; it takes index-bitwidth"),
        ("convert-scf-to-cf{index-bitwidth=32}", "'convert-scf-to-cf' has no option .* takes none"),
        ("toy-to-llvm{", "pipeline"),
    ],
)
def test_a_bad_pipeline_is_refused(pipeline, words):
    with pytest.raises(PipelineError, match=words):
        parse_pipeline(pipeline)


def test_a_switch_hands_on_memrefs_like_any_other_branch():
    text = """func.func @f(%flag: i32, %t: tensor<f64>) -> tensor<f64> {
      cf.switch %flag : i32, [default: ^end(%t : tensor<f64>), 1: ^detour]
    ^detour:
      cf.br ^end(%t : tensor<f64>)
    ^end(%u: tensor<f64>):
      return %u : tensor<f64>
    }"""
    assert "tensor" not in Listing(lower(parse(text), "func-bufferize")).text


def test_a_format_s_name_is_not_reused_where_another_module_has_taken_it():
    prints = main('printf.print_format "new"')
    taken = 'llvm.mlir.global private constant @format_0("old") : !llvm.array<3 x i8>'
    text = f"module {{\n{prints}\n}}\nmodule {{\n{taken}\n{prints}\n}}"
    assert Listing(lower(parse(text), "convert-printf-to-llvm")).text.count('"new') == 2
