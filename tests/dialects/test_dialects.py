import subprocess
from pathlib import Path

import pytest
from xdsl.dialects import arith
from xdsl.ir import ParametrizedAttribute, TypeAttribute
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    result_def,
)

from tests.lowerings.stages import run_natively
from toycomp.conversion import ConversionPattern, apply_partial_conversion
from toycomp.dialects import interpret, new_context, parse
from toycomp.ir import IRError, Listing
from toycomp.lowerings import PASSES, lower
from toycomp.lowerings.converters import bufferizing_converter
from toycomp.lowerings.loops import load, new_buffer

PROGRAMS = Path(__file__).parent / "programs"
T = "tensor<2x3xf64>"
INLINE = "inline and infer shapes first"


def test_a_program_from_the_tutorial_runs_and_survives_printing():
    module = parse((PROGRAMS / "tutorial.mlir").read_text())
    assert interpret(module).split() == [f"{x**2 + 0.5:f}" for x in (1, 4, 2, 5, 3, 6)]
    for generic in (False, True):
        assert parse(Listing(module, generic).text).is_structurally_equivalent(module)


@pytest.mark.parametrize("generic", [False, True])
def test_borrowed_ops_go_to_mlir_and_come_back_the_same(tool, generic):
    module = parse((PROGRAMS / "borrowed_ops.mlir").read_text())
    command = [tool("mlir-opt-22"), *["--mlir-print-op-generic"] * generic]
    text = Listing(module, generic).text
    theirs = subprocess.run(command, input=text, text=True, capture_output=True, check=True)
    assert parse(theirs.stdout).is_structurally_equivalent(module)


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        (f"%0 = toy.transpose(%t : {T}) to tensor<*xf64>", INLINE),
        (f"%0 = toy.mul %t, %t : ({T}, {T}) -> tensor<*xf64>", INLINE),
        (f"%0 = toy.generic_call @f(%t) : ({T}) -> {T}", INLINE),
        (f"%0 = toy.cast %t : {T} to tensor<*xf64>", INLINE),
        ("toy.func @g(%x: tensor<*xf64>) { toy.return }", INLINE),
        (f"%0 = toy.transpose(%t : {T}) to {T}", "must give 'tensor<3x2xf64>'"),
        (f"%0 = toy.reshape(%t : {T}) to tensor<4xf64>", "elements from 6 to 4"),
        (f"%0 = toy.reshape(%t : {T}) to tensor<?xf64>", "statically shaped"),
        (f"%0 = toy.reshape(%t : {T}) to tensor<6x{'1x' * 32}f64>", "rank above 32"),
        (f"%0 = toy.add %t, %t : ({T}, {T}) -> tensor<6xf64>", "of one shape"),
        ("%0 = toy.add %m, %m : memref<2xf64>", "tensor of f64, but got 'memref<2xf64>'"),
        (f"%0 = toy.add %t : {T}", "2 operands"),
        ("%0 = toy.constant dense<1> : tensor<2xi32>", "of f64"),
        ('%0 = "toy.constant"() {value = dense<1.0> : tensor<f64>} : () -> ' + T, "holds a"),
        (f"toy.func @g(%x: {T}) {{ toy.return %x : {T} }}", f"returns ({T})"),
        ("toy.func @g()", "needs a body"),
        (f"%0 = tosa.transpose %t {{perms = array<i32: 0, 0>}} : ({T}) -> {T}", "each of 2"),
        (f"%0 = tosa.transpose %t {{perms = array<i32: 1, 0>}} : ({T}) -> {T}", "must give"),
        ("%0 = shape.const_shape [1] : tensor<2xindex>", "must give 'tensor<1xindex>'"),
        ("%0 = spirv.Constant 1 : index", "index"),
        ("spirv.mlir.loop { spirv.mlir.merge }", "must have an entry, a header"),
    ],
)
def test_a_wrong_op_is_refused_with_its_cause(op, cause):
    with pytest.raises(IRError) as caught:
        parse(f"func.func @f(%t: {T}, %m: memref<2xf64>) {{\n{op}\nreturn }}")
    assert cause in caught.value.cause
    assert caught.value.line == 2


NEGATED = """toy.func @main() {
  %0 = toy.constant dense<[1.0, -2.0]> : tensor<2xf64>
  %1 = toy.neg %0 : tensor<2xf64> -> tensor<2xf64>
  toy.print %1 : tensor<2xf64>
  toy.return
}"""


def define_neg():
    @irdl_op_definition
    class NegOp(IRDLOperation):
        name = "toy.neg"
        input = operand_def()
        result = result_def()
        assembly_format = "$input attr-dict `:` type($input) `->` type($result)"

    return NegOp


def test_a_learner_adds_an_op_interprets_it_and_lowers_it():
    stale, neg_op = define_neg(), define_neg()
    module = parse(NEGATED, ops=[stale, neg_op])
    assert any(isinstance(op, neg_op) for op in module.walk())
    printed = interpret(module, {neg_op: lambda op, x: x.map(lambda number: -number)})
    assert printed == "-1.000000 2.000000 \n"

    class NegLowering(ConversionPattern):
        root = neg_op

        def match_and_rewrite(self, op, adaptor, rewriter):
            def element(builder, indices):
                return builder.insert(arith.NegfOp(load(builder, adaptor.input, indices))).result

            rewriter.replace_op(op, [new_buffer(rewriter, adaptor.input.type, element)])

    loops = PASSES["convert-toy-to-loops"]().conversion()
    patterns = [*loops.patterns, NegLowering(bufferizing_converter())]
    assert apply_partial_conversion(module, loops.target, patterns).success
    assert run_natively(Listing(lower(module)).text) == printed
    with pytest.raises(IRError, match=r"'toy\.neg' is unknown"):
        parse(NEGATED)


def test_a_learner_adds_a_type_in_a_new_dialect():
    @irdl_attr_definition
    class PairType(ParametrizedAttribute, TypeAttribute):
        name = "mine.pair"

    function = parse("func.func private @f(!mine.pair)", ops=[PairType]).body.block.first_op
    assert function.function_type.inputs.data == (PairType(),)


def test_a_definition_that_is_not_one_is_explained():
    class Undecorated(IRDLOperation):
        name = "toy.neg"

    with pytest.raises(TypeError, match="lacks @irdl_op_definition"):
        new_context(Undecorated)
    with pytest.raises(TypeError, match="expected the class of an op"):
        new_context("toy.neg")
