"""What `--mlir-print-ir-*` dumps tell: the IR at their end, and the pass that brought in an op."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from toycomp.explain.paste import MODULE, Header, Paste
from toycomp.explain.statements import indent_of
from toycomp.explain.syntax import HEAD

_SYMBOL = re.compile(r'sym_name = "([^"]*)"|^[^%({@]*+@"?([^\s("]+)')
_FUNCTION = re.compile(r'\s*"?(?:\w+\.)?func\b')


class Dump(NamedTuple):
    lines: range
    symbol: str
    """The function that it shows, for a nested pass. Empty for the whole module."""
    position: int
    """The place in `Dumps.passes` of the pass that ran on it last; -1 for the input."""


class Origin(NamedTuple):
    line: int
    """Of the header of the first dump that shows the op."""
    position: int
    pass_name: str
    """Empty if the op was there before any dump."""


class Dumps:
    def __init__(self, paste: Paste) -> None:
        self._ir = paste.ir
        self.dumps: list[Dump] = []
        self.passes: list[str] = []
        """The pipeline, as far as the headers show it."""
        self.failed = ""
        self.unseen = ""
        """A last pass whose result is not shown."""
        self._parts = cache(self._split)
        self._reached: dict[str, int] = {}  # For each function, the place of its latest pass.
        before: dict[str, str] = {}
        latest = -1
        for listing in paste.listings:
            header, lines = listing.header, range(listing.start, listing.end)
            symbol = None if listing.is_quoted else self._symbol_of(lines)
            is_output = symbol == "" and self.dumps and not self.failed
            if symbol is None or not (header or is_output):
                continue
            scope = (header and header.function) or symbol
            position = self._position(symbol) if symbol else latest
            if header and not (header.is_after and before.pop(scope, "") == header.pass_name):
                self._note_run(header, scope)
                latest = self._position(scope)
                position = latest if header.is_after else position
            self.unseen = before[scope] = header.pass_name if header and not header.is_after else ""
            self.failed = header.pass_name if header and header.failed else self.failed
            self.dumps.append(Dump(lines, symbol, position))

    def final_state(self) -> dict[str, list[range]]:
        """The lines of the last module, by function, with each function at its newest."""
        last = max((at for at, dump in enumerate(self.dumps) if not dump.symbol), default=0)
        return {
            name: lines for dump in self.dumps[last:] for name, lines in self._parts(dump).items()
        }

    def origin_of(self, op_name: str, line: int = 0) -> Origin | None:
        """Since when the function at `line`, or else any, has had such an op without a break."""
        short = op_name.partition(".")[2] if op_name in ("func.return", "func.call") else op_name
        mentions = re.compile(rf"(?<![\w.])(?:func\.)?{re.escape(short[:200])}(?![\w.])")
        origins: dict[str, Origin] = {}
        shown: set[str] = set()
        for dump in self.dumps:
            earlier = origins
            origins = origins if dump.symbol else {}
            for name, parts in self._parts(dump).items():
                text = "\n".join("\n".join(self._ir[part.start : part.stop]) for part in parts)
                if short in text and mentions.search(text):
                    is_new = dump.position >= 0 and (name in shown or "" in shown)
                    by = self.passes[dump.position] if is_new else ""
                    origins[name] = earlier.get(name) or Origin(dump.lines.start, dump.position, by)
                else:
                    origins.pop(name, None)
            shown.add(dump.symbol)
        for name, parts in self.final_state().items():
            if name in origins and any(line - 1 in part for part in parts):
                return origins[name]
        return max(origins.values(), default=None)

    def _position(self, scope: str) -> int:
        return self._reached.get(scope, self._reached.get("", -1))

    def _note_run(self, header: Header, scope: str) -> None:
        """Nested passes run once for each function, but stand in the pipeline once."""
        start = self._position(scope) + 1 if scope else len(self.passes)
        if header.pass_name not in self.passes[start:]:
            self.passes.append(header.pass_name)
        if not scope:
            self._reached.clear()
        self._reached[scope] = self.passes.index(header.pass_name, start)

    def _symbol_of(self, lines: range) -> str | None:
        """Empty for a module, and None if the lines hold no op."""
        text = self._ir[lines.start : lines.stop]
        first = next((line for line in text if HEAD.match(line)), None)
        if first is None or MODULE.match(first):
            return first and ""
        return _symbol(first, next((line for line in text[::-1] if line[:2] == "})"), ""))

    def _split(self, dump: Dump) -> dict[str, list[range]]:
        """The lines of each function in a dump, and under "" those of the rest of its module."""
        parts: dict[str, list[range]] = {dump.symbol: []}
        start = dump.lines.start
        for symbol, lines in () if dump.symbol else self._functions(dump.lines):
            parts[""].append(range(start, lines.start))
            parts.setdefault(symbol, []).append(lines)
            start = lines.stop
        parts[dump.symbol].append(range(start, dump.lines.stop))
        return parts

    def _functions(self, lines: range) -> Iterator[tuple[str, range]]:
        ir, index = self._ir, lines.start
        while index < lines.stop:
            first, line = index, ir[index]
            index += 1
            if _FUNCTION.match(line) or line.lstrip().startswith(("gpu.module", "spirv.module")):
                closing = f"{line[: indent_of(line)]}}}" if line.rstrip().endswith("{") else ""
                while index < lines.stop and not ir[index - 1].startswith(closing):
                    index += 1
                yield _symbol(line, ir[index - 1]), range(first, index)


def _symbol(first_line: str, last_line: str) -> str:
    """Before MLIR 17, the generic form names a function at its end."""
    found = _SYMBOL.search(first_line) or _SYMBOL.search(last_line)
    return (found and (found[1] or found[2])) or first_line.split()[0]
