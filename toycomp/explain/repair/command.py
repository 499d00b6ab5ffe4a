"""An mlir-opt command line as people type it. No shell ever sees it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath

from toycomp.explain.repair.errors import RepairError
from toycomp.explain.repair.pipeline import Pipeline, Step, parse_options, parse_pipeline
from toycomp.explain.repair.tool import Tool
from toycomp.explain.upstream import successor_of

MAX_LENGTH = 100_000
MAX_PASSES = 300
_CONTINUATION = re.compile(r"[\\`^][ \t]*\r?\n")
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\u2013\u2014\u00a0\ufeff", "\"\"''--  ")
_OPERATOR = re.compile(r"[|&;<>]+")
_OPT_TOOL = re.compile(r".*-opt(-\d+)?(\.exe)?")
# Flags that name a file to read. Any other flag with a free-form value might name one to write.
_READS = ("load-pass-plugin", "load-dialect-plugin", "irdl-file")
# Flags that change what is printed or written rather than what the passes do.
_REPORTS = re.compile(
    "print|dump|debug|timing|stat(s|istics)|bytecode|reproducer|remark|elide|output|diagnostic"
    "|^(help|version|list-passes|show-dialects|color|log-|profile-|save-|emit-|view-|time-)"
)


@dataclass(frozen=True)
class Command:
    pipeline: Pipeline
    flags: tuple[str, ...] = ()
    """The other flags that bear on the result."""
    left_out: tuple[str, ...] = ()
    """Flags that only print or write. They are shown again, but never run."""
    inputs: tuple[str, ...] = ()
    tail: str = ""
    """What followed a pipe or a redirection. It too is shown but never run."""
    multiline: bool = False

    def spell(self, pipeline: Pipeline, program: str, filename: str) -> str:
        """This command with another pipeline, quoted for a POSIX shell."""
        start = shlex.join([program, *(self.inputs or [filename])])
        rest = [*map(_quote, (*self.flags, *pipeline.arguments())), *self.left_out, self.tail]
        return (" \\\n  " if self.multiline else " ").join(filter(None, [start, *rest]))


def _quote(argument: str) -> str:
    flag, equals, value = argument.partition("=")
    return shlex.quote(flag) + equals + (shlex.quote(value) if equals else "")


def split_words(typed: str | Sequence[str]) -> list[str]:
    """Split as a shell would, and drop a prompt and what is piped into the tool."""
    if sum(map(len, typed)) > MAX_LENGTH:
        raise RepairError(f"the pipeline is longer than {MAX_LENGTH:,} characters")
    if any(re.search("[\0\ud800-\udfff]", part) for part in typed):
        raise RepairError("the pipeline is not text")
    if not isinstance(typed, str):
        return list(typed)
    text = _CONTINUATION.sub(" ", typed.translate(_TYPOGRAPHY))
    text = re.sub(r"(?m)^\s*(#.*|\$ )", "", text)
    # The lexer would part a stream's number from its `>`.
    text = re.sub(r"(?<=\s)[12]>\s*&?\S+", "", text)
    lexer = shlex.shlex(text, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise RepairError(f"malformed pipeline: {str(error).lower()}") from None
    if words[:1] == ["cat"] and words[2:3] == ["|"]:
        return [*words[3:4], words[1], *words[4:]]
    return words


def program_in(words: Sequence[str]) -> str:
    """The tool that the words start with, if they do."""
    first = words[0] if words else "-"
    return first if _OPT_TOOL.fullmatch(first) and not first.startswith("-") else ""


def plugins_in(words: Sequence[str]) -> list[str]:
    """The flags without which the tool would not list all its passes."""
    flags = (re.fullmatch(r"--?(load-\w+-plugin)(?:=(.+))?", word) for word in words)
    following = [*words[1:], ""]
    return [f"--{m[1]}={m[2] or after}" for m, after in zip(flags, following, strict=False) if m]


def parse_command(words: Sequence[str], tool: Tool, multiline: bool = False) -> Command:
    """Sort the words into passes and the rest, by what `tool` says of its own flags."""
    program = program_in(words)
    rest = iter(words[bool(program) :])
    steps: list[Step] = []
    texts: list[str] = []
    flags: list[str] = []
    left_out: list[str] = []
    inputs: list[str] = []
    tail, dashes = "", "--"
    for word in rest:
        if word == "<":
            continue
        if _OPERATOR.fullmatch(word):
            tail = _tail([word, *rest])
        elif re.match(r"\s*[\w.]+\s*\(", word):
            texts.append(_rejoined(word, rest))
        elif match := re.fullmatch(r"(?s)(--?)(\w[^={]*)(=?)(.*)", word):
            prefix, name, equals, value = match.groups()
            if name in ("pass-pipeline", "p"):
                texts.append(_rejoined(value if equals else next(rest, ""), rest))
                dashes = prefix if name != "p" else dashes
            elif name in tool.flags:
                typed = _quote(word)
                if tool.flags[name] and not equals:
                    value = next(rest, "")
                    word, typed = f"{word}={value}", shlex.join([word, value])
                harmless = tool.flags[name] in ("", "int", "uint", "ulong", "long", "value")
                if name in _READS or (harmless and not _REPORTS.search(name)):
                    flags.append(word)
                else:
                    left_out.append(typed)
            else:
                value = _rejoined(value, rest)
                braced = value.startswith("{") and value.endswith("}")
                steps.append(Step(name, parse_options(value[1:-1] if braced else value)))
                dashes = prefix
        else:
            inputs.append(word)
    if texts and steps:
        _check_names(steps, tool)
        raise RepairError("mlir-opt takes either --pass-pipeline or a flag for each pass, not both")
    _check_inputs(inputs, tool)
    # Given several, mlir-opt takes the last.
    pipeline = parse_pipeline(texts[-1]) if texts else Pipeline(tuple(steps), as_flags=True)
    _check_names(pipeline.steps, tool)
    numbered = tuple(replace(step, origin=index) for index, step in enumerate(pipeline.steps))
    pipeline = replace(pipeline, steps=numbered, dashes=dashes)
    return Command(pipeline, tuple(flags), tuple(left_out), tuple(inputs), tail, multiline)


def _rejoined(text: str, rest: Iterator[str]) -> str:
    """Put together what fell apart at its spaces when an outer shell took the quotes."""
    depth = 0
    parts: list[str] = []
    while not parts or (depth > 0 and (text := next(rest, ""))):
        parts.append(text)
        depth += sum(map(text.count, "({")) - sum(map(text.count, ")}"))
    return " ".join(parts)


def _tail(words: list[str]) -> str:
    if any(program_in(words[at + 1 :]) for at, word in enumerate(words) if word == "|"):
        raise RepairError("this pipes one mlir-opt into another: give all the passes to one")
    return " ".join(word if _OPERATOR.fullmatch(word) else _quote(word) for word in words)


def _check_inputs(inputs: list[str], tool: Tool) -> None:
    for word in inputs:
        if word.startswith("@"):
            raise RepairError(f"{word} is a response file: give the arguments that it holds")
        if re.split("[,{=]", word)[0] in tool.passes and not PurePath(word).suffix:
            raise RepairError(
                f"`{word}` needs dashes before each pass, or --pass-pipeline='builtin.module(...)'"
            )
    if len(inputs) > 1:
        raise RepairError(
            f"`{inputs[0]}` and `{inputs[1]}` are neither flags nor passes, and mlir-opt takes one"
            " input. Quote a pass's options if they hold spaces."
        )


def _check_names(steps: Sequence[Step], tool: Tool) -> None:
    if len(steps) > MAX_PASSES:
        raise RepairError(f"the pipeline has more than {MAX_PASSES} passes")
    problems: list[str] = []
    for name in dict.fromkeys(step.name for step in steps if step.name not in tool.passes):
        successor = successor_of(name)
        if successor and successor.name in tool.passes:
            problems.append(f"{tool.name} no longer has `{name}`: use `{successor}`.")
        elif len(problems) < 10:
            close = get_close_matches(name, [*tool.passes, *tool.flags], n=1, cutoff=0.75)
            hint = f"Did you mean `{close[0]}`?" if close else "Is it another version's or tool's?"
            problems.append(f"{tool.name} has no pass or flag `{name}`. {hint}")
    if problems:
        raise RepairError("\n".join(problems))
