"""What the interpreter refuses. That it computes rightly is tested beside the lowerings."""

import pytest

from toycomp.dialects import interpret, parse
from toycomp.ir import IRError
from toycomp.lowerings import lower


def main(body, functions=""):
    start = "%c0 = index.constant 0 %c2 = index.constant 2 %m = memref.alloc() : memref<2xindex>"
    return parse(f"func.func @main() {{ {start}\n{body}\nreturn }}\n{functions}")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("%0 = memref.load %m[%c2] : memref<2xindex>", "[2] is out of bounds for shape [2]"),
        ("%0 = memref.load %m[%c0] : memref<2xindex>", "never written"),
        (
            "memref.store %c0, %m[%c0] : memref<2xindex> memref.dealloc %m : memref<2xindex>"
            " %0 = memref.load %m[%c0] : memref<2xindex>",
            "has been freed",
        ),
        ("%0 = memref.alloc() : memref<f64> toy.print %0 : memref<f64>", "never written"),
        ("%0 = memref.alloc() : memref<99999999999xf64>", "more than 10,000,000 elements"),
        ("%n = index.sub %c0, %c2 %0 = memref.alloc(%n) : memref<?xf64>", "negative size -2"),
        ("%0 = index.divs %c2, %c0", "by zero"),
        ("scf.for %i = %c0 to %c2 step %c0 {}", "step is 0"),
        ('"some.op"() : () -> ()', "'some.op' op cannot be run"),
        ("call @external() : () -> ()", "@external has no body"),
        ("call @main() : () -> ()", "20,000 calls"),
    ],
)
def test_what_cannot_be_run_is_named_on_its_line(body, cause):
    with pytest.raises(IRError) as caught:
        interpret(main(body, "func.func private @external()"))
    assert cause in caught.value.cause
    assert caught.value.line == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no function @main"), ("func.func @main(%n: i1) { return }", "no arguments")],
)
def test_main_must_be_there_and_take_nothing(text, cause):
    with pytest.raises(IRError, match=cause):
        interpret(parse(text))


def test_llvm_is_sent_to_mlir_runner():
    with pytest.raises(IRError, match="mlir-runner"):
        interpret(lower(main("")))


def test_an_endless_loop_can_be_stopped():
    with pytest.raises(IRError, match="more than 1,000 steps"):
        interpret(main("cf.br ^a ^a: cf.br ^a ^dead:"), max_steps=1000)


def test_casts_carry_one_value_or_several():
    cast = "builtin.unrealized_conversion_cast"
    module = main(f"""
      %pair = {cast} %c2, %c0 : index, index to tuple<index, index>
      %a, %b = {cast} %pair : tuple<index, index> to i32, i32
      printf.print_format "{{}} {{}}", %a : i32, %b : i32""")
    assert interpret(module) == "2 0"


def test_a_spirv_loop_runs():
    module = main("""
      %one = spirv.Constant 1 : i32
      %three = spirv.Constant 3 : i32
      spirv.mlir.loop {
        spirv.Branch ^header(%one : i32)
      ^header(%i: i32):
        %more = spirv.SLessThan %i, %three : i32
        spirv.BranchConditional %more, ^body, ^merge
      ^body:
        "my.show"(%i) : (i32) -> ()
        %next = spirv.IAdd %i, %one : i32
        spirv.Branch ^header(%next : i32)
      ^merge:
        spirv.mlir.merge
      }""")
    assert interpret(module, {"my.show": lambda op, number: f"<{number}>"}) == "<1><2>"


def test_a_function_that_returns_nothing_is_told_so():
    with pytest.raises(IRError, match=r"'my\.op' op cannot be run: its function returned nothing"):
        interpret(main('%0 = "my.op"() : () -> i1'), {"my.op": lambda op: None})
