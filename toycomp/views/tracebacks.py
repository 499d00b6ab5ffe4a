"""Our errors explain themselves, so their tracebacks need only show the learner's own code."""

import os
import traceback
from pathlib import Path
from types import TracebackType
from typing import Any

import xdsl

import toycomp
from toycomp.conversion import ConversionError
from toycomp.explain.repair import RepairError
from toycomp.ir import IRError
from toycomp.report.source import UnusableInput
from toycomp.scenarios import ScenarioError

OUR_ERRORS = (IRError, ConversionError, ScenarioError, UnusableInput, RepairError)

# `traceback` stands for all of the standard library.
_LIBRARIES = tuple(
    f"{Path(each.__file__ or '').parent}{os.sep}" for each in (toycomp, xdsl, traceback)
)


def own_frames(error: BaseException) -> TracebackType | None:
    """The error's traceback, without the frames of libraries."""
    entries, entry = [], error.__traceback__
    while entry:
        if not entry.tb_frame.f_code.co_filename.startswith(_LIBRARIES):
            entries.append(entry)
        entry = entry.tb_next
    own = None
    for entry in reversed(entries):
        own = TracebackType(own, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return own


def show_briefly(shell: Any, cls: type, error: BaseException, *_: Any, **__: Any) -> None:
    """A handler for IPython's `set_custom_exc`."""
    own = own_frames(error)
    shell.showtraceback((cls, error.with_traceback(own), own), tb_offset=0)
