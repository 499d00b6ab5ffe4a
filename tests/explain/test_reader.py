from collections import Counter

import pytest

from tests.explain.graphs import graph_of
from tests.explain.mangling import MANGLINGS
from tests.explain.record_outputs import VERSIONS, outputs, recorded, with_graph
from toycomp.explain import explain
from toycomp.explain.reader import read_program

OUTPUTS = recorded()


def check(outputs, change=str):
    for output in outputs:
        program = explain(change(output["text"])).casts.program
        assert graph_of(program) == output["graph"], (output["version"], output["source"])
        assert program.is_whole and not program.unread


def test_the_graph_is_that_of_the_generic_form():
    assert len(OUTPUTS) >= 300
    assert min(Counter(output["version"] for output in OUTPUTS)[v] for v in VERSIONS) >= 80
    check(OUTPUTS)


@pytest.mark.parametrize("mangling", ["markdown", "ci", "mail", "terminal"])
def test_so_is_the_graph_of_a_mangled_output(mangling):
    check(OUTPUTS[::3], MANGLINGS[mangling])


@pytest.mark.conformance
def test_fresh_outputs(tool):
    fresh = [with_graph(each) for each in outputs(lambda version: tool(f"mlir-opt-{version}"))]
    assert len(fresh) >= 200
    check(fresh)


def sketch(text):
    """Each op as `name(the owners of its operands)`; a star marks a block argument."""

    def source(value):
        return (value.owner.name if value.owner else "?") + "*" * bool(value.block)

    ops = read_program(text).ops
    return [f"{op.name}({' '.join(map(source, op.operands))})" for op in ops]


def test_custom_syntax_of_an_unknown_dialect():
    assert sketch("""
        net.model @m(%x: !net.t<[4,?],f32>) -> !net.t attributes {net.entry, net.cost = 3} {
          %n = net.size of %x {note = "uses %y, {or not"} : !net.t -> index
          %lo, %hi = net.split %x{%n} by "net.half"(%n) : !net.t
          net.each %row, %col in %lo until %n {
            net.emit %row at %col
          } otherwise(%why: i32) {
            net.log %why
          } -> !net.t
          finish %hi
        }""") == [
        "net.model()",
        "net.size(net.model*)",
        "net.split(net.model* net.size net.size)",
        "net.each(net.split net.size)",
        "net.emit(net.each* net.each*)",
        "net.log(net.each*)",
        "net.finish(net.split)",
    ]


def test_regions_that_share_arguments_and_start_on_later_lines():
    assert sketch("""
        func.func @f(%a: tensor<i32>) {
          %r = hlo.while(%it = %a) : tensor<i32>
           cond {
            hlo.return %it : tensor<i32>
          } do {
            %s = hlo.reduce(%it init: %a) applies hlo.add across dimensions = [0] : tensor<i32>
            hlo.return %s : tensor<i32>
          }
          return
        }""")[1:] == [
        "hlo.while(func.func*)",
        "hlo.return(hlo.while*)",
        "hlo.reduce(hlo.while* func.func*)",
        "hlo.return(hlo.reduce)",
        "func.return()",
    ]


def test_the_standard_dialect_of_2020():
    assert sketch("""
        func @f(%m: memref<4xf32>) {
          %c = constant 0 : index
          %x = load %m[%c] : memref<4xf32>
          store %x, %m[%c] : memref<4xf32>
          br ^end
        ^end:
          return
        }""") == [
        "func.func()",
        "std.constant()",
        "std.load(func.func* std.constant)",
        "std.store(std.load func.func* std.constant)",
        "std.br()",
        "func.return()",
    ]


def test_a_paste_that_lost_its_line_ends():
    lines = [output["text"] for output in OUTPUTS if "stuck/loop_block_args" in output["source"]]
    for text in (text for text in lines if not text.startswith("#") and "emitc" not in text):
        flat = " ".join(line.partition("//")[0] for line in text.split("\n"))
        assert sketch(flat) == sketch(text)


def test_a_fragment_that_starts_and_ends_inside_regions():
    text = "  x.use %early\n} else {\n  %a = x.make\n}\nscf.if %flag {\n  x.use %a, %flag"
    assert sketch(text) == ["x.use(?)", "x.make()", "scf.if(?)", "x.use(x.make ?)"]
    assert not read_program(text).is_whole


def test_what_a_person_left_out_is_a_gap():
    program = read_program("x.fn @f() { ... }\nx.fn @g() {\n  %a = ... : i1\n  x.use %a\n}")
    assert [op.name for op in program.ops] == ["x.fn", "x.fn", "x.use"]
    assert not program.is_whole and not program.unread


def test_a_label_that_spans_lines():
    text = "x.for {\n^bb0(%i : index,\n     %j : index):\n  x.use %j\n}"
    assert sketch(text) == ["x.for()", "x.use(x.for*)"]


def test_ir_that_a_failed_pass_left_in_pieces():
    text = '%0 = "x.a"(<<UNKNOWN SSA VALUE>>, <<NULL VALUE>>, %0) : (i1, <<NULL TYPE>>, i1) -> i1'
    assert sketch(text) == ["x.a(? ? x.a)"]


def test_an_op_cut_short_does_not_swallow_the_rest():
    assert sketch("%a = x.const {value = dense<[1, 2, ...\n%b = x.neg %a") == [
        "x.const()",
        "x.neg(x.const)",
    ]


def test_comments_and_resources_are_no_ops():
    program = read_program(
        "module {\n  // %0 = x.old\n  %0 = x.new // uses %1\n}\n"
        '{-#\n  dialect_resources: {\n    builtin: {\n      blob: "0x04"\n    }\n  }\n#-}\n'
    )
    assert [op.name for op in program.ops] == ["builtin.module", "x.new"]
    assert program.is_whole and not program.unread


@pytest.mark.parametrize(
    ("spelled", "plain"),
    [
        ("!alias", "memref<4xf32>"),
        ("memref<4 x f32>", "memref<4xf32>"),
        ("!x.t<a,b> loc(#loc)", "!x.t<a, b>"),
        ("!x.t<{a = 1}> {tag}", "!x.t<{a = 1}>"),
        ("index  <-- this is the one to go", "index"),
        ("(i1) -> i8", "(i1) -> i8"),
        ("!x.range<1 to 3>", "!x.range<1 to 3>"),
        ('!emitc.opaque<"std::vector<int>">', '!emitc.opaque<"std::vector<int>">'),
        ("memref<4xf32,\n    affine_map<(d) -> (d)>>", "memref<4xf32, affine_map<(d) -> (d)>>"),
    ],
)
def test_a_type_has_one_spelling(spelled, plain):
    text = f"!alias = memref<4xf32>\n%1 = unrealized_conversion_cast %0 : i1 to {spelled}"
    (cast,) = read_program(text).ops
    assert (cast.operands[0].type, cast.results[0].type) == ("i1", plain)
