"""Misuse of the API. A conversion that merely fails is a result, not an exception."""


class ConversionError(Exception):
    """The API was used in a way that MLIR would answer with an assertion or a crash."""


class PatternError(ConversionError):
    """A pattern raised, or broke the rewriter's rules. The message names it and its op."""
