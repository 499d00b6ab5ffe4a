"""Ops and dialects can be given by class or by name. The driver goes by name."""

import inspect
import reprlib
from collections.abc import Callable

from xdsl.ir import Dialect, Operation

from toycomp.conversion.errors import ConversionError

OpKind = type[Operation] | str
DialectKind = Dialect | str


def name_of_op(op: object) -> str:
    if isinstance(op, type) and issubclass(op, Operation) and hasattr(op, "name"):
        return op.name
    if isinstance(op, str) and "." in op:
        return op
    raise ConversionError(
        "expected an op class, such as arith.AddiOp, or an op name, such as 'arith.addi', "
        f"but got {describe(op)}"
    )


def name_of_dialect(dialect: object) -> str:
    if isinstance(dialect, Dialect):
        return dialect.name
    if isinstance(dialect, str) and dialect and not set(dialect) & set("., "):
        return dialect
    raise ConversionError(
        "expected a dialect, such as arith.Arith, or its name, such as 'arith', "
        f"but got {describe(dialect)}"
    )


def describe(thing: object) -> str:
    """What someone passed by mistake, in a few words."""
    if isinstance(thing, type):
        return f"the class {thing.__name__}"
    if thing is None or isinstance(thing, str | int):
        return repr(thing) if len(str(thing)) < 60 else reprlib.repr(thing)
    return f"an object of type {type(thing).__name__}"


def check_callable(function: object, what: str, *parameters: str) -> None:
    expected = f"{what} must be a function of ({', '.join(parameters)})"
    if not callable(function) or isinstance(function, type):
        raise ConversionError(f"{expected}, but got {describe(function)}")
    if not takes(function, len(parameters)):
        given = ", ".join(inspect.signature(function).parameters)
        raise ConversionError(f"{expected}, but this one takes ({given})")


def takes(function: Callable[..., object], count: int) -> bool:
    """Whether it can be called with so many arguments, as far as Python can tell."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions have no signature.
        pass
    return True
