"""The one place where a file becomes text."""

import codecs
import sys

MAX_BYTES = 64 * 2**20


class UnusableInput(ValueError):
    """Input that cannot be worked on. Its message is one line, and names the cause."""


def read_source(path: str) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        if path == "-":
            return decode(sys.stdin.buffer.read(MAX_BYTES + 1))
        with open(path, "rb") as file:
            return decode(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise UnusableInput(f"cannot read {path}: {error.strerror}") from None


def decode(data: bytes) -> str:
    """UTF-8, or the UTF-16 that PowerShell's `>` writes, as text with plain line ends."""
    check_size(len(data))
    if data.startswith(b"ML\xefR"):
        raise UnusableInput("the input is MLIR bytecode; print it as text with mlir-opt first")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise UnusableInput("the input is binary; expected text in UTF-8, or UTF-16 with a BOM")
    return with_plain_line_ends(text)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnusableInput(f"the input is over the limit of {MAX_BYTES // 2**20} MiB")


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
