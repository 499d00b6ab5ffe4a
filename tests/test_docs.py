"""The Python examples in the docs run, and their links lead somewhere."""

import re
import sys
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tests/**/*.md")])
FENCED = re.compile(r"^( *)```(?P<language>\w*)\n(?P<code>.*?)^\1```", re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    """Each Python block, padded so that a traceback gives its lines on the page."""
    text = text_of(page)
    return [
        "\n" * text.count("\n", 0, block.start("code"))
        + re.sub(f"(?m)^{block[1]}", "", block["code"])
        for block in FENCED.finditer(text)
        if block["language"] == "python"
    ]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", text_of(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    url = urlsplit(link)
    target = page.parent / unquote(url.path) if url.path else page
    if url.scheme or not target.exists():
        return bool(url.scheme)
    return not url.fragment or target.suffix != ".md" or url.fragment in anchors(target)


@each([page for page in PAGES if examples(page)])
def test_examples_run(page, tmp_path, monkeypatch):
    module = ModuleType("examples")
    module.__file__ = str(page)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.chdir(tmp_path)
    for example in examples(page):
        exec(compile(example, page, "exec"), vars(module))


@each(PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", text_of(page)))
    links = re.findall(r'(?:\]\(|\bsrc="|\bhref=")([^)"\s]+)', prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []
