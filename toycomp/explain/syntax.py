"""Cuts IR into pieces without knowing any dialect: ops, block labels, and the braces of regions."""

import re
from collections.abc import Iterator

VALUE = r"%(?:\d++|[A-Za-z$._-][\w$.-]*+)"
RESULTS = rf"{VALUE}(?::\d{{1,4}})?(?:\s*,\s*{VALUE}(?::\d{{1,4}})?)*+"
DOTTED = r"[A-Za-z_][\w$]*+(?:\.[\w$]++)++"
LABEL = r"\^[\w$.-]++"

# Ops may drop the name of their region's default dialect. Without results, only these few can
# be told from words such as `else` and `case`.
SHORT = "(?:module|func|return|call|call_indirect|yield|br|cond_br|store|dealloc)"
_NAME_ENDS = r"(?![^\s(<{\[%@}])(?!\s*[=,])"
_NAMED = rf'"([\w$.-]++)"(?=\s*\()|({DOTTED}(?= )|[A-Za-z_][\w$.]*+{_NAME_ENDS})'
_UNNAMED = rf'"({DOTTED})"(?=\s*\()|({DOTTED}|{SHORT}){_NAME_ENDS}'
HEAD = re.compile(rf"\s*+(?:({RESULTS})\s*=\s*(?:{_NAMED})|{_UNNAMED})")
"""How an op begins. Group 1 is its results, and the last group that matched is its name."""

OPEN, CLOSE = "\1", "\2"

_STRING_OR_COMMENT = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+(")?|//[^\n]*')
_PUNCTUATION, _STAND_INS = "%^{}()[]<>,:= ", "".join(map(chr, range(0x86, 0x94)))
_MASK, _UNMASK = str.maketrans(_PUNCTUATION, _STAND_INS), str.maketrans(_STAND_INS, _PUNCTUATION)

# Most lines are at most one op, whose only braces are dictionaries. They need no cutting.
_PLAIN_LINE = re.compile(r"[^{}=]*+(?:=[^{}=]*+)?(?:\{[^{}%^=]*+=[^{}%^]*+\}[^{}=]*+)*+")
_REGION_BODY = re.compile(
    rf"(?<!attributes \{{)(?![\w.]*+\}})"  # Not `{}`, nor `{llvm.noalias}`.
    rf'(?:\s*+(?:[\^}}]|(?:%\S++ = )?\.\.\.|\Z)|{HEAD.pattern}|[ \t]*+\n\s*+\w++ [%@"])'
)
_TOKEN = re.compile(
    rf"(?P<brace>[{{}}])|(?P<types> : )|(?P<label>{LABEL}(?:\([^^]*?\))?:)"
    rf'|{RESULTS}(?P<results>(?=\s*=\s*(?:{DOTTED}|"{DOTTED}"\(|call @)))?'
    rf"|(?<=[^\s,:(\[=-]\s)(?<!->\s)(?<!applies\s)\s*+"
    rf'(?:(?P<op>{DOTTED}(?=[\s(])|return\b|module )|(?P<generic>"{DOTTED}"(?=\()))'
)


def masked(text: str) -> str:
    """The text without comments, and with the punctuation in its strings made harmless."""
    return _STRING_OR_COMMENT.sub(_masked, text)


def _masked(found: re.Match[str]) -> str:
    if found[0][0] == "/":
        return ""
    return found[0].translate(_MASK) if found[1] else found[0]  # Unclosed, it may be no string.


def unmasked(text: str) -> str:
    return text.translate(_UNMASK)


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each piece with its line: OPEN or CLOSE for a region, or text in which one op may begin.

    Text that lies inside a dictionary starts with a comma, as it can only continue an op.
    """
    text = masked(text)
    dictionaries = 0
    end = -1
    held, first = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        end += len(line) + 1
        if held:
            line, number, held = f"{held} {line}", first, ""
        elif line[-1:] in "= " and line.rstrip().endswith("="):  # Wrapped before the op's name.
            held, first = line, number
            continue
        if dictionaries and (head := HEAD.match(line)) and head[1]:
            dictionaries = 0  # The op before was cut short.
        if not dictionaries and _PLAIN_LINE.fullmatch(line):
            yield number, line
            continue

        start, prefix, past_types = 0, "," if dictionaries else "", False
        for token in _TOKEN.finditer(line):
            kind, brace, cut = token.lastgroup, "", False
            if token[0] == "{":
                if dictionaries or not _REGION_BODY.match(text, end - len(line) + token.end()):
                    dictionaries += 1
                else:
                    brace = OPEN
            elif token[0] == "}":
                brace = "" if dictionaries else CLOSE
                dictionaries = max(dictionaries - 1, 0)
            elif not dictionaries:
                # Several ops share a line when a paste has lost its line ends.
                cut = kind in ("results", "label", "op") or (kind == "generic" and past_types)
                past_types = kind == "types" or (past_types and not cut)
            if brace or cut:
                yield number, prefix + line[start : token.start()]
                start, prefix = token.end() if brace else token.start(), ""
            if brace:
                yield number, brace
                past_types = brace == CLOSE
            elif cut and kind == "label":
                yield number, token[0]
                start = token.end()
        yield number, prefix + line[start:]
