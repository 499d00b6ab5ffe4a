import math
import re
import struct
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toycomp import ir
from toycomp.dialects import new_context, parse

LOOP = """func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %0, %1 = "some.op"(%i) : (index) -> (i1, i1)
  }
  cf.br ^next(%n : index)
^next(%m: index):
  return
}"""


def failure(text):
    with pytest.raises(ir.IRError) as caught:
        parse(text)
    return caught.value


def constant(literal, type):
    return parse(f"%0 = arith.constant dense<{literal}> : {type}").body.block.first_op.value


def test_ops_and_arguments_stand_where_mlir_puts_them(tool):
    flags = ["--mlir-print-debuginfo", "--mlir-print-local-scope", "--mlir-print-op-generic"]
    command = [tool("mlir-opt-22"), "--allow-unregistered-dialect", *flags]
    printed = subprocess.run(command, input=LOOP, text=True, capture_output=True, check=True)
    theirs = re.findall(r'loc\("<stdin>":(\d+):(\d+)\)', printed.stdout)
    module = parse(LOOP)
    located = [*module.walk(), *(arg for block in module.walk_blocks() for arg in block.args)]
    ours = [ir.position(each)[1:] for each in located]
    assert sorted(ours) == sorted((int(line), int(column)) for line, column in theirs)


def test_positions_survive_cloning_and_ignore_loc():
    text = (
        'func.func @f(%a: i1 loc("x":9:9)) {\n  return loc(#later)\n}\n#later = loc("y"("z":1:1))'
    )
    function = parse(text, "my.mlir").clone().body.block.first_op
    assert ir.position(function.args[0]) == ("my.mlir", 1, 14)
    assert str(ir.position(function.body.block.first_op)) == "my.mlir:2:3"


def test_an_error_shows_its_line_with_a_caret():
    assert str(failure(LOOP.replace("(%i)", "(%j)"))) == (
        "in.mlir:3:24: error: use of undeclared SSA value name %j\n"
        '    %0, %1 = "some.op"(%j) : (index) -> (i1, i1)\n'
        "                       ^"
    )


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("\n  toy.neg", 2, 3, "custom op 'toy.neg' is unknown"),
        ("}", 1, 1, "expected an operation"),
        ('"toy.print(%0) : (tensor<2x3xf64>) -> () and so on for a long way', 1, 1, "not closed"),
        (r'"a.b"() {path = "a long way to an unknown escape \q"}', 1, 17, "unknown escape"),
        ("func.func @f() {\n  return", 2, 9, "expected an operation, a block label or '}'"),
        ("\x1b[0m", 1, 1, "colour code"),
        ("module\xa0{}", 1, 7, r"unexpected character '\xa0' (no-break space)"),
        ("%0 = arith.constant 300 : i8", 1, 6, "300"),
        ("%0 = toy.constant 1.0", 1, 6, "expected a dense"),
        ("%0 = toy.constant dense<[1.0]> : tensor<2xf64>", 1, 47, "Shape mismatch"),
        ("%0 = toy.constant dense<[[1.0], 2.0]> : tensor<2xf64>", 1, 37, "inconsistent ranks"),
        ("%0 = arith.constant dense<0x1FFFFFFFF> : tensor<f32>", 1, 27, "out of range"),
        ('"a.b"() ({ %0 = "a.c"() : () -> i1 }) : () -> ()\n"a.d"(%0) : (i1) -> ()', 2, 7, "%0"),
    ],
)
def test_bad_text_gets_a_place_and_a_cause(text, line, column, cause):
    error = failure(text)
    assert (error.file, error.line, error.column) == ("in.mlir", line, column)
    assert cause in error.cause


def test_an_error_in_a_very_long_line_shows_only_its_surroundings():
    _, excerpt, caret = str(failure(" " * 10_000 + "nonsense" + " " * 10_000)).split("\n")
    assert len(excerpt) < 200
    assert excerpt[caret.index("^") :] == "nonsense"


@given(st.integers(0, len(LOOP)), st.integers(0, 12), st.text('%^@"(){}<>:,=x0 \n', max_size=3))
def test_damaged_text_raises_nothing_but_an_error_with_a_place(start, length, filler):
    try:
        parse(LOOP[:start] + filler + LOOP[start + length :])
    except ir.IRError as error:
        assert error.line > 0 and error.cause


def test_a_file_with_no_ops_is_an_empty_module():
    assert not parse("// nothing\n").ops


def nest(depth):
    return '"a.b"() ({\n^bb0:\n' * depth + "}) : () -> ()\n" * depth


def test_nesting_up_to_the_limit_parses_clones_and_prints():
    listing = ir.Listing(parse(nest(ir.MAX_NESTING - 1)).clone())
    assert listing.text.count('"a.b"') == ir.MAX_NESTING - 1


@pytest.mark.parametrize(
    "text", [nest(ir.MAX_NESTING + 1), '"a.b"() {x = ' + "[" * 10**5, "!a = " + "tuple<" * 10**5]
)
def test_deeper_nesting_is_refused(text):
    assert "nested more than 64 deep" in failure(text).cause


def test_brackets_in_strings_and_comments_do_not_nest():
    assert parse(f'// {"(" * 99}\n"a.b"() {{x = "\\"{"{" * 99}"}} : () -> ()').ops


@pytest.mark.parametrize(
    "text",
    [
        "%0 = toy.constant dense<1.0> : tensor<1000000x1000000xf64>",
        "memref.global @g : memref<1000000x1000000xf64> = dense<1.0>",
    ],
)
def test_a_constant_too_large_to_hold_is_refused(text):
    assert "more than 10,000,000 elements" in failure(text).cause


def test_hexadecimal_elements_are_the_bits_of_a_float():
    assert constant("[0xFF800000, 1.5]", "tensor<2xf32>").get_values() == (-math.inf, 1.5)


@pytest.mark.parametrize("literal", ["[[1., 2.], [3., 4.]]", "[[1, 2.0e0], // x\n [3, 0.4E+1]]"])
def test_lists_that_are_not_json_mean_the_same(literal):
    plain = constant("[[1.0, 2.0], [3.0, 4.0]]", "tensor<2x2xf64>")
    assert constant(literal, "tensor<2x2xf64>") == plain
    assert plain.get_values() == (1, 2, 3, 4)


@given(st.lists(st.floats() | st.sampled_from([0.0, -0.0, 1234567.0]), min_size=1, max_size=4))
def test_printing_and_parsing_keep_every_bit_of_a_constant(numbers):
    bits = struct.pack(f"<{len(numbers)}d", *numbers)
    text = f'%0 = toy.constant dense<"0x{bits.hex()}"> : tensor<{len(numbers)}xf64>'
    again = ir.parse(ir.Listing(parse(text)).text, new_context())
    assert again.body.block.first_op.value.data.data == bits
