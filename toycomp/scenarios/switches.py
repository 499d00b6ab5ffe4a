"""A switch is one choice that a scenario leaves open; settings give every switch a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from toycomp.scenarios.controls import Setup

Option = bool | int | str
Value = Option | tuple[str, ...]


class ScenarioError(ValueError):
    """A scenario was given a switch or a value that it does not have."""


class Group(StrEnum):
    """Switches take effect, and are shown, in this order."""

    TYPES = "types"
    MATERIALIZATIONS = "materializations"
    LEGALITY = "legality"
    PATTERNS = "patterns"
    PASSES = "passes"
    CONFIG = "config"


class Kind(StrEnum):
    CHECKBOX = "checkbox"
    CHOICE = "choice"
    """The value is one of the options."""
    SEQUENCE = "sequence"
    """The value is a tuple: some of the options, each at most once, in any order."""


@dataclass(frozen=True, eq=False)
class Switch:
    key: str
    group: Group
    options: tuple[Option, ...]
    default: Value
    apply: Callable[[Setup, Any], object] = field(repr=False)
    """Gives a value its effect."""
    help: str = ""

    @property
    def label(self) -> str:
        return self.key

    @property
    def kind(self) -> Kind:
        if isinstance(self.default, tuple):
            return Kind.SEQUENCE
        return Kind.CHECKBOX if isinstance(self.default, bool) else Kind.CHOICE

    def checked(self, value: Any) -> Value:
        """The value as settings hold it. Raises ScenarioError if this switch cannot take it."""
        if self.kind is not Kind.SEQUENCE:
            if value not in self.options:
                raise ScenarioError(
                    f"{self.key!r} cannot be {value!r}. Its options are {quoted(self.options)}."
                )
            return self.options[self.options.index(value)]
        if (
            not isinstance(value, list | tuple)
            or not all(item in self.options for item in value)
            or len(set(value)) < len(value)
        ):
            raise ScenarioError(
                f"{self.key!r} cannot be {value!r}. It takes a list of any of these, "
                f"each at most once: {quoted(self.options)}."
            )
        return tuple(value)

    def neighbours(self, value: Value) -> list[Value]:
        """The values one edit away. For a sequence, an edit adds, moves or drops one item."""
        if not isinstance(value, tuple):
            return [option for option in self.options if option != value]
        edited: list[Value] = []
        for item in map(str, self.options):
            rest = tuple(other for other in value if other != item)
            edited += [(*rest[:at], item, *rest[at:]) for at in range(len(rest) + 1)]
            edited.append(rest)
        return [other for other in dict.fromkeys(edited) if other != value]


class Settings(Mapping[str, Value]):
    """A value for each switch, and the program. Immutable: `scenario.settings` makes others."""

    def __init__(self, values: Mapping[str, Value], program: str):
        self._values = dict(values)
        self._program = program

    @property
    def program(self) -> str:
        return self._program

    def __getitem__(self, key: str) -> Value:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Settings):
            return NotImplemented
        return (self._values, self.program) == (other._values, other.program)

    def __hash__(self) -> int:
        return hash((frozenset(self._values.items()), self.program))

    def __repr__(self) -> str:
        return f"Settings({self._values})"


def quoted(items: Iterable[object]) -> str:
    return ", ".join(map(repr, items))
