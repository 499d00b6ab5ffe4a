"""xDSL's parser, taught to record positions, to stay linear, and to fail with an `IRError`."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice
from typing import Self

from xdsl.context import Context
from xdsl.dialects.builtin import (
    FileLineColLoc,
    IntAttr,
    LocationAttr,
    ModuleOp,
    StringAttr,
    UnknownLoc,
    UnregisteredOp,
)
from xdsl.ir import AttributeInvT, BlockArgument, Operation, Region, SSAValue, TypeAttribute
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span
from xdsl.utils.mlir_lexer import MLIRTokenKind

from toycomp.ir.constants import ConstantParser
from toycomp.ir.errors import IRError, Position

MAX_NESTING = 64
"""How deep each kind of bracket may nest. xDSL parses, prints and clones by recursion."""

MAX_OPS = 500_000
"""How many ops a program may have. While a pass runs, each takes about 2 kB."""

_STRING = r'"(?:[^"\\\n\v\f]|\\["nt\\]|\\[0-9A-Fa-f]{2})*+"'
_BRACKET = re.compile(rf'{_STRING}|//.*|->|[<>]=|([(\[{{<])|([)\]}}>])|(")')
# A type with parameters, nested up to three deep. It has no `->`, string or comment in it.
_TEXT = r'[^<>"/-]'
_LONG_TYPE = re.compile(rf"[!\w.]+<(?:{_TEXT}|<(?:{_TEXT}|<{_TEXT}*+>)*+>)*+>")
_LINE_WITH_AN_OP = re.compile(r'^[ \t]*+(?:%[^=\n]*+= *+)?"?[a-z]\w*+\.[\w.]++(?! *=)', re.M)
_OPENER = {")": "(", "]": "[", "}": "{", ">": "<"}
_PLAINER = {
    "Could not parse entire input!": "expected an operation",
    " in block definition": "expected an operation, a block label or '}'",
}


def parse(text: str, context: Context, filename: str = "in.mlir") -> ModuleOp:
    """Parse without verifying. Each op and block argument is located in `text`.

    As in MLIR, an op stands where its name begins. Unlike in MLIR, a `loc(...)` in the text is
    skipped: it points into a file that the reader of our messages does not have before them.
    """
    parser = _LocatingParser(context, filename)
    try:
        return parser.parse_text(text)
    except ParseError as error:
        failure = IRError(_plain_cause(error.msg), parser.position_at(error.span.start))
    except RecursionError:
        failure = IRError("the input is nested too deeply", parser.position_at(parser.pos))
    except MemoryError:
        raise
    except Exception as error:  # xDSL's ops and attributes reject bad input in many ways.
        cause = "" if isinstance(error, LookupError) else str(error)
        cause = cause or "this op is malformed"
        failure = IRError(cause, parser.position_at(parser.last_op_start))
    failure.source = text
    raise failure


def _plain_cause(message: str) -> str:
    character = message.removeprefix("Unexpected character: ")
    if len(character) == 1:  # It is often invisible, and came along from a web page or terminal.
        name = (
            "a terminal's colour code"
            if character == "\x1b"
            else unicodedata.name(character, "unnamed")
        )
        return f"unexpected character {character!r} ({name.lower()})"
    return _PLAINER.get(message, message)


class _Scope(dict[str, tuple[SSAValue, ...]]):
    """The values in scope. xDSL would copy them for each region, in quadratic time."""

    def copy(self) -> Self:
        return self

    def shrink_to(self, size: int) -> None:
        while len(self) > size:
            self.popitem()


class _LocatingParser(ConstantParser):
    def __init__(self, context: Context, filename: str):
        super().__init__(context, "", filename)
        self.filename = StringAttr(filename)
        self.line_starts = [0]
        self.last_op_start = self.op_count = 0
        self.open_ops: list[int] = []
        self.early_uses: dict[str, Span] = {}
        self.types: dict[str, TypeAttribute | None] = {}
        self.scope = _Scope()

    def parse_text(self, text: str) -> ModuleOp:
        self.line_starts += [newline.end() for newline in re.finditer("\n", text)]
        # Parsing up to the limit takes a minute. Most files can be refused by their lines.
        for excess in islice(_LINE_WITH_AN_OP.finditer(text), MAX_OPS, None):
            self.refuse_op(excess.start())
        self.check_brackets_and_strings(text)
        # xDSL reads the first token as it starts, which may already fail.
        super().__init__(self.ctx, text, self.filename.data)
        self.ssa_values = self.scope
        if self._current_token.kind == MLIRTokenKind.EOF:
            return ModuleOp([])
        try:
            module = self.parse_module()
        except ParseError as error:
            if error.msg.startswith("values used but not defined"):
                name = next(iter(self.forward_ssa_references))
                self.raise_error(f"use of undeclared SSA value name %{name}", self.early_uses[name])
            raise
        if isinstance(module.location, UnknownLoc):
            module.location = FileLineColLoc(self.filename, IntAttr(0), IntAttr(0))
        return module

    def check_brackets_and_strings(self, text: str) -> None:
        depths = dict.fromkeys(_OPENER.values(), 0)
        for match in _BRACKET.finditer(text):
            opener, closer, stray_quote = match.groups()
            if stray_quote:  # xDSL would take exponential time to find this out.
                cause = "this string is not closed on its line, or has an unknown escape"
                self.raise_error(cause, match.start())
            if closer:
                depths[_OPENER[closer]] -= 1
            elif opener:
                depths[opener] += 1
                if depths[opener] > MAX_NESTING:
                    limit = f"'{opener}' is nested more than {MAX_NESTING} deep, which is the limit"
                    self.raise_error(limit, match.start())

    def refuse_op(self, offset: int) -> None:
        self.raise_error(f"the program has more than {MAX_OPS:,} ops, which is the limit", offset)

    def position_at(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)
        return Position(self.filename.data, line, offset - self.line_starts[line - 1] + 1)

    def location_at(self, offset: int) -> FileLineColLoc:
        _, line, column = self.position_at(offset)
        return FileLineColLoc(self.filename, IntAttr(line), IntAttr(column))

    def parse_operation(self) -> Operation:
        op = super().parse_operation()
        op.location = self.location_at(self.open_ops.pop())
        for region in op.regions:
            for block in region.blocks:
                # The custom syntax may imply a terminator, such as `scf.yield`.
                if block.last_op and isinstance(block.last_op.location, UnknownLoc):
                    block.last_op.location = op.location
        if self.open_ops:
            self.last_op_start = self.open_ops[-1]
        return op

    def _parse_op_result_list(self) -> list[tuple[Span, int]]:
        results = super()._parse_op_result_list()
        name = self._current_token
        self.last_op_start = name.span.start
        self.open_ops.append(name.span.start)
        self.op_count += 1
        if self.op_count > MAX_OPS:
            self.refuse_op(name.span.start)
        if name.kind == MLIRTokenKind.BARE_IDENT:
            op_class = self._get_op_by_name(name.text)
            if op_class.name == UnregisteredOp.name:
                generic = f'"{name.text}"(...) : (...) -> ...'
                self.raise_error(f"custom op '{name.text}' is unknown; write it as {generic}")
        return results

    def _register_ssa_definition(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        super()._register_ssa_definition(name, values, span)
        if values and isinstance(values[0], BlockArgument):
            values[0].location = self.location_at(span.start)

    def resolve_operand(
        self, operand: UnresolvedOperand, type: AttributeInvT
    ) -> SSAValue[AttributeInvT]:
        name = operand.operand_name
        if name not in self.scope and name not in self.forward_ssa_references:
            self.early_uses[name] = operand.span
        return super().resolve_operand(operand, type)

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        for argument in arguments or ():
            argument.location = None
        outer_size = len(self.scope)
        region = super().parse_optional_region(arguments)
        self.scope.shrink_to(outer_size)
        return region

    def _parse_location(self) -> LocationAttr:
        """Skip to the parenthesis that closes `loc(`."""
        depth = 0
        while (kind := self._current_token.kind) != MLIRTokenKind.EOF:
            depth += (kind == MLIRTokenKind.L_PAREN) - (kind == MLIRTokenKind.R_PAREN)
            if depth < 0:
                break
            self._consume_token()
        return UnknownLoc()

    def parse_optional_type(self) -> TypeAttribute | None:
        """Most of a program's text is the same few types, so each spelling is parsed once."""
        match = _LONG_TYPE.match(self.lexer.input.content, self.pos)
        if match is None:
            return super().parse_optional_type()
        if self.types.get(match[0]) is None:
            self.types[match[0]] = super().parse_optional_type()
        else:
            self._resume_from(match.end())
        return self.types[match[0]]
