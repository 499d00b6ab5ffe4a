import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markupsafe import Markup

from tests.views.pages import HOSTILE, Page
from toycomp.views.highlight import code
from toycomp.views.live import Live, Screen
from toycomp.views.markup import bullets, folded, panel, prose, table, tag
from toycomp.views.view import View


@pytest.mark.parametrize(
    "build",
    [
        lambda text: panel(text, text, tone="bad"),
        lambda text: bullets([text]),
        lambda text: table([text], [[text]]),
        lambda text: folded(text, text),
        lambda text: prose(f"`{text}`"),
        lambda text: tag("p", text, title=text),
    ],
)
def test_text_stays_text(build):
    page = Page(build(HOSTILE))
    assert page.is_harmless()
    assert HOSTILE in page.text


def test_backticks_mark_code():
    assert prose("`a<b` and ` alone") == "<code>a&lt;b</code> and ` alone"


@pytest.mark.parametrize("language", ["mlir", "python", "cpp", "bash"])
@given(text=st.text(st.sampled_from('<>&"\\%^@!#/ \n.x1(=é'), max_size=40))
@example(text=HOSTILE)
def test_highlighting_keeps_every_character(language, text):
    assert Page(code(text, language)).text == text.strip("\n")


def test_an_op_name_is_one_word_in_either_syntax():
    html = code('%0 = "a.b"(%x) : (tensor<2x?xf32>) -> ()\nc.d.e %0')
    assert "<span class=tc-k>&#34;a.b&#34;</span>" in html
    assert "<span class=tc-k>c.d.e</span>" in html
    assert "<span class=tc-t>tensor&lt;2x?xf32&gt;</span>" in html


def test_a_huge_line_loses_its_middle():
    text = Page(code("dense<[" + "1, " * 100_000 + "1]> : the.end")).text
    assert len(text) < 600
    assert text.startswith("dense<[1") and text.endswith("the.end") and "characters" in text


def test_a_saved_view_carries_only_the_rules_that_it_uses():
    verdict = View(panel("Done", tone="good"), "")._repr_html_()
    assert ".tc-good{" in verdict
    assert ".tc-bad{" not in verdict and "tc-listing" not in verdict
    assert len(verdict) < 800


def test_a_saved_view_holds_its_drawing_as_an_image():
    page = Page(View(Markup("<svg><text>a</text></svg>"), "")._repr_html_())
    assert page.count("svg") == 0
    assert page.attribute("src")[0].startswith("data:image/svg+xml;base64,")


def test_a_live_widget_leaves_a_picture():
    bundle = Live([Screen("live")], lambda: View(tag("p", "still"), "as text"))._repr_mimebundle_()
    assert bundle["text/plain"] == "as text"
    assert Page(bundle["text/html"]).text == "still"
    assert "model_id" in bundle["application/vnd.jupyter.widget-view+json"]
