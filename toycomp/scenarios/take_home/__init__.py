"""A run as code to take away: C++ for real MLIR, and Python that makes the same run."""

from toycomp.scenarios.take_home.cpp import as_cpp
from toycomp.scenarios.take_home.python import as_python

__all__ = ["as_cpp", "as_python"]
