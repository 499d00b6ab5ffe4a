"""Syntax highlighting, by Pygments, in the few colours of the style sheet."""

from functools import cache, lru_cache
from itertools import groupby
from typing import Literal

from markupsafe import Markup, escape
from mlir_pygments import MLIRLexer
from pygments.lexer import Lexer, inherit
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String, Text

from toycomp.views.markup import code_block

Language = Literal["mlir", "python", "cpp", "bash", "text"]

LONGEST_LINE = 1000
TYPE_WITH_PARAMETERS = r"(?:tensor|memref|vector|complex|![\w.]+)<(?:[^<>]|<[^<>]*>)*>"

_CLASSES = {
    Comment: "tc-c",
    Keyword: "tc-k",
    Keyword.Type: "tc-t",
    Name.Type: "tc-t",
    Name.Class: "tc-t",
    Name.Function: "tc-k",
    Name.Variable: "tc-v",
    Name.Label: "tc-v",
    Number: "tc-s",
    String: "tc-s",
}


class _IRLexer(MLIRLexer):
    """Takes an op name or a shaped type as one word, however the op is spelled."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"[ (),:=]+", Text),
            (r'"\w+\.[\w.$]+"(?=\()|[a-zA-Z_]\w*\.[\w.$]+|(return|module|call)\b', Name.Function),
            (rf"{TYPE_WITH_PARAMETERS}|![\w.]+", Keyword.Type),
            (r'"(\\.|[^"\\])*"', String),
            (r"//.*", Comment),
            inherit,
        ]
    }


@cache
def _lexer(language: Language) -> Lexer:
    return _IRLexer() if language == "mlir" else get_lexer_by_name(language)


@cache
def _class_of(token: tuple[str, ...]) -> str:
    """The class of a kind of token, or of the nearest kind above it."""
    return _CLASSES.get(token) or (_class_of(token[:-1]) if token else "")  # type: ignore


def highlight(text: str, language: Language) -> Markup:
    tokens = _lexer(language).get_tokens_unprocessed(text)
    pieces = []
    for css, run in groupby(tokens, key=lambda token: _class_of(token[1])):
        words = escape("".join(token[2] for token in run))
        pieces.append(f"<span class={css}>{words}</span>" if css else words)
    return Markup("".join(pieces))


def shorten(line: str) -> str:
    """A huge constant is no use on a screen, and slow to get there."""
    if len(line) <= LONGEST_LINE:
        return line
    kept = LONGEST_LINE // 4
    return f"{line[:kept]} … {len(line) - 2 * kept:,} characters … {line[-kept:]}"


@lru_cache(maxsize=2048)
def highlight_ir_line(line: str) -> Markup:
    """Most lines stay the same from one run to the next, so each is remembered."""
    return highlight(line, "mlir")


def code(text: str, language: Language = "mlir") -> Markup:
    """A block of highlighted code."""
    text = "\n".join(map(shorten, text.strip("\n").split("\n")))
    return code_block(highlight(text, language))
