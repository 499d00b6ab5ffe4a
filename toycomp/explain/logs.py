"""MLIR's errors, in the wordings of its versions, reduced to the ops and types that they name."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from toycomp.explain.reader import read_program
from toycomp.explain.signatures import type_list
from toycomp.explain.syntax import DOTTED
from toycomp.report.graph import CAST, Op, Program, Value

MAX_EXPLAINED = 4

_OP = rf"['\"`]?(?P<op>{DOTTED})['\"`]?"


class Wording(Enum):
    """The first that matches is the one."""

    MATERIALIZATION = (
        r"unresolved (?:source |target )?materialization"
        r"(?: from (?P<new>.{0,2000}?) to (?P<old>.{0,2000}?)(?: that remained|$))?"
    )
    LIVE_RESULT = rf"failed to materialize conversion for result #\d+(?: of operation {_OP})?"
    LIVE_ARGUMENT = (
        r"failed to materialize conversion for block argument #\d+"
        r"(?:.{0,60}type was (?P<old>'[^']*')(?:, with target type (?P<new>'[^']*'))?)?"
    )
    ERASED = rf"failed to legalize operation {_OP} marked as erased"
    ILLEGAL = rf"failed to legalize operation:? {_OP}(?P<marked> that was explicitly marked)?"
    STILL_THERE = (
        rf"(?:illegal op\w* still remain: |(?<![\w.$])(?=\S++ op\W++illegal op still exists)){_OP}"
    )
    ROLLED_BACK = rf"failed to legalize (?:generated operation|operation updated in-place) {_OP}"
    NO_ROLLBACK = r"produced IR that could not be legalized(?:\. new ops: \{(?P<new>[^{}]*))?"
    TRANSLATION = (
        r"(?:LLVM Translation failed for operation|registration for dialect for op"
        rf"|unsupported or non-LLVM operation): {_OP}"
    )
    NO_PRINTER = rf"(?<![\w.$]){_OP} op (?:unable to find printer|unhandled operation serial)"
    NOT_FOUND = (
        rf"(?:not found for custom op|unregistered operation|custom op(?= \S+ is unk)) {_OP}"
    )
    UNREGISTERED = r"(?:parsed|created) with (?:an )?unregistered dialect"
    NOT_BUFFERIZED = r"op was not bufferized"
    UNKNOWN_PASS = (
        r"(?:Unknown command line argument '-+|'(?=[\w-]++' does not refer to a registered pass))"
        r"(?P<flag>[\w-]+)"
    )
    NOT_LOADED = rf"Building op {_OP} but it isn't (?:known|registered)"
    NOT_IMPLEMENTED = r"promised by dialect '(?P<dialect>\w+)' but never implemented"
    WRONG_ANCHOR = (
        r"(?:Can't add|unable to schedule) pass '(?P<pass>[^']{1,200})'"
        r"(?: restricted to '(?P<anchor>[\w.]+)')? on a PassManager"
    )
    CRASH = r"Stack dump:|Segmentation fault|Assertion .{0,500} failed|destroyed but still has uses"
    INVALID = rf"'(?P<op>{DOTTED})' op |type of return operand|type mismatch for bb argument"
    OTHER = ""


KNOWN_WORDING = re.compile(
    "|".join(
        re.sub(r"\?P<\w+>", "?:", wording.value)
        for wording in Wording
        if wording not in (Wording.INVALID, Wording.OTHER)
    )
)


@dataclass
class Error:
    line: int
    """Where it stands in the paste."""
    message: str
    source: str = ""
    """The source line that is shown under it."""
    notes: str = ""
    """One on each line."""
    position: str = ""
    """Enough of its location to tell whether two errors share one."""
    reason: str = ""
    """What a pattern or a translation said just before it gave up."""

    @cached_property
    def _found(self) -> tuple[Wording, dict[str, str]]:
        matches = ((wording, re.search(wording.value, self.message)) for wording in Wording)
        return next((wording, found.groupdict("")) for wording, found in matches if found)

    @property
    def wording(self) -> Wording:
        return self._found[0]

    def detail(self, name: str) -> str:
        return self._found[1].get(name, "")

    def types(self, name: str) -> list[str]:
        """The `old` or `new` types, from `'a'` as from `('a', 'b')`."""
        text = self.detail(name).strip()
        return type_list(re.sub(r"['`]", "", text.removeprefix("(")))

    @cached_property
    def current(self) -> Op | None:
        return _first_op(self._note("see current operation:"))

    @cached_property
    def user(self) -> Op | None:
        return _first_op(self.user_text)

    @property
    def user_text(self) -> str:
        return self._note(r"live user (?:here|of result #\d+):")

    @cached_property
    def op_name(self) -> str:
        """The op that the error is about, if it tells."""
        op = self.current or self.source_op
        return self.detail("op") or (op.name if op else "")

    @property
    def source_op(self) -> Op | None:
        return _first_op(self.source)

    @property
    def op_text(self) -> str:
        return self._note("see current operation:") or self.source

    @property
    def blocking_op(self) -> str:
        """The op that stands in the way: the live user, or else the op named, unless a cast."""
        if self.wording in STILL_LIVE:
            name = self.user.name if self.user else ""
        elif self.wording in OF_THE_TOOL:
            name = ""
        else:
            name = self.op_name if self.wording in NOT_LOWERED or self.detail("op") else ""
        return "" if name == CAST else name

    def _note(self, opening: str) -> str:
        found = re.search(rf"{opening}(.*)", f"{self.notes}\n{self.message}")
        return found[1].strip() if found else ""


OF_THE_TOOL = (
    Wording.UNKNOWN_PASS,
    Wording.NOT_LOADED,
    Wording.NOT_IMPLEMENTED,
    Wording.WRONG_ANCHOR,
    Wording.CRASH,
)
STILL_LIVE = (Wording.MATERIALIZATION, Wording.LIVE_RESULT, Wording.LIVE_ARGUMENT, Wording.ERASED)
AFTER_LOWERING = (Wording.TRANSLATION, Wording.NO_PRINTER, Wording.NOT_FOUND, Wording.UNREGISTERED)
NOT_LOWERED = (*AFTER_LOWERING, Wording.ILLEGAL, Wording.STILL_THERE, Wording.NOT_BUFFERIZED)


def worth_explaining(errors: list[Error], has_ir: bool) -> list[Error]:
    """One of each kind. Errors of no known kind mostly repeat that something failed."""
    errors = _with_reasons(errors)
    known = [error for error in errors if error.wording is not Wording.OTHER]
    kinds = {(e.wording, e.op_name, e.blocking_op): e for e in reversed(known or errors[:has_ir])}
    return sorted(kinds.values(), key=lambda error: error.line)[:MAX_EXPLAINED]


def _with_reasons(errors: list[Error]) -> list[Error]:
    """Joins into one the errors that MLIR prints for a single failure."""
    joined: list[Error] = []
    for error in errors:
        last = joined[-1] if joined else None
        if last and error.wording is last.wording is Wording.TRANSLATION and _encloses(error):
            continue
        if last and _is_reason(last, error):
            error.reason = joined.pop().message
        joined.append(error)
    return joined


def _encloses(error: Error) -> bool:
    """Each op around one that fails to translate is said to fail as well."""
    return error.op_name.startswith(("omp.", "acc."))


def _is_reason(first: Error, then: Error) -> bool:
    if first.wording not in (Wording.INVALID, Wording.OTHER):
        return False
    names_it = first.wording is Wording.INVALID and first.op_name == then.op_name
    is_there = first.position and first.position == then.position
    return then.wording in (Wording.ILLEGAL, Wording.TRANSLATION) and bool(names_it or is_there)


def quoted_program(errors: list[Error], text: str) -> Program:
    """The casts that the errors quote, each with its user.

    They are joined by their roles, since each note numbers its values in its own way.
    """
    ops: list[Op] = []
    for error in errors:
        cast = _quoted_cast(error)
        if cast:
            ops.append(cast)
        if cast and error.user and error.user.name != CAST:
            ops.append(user := Op(error.user.name, error.line))
            for value in cast.results:
                user.use(value)
    return Program(text, ops)


def _quoted_cast(error: Error) -> Op | None:
    quoted = error.current or error.source_op
    if quoted and quoted.name == CAST and (error.current or error.detail("op") == CAST):
        inputs, outputs = ([v.type for v in each] for each in (quoted.operands, quoted.results))
    elif error.wording is Wording.MATERIALIZATION:
        inputs, outputs = error.types("new"), error.types("old")
    else:
        return None
    cast = Op(CAST, error.line)
    for type in inputs:
        cast.use(Value("a value", type))
    cast.results = [Value("its result", type, cast) for type in outputs or [""]]
    return cast


def _first_op(text: str) -> Op | None:
    return next(iter(read_program(text).ops), None) if text else None
