"""The types that the text gives without knowledge of a dialect: those of casts and arguments."""

import re

from toycomp.explain.syntax import split_list, unmasked

_TOKEN = re.compile(r"->|>=|[<(\[{}\])>:]|(?<!\S)(?:to(?!\S)|loc(?=\())")
_LOOSE_SPACE = re.compile(r"(?<=[<(\[]) | (?=[>)\],])(?!>=)|(?<=[\d?]) (?=x)|(?<=[\d? ]x) ")


def conversion_types(text: str) -> tuple[list[str], list[str]]:
    """The operand and result types in `: a, b to c`, in `: a -> c` and in `: (a, b) -> c`."""
    colon = arrow = None
    end, depth = len(text), 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word == "loc" and depth == 0:
            end = token.start()
            break
        if word in "<([{":
            depth += 1
        elif word in ">)]}":
            depth -= 1
        elif depth == 0 and word == ":" and not colon:
            colon = token
        elif depth == 0 and (word == "to" or (word == "->" and not arrow)):
            arrow = token
    if not arrow:
        return [], []
    before, after = text[colon.end() : arrow.start()] if colon else "", text[arrow.end() : end]
    if arrow[0] == "->":
        before, after = before.strip().removeprefix("("), after.strip().removeprefix("(")
    return type_list(before), type_list(after)


def type_list(text: str) -> list[str]:
    return [plain(item) for item in split_list(text) if item.strip()]


def argument_types(text: str) -> list[tuple[str, str]]:
    """The names and types in `(%a: i32, %b: f32)`."""
    items = (item.partition(":") for item in split_list(text.partition("(")[2]))
    return [(name.strip(), plain(type)) for name, _, type in items if name.strip().startswith("%")]


def plain(type: str) -> str:
    """A type as MLIR prints it, without the attributes or the location that may follow it."""
    type = _LOOSE_SPACE.sub("", " ".join(type.replace(",", ", ").split()))
    type = type.partition(" loc(")[0]
    if type.endswith("}"):
        type = type[: type.find(" {", type.rfind(">") + 1 if ">" in type.partition(" {")[0] else 0)]
    return unmasked(type)
