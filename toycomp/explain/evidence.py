"""Chooses the IR that a paste is about, and the dialect that it was being lowered to."""

import re
from collections import Counter

from toycomp.explain.dumps import Dumps
from toycomp.explain.paste import Listing, Paste
from toycomp.explain.reader import ReadProgram, read_program
from toycomp.explain.syntax import DOTTED, HEAD, VALUE
from toycomp.report.findings import counted
from toycomp.report.graph import Program

TARGETS = ("llvm", "spirv", "emitc")

# Reports also hold C++ and Python, whose calls look like ops. They have no values or symbols.
_OP = re.compile(
    rf"{VALUE}(?:(?::\d+)? =|:) |^[ \t]*+(?:{DOTTED}|\"{DOTTED}\"|func)[^\n;%@]*+[%@][^\n;]*+$"
    rf'|^[ \t]*+"{DOTTED}"\(\)'
    r'|^[ \t]*+"?(?:builtin\.)?module\b[^\n{]*+\{',
    re.MULTILINE,
)
_LLVM_IR = re.compile(
    r"= (?:add|alloca|load|call|icmp \w+|phi|getelementptr)(?: n[su]w)* (?:i\d+|ptr)[ ,*]"
)
_TARGET_OP = re.compile(rf"(?:{'|'.join(TARGETS)})\.[\w.]++[ \"(]")


def stuck_program(paste: Paste, dumps: Dumps) -> tuple[ReadProgram, list[str]]:
    """The IR to explain, with its lines where the paste has them, and notes on that choice."""
    notes: list[str] = []
    if dumps.dumps:
        ranges = [lines for parts in dumps.final_state().values() for lines in parts]
        when = (
            f"before `{dumps.unseen}`"
            if dumps.unseen
            else f"after `{dumps.failed or dumps.passes[-1]}`"
        )
        notes.append(f"read {counted(len(dumps.dumps), 'dump')}; this is about the IR {when}")
    else:
        listings = [each for each in paste.listings if _OP.search(paste.text_of(each))]
        chosen = max(listings, key=lambda listing: _promise(paste, listing), default=None)
        if chosen and _LLVM_IR.search(paste.text_of(chosen)):
            chosen = None
        ranges = [range(chosen.start, chosen.end)] if chosen else []
        if chosen and len(listings) > 1:
            where = f"lines {chosen.start + 1} to {chosen.end}"
            notes.append(f"there are {len(listings)} listings; this is about {where}")
    lines = [""] * len(paste.ir)
    for each in ranges:
        lines[each.start : each.stop] = paste.ir[each.start : each.stop]
    return read_program("\n".join(lines)), notes


def _promise(paste: Paste, listing: Listing) -> tuple[bool, bool, bool, int, int]:
    """A report shows its input, the stuck IR, perhaps an excerpt, or what it hoped for."""
    text = paste.text_of(listing)
    has_casts = "unrealized_conversion_cast" in text
    is_lowered = bool(_TARGET_OP.search(text))
    has_region = text.rstrip().rpartition("\n")[2].lstrip().startswith(("}", "#"))
    is_mixed = is_lowered and any(
        (head := HEAD.match(line))
        and not head[head.lastindex or 0].startswith((*TARGETS, "module"))
        for line in paste.ir[listing.start : listing.end]
    )
    return has_casts, has_region, not listing.is_quoted, is_lowered + is_mixed, listing.start


def evident_target(program: Program, paste: Paste, dumps: Dumps) -> str | None:
    """The dialect that most ops are in; or else the one that casts, passes and errors speak of."""
    ops = Counter(op.name for op in program.ops)
    dialects = Counter[str]()
    for name, count in ops.items():
        dialects[name.partition(".")[0]] += count
    if dialects[best := max(TARGETS, key=dialects.__getitem__)]:
        return best
    errors = (f"{error.message} {error.op_text} {error.user_text}" for error in paste.errors)
    last_pass = paste.last_header.pass_name if paste.last_header else ""
    words = " ".join([*dumps.passes, last_pass, paste.command, *errors]).lower()
    for target in reversed(TARGETS):
        if re.search(rf"to-?{target}|[!\"']{target}\.|{target} ?transl", words):
            return target
    return next((target for target in TARGETS if f"!{target}." in program.text), None)
