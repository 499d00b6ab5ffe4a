"""The types that the text gives without knowledge of a dialect: those of casts and arguments."""

import re
from collections.abc import Iterator

from toycomp.explain.syntax import unmasked

_TOKEN = re.compile(r"->|>=|[<(\[{}\])>:,]|(?<!\S)to(?!\S)|(?<!->) (?!->)")
_LOOSE_SPACE = re.compile(r"(?<=[<(\[]) | (?=[>)\],])(?!>=)")
_SHAPE = re.compile(r"(?:memref|tensor|vector)<(?:[\d?*\[\]]++ ?x ?)++")


def conversion_types(text: str) -> tuple[list[str], list[str]]:
    """The operand and result types in `: a, b to c`, in `: a -> c` and in `: (a, b) -> c`."""
    marks: dict[str, re.Match[str]] = {}
    for token in _outer(text):
        marks.setdefault(token[0], token)
    colon, arrow = marks.get(":"), marks.get("to") or marks.get("->")
    if not arrow:
        return [], []
    before, after = text[colon.end() : arrow.start()] if colon else "", text[arrow.end() :]
    if arrow[0] == "->":
        before, after = (side.strip().removeprefix("(") for side in (before, after))
    return type_list(before), type_list(after)


def type_list(text: str) -> list[str]:
    return [plain(item) for item in _items(text) if item.strip()]


def argument_types(text: str) -> list[tuple[str, str]]:
    """The names and types in `(%a: i32, %b: f32)`."""
    items = (item.partition(":") for item in _items(text.partition("(")[2]))
    return [(name.strip(), plain(type)) for name, _, type in items if name.strip().startswith("%")]


def plain(text: str) -> str:
    """The type that `text` starts with, as MLIR prints it. A location or a remark may follow."""
    text = _LOOSE_SPACE.sub("", " ".join(text.replace(",", ", ").split()))
    text = _SHAPE.sub(lambda shape: shape[0].replace(" ", ""), text)
    ends = (token.start() for token in _outer(text) if token[0] == " ")
    return unmasked(text[: next(ends, None)])


def _items(text: str) -> Iterator[str]:
    """Splits at commas, and stops at a bracket that closes the list."""
    start = 0
    for token in _outer(text):
        if token[0] in (",", ")"):
            yield text[start : token.start()]
            start = token.end()
            if token[0] == ")":
                return
    yield text[start:]


def _outer(text: str) -> Iterator[re.Match[str]]:
    """The tokens that no bracket encloses, a bracket that opens or is never opened included."""
    depth = 0
    for token in _TOKEN.finditer(text):
        if depth == 0:
            yield token
        if token[0] in ("<", "(", "[", "{"):
            depth += 1
        elif token[0] in (">", ")", "]", "}"):
            depth = max(depth - 1, 0)
