"""What `--mlir-print-ir-*` dumps tell: the IR at their end, and the pass that brought in an op."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from toycomp.explain.paste import Listing, Paste
from toycomp.explain.statements import indent_of
from toycomp.explain.syntax import HEAD

_SYMBOL = re.compile(r'sym_name = "([^"]*)"|^[^%({]*?@"?([^\s("]+)')
_MODULE = re.compile(r'\s*"?(?:builtin\.)?module\b')


class Dump(NamedTuple):
    listing: Listing
    symbol: str
    """The function that it shows, for a nested pass. Empty for the whole module."""
    made_by: str
    """The pass that ran last on it. Empty for the input."""
    position: int
    """That pass's place in `Dumps.passes`."""


class Dumps:
    def __init__(self, paste: Paste) -> None:
        self._paste = paste
        self.dumps: list[Dump] = []
        self.passes: list[str] = []
        """In the order in which they ran."""
        self.failed = ""
        self.unseen = ""
        """A last pass whose result is not shown."""
        last: dict[str, int] = {}  # For each symbol, the place of the pass that ran on it last.
        for listing in paste.listings:
            header = listing.header
            if listing.is_quoted or not (header or (self.dumps and not self.failed)):
                continue
            symbol = self._symbol_of(listing)
            if symbol is None or (symbol and not header):
                continue
            if header and header.is_after:
                last[symbol] = self._ran(header.pass_name)
            position = (
                max(last.get(symbol, -1), last.get("", -1)) if symbol else len(self.passes) - 1
            )
            self.dumps.append(
                Dump(listing, symbol, self.passes[position] if position >= 0 else "", position)
            )
            self.unseen = header.pass_name if header and not header.is_after else ""
            if self.unseen:
                last[symbol] = self._ran(self.unseen)
            if header and header.failed:
                self.failed = header.pass_name

    def final_ranges(self) -> list[range]:
        """The lines of the last module, with each function in its newest state."""
        state: dict[str, list[range]] = {}
        for dump in self.dumps:
            state = state if dump.symbol else {}
            state.update(self._parts[dump.listing.start])
        return [lines for part in state.values() for lines in part]

    def origin_of(self, op_name: str) -> Dump | None:
        """The first dump since which such an op has been there without a break."""
        short = (
            "|(?<![\\w.])return|(?<![\\w.])call" if op_name in ("func.return", "func.call") else ""
        )
        mentions = re.compile(rf"{re.escape(op_name)}(?![\w.]){short}").search
        since: dict[str, Dump] = {}
        for dump in self.dumps:
            texts = self._texts[dump.listing.start]
            found = {
                name: since.get(name) or since.get("") or dump
                for name, text in texts.items()
                if mentions(text)
            }
            if dump.symbol:
                since.pop(dump.symbol, None)
            since = since if dump.symbol else {}
            since.update(found)
        return min(since.values(), key=lambda dump: dump.listing.start, default=None)

    def _ran(self, pass_name: str) -> int:
        if self.passes[-1:] != [pass_name]:
            self.passes.append(pass_name)
        return len(self.passes) - 1

    def _symbol_of(self, listing: Listing) -> str | None:
        """Empty for a module, and None if the listing holds no op."""
        lines = self._paste.ir[listing.start : listing.end]
        first = next((line for line in lines if HEAD.match(line)), None)
        if first is None or _MODULE.match(first):
            return first and ""
        last = next((line for line in reversed(lines) if line.startswith("})")), "")
        found = _SYMBOL.search(first) or _SYMBOL.search(last)
        return found[1] or found[2] if found else first.split()[0]

    @cached_property
    def _parts(self) -> dict[int, dict[str, list[range]]]:
        """For each dump, the lines of each function that is also dumped alone, and the rest."""
        symbols = {dump.symbol for dump in self.dumps} - {""}
        parts: dict[int, dict[str, list[range]]] = {}
        for dump in self.dumps:
            start, end = dump.listing.start, dump.listing.end
            own = parts[start] = {dump.symbol: []}
            for symbol, lines in self._functions(start, end, symbols) if not dump.symbol else ():
                own[dump.symbol].append(range(start, lines.start))
                own.setdefault(symbol, []).append(lines)
                start = lines.stop
            own[dump.symbol].append(range(start, end))
        return parts

    @cached_property
    def _texts(self) -> dict[int, dict[str, str]]:
        ir = self._paste.ir
        return {
            start: {
                name: "\n".join(ir[i] for lines in part for i in lines)
                for name, part in own.items()
            }
            for start, own in self._parts.items()
        }

    def _functions(self, start: int, end: int, symbols: set[str]) -> Iterator[tuple[str, range]]:
        lines = self._paste.ir
        index = start
        while symbols and index < end:
            first, line = index, lines[index]
            index += 1
            found = _SYMBOL.search(line) if line.rstrip().endswith("{") else None
            if found and (symbol := found[1] or found[2]) in symbols:
                closing = f"{line[: indent_of(line)]}}}"
                while index < end and not lines[index - 1].startswith(closing):
                    index += 1
                yield symbol, range(first, index)
