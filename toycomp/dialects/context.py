"""A context that knows our dialects and xDSL's, and loads each only when a program uses it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Dialect, Operation

from toycomp import ir

Definition = type[Operation] | type[Attribute]

_OURS = {
    "index": "Index",
    "memref": "MemRef",
    "shape": "Shape",
    "spirv": "SPIRV",
    "tosa": "Tosa",
    "toy": "Toy",
}


def parse(text: str, filename: str = "in.mlir", ops: Iterable[Definition] = ()) -> ModuleOp:
    """Parse and verify, or raise an `IRError`. `ops` are your own op and type classes."""
    if not isinstance(text, str):
        raise TypeError(f"parse() takes the text of a program, not {type(text).__name__}")
    module = ir.parse(text, new_context(*ops), filename)
    try:
        ir.verify(module)
    except ir.IRError as error:
        error.source = text
        raise
    return module


def new_context(*definitions: Definition) -> Context:
    """Each of `definitions` joins the dialect in its name, and replaces any namesake there."""
    loaders = get_all_dialects() | {name: partial(_load, name) for name in _OURS}
    for definition in definitions:
        _check(definition)
        name = definition.name.partition(".")[0]
        loaders[name] = partial(_extend, loaders.get(name, partial(Dialect, name)), definition)
    context = Context(allow_unregistered=True)
    for name, loader in loaders.items():
        context.register_dialect(name, loader)
    return context


def _load(name: str) -> Dialect:
    return getattr(import_module(f"toycomp.dialects.{name}"), _OURS[name])


def _check(definition: object) -> None:
    if not (isinstance(definition, type) and issubclass(definition, Operation | Attribute)):
        raise TypeError(f"expected the class of an op, type or attribute, but got {definition!r}")
    if "." not in getattr(definition, "name", ""):
        raise TypeError(
            f'{definition.__name__} needs a name with a dialect, as in name = "toy.neg"'
        )
    if hasattr(definition, "get_irdl_definition") and definition.get_irdl_definition() is None:  # pyright: ignore[reportAttributeAccessIssue]
        raise TypeError(f"{definition.__name__} lacks @irdl_op_definition or @irdl_attr_definition")


def _extend(load: Callable[[], Dialect], definition: Definition) -> Dialect:
    dialect = load()
    ops: Sequence[type[Operation]] = list(dialect.operations)
    attributes: Sequence[type[Attribute]] = list(dialect.attributes)
    if issubclass(definition, Operation):
        ops = [op for op in ops if op.name != definition.name] + [definition]
    else:
        attributes = [each for each in attributes if each.name != definition.name] + [definition]
    return Dialect(dialect.name, ops, attributes)
