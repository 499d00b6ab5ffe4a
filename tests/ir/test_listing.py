from xdsl.dialects import arith

from toycomp import ir
from toycomp.dialects import new_context, parse
from toycomp.ir.listing import Outline
from toycomp.scenarios import SCENARIOS

TEXT = """builtin.module {
  func.func @f(%n: index) {
    scf.for %i = %n to %n step %n {
      %0 = "some.op"(%i, %i) : (index, index) -> i1
    }
    cf.br ^bb1(%n : index)
  ^bb1(%m: index):
    %1 = index.add %m, %n
    func.return
  }
}"""


def listed():
    module = parse(TEXT)
    return ir.Listing(module), {ir.op_name(op): op for op in module.walk()}


def test_each_op_has_its_lines():
    listing, ops = listed()
    assert str(listing) == TEXT
    assert listing.line_of(ops["index.add"]) == 8
    assert listing.lines_of(ops["scf.for"]) == range(3, 6)
    assert listing.line_of(ops["scf.yield"]) == 5
    assert ops["some.op"] in listing
    assert ops["some.op"].clone() not in listing


def test_an_op_alone_keeps_the_names_of_the_listing():
    listing, ops = listed()
    add = ops["index.add"]
    assert listing.name_of(add.result) == "%1"
    assert listing.op_text(add) == "%1 = index.add %m, %n"
    assert listing.op_text(add, True) == '%1 = "index.add"(%m, %n) : (index, index) -> index'
    assert listing.line_of(add) == 8


def test_an_ill_formed_op_is_listed_in_generic_form():
    text = '%0 = index.constant 1\n%1 = "arith.addi"(%0) : (index) -> i32'
    lines = ir.Listing(ir.parse(text, new_context())).text.split("\n")
    assert lines[1] == "  %0 = index.constant 1"
    assert lines[2].startswith('  %1 = "arith.addi"(%0)')


def test_the_neutral_program_has_the_same_uses():
    listing, ops = listed()
    program, twins = listing.program()
    assert [op.name for op in program.ops] == list(ops)
    user, add = twins[ops["some.op"]], twins[ops["index.add"]]
    index, argument = user.operands[0], add.operands[0]
    assert (index.name, index.type, index.users) == ("%i", "index", [user, user])
    assert index.owner is user.parent is twins[ops["scf.for"]]
    assert (argument.block.label, argument.block.line) == ("^bb1", 7)
    assert argument.suppliers == [twins[ops["cf.br"]]]


def test_a_value_from_outside_the_ir_has_no_owner():
    listing, ops = listed()
    ops["index.add"].operands[0] = arith.ConstantOp.from_int_and_width(1, 32).result
    _, twins = ir.Listing(listing.root).program()
    assert twins[ops["index.add"]].operands[0].owner is None


def test_an_outline_prints_each_op_as_the_listing_does():
    for module in (each.run().module for each in SCENARIOS.values()):
        listing, outline = ir.Listing(module), Outline(module)
        assert all(outline.op_text(op) == listing.op_text(op) for op in module.walk())
