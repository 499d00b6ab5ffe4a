"""A pass pipeline as a flat list of steps, and MLIR's two ways of spelling one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from toycomp.explain.repair.errors import RepairError

MODULE = "builtin.module"
MAX_NESTING = 20
_NAME = re.compile(r"\s*([\w.$-]+)\s*")
_CLOSERS = {"{": "}", "(": ")", "[": "]", '"': '"', "'": "'"}


@dataclass(frozen=True)
class Step:
    """One pass. `func.func(a, b)` is two steps, each nested under `func.func`."""

    name: str
    options: tuple[str, ...] = ()
    """Each as it was written: `index-bitwidth=32`."""
    nest: tuple[str, ...] = ()
    origin: int | None = field(default=None, compare=False)
    """Its place in the user's pipeline. None for a pass that the search added."""
    reasons: dict[str, str] = field(default_factory=dict, compare=False)
    """Why it was edited, for each kind of edit: "add", "move", "nest" or "option"."""

    def edited(self, kind: str, reason: str) -> "Step":
        if self.origin is None and kind != "add":  # To the user, it is still one new pass.
            return self
        return replace(self, reasons=self.reasons | {kind: reason})

    def option(self, key: str) -> str | None:
        """The value of an option, which is "true" for a bare key."""
        pairs = (option.partition("=") for option in reversed(self.options))
        return next((value or "true" for name, _, value in pairs if name == key), None)

    def without(self, key: str) -> "Step":
        kept = tuple(option for option in self.options if key_of(option) != key)
        return replace(self, options=kept)

    def setting(self, option: str) -> "Step":
        return replace(self, options=(*self.without(key_of(option)).options, option))

    def __str__(self) -> str:
        return _spell([self], 0, ",", merge=True)


@dataclass(frozen=True)
class Pipeline:
    steps: tuple[Step, ...]
    root: str = MODULE
    """The op that the whole text is wrapped in. Empty if it is not wrapped in a module."""
    dashes: str = "--"
    as_flags: bool = False
    """Written as one flag for each pass, where mlir-opt does the nesting."""
    separator: str = ","
    merges_nests: bool = True
    """Whether it says `func.func(a,b)` rather than `func.func(a),func.func(b)`."""

    def with_steps(self, steps: Sequence[Step]) -> "Pipeline":
        return replace(self, steps=tuple(steps))

    def with_step(self, index: int, step: Step) -> "Pipeline":
        return self.without(index).inserting(index, step)

    def inserting(self, index: int, step: Step) -> "Pipeline":
        return self.with_steps((*self.steps[:index], step, *self.steps[index:]))

    def without(self, index: int) -> "Pipeline":
        return self.with_steps(self.steps[:index] + self.steps[index + 1 :])

    def text(self) -> str:
        """The value for `--pass-pipeline`."""
        inner = _spell(self.steps, 0, self.separator, self.merges_nests)
        return f"{self.root}({inner})" if self.root else inner

    def arguments(self) -> list[str]:
        if not self.as_flags:
            return [f"{self.dashes}pass-pipeline={self.text()}"]
        return [
            self.dashes + step.name + (f"={' '.join(step.options)}" if step.options else "")
            for step in self.steps
        ]


def key_of(option: str) -> str:
    return option.partition("=")[0]


def _spell(steps: Sequence[Step], depth: int, separator: str, merge: bool) -> str:
    parts: list[str] = []
    for nest, group in groupby(steps, lambda step: step.nest[depth : depth + 1]):
        if not nest:
            parts += (s.name + (f"{{{' '.join(s.options)}}}" if s.options else "") for s in group)
            continue
        for members in [list(group)] if merge else [[step] for step in group]:
            parts.append(f"{nest[0]}({_spell(members, depth + 1, separator, merge)})")
    return separator.join(parts)


def parse_pipeline(text: str) -> Pipeline:
    """Read the value of `--pass-pipeline`."""
    steps: list[Step] = []
    nest: list[str] = []
    outermost: list[str] = []
    merges, closed, at = True, (), 0
    while True:
        match = _NAME.match(text, at)
        if not match:
            raise _malformed("expected the name of a pass", text, at)
        name, at = match[1], match.end()
        if text.startswith("(", at):
            if len(nest) == MAX_NESTING:
                raise _malformed(f"nested more than {MAX_NESTING} deep", text, at)
            outermost += [] if nest else [name]
            nest.append(name)
            merges = merges and tuple(nest) != closed
            at += 1
            if not text[at:].lstrip().startswith(")"):
                continue
        else:
            outermost += [] if nest else [""]
            end = _past_closer(text, at) if text.startswith("{", at) else at
            steps.append(Step(name, parse_options(text[at:end][1:-1]), tuple(nest)))
            at = end
        closed = ()
        while at < len(text) and (text[at].isspace() or (text[at] == ")" and nest)):
            if text[at] == ")":
                closed = tuple(nest)
                nest.pop()
            at += 1
        if at == len(text):
            if nest:
                raise _malformed(f"`{nest[-1]}(` is never closed", text, at)
            break
        if text[at] != ",":
            raise _malformed(f"expected `,` but found `{text[at]}`", text, at)
        at += 1
    root = outermost[0] if outermost in ([MODULE], ["any"]) else ""
    if root:
        steps = [replace(step, nest=step.nest[1:]) for step in steps]
    separator = ", " if re.search(r",\s", re.sub(r"\{[^{}]*\}", "", text)) else ","
    return Pipeline(tuple(steps), root, separator=separator, merges_nests=merges)


def parse_options(text: str) -> tuple[str, ...]:
    """Split at the spaces that are outside quotes and brackets."""

    def options() -> Iterator[str]:
        start = at = 0
        while at < len(text):
            if text[at].isspace():
                yield text[start:at]
                start = at + 1
            at = _past_closer(text, at) if text[at] in _CLOSERS else at + 1
        yield text[start:]

    return tuple(filter(None, options()))


def _past_closer(text: str, start: int) -> int:
    """Where the bracket or quote at `start` ends."""
    expected: list[str] = []
    for at in range(start, len(text)):
        if expected and text[at] == expected[-1]:
            expected.pop()
            if not expected:
                return at + 1
        elif text[at] in _CLOSERS and not (expected and expected[-1] in "\"'"):
            expected.append(_CLOSERS[text[at]])
    raise _malformed(f"`{text[start]}` is never closed", text, start)


def _malformed(problem: str, text: str, at: int) -> RepairError:
    start = max(0, at - 50)
    excerpt = re.sub(r"\s", " ", text[start : at + 30])
    return RepairError(f"malformed pipeline: {problem}\n  {excerpt}\n  {' ' * (at - start)}^")
