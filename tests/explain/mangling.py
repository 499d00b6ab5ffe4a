"""What happens to text on its way from a compiler to a bug report."""

import html
import re
import textwrap


def _each_line(change):
    return lambda text: "\n".join(change(n, line) for n, line in enumerate(text.split("\n")))


def _wrapped_between_words(width):
    options = {"break_long_words": False, "break_on_hyphens": False}
    return _each_line(lambda _, line: textwrap.fill(line, width, **options))


def _wrapped_at(width):
    return _each_line(
        lambda _, line: "\n".join(line[at : at + width] for at in range(0, len(line), width))
    )


def _curly(text):
    return re.sub(r'"([^"\n]*)"', "\u201c\\1\u201d", text).replace("'", "\u2019")


MANGLINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "markdown": lambda text: (
        f"## Help\n\nI ran this, e.g. on main:\n```sh\n$ my-opt in.mlir\n```\nand got\n"
        f"```mlir\n{text}\n```\nWhy is %0 still there?\n\n- I tried func.func first"
    ),
    "prose": lambda text: f"Hello all,\nthis is what I get:\n\n{text}\n\nAny idea why?\nThanks\n",
    "indented": _each_line(lambda _, line: f"    {line}"),
    "unindented": _each_line(lambda _, line: line.strip()),
    "tabs": lambda text: text.replace("  ", "\t"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "quoted": _each_line(lambda _, line: f"> {line}"),
    "pytest": _each_line(lambda _, line: f"E       {line}"),
    "lit": _each_line(lambda _, line: f"# | {line}"),
    "ci": _each_line(lambda n, line: f"2026-03-01T10:{n % 60:02}:07.{n}Z {line}"),
    "logger": _each_line(lambda n, line: f"[rank0]: I0301 10:00:{n % 60:02} compile.py:88] {line}"),
    "numbered": _each_line(lambda n, line: f"{n + 1:6}\t{line}"),
    "coloured": _each_line(lambda _, line: f"\x1b[1;31m{line}\x1b[0m"),
    "curly": _curly,
    "browser": lambda text: html.escape(text).replace("  ", "\u00a0 "),
    "escaped": lambda text: f"CompletedProcess(returncode=0, stdout={text.encode()!r})",
    "mail": _wrapped_between_words(72),
    "narrow": _wrapped_between_words(50),
    "terminal": _wrapped_at(80),
    "wide terminal": _wrapped_at(120),
}
