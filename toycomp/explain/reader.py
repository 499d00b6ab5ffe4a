"""Reads the def-use graph of IR in any dialect and version, valid or not, whole or in part."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from toycomp.explain.signatures import argument_types, conversion_types, plain
from toycomp.explain.statements import Label, Outline, Region, Statement
from toycomp.explain.syntax import LABEL, VALUE
from toycomp.report.casts import BRIDGES
from toycomp.report.graph import CAST, Block, Op, Program, Value

_USES = re.compile(rf"{VALUE}(?:#\d+)?|<<[A-Z ]+VALUE>>").findall
_SUCCESSORS = re.compile(LABEL).findall
_RESULTS = re.compile(rf"({VALUE})(?::(\d+))?").findall
_SIGNATURE = re.compile(r"@[^\s(@]++\s*(?:<[^(@]*>)?\(")
_BOUND = re.compile(
    rf"({VALUE})\s*=(?!=)|\(((?:\s*{VALUE},?)++)\)\s*(?::[^=(]*)?(?:=|in\b)"
).findall


@dataclass(eq=False, repr=False)
class ReadProgram(Program):
    """A program, and how much of it the text showed."""

    statements: dict[Op, Statement] = field(default_factory=dict)
    unread: list[int] = field(default_factory=list)
    is_whole: bool = True
    """False for a fragment."""

    def text_of(self, op: Op) -> str:
        """What the op says after its name, regions apart. Its types are in there."""
        statement = self.statements.get(op)
        if statement is None:
            return ""
        return " ".join([*(region.header for region in statement.regions or ()), *statement.parts])


def read_program(text: str) -> ReadProgram:
    outline = Outline(text)
    linker = _Linker(outline)
    # A stack of generators in place of recursion, so that nesting has no limit.
    stack = [linker.link(outline.top, [])]
    while stack:
        if nested := next(stack[-1], None):
            stack.append(linker.link(*nested))
        else:
            stack.pop()
    is_whole = not outline.has_gaps and not linker.outside
    return ReadProgram(text, list(linker.statements), linker.statements, outline.unread, is_whole)


class _Linker:
    """Joins each name that is used to the value that it means."""

    def __init__(self, outline: Outline) -> None:
        self.statements: dict[Op, Statement] = {}
        self.outside: dict[str, Value] = {}
        self._visible: dict[str, Value] = {}
        self._has_gaps = outline.has_gaps
        self._aliases = outline.aliases
        self._conversion_types = lru_cache(maxsize=None)(conversion_types)
        self._without_alias = lru_cache(maxsize=None)(self._expanded)

    def link(self, region: Region, arguments: list[Value]) -> Iterator[tuple[Region, list[Value]]]:
        """Links the ops of `region`, and yields each nested region when its turn has come."""
        visible = self._visible
        blocks: dict[str, Block] = {}
        defined = [
            self._block_arguments(item, region, blocks)
            if isinstance(item, Label)
            else _results(item)
            for item in region.body
        ]
        # A value may be used above its definition, so all of the region's come into view first.
        names = {value.name: value for values in reversed(defined) for value in values}
        names.update((value.name, value) for value in arguments)
        hidden = {name: visible[name] for name in names if name in visible}
        visible.update(names)

        for item, values in zip(region.body, defined, strict=True):
            if isinstance(item, Statement):
                self.statements[item.op] = item
                if item.regions:
                    yield from self._enter(item, item.regions)
                text = " ".join(item.parts)
                self._use(item.op, text, _USES(text))
                if "^" in text:
                    for label in dict.fromkeys(_SUCCESSORS(text)).keys() & blocks.keys():
                        blocks[label].branches.append(item.op)
                        blocks[label].is_entry = False
            for value in values:  # Joined fragments may define a name again.
                visible[value.name] = value

        for name in names:
            del visible[name]
        visible.update(hidden)

    def _use(self, op: Op, text: str, names: list[str]) -> None:
        if "@" in text and op.name.endswith(".func"):  # A declaration may name its arguments.
            return
        for name in names:
            value = self._visible.get(name) or self._look_further(name)
            op.operands.append(value)
            value.users.append(op)
        if op.name == CAST or op.name in BRIDGES:
            # Casts repeat their types, so leave out the names that would spoil the cache.
            types = self._conversion_types(text[text.find(":") :] if names else text)
            for values, spelled in zip((op.operands, op.results), types, strict=True):
                for value, type in zip(values, spelled, strict=False):
                    value.type = self._without_alias(type)

    def _look_further(self, name: str) -> Value:
        if value := self._visible.get(name[:-2] if name.endswith("#0") else f"{name}#0"):
            return value
        key = name if name[0] == "%" else f"{name}{len(self.outside)}"  # <<NULL VALUE>>
        return self.outside.setdefault(key, Value(name))

    def _enter(
        self, statement: Statement, regions: list[Region]
    ) -> Iterator[tuple[Region, list[Value]]]:
        """Sorts the names before each region into operands and arguments of that region."""
        op = statement.op
        arguments: list[Value] = []
        for region in regions:
            names = _USES(region.header)
            if new := self._arguments_among(names, region, op):
                block = Block("the entry block", op.line)
                types = dict(argument_types(region.header)) if "@" in region.header else {}
                arguments = [Value(name, types.get(name, ""), op, [], block) for name in new]
            # An `emitc.expression` gives its arguments the names of its operands.
            shadows = op.name == "emitc.expression"
            self._use(op, region.header, [name for name in names if shadows or name not in new])
            yield region, arguments  # A later region may share them, as in `cond {} do {}`.

    def _arguments_among(self, names: list[str], region: Region, op: Op) -> dict[str, None]:
        header = region.header
        if not names or (region.body and isinstance(region.body[0], Label)):
            return {}
        is_function = op.name.endswith((".func", ".module")) or not op.parent
        if op.name == "emitc.expression" or (is_function and _SIGNATURE.search(header)):
            return dict.fromkeys(names)
        bound = set(_USES(" ".join(one or many for one, many in _BOUND(header))))
        typed = set(re.findall(rf"({VALUE}):", header))
        # Otherwise a name never met before is an argument, unless its definition was cut away.
        sees_all = op.parent is not None and not self._has_gaps
        return dict.fromkeys(
            name
            for name in names
            if name in bound
            or ((sees_all or name in typed) and name[0] == "%" and not self._is_visible(name))
        )

    def _is_visible(self, name: str) -> bool:
        return any(each in self._visible for each in (name, f"{name}#0", name.removesuffix("#0")))

    def _block_arguments(
        self, label: Label, region: Region, blocks: dict[str, Block]
    ) -> list[Value]:
        owner = region.owner.op if region.owner else None
        is_entry = owner is not None and label is region.body[0]
        block = blocks[label.name] = Block(label.name, label.line, is_entry=is_entry)
        arguments = argument_types(" ".join(label.parts))
        return [Value(name, type, owner, [], block) for name, type in arguments]

    def _expanded(self, type: str) -> str:
        parts = self._aliases.get(type)
        return plain(" ".join(parts)) if parts else type


def _results(statement: Statement) -> list[Value]:
    op, spelled = statement.op, statement.results
    if "," in spelled or ":" in spelled:
        for name, count in _RESULTS(spelled):
            names = [f"{name}#{index}" for index in range(int(count))] if count else [name]
            op.results += (Value(name, "", op, []) for name in names)
    elif spelled:
        op.results.append(Value(spelled, "", op, []))
    return op.results
