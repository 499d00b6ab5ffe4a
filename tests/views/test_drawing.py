import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.views.pages import HOSTILE
from toycomp.report.casts import CastGraph, Kind
from toycomp.report.graph import CAST, Block, Op, Program, Value
from toycomp.views import save_graph
from toycomp.views.drawing import PAGE_WIDTH, to_dot, to_svg
from toycomp.views.graph import graph_view


def chain(*steps, first_line=1):
    """Ops that each use the one before, from pairs of a name and a result type."""
    ops = []
    for line, (name, type) in enumerate(steps, first_line):
        op = Op(name, line)
        if ops:
            op.use(ops[-1].results[0])
        op.results = [Value(f"%{line}", type, op)]
        ops.append(op)
    return ops


def graph_of(ops, kind=Kind.SOURCE, **known):
    return CastGraph(Program("", ops), kinds=dict.fromkeys(ops, kind), **known)


def stuck(user="toy.print", type="tensor<2xf64>", first_line=1):
    steps = ("memref.alloc", "memref<2xf64>"), (CAST, type), (user, "none")
    return chain(*steps, first_line=first_line)


def words(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return [text.text.replace("\xa0", " ").strip() for text in texts]


def test_a_live_cast_is_drawn_between_its_producer_and_the_op_to_blame():
    assert sorted(words(to_svg(graph_of(stuck())))) == sorted(
        [
            *("memref.alloc", "line 1"),
            *("source cast", "live · line 2"),
            *("toy.print", "TO BLAME · line 3"),
            *("memref<2xf64>", "tensor<2xf64>"),
        ]
    )


def test_the_text_form_has_every_edge():
    assert graph_view(graph_of(stuck(), Kind.TARGET)).text.splitlines() == [
        "memref.alloc [TO BLAME · line 1] --memref<2xf64>--> target cast [live · line 2]",
        "target cast [live · line 2] --tensor<2xf64>--> toy.print [line 3]",
    ]


def test_cancelling_and_built_casts_say_so():
    ops = chain(("a.a", "i32"), (CAST, "i64"), (CAST, "i32"), ("arith.index_cast", "index"))
    drawn = words(to_svg(graph_of(ops, built=[ops[3]])))
    assert {"cancelling · line 2", "cancelling · line 3", "source cast, built · line 4"} <= {*drawn}


def test_a_block_argument_is_a_node():
    loop, cast, user = Op("scf.for", 1), Op(CAST, 2), Op("index.add", 3)
    cast.use(Value("%i", "i32", loop, block=Block("", 1)))
    cast.results = [Value("%0", "index", cast)]
    user.use(cast.results[0])
    drawn = words(to_svg(graph_of([loop, cast, user])))
    assert {"%i", "argument of scf.for · line 1"} <= {*drawn}


def test_only_the_surroundings_of_casts_are_drawn_by_default():
    graph = graph_of(chain(("far.away", "i1"), ("a.a", "i32"), (CAST, "i64"), ("b.b", "i1")))
    assert "far.away" not in words(to_svg(graph))
    assert "far.away" in words(to_svg(graph, whole=True))


def test_a_huge_graph_says_what_it_left_out():
    ops = [op for n in range(500) for op in stuck(f"d.op{n}", first_line=3 * n + 1)]
    drawn = words(to_svg(graph_of(ops)))
    assert "source cast (500 alike)" in drawn
    assert "Not drawn: 442 more." in drawn


def test_many_chains_abreast_still_fit_the_page():
    ops = [op for n in range(6) for op in stuck(first_line=3 * n + 1)]
    assert float(ElementTree.fromstring(to_svg(graph_of(ops))).get("width")) <= PAGE_WIDTH


@given(st.text(st.sampled_from("<>&\"'\\NGl;#]![-{}ax/é"), min_size=1, max_size=30))
@example(HOSTILE[:33])
@example("&lt;b&gt;&nbsp;&#65;&x;")
@example("<!-- \\N \\\\ -->")
def test_any_name_or_type_is_drawn_as_it_is(text):
    assert words(to_svg(graph_of(stuck(text, text)))).count(text) == 2


def test_characters_that_xml_forbids_do_not_lose_the_label():
    assert "a?b?" in words(to_svg(graph_of(stuck("a\x00b\x1b"))))


def test_saving_goes_by_the_suffix(tmp_path):
    graph = graph_of(stuck())
    save_graph(graph, tmp_path / "casts.SVG")
    save_graph(graph, str(tmp_path / "casts.dot"))
    assert "toy.print" in words((tmp_path / "casts.SVG").read_bytes())
    assert (tmp_path / "casts.dot").read_text(encoding="utf-8") == to_dot(graph)
    with pytest.raises(ValueError, match=r"'casts.png': end it in \.svg or \.dot"):
        save_graph(graph, tmp_path / "casts.png")


def test_drawing_is_silent_and_needs_neither_jupyter_nor_xdsl():
    script = """
import sys
from toycomp.views.drawing import lay_out
assert "<text" in lay_out("digraph { a -> b }")
print(*{"IPython", "ipywidgets", "xdsl"} & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("\n", "")
