"""`verify` must accept and reject what mlir-opt does."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from xdsl.dialects import arith, cf, func
from xdsl.dialects.builtin import IndexType, ModuleOp, f32, i32, i64
from xdsl.ir import Block, Region
from xdsl.rewriter import Rewriter

from toycomp import ir
from toycomp.dialects import new_context, parse
from toycomp.lowerings import lower

SEPARATOR = "\n// -----\n"
CASES = (Path(__file__).parent / "verifier_cases.mlir").read_text().split(SEPARATOR)
BORROWED = Path(__file__).parents[1] / "dialects/programs/borrowed_ops.mlir"


def our_error(text):
    try:
        parse(text)
    except ir.IRError as error:
        return error
    return None


def accepted_by_mlir(mlir_opt, texts):
    marked = [f"module @case{n} {{\n{text}\n}}" for n, text in enumerate(texts)]
    command = [mlir_opt, "--split-input-file", "--allow-unregistered-dialect"]
    ran = subprocess.run(command, input=SEPARATOR.join(marked), text=True, capture_output=True)
    assert ran.returncode in (0, 1), ran.stderr
    accepted = set(map(int, re.findall(r"@case(\d+)", ran.stdout)))
    return [n in accepted for n in range(len(texts))]


def assert_same_verdicts(mlir_opt, texts):
    verdicts = accepted_by_mlir(mlir_opt, texts)
    assert True in verdicts and False in verdicts
    for text, accepted in zip(texts, verdicts, strict=True):
        assert (our_error(text) is None) == accepted, f"{our_error(text)}\n{text}"


@pytest.mark.parametrize("text", CASES, ids=lambda text: text.split("\n")[0][3:])
def test_a_fault_is_named_on_its_line(text):
    error, expected = our_error(text), re.search("// error: (.*)", text)
    if expected is None:
        assert error is None
    else:
        assert expected[1] in error.cause
        assert error.line == text.count("\n", 0, expected.start()) + 1


def test_mlir_agrees_on_the_listed_cases(tool):
    assert_same_verdicts(tool("mlir-opt-22"), CASES)


def random_graph(rng):
    count = rng.randint(2, 7)
    lines = ["func.func @f(%c: i1) {"]
    for block in range(count):
        a, b = (rng.randrange(1, count) for _ in range(2))
        lines += [f"^b{block}:"] * bool(block) + [f"%v{block} = arith.constant 0 : i8"]
        if block and rng.random() < 0.4:
            lines.append(f'"a.use"(%v{rng.randrange(count)}) : (i8) -> ()')
        lines.append(rng.choice(["return", f"cf.br ^b{a}", *[f"cf.cond_br %c, ^b{a}, ^b{b}"] * 2]))
    return "\n".join([*lines, "}"])


def test_mlir_agrees_on_dominance_in_random_graphs(tool):
    rng = random.Random(0)
    assert_same_verdicts(tool("mlir-opt-22"), [random_graph(rng) for _ in range(200)])


BUFFERIZED = """
func.func @twice(%m: memref<2xf64>, %n: index) -> (memref<2xf64>, index) {
  %one = arith.constant 1 : index
  %out = memref.alloc() : memref<2xf64>
  %last = scf.for %i = %n to %n step %one iter_args(%k = %n) -> (index) {
    %x = memref.load %m[%i] : memref<2xf64>
    %y = arith.addf %x, %x : f64
    memref.store %y, %out[%i] : memref<2xf64>
    scf.yield %i : index
  }
  %less = arith.cmpi slt, %last, %n : index
  %narrow = arith.index_cast %last : index to i32
  %wide = arith.extsi %narrow : i32 to i64
  %chosen = scf.if %less -> (index) { scf.yield %n : index } else { scf.yield %one : index }
  %w = scf.while (%k = %n) : (index) -> index {
    scf.condition(%less) %k : index
  } do {
  ^bb0(%k: index):
    scf.yield %k : index
  }
  %r:2 = func.call @twice(%out, %chosen) : (memref<2xf64>, index) -> (memref<2xf64>, index)
  return %r#0, %r#1 : memref<2xf64>, index
}"""


def damaged(module, rng):
    """The module after one mistake of the kind that a pattern makes."""
    module = module.clone()
    function = rng.choice([op for op in module.ops if op.regions and op.regions[0].blocks])
    ops = [op for op in function.regions[0].walk() if op.name != "builtin.module"]
    values = [v for op in ops for v in op.results]
    values += [argument for block in function.walk_blocks() for argument in block.args]
    op = rng.choice([op for op in ops if op.operands])
    match rng.randrange(4):
        case 0:
            op.operands[rng.randrange(len(op.operands))] = rng.choice(values)
        case 1:
            anchor = rng.choice([each for each in ops if not op.is_ancestor(each)])
            op.detach()
            anchor.parent.insert_op_before(op, anchor)
        case _:
            types = [i32, i64, f32, IndexType(), rng.choice(values).type]
            Rewriter.replace_value_with_new_type(rng.choice(values), rng.choice(types))
    return ir.Listing(module, generic=True).text


@pytest.mark.parametrize("count", [25, pytest.param(500, marks=pytest.mark.conformance)])
def test_mlir_agrees_on_damaged_programs(tool, count):
    rng = random.Random(count)
    modules = [
        parse(BORROWED.read_text()),
        parse(BUFFERIZED),
        lower(parse(BUFFERIZED), "convert-scf-to-cf"),
        lower(parse(BUFFERIZED)),
    ]
    texts = [damaged(module, rng) for module in modules for _ in range(count)]
    assert_same_verdicts(tool("mlir-opt-22"), texts)


def test_a_value_whose_op_has_left_the_ir():
    module = ir.parse("%0 = index.constant 1\n%1 = index.add %0, %0", new_context())
    module.body.block.first_op.detach()
    with pytest.raises(ir.IRError, match=r"in.mlir:2:6: .* operand #0 .* no longer in the IR"):
        ir.verify(module)


def test_a_long_chain_of_blocks_needs_no_recursion():
    value = arith.ConstantOp.from_int_and_width(1, 32)
    blocks = [Block([func.ReturnOp(value)])]
    for _ in range(3000):
        blocks.append(Block([cf.BranchOp(blocks[-1])]))
    module = ModuleOp([func.FuncOp("f", ([], [i32]), Region(blocks[::-1]))])
    blocks[1500].insert_op_before(value, blocks[1500].first_op)
    ir.verify(module)
    blocks[-1].last_op.successors[0] = blocks[10]
    with pytest.raises(ir.IRError, match="does not dominate"):
        ir.verify(module)
