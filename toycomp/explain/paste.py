"""Sorts the lines of a paste into listings of IR, errors, and the command that was run."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from toycomp.explain.cleaning import cleaned_lines
from toycomp.explain.logs import KNOWN_WORDING, Error
from toycomp.explain.statements import ALIAS, check_count, indent_of, is_prose
from toycomp.explain.syntax import HEAD, masked

MAX_ERRORS = 200
MAX_MESSAGE = 10_000

MODULE = re.compile(r'\s*"?(?:builtin\.)?module\b')

_DUMP = re.compile(r"IR Dump (Before|After) ?(\S*?):?(?: |$)(Failed)?(.{0,300})")
_PASS_NAME = re.compile(r"\s*\(?([a-z][\w-]*)[){ ]")
_DIAGNOSTIC = re.compile(r"(?<![\w-])(error|ERROR|[A-Z]\w{0,60}Error|note|warning|remark): ")
_COMMAND = re.compile(r"(?:\S{0,200}\$|PS \S{1,200}>|// RUN:) |.{0,300}?(?:-opt\S* .*-|pass-pipel)")
_FENCE = re.compile(r"```|~~~|</?(?:pre|code|details)>")
_CARET = re.compile(r"\s*[~^]+\s*$")
_POSITION = re.compile(r"[\w\">]:\d+:\d+(?=[:)])")
_TRACEBACK = re.compile(r'\s*File ".*", line \d+')


class Header(NamedTuple):
    """The line above a dump."""

    pass_name: str
    is_after: bool
    failed: bool
    function: str
    """What the pass ran on, if the dump is of the whole module all the same."""


@dataclass
class Listing:
    start: int
    end: int
    """As in a slice of the paste's lines."""
    header: Header | None = None
    is_quoted: bool = False
    """Whether an error shows it, as its current operation."""


class Paste:
    def __init__(self, text: str) -> None:
        check_count(text.count("\n"))
        self.lines = cleaned_lines(text)
        self.ir = list(self.lines)
        """The same lines, emptied where they are known to be something other than IR."""
        self.listings: list[Listing] = []
        self.errors: list[Error] = []
        self.command = ""
        self.last_header: Header | None = None
        """Even if its dump was cut away."""
        self._listing: Listing | None = None
        self._header: Header | None = None
        self._indent = 0
        self._is_closed = False
        self._error: Error | None = None
        index = 0
        while index < len(self.lines):
            if HEAD.match(line := self.lines[index]) or not (end := self._take_other(index)):
                self._take_ir(index, line)
                index += 1
            else:
                self.ir[index:end] = [""] * (end - index)
                index = end
        for listing in self.listings:
            if listing.is_quoted:
                self.ir[listing.start : listing.end] = self.lines[listing.start : listing.end]
                self.ir[listing.start] = self.ir[listing.start].rpartition("operation:")[2]

    def text_of(self, listing: Listing) -> str:
        return "\n".join(self.ir[listing.start : listing.end])

    def _take_ir(self, index: int, line: str) -> None:
        if "`" in line and '"' not in line:  # Inline code in Markdown, and the prose after it.
            self.ir[index] = line.strip().removeprefix("`").partition("`")[0]
        if self._listing and self._listing.header and self._is_closed:
            is_apart = MODULE.match(line) or (
                HEAD.match(line) and not self.lines[index - 1].strip()
            )
            if is_apart:  # A dump is one op, so this is the tool's own output.
                self._end_listing()
        if self._listing is None:
            if not (HEAD.match(line) or line.lstrip().startswith(("^", "#", "!"))):
                self.ir[index] = line if "%" in line else ""
                if "%" not in line:
                    return
            self._listing = Listing(index, index, self._header)
            self.listings.append(self._listing)
            self._header, self._indent = None, indent_of(line)
        self._listing.end = index + 1
        if line[self._indent : self._indent + 1] not in " \t#!/^":
            is_op = line[self._indent] == "}" or self._listing.header is not None
            self._is_closed = is_op and not line.rstrip().endswith("{")

    def _end_listing(self) -> None:
        self._listing, self._is_closed = None, False

    def _take_other(self, index: int) -> int:
        """If something other than IR starts here, takes it and gives the index past its end."""
        line = self.lines[index].strip()[:MAX_MESSAGE]
        if _DUMP.search(line):
            self._end_listing()
            return self._take_header(index)
        if line.startswith("Legalizing operation"):
            return self._take_debug_log(index)
        if _FENCE.match(line):
            self._end_listing()
        elif ALIAS.match(line):
            return 0
        elif not line.startswith("//") and _is_diagnostic(line):
            if self._is_closed:
                self._end_listing()
            return self._take_diagnostic(index)
        elif _COMMAND.match(line):
            self._end_listing()
            return self._take_command(index)
        elif _TRACEBACK.match(line):
            has_source = indent_of(self._line(index + 1)) > indent_of(self.lines[index])
            return index + 1 + has_source
        elif self._is_closed and line[:1] not in "/#!" and (is_prose(line) or line.endswith(":")):
            self._end_listing()
        else:
            return 0
        return index + 1

    def _take_header(self, index: int) -> int:
        line, end = self.lines[index].strip()[:MAX_MESSAGE], index + 1
        while "-//" in line and not line.endswith("- //") and end < index + 4:  # It was wrapped.
            if not self._line(end).strip() or HEAD.match(self._line(end)) or "=" in self._line(end):
                break
            line, end = f"{line} {self.lines[end].strip()}", end + 1
        if dump := _DUMP.search(line):
            name = _PASS_NAME.match(dump[4])
            function = re.search(r"(?<!module)' operation: @([^\s)]+)", dump[4])
            self._header = self.last_header = Header(
                name[1] if name else dump[2],
                is_after=dump[1] == "After",
                failed=bool(dump[3]),
                function=function[1] if function else "",
            )
        return end

    def _take_debug_log(self, index: int) -> int:
        """What `-debug` says of one op. Where that ends in failure, a rollback is the news."""
        closing = f"{self.lines[index][: indent_of(self.lines[index])]}}} ->"
        end = index + 1
        while not self.lines[end - 1].startswith(closing) and end < len(self.lines):
            end += 1
        for at in range(index, end) if "SUCCESS" not in self.lines[end - 1] else ():
            if "FAILURE : failed to legalize" in self.lines[at] and len(self.errors) < MAX_ERRORS:
                message = self.lines[at].partition("FAILURE : ")[2][:MAX_MESSAGE]
                self.errors.append(Error(at + 1, message, self.lines[index + 1][:MAX_MESSAGE]))
        return end

    def _take_command(self, index: int) -> int:
        command = self.lines[index][:MAX_MESSAGE]
        end = index + 1
        while end < min(index + 100, len(self.lines)) and not _FENCE.match(self.lines[end]):
            goes_on = command.rstrip().endswith(("\\", "`")) or self.lines[end].lstrip()[:2] == "--"
            if not (goes_on or command.count("(") > command.count(")")) or "%" in self.lines[end]:
                break
            command += f" {self.lines[end][:MAX_MESSAGE]}"
            end += 1
        self.command = f"{self.command} {command}"[-MAX_MESSAGE:]
        return end

    def _take_diagnostic(self, index: int) -> int:
        message, end = self._message_at(index)
        # The source line, which may be wrapped, ends at a caret.
        source = ""
        for ahead in range(end, min(end + 5, len(self.lines))):
            if _CARET.match(self.lines[ahead]):
                source, end = " ".join(self.lines[end:ahead]).strip(), ahead + 1
                break
            if self._is_marker(ahead):
                break

        position = _POSITION.search(message)
        found = _DIAGNOSTIC.search(message)
        severity = found[1].lower() if found else "error"
        message = message[found.end() :] if found and found.end() < len(message) else message
        if severity == "note" or ("see current operation" in message[:100] and self._error):
            if self._error and len(self._error.notes) < MAX_MESSAGE:
                self._error.notes += f"{message}\n"
        elif severity.endswith("error") and len(self.errors) < MAX_ERRORS:
            self._error = Error(index + 1, message, source[:MAX_MESSAGE])
            self._error.position = position[0] if position else ""
            self.errors.append(self._error)
        else:
            self._error = None
        return end

    def _message_at(self, index: int) -> tuple[str, int]:
        """The message with its wrapped lines, and the index past it and the op that it shows."""
        message = self.lines[index].strip()[:MAX_MESSAGE]
        end = index + 1
        while end < min(index + 12, len(self.lines)) and not message.endswith("{"):
            line = self.lines[end].strip()[:MAX_MESSAGE]
            is_promised = message.endswith(("operation:", "op:", "here:", "remain:", "="))
            if not line or self._is_marker(end) or _CARET.match(line):
                break
            is_source = _CARET.match(self._line(end + 1)) and self.lines[end].startswith(" ")
            if not is_promised and (
                is_source or HEAD.match(line) or ALIAS.match(line) or line[0] in "}^"
            ):
                break
            message, end = f"{message} {line}", end + 1
        if not message.endswith("({"):
            return message, end
        start, depth = end - 1, 1
        while depth > 0 and end < len(self.lines) and not self._is_marker(end):
            line = masked(self.lines[end])
            depth, end = depth + line.count("{") - line.count("}"), end + 1
        if "see current operation" in message:
            self.listings.append(Listing(start, end, is_quoted=True))
        # The types of an op with regions stand after them.
        closing = "" if depth else self.lines[end - 1].strip()[:MAX_MESSAGE]
        return message + closing, end

    def _is_marker(self, index: int) -> bool:
        line = self.lines[index].strip()[:MAX_MESSAGE]
        return not HEAD.match(line) and bool(
            _DIAGNOSTIC.search(line) or _FENCE.match(line) or "IR Dump" in line or line[:2] == "$ "
        )

    def _line(self, index: int) -> str:
        return self.lines[index] if index < len(self.lines) else ""


def _is_diagnostic(line: str) -> bool:
    return bool(_DIAGNOSTIC.search(line) or KNOWN_WORDING.search(line))
