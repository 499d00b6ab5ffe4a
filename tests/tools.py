"""Programs that some tests need and a plain machine lacks."""

import shutil

import pytest


def tool(name):
    """The path of the program `name`. Without it, the test is skipped."""
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")
