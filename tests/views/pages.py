"""Reads HTML as a browser would, to see what in it is text and what is markup."""

from html.parser import HTMLParser

from xdsl.dialects import arith

from toycomp.conversion import ConversionPattern
from toycomp.scenarios import Goal, Scenario

HOSTILE = "<script>alert('x')</script>\"><img src=x onerror=alert(1)>&amp;"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.elements = "", []
        self.feed(str(html))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if not self.elements or self.elements[-1][0] != "style":
            self.text += data

    def attribute(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]

    def count(self, tag):
        return sum(name == tag for name, _ in self.elements)

    def is_harmless(self):
        return not self.count("script") and not self.attribute("onerror")


class ChangeType(ConversionPattern):
    root = "x.<script>alert('name')</script>"

    def match_and_rewrite(self, op, adaptor, rewriter):
        one = rewriter.insert(arith.ConstantOp.from_int_and_width(1, 32))
        rewriter.replace_op(op, one.results)


TYPE = """!x.t<"<script>alert('type')</script>">"""

# Markup and quotes in op names, in an attribute and in a type, all of them around a live cast.
hostile = Scenario(
    name="hostile",
    title=HOSTILE,
    program=f"""
%0 = "{ChangeType.root}"() {{a = "\\22><img src=x onerror=alert(1)>"}} : () -> {TYPE}
"y.<script>alert(\\22user\\22)</script>"(%0) : ({TYPE}) -> ()
""",
    switches=[],
    mended={},
    goal=Goal(),
    legal=["builtin", "arith"],
    prepare=lambda setup: setup.patterns.append(ChangeType()),
)


def hostile_run(build):
    return hostile.run({"buildMaterializations": build})
