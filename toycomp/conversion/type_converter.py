"""The type converter: what each type becomes, and how to get from one to the other."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple

from xdsl.builder import Builder
from xdsl.dialects.builtin import FunctionType
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from toycomp.conversion.errors import ConversionError
from toycomp.conversion.names import check_callable, describe
from toycomp.conversion.signature import SignatureConversion


class _Failure(Enum):
    CANNOT_CONVERT = "cannot convert"


CANNOT_CONVERT = _Failure.CANNOT_CONVERT
"""A rule's answer for "this type must not be converted": older rules are not asked."""

Types = tuple[Attribute, ...]
Typed = Attribute | SSAValue
TypeRule = Callable[[Any], Attribute | Sequence[Attribute] | _Failure | None]
Callback = Callable[
    [Builder, Any, Sequence[SSAValue]], SSAValue | Operation | Sequence[SSAValue] | None
]


class Materialization(NamedTuple):
    build: Callback
    one_to_n: bool = False


class TypeConverter:
    """Rules and callbacks are asked newest first. There is no built-in "keep it" rule."""

    def __init__(self) -> None:
        self.rules: list[TypeRule] = []
        self.source_materializations: list[Materialization] = []
        self.target_materializations: list[Materialization] = []
        self._answers: dict[Attribute, Types | None] = {}

    def add_conversion(self, rule: TypeRule) -> None:
        """`rule(type)` gives a type, a list of types (1:N, or 1:0), or None for "not mine"."""
        check_callable(rule, "a type rule", "type")
        self.rules.append(rule)
        self._answers.clear()

    def add_source_materialization(self, build: Callback) -> None:
        """`build(builder, type, inputs)` makes a value of the old `type` from converted values.

        It inserts ops with `builder.insert`, and returns the value, or None to decline.
        """
        check_callable(build, "a materialization", "builder", "type", "inputs")
        self.source_materializations.append(Materialization(build))

    def add_target_materialization(self, build: Callback, one_to_n: bool = False) -> None:
        """The other way: `build` makes a value of the converted `type` that an adaptor wants.

        With `one_to_n`, it is given a tuple of types and returns as many values.
        """
        check_callable(build, "a materialization", "builder", "type", "inputs")
        self.target_materializations.append(Materialization(build, one_to_n))

    def convert(self, type: Attribute) -> Types | None:
        """The types that `type` becomes, however many, or None if it cannot be converted."""
        try:
            return self._answers[type]
        except KeyError:
            pass
        self._answers[type] = answer = self._ask_rules(type)
        return answer

    def convert_type(self, type: Attribute) -> Attribute | None:
        """The one type that `type` becomes, or None if it does not become exactly one."""
        types = self.convert(type)
        return types[0] if types and len(types) == 1 else None

    def convert_types(self, types: Iterable[Attribute]) -> Types | None:
        """All that `types` become, in one tuple, or None if one cannot be converted."""
        flattened: Types = ()
        for type in types:
            converted = self.convert(type)
            if converted is None:
                return None
            flattened += converted
        return flattened

    def convert_block_signature(self, block: Block) -> SignatureConversion | None:
        return self.convert_signature_args(block.arg_types)

    def convert_signature_args(self, types: Sequence[Attribute]) -> SignatureConversion | None:
        signature = SignatureConversion(len(types))
        for index, type in enumerate(types):
            converted = self.convert(type)
            if converted is None:
                return None
            signature.add_inputs(index, converted)
        return signature

    def is_legal(self, subject: Typed | Operation | Block | Region | Iterable[Typed]) -> bool:
        """A type is legal if it converts to itself, and a value if its type does.

        An op is legal if its operands and results are, a block or region if its arguments are.
        """
        if isinstance(subject, Operation):
            parts = [*subject.operands, *subject.results]
        elif isinstance(subject, Block | Region):
            blocks = [subject] if isinstance(subject, Block) else subject.blocks
            parts = [argument for block in blocks for argument in block.args]
        else:
            parts = [subject] if isinstance(subject, Attribute | SSAValue | type) else subject
        types = [part.type if isinstance(part, SSAValue) else part for part in parts]
        return all(self.convert(each) == (each,) for each in types)

    def is_signature_legal(self, function_type: FunctionType) -> bool:
        if not hasattr(function_type, "inputs"):
            raise ConversionError(
                "is_signature_legal takes a function type, such as op.function_type, "
                f"but got {describe(function_type)}"
            )
        return self.is_legal([*function_type.inputs, *function_type.outputs])

    def refused_types(self) -> list[Attribute]:
        """The types that it has been asked about, and could not convert."""
        return [type for type, answer in self._answers.items() if answer is None]

    def _ask_rules(self, type: object) -> Types | None:
        if not isinstance(type, Attribute):
            raise ConversionError(f"expected a type to convert, but got {describe(type)}")
        for rule in reversed(self.rules):
            answer = rule(type)
            if answer is CANNOT_CONVERT:
                return None
            if answer is not None:
                return _as_types(answer, rule, type)
        return None


def _as_types(answer: Any, rule: TypeRule, asked: Attribute) -> Types:
    types = tuple(answer) if isinstance(answer, list | tuple) else (answer,)
    for type in types:
        if not isinstance(type, Attribute):
            raise ConversionError(
                f"the type rule {getattr(rule, '__name__', rule)} answered '{asked}' with "
                f"{describe(type)}. Return a type, such as i64 or IndexType(), a list of types, "
                "or None to leave the type to older rules"
            )
    return types
