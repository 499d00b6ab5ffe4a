"""A scenario is a program, and the switches that matter for converting it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from toycomp.conversion.names import describe
from toycomp.scenarios.controls import DRIVER_SWITCHES, Setup, add_rule, keep_type
from toycomp.scenarios.goal import Goal
from toycomp.scenarios.program import Functions, Input, parsed
from toycomp.scenarios.run import Run
from toycomp.scenarios.stages import Conversion
from toycomp.scenarios.switches import Group, ScenarioError, Settings, Switch, quoted

Changes = Mapping[str, Any] | str | None
"""New values by key, whole settings, or the name of a preset."""


class Scenario:
    """The switches' defaults are the broken settings; `mended` and `presets` are changes to them.

    `legal` names the ops and dialects that are legal whatever the switches say. For anything
    else that is fixed, `prepare(setup)` runs before the switches take effect. `ops` are op and
    type classes of your own, and `functions` say what your ops compute, as for `interpret`.
    """

    def __init__(
        self,
        name: str,
        title: str,
        program: str,
        switches: Sequence[Switch],
        mended: Mapping[str, Any],
        goal: Goal,
        legal: Sequence[str] = (),
        prepare: Callable[[Setup], object] | None = None,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        ops: Sequence[type] = (),
        functions: Functions | None = None,
    ):
        if not isinstance(program, str):
            raise ScenarioError(f"The program must be text, not {describe(program)}.")
        for switch in switches if isinstance(switches, Iterable) else [None]:
            if not isinstance(switch, Switch):
                raise ScenarioError(
                    'The switches must be a list such as [legality("my", "illegal"), '
                    f"pattern(MyLowering)], and {describe(switch or switches)} does not fit."
                )
        self.name, self.title, self.goal = name, title, goal
        self.program = program.lstrip("\n")
        self._legal = [legal] if isinstance(legal, str) else legal
        self._prepare = prepare
        self._input = lru_cache(maxsize=2)(
            lambda text: Input(parsed(text, tuple(ops)), text, functions)
        )
        self.is_pipeline = any(switch.group is Group.PASSES for switch in switches)
        every = [*switches, *(() if self.is_pipeline else DRIVER_SWITCHES)]
        self.switches = tuple(sorted(every, key=lambda switch: list(Group).index(switch.group)))
        self._by_key: dict[str, Switch] = {}
        for switch in self.switches:
            if self._by_key.setdefault(switch.key, switch) is not switch:
                raise ScenarioError(f"{name} has two switches called {switch.key!r}.")

        defaults = {switch.key: switch.checked(switch.default) for switch in self.switches}
        self.broken = Settings(defaults, self.program)
        self.mended = self.settings(mended)
        self.presets = {"broken": self.broken, "mended": self.mended}
        self.presets |= {key: self.settings(changes) for key, changes in (presets or {}).items()}

    def switch(self, key: str) -> Switch:
        if key not in self._by_key:
            raise ScenarioError(
                f"{self.name} has no switch {key!r}. Its switches are {quoted(self._by_key)}."
            )
        return self._by_key[key]

    def select(self, keys_or_groups: Iterable[str]) -> tuple[Switch, ...]:
        """The switches with these keys, or in these groups."""
        chosen: list[Switch] = []
        for name in [keys_or_groups] if isinstance(keys_or_groups, str) else keys_or_groups:
            if name in list(Group):
                chosen += [switch for switch in self.switches if switch.group == name]
            else:
                chosen.append(self.switch(name))
        return tuple(dict.fromkeys(chosen))

    def settings(
        self, changes: Changes = None, program: str | None = None, base: Settings | None = None
    ) -> Settings:
        """`base`, by default the broken settings, with these changes."""
        base = base or self.broken
        if isinstance(changes, str):
            if changes not in self.presets:
                raise ScenarioError(
                    f"{self.name} has no preset {changes!r}. It has {quoted(self.presets)}."
                )
            changes = dict(self.presets[changes])
        if not isinstance(changes, Mapping | None):
            raise ScenarioError(f"Changes are a dict from switch to value, not {changes!r}.")
        if program is None:
            program = (changes if isinstance(changes, Settings) else base).program
        values = {key: self.switch(key).checked(value) for key, value in (changes or {}).items()}
        return Settings({**base, **values}, program)

    def run(self, changes: Changes = None, program: str | None = None) -> Run:
        """Convert the program under the broken settings with these changes."""
        settings = self.settings(changes, program)
        setup = self.setup(settings)
        conversion = Conversion(setup.target, setup.patterns, setup.mode, setup.config)
        plan = setup.passes if self.is_pipeline else [conversion]
        return Run(self._input(settings.program), plan, self.goal, self, settings)

    def setup(self, settings: Settings) -> Setup:
        setup = Setup()
        setup.converter.add_conversion(keep_type)
        for name in self._legal:
            add_rule(setup.target, name, "legal")
        if self._prepare:
            self._prepare(setup)
        for switch in self.switches:
            switch.apply(setup, settings[switch.key])
        return setup

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self.title}"]
        lines += [
            f"  {switch.key!r}: {switch.default!r}  (options: {quoted(switch.options)})"
            for switch in self.switches
        ]
        return "\n".join(lines)
