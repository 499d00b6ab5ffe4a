"""For tests that start other programs."""

import os
import shutil

import pytest


def tool(name):
    """The path of the program `name`. Without it, the test is skipped."""
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def learner_environment():
    """A kernel that finds itself under pytest hides what C libraries print. A learner sees it."""
    return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
