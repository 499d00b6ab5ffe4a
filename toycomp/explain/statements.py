"""Gathers the pieces of a listing into statements, one for each op, nested in their regions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from toycomp.explain.syntax import CLOSE, HEAD, LABEL, OPEN, pieces
from toycomp.report.graph import Op
from toycomp.report.source import UnusableInput

MAX_LINES = 1_000_000
"""Also the limit for ops, and for their results."""

# The custom syntax of these leaves out a terminator that has no operands.
IMPLICIT_TERMINATORS = {
    **dict.fromkeys(("scf.for", "scf.if", "scf.parallel", "scf.index_switch"), "scf.yield"),
    **dict.fromkeys(("affine.for", "affine.if", "affine.parallel"), "affine.yield"),
    **dict.fromkeys(("emitc.for", "emitc.if", "emitc.switch"), "emitc.yield"),
    "scf.forall": "scf.forall.in_parallel",
    "vector.mask": "vector.yield",
    "memref.alloca_scope": "memref.alloca_scope.return",
    "async.execute": "async.yield",
    "shape.assuming": "shape.assuming_yield",
}

# Inside these, a name without a dialect is not theirs.
NEVER_DEFAULT = ("builtin", "scf", "affine", "linalg", "gpu", "omp", "llvm", "spirv", "spv")

_LABEL = re.compile(rf"\s*({LABEL})\s*[(:]")
_WRAPPED_COMMENT = re.compile(rf"\s*(?:\d+ )?(?:preds?: ?)?(?:{LABEL},? ?)*+")
ALIAS = re.compile(r"\s*([#!][\w$.-]+)\s*=\s*(?:type )?")
_ELLIPSIS = re.compile(r"\s*(?:%\S+ = |[\[(<])?\.\.\.")
_GOES_ON = re.compile(
    r"""\s*(?:[:,=()\[\]<>{%^!@"]|#\w|-\S|(?:to|else|case|default|attributes)\b)"""
)
_PROSE = re.compile(r"(?:\b[A-Za-z']++[,.?]? ){3}[a-z]|[A-Z][a-z]* [a-z]+\b|\?\s*$")
_UNFINISHED = (",", ":", "->", " to", "(", "[", "<")
_IR_SIGNS = re.compile(r"[%@^]| : ")
_SHORT_HEAD = re.compile(r"\s*([a-z_]\w*)(?![^\s(])(?!\s*=)")


@dataclass(slots=True, eq=False)
class Statement:
    op: Op
    results: str
    parts: list[str]
    """Its text after the name, without its regions."""
    regions: list[Region] | None = None


@dataclass(slots=True, eq=False)
class Label:
    name: str
    line: int
    parts: list[str]


@dataclass(slots=True, eq=False)
class Region:
    owner: Statement | None = None
    header: str = ""
    """What its owner says between the name, or the region before, and the brace."""
    body: list[Statement | Label] = field(default_factory=list)
    default_dialect: str = "func"
    indent: int = 0
    """Of its owner."""


class Outline:
    """The statements of a listing, and what is missing from it."""

    def __init__(self, text: str) -> None:
        check_count(text.count("\n"))
        self.top = Region()
        self.aliases: dict[str, list[str]] = {}
        self.unread: list[int] = []
        """Lines that may be IR, but that could not be placed."""
        self.has_gaps = False
        """Whether it has an ellipsis, or braces that do not pair up."""
        self._open = [self.top]
        self._statement: Statement | None = None
        self._parts: list[str] | None = None  # Where text that continues something goes.
        self._line = self._indent = self._size = 0
        for line, piece in pieces(text):
            if head := HEAD.match(piece):
                self._begin_op(line, piece, head[1] or "", head[head.lastindex or 0], head.end())
            elif piece == OPEN:
                self._open_region(line)
            elif piece == CLOSE:
                self._close_region(line)
            elif piece.strip():
                self._place(line, piece)
        self.has_gaps |= len(self._open) > 1

    def _begin_op(self, line: int, piece: str, results: str, name: str, end: int) -> None:
        region = self._open[-1]
        rest = piece[end:]
        if not results and region is self.top and not _is_op(name, rest):
            self._statement = self._parts = None
            return
        if "." not in name:
            name = _full_name(name, rest, region.default_dialect)
        self._size += 1
        if ":" in results:
            self._size += sum(map(int, re.findall(r":(\d+)", results)))
        check_count(self._size)
        self._parts = [rest]
        parent = region.owner.op if region.owner else None
        self._statement = Statement(Op(name, line, [], [], parent), results, self._parts)
        region.body.append(self._statement)
        if line != self._line:
            self._line, self._indent = line, indent_of(piece)

    def _open_region(self, line: int) -> None:
        owner = self._statement
        region = Region(owner, default_dialect=self._open[-1].default_dialect, indent=self._indent)
        if owner is None:  # As in a fragment that starts with `else {`.
            self.has_gaps = True
            region = self._open[-1]
        else:
            region.header = " ".join(owner.parts)
            owner.parts.clear()
            owner.regions = owner.regions or []
            owner.regions.append(region)
            if owner.op.dialect not in NEVER_DEFAULT:
                region.default_dialect = owner.op.dialect
        self._open.append(region)
        self._statement = self._parts = None

    def _close_region(self, line: int) -> None:
        self._statement = self._parts = None
        if len(self._open) == 1:
            self.has_gaps = True
            return
        region = self._open.pop()
        if region is self._open[-1] or not (owner := region.owner):
            return
        last = region.body[-1] if region.body else None
        terminator = IMPLICIT_TERMINATORS.get(owner.op.name)
        is_ended = isinstance(last, Statement) and last.op.name in (terminator, "scf.reduce")
        is_generic = region.header.rstrip().endswith(("(", ","))
        if terminator and not is_ended and not is_generic:
            region.body.append(Statement(Op(terminator, line, parent=owner.op), "", []))
        self._statement, self._parts = owner, owner.parts
        self._line, self._indent = line, region.indent

    def _place(self, line: int, piece: str) -> None:
        """Finds the place of a piece that does not begin like an op."""
        region = self._open[-1]
        previous = self._parts[-1] if self._parts else ""
        if (label := _LABEL.match(piece)) and _is_label(piece, previous):
            self._statement, self._parts = None, [piece[label.end(1) :]]
            region.body.append(Label(label[1], line, self._parts))
            if piece.rstrip().endswith(("):", f"{label[1]}:")):
                self._parts = None
        elif region is self.top and (alias := ALIAS.match(piece)):
            self._statement, self._parts = None, [piece[alias.end() :]]
            self.aliases[alias[1]] = self._parts
        elif _ELLIPSIS.match(piece) and (line != self._line or self._parts is None):
            self.has_gaps = True
            self._statement = self._parts = None
        elif self._parts is not None and (line == self._line or self._continues(piece, previous)):
            self._parts.append(piece)
            self._line = line
        elif region.owner and (word := _SHORT_HEAD.match(piece)) and not is_prose(piece):
            self._begin_op(line, piece, "", word[1], word.end())
        elif piece.lstrip().startswith(("{-#", "#-}")):  # Resources, at the end of a file.
            self._statement, self._parts = None, []
        else:
            self._statement = self._parts = None
            may_be_ir = region is not self.top or _is_unread_ir(piece)
            if may_be_ir and not _WRAPPED_COMMENT.fullmatch(piece):
                self.unread.append(line)

    def _continues(self, piece: str, previous: str) -> bool:
        has_region = self._statement and self._statement.regions
        if has_region and piece.strip().isalpha():  # As in `do {`, on a line of its own.
            return True
        if _GOES_ON.match(piece) or previous.rstrip().endswith(_UNFINISHED):
            return True
        if indent_of(piece) == self._indent > 0:
            return False
        return indent_of(piece) > self._indent or not is_prose(piece)


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(text))


def _is_op(name: str, rest: str) -> bool:
    """Outside every region, an op without results must be told from prose and from code."""
    if rest.rstrip().endswith(";") or (is_prose(rest) and "@" not in rest):
        return False
    if "." not in name or _IR_SIGNS.search(rest):
        return True
    return not re.match(r"\([^)]|\(\)\s*$", rest) and not name.endswith((".mlir", ".py", ".txt"))


def _is_unread_ir(piece: str) -> bool:
    return bool(re.search(r"%[\w$.:#-]+ = |unrealized_conversion_cast\W+%", piece))


def _is_label(piece: str, previous: str) -> bool:
    """A successor that was wrapped onto its own line looks much like a label."""
    if not previous or piece.rstrip().endswith(":"):
        return True
    return bool(re.match(r"\s*\S+:", piece)) and not previous.rstrip().endswith(",")


def indent_of(piece: str) -> int:
    return len(piece) - len(piece.lstrip())


def _full_name(name: str, rest: str, default_dialect: str) -> str:
    if name in ("module", "unrealized_conversion_cast"):
        return f"builtin.{name}"
    if name == "func" and default_dialect != "emitc":
        return "func.func"
    in_func = name in ("return", "call", "call_indirect") or (name == "constant" and "@" in rest)
    # Until 2021, the dialect that could be left out was `std`.
    return f"{'std' if default_dialect == 'func' and not in_func else default_dialect}.{name}"


def check_count(count: int) -> None:
    if count > MAX_LINES:
        raise UnusableInput(f"the input is over the limit of {MAX_LINES:,} lines, ops or results")
