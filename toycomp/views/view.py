"""What a cell shows: HTML for people, and the same content as text for terminals and tests."""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from toycomp.views.markup import join, tag


@dataclass(frozen=True, repr=False)
class View:
    html: Markup
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        """HTML that stands alone in a saved notebook."""
        body = scoped(Markup(re.sub(r"<svg.*?</svg>", _as_image, self.html, flags=re.DOTALL)))
        return f"<style>{_rules_used_by(body)}</style>{body}"

    def bundle(self) -> dict[str, str]:
        return {"text/plain": self.text, "text/html": self._repr_html_()}


def stack(*views: View) -> View:
    """Several views, one below the other."""
    text = "\n\n".join(view.text for view in views if view.text)
    return View(join(view.html for view in views), text)


def scoped(html: str) -> Markup:
    """Put HTML under our style sheet, and keep MathJax away from any `$` in it."""
    column = "display:flex;flex-direction:column;gap:8px"
    return tag("div", html, css="tc mathjax_ignore", style=column)


def download(label: str, filename: str, media_type: str, text: str) -> Markup:
    """A link that saves `text` on the reader's own machine, wherever the kernel runs."""
    return tag("a", label, download=filename, href=_data_uri(media_type, text))


def _data_uri(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"


@cache
def style_rules(sheet: str) -> list[str]:
    """The rules of one of our style sheets, without comments or spare blanks."""
    css = files("toycomp.views").joinpath(sheet).read_text(encoding="utf-8")
    css = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)
    css = re.sub(r"(?<=[{};:,]) | (?=[{}])", "", " ".join(css.split()))
    return re.findall(r"[^{}]+\{[^{}]*\}", css)


def _rules_used_by(html: str) -> str:
    """A lesson has dozens of views, so each carries only the rules that it needs."""
    present = set(re.findall(r"\btc-[\w-]+|(?<=<)\w+", html)) | {"tc"}

    def applies(rule: str) -> bool:
        selectors = rule.partition("{")[0].split(",")
        return any(present.issuperset(re.findall(r"(?<![:\w-])[\w-]+", one)) for one in selectors)

    return "".join(filter(applies, style_rules("views.css")))


def _as_image(svg: re.Match[str]) -> str:
    """Untrusted notebooks lose inline SVG, but keep images."""
    source = _data_uri("image/svg+xml", svg[0])
    return f'<img alt="The cast graph" src="{source}" style="max-width:100%">'
