"""What a scenario's conversion is for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation

from toycomp.ir import op_name
from toycomp.report.findings import listed
from toycomp.scenarios.switches import ScenarioError


@dataclass(frozen=True)
class Goal:
    """Besides this, a run has to succeed, leave no cast, verify, and print what it printed."""

    without: Sequence[str] = ()
    """Ops and dialects that have to go."""
    only: Sequence[str] = ()
    """If given, the dialects that may stay, besides `builtin`."""
    without_types: Sequence[type[Attribute]] = ()
    """Classes of type that no value may have."""
    becomes: Mapping[str, str] = field(default_factory=dict[str, str])
    """Each op of the first name has to leave one of the second, so that erasing it won't do."""

    def __post_init__(self) -> None:
        for key, names in {"without": self.without, "only": self.only}.items():
            if isinstance(names, str | type) or not all(isinstance(name, str) for name in names):
                raise ScenarioError(
                    f'`{key}` must be a list of names, such as ["arith"], not {names!r}.'
                )
        if not all(isinstance(each, type) for each in self.without_types):
            raise ScenarioError("`without_types` takes classes of type, such as IntegerType.")

    def names(self, op: Operation) -> bool:
        """Whether ops of this name have to go, whatever their types."""
        name = op_name(op)
        dialect = name.partition(".")[0]
        if name in self.without or dialect in self.without:
            return True
        return bool(self.only) and dialect != "builtin" and dialect not in self.only

    def rejects(self, op: Operation) -> bool:
        if self.names(op):
            return True
        if not self.without_types:
            return False
        arguments = (arg for region in op.regions for block in region.blocks for arg in block.args)
        unwanted = tuple(self.without_types)
        return any(isinstance(value.type, unwanted) for value in (*op.results, *arguments))

    def lost(self, before: ModuleOp, after: ModuleOp) -> Iterator[tuple[str, str]]:
        """The entries of `becomes` that do not hold."""
        if self.becomes:
            had, has = (Counter(map(op_name, module.walk())) for module in (before, after))
            yield from ((old, new) for old, new in self.becomes.items() if has[new] < had[old])

    def __str__(self) -> str:
        parts = [f"no `{name}` op is left" for name in self.without]
        parts += [f"no `{cls.name}` value is left" for cls in self.without_types]
        if self.only:
            parts.append(f"only {listed(self.only, limit=10)} ops are left")
        parts += [
            f"each `{old}` stays" if old == new else f"each `{old}` becomes `{new}`"
            for old, new in self.becomes.items()
        ]
        sentence = ", ".join([*parts, "no cast remains"]) + ", and the IR verifies."
        return sentence[0].upper() + sentence[1:]
