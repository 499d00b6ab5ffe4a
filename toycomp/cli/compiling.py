"""What `opt` and `run` share: reading the program, and failing with a message."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable

from toycomp.ir import IRError
from toycomp.report.source import UnusableInput, read_source


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def with_source(command: str, path: str, work: Callable[[str], object]) -> int:
    """Give `work` the text of a file. Returns the exit status."""
    thresholds = gc.get_threshold()
    # IR is many small objects that mostly stay alive, so looking for garbage seldom pays.
    gc.set_threshold(100_000)
    text = None
    try:
        text = read_source(path)
        work(text)
    except UnusableInput as error:
        return _fail(f"toycomp {command}: error: {error}", 2)
    except IRError as error:
        error.source = text
        return _fail(str(error) if error.file else f"{display_name(path)}: {error}", 1)
    except (RecursionError, MemoryError):
        return _fail(f"toycomp {command}: error: the program is too deep or too large", 1)
    finally:
        gc.set_threshold(*thresholds)
    return 0


def _fail(message: str, status: int) -> int:
    sys.stdout.flush()
    print(message, file=sys.stderr)
    return status
