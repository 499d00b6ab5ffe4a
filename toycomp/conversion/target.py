"""The conversion target: which ops may remain.

An op is judged by one entry only, the first that exists: its own, else its dialect's, else the
one for unknown ops.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal

from xdsl.ir import Operation

from toycomp.conversion.errors import ConversionError
from toycomp.conversion.names import (
    DialectKind,
    OpKind,
    check_callable,
    name_of_dialect,
    name_of_op,
)
from toycomp.ir import op_name

Predicate = Callable[[Any], bool | None]
"""Takes an op. None means "no opinion"."""

Scope = Literal["op", "dialect", "unknown"]
Action = Literal["legal", "illegal", "dynamic", "recursive"]


class Legality(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNKNOWN = "unknown"
    """Tolerated in the input of a partial conversion, but never in the output of a pattern."""


@dataclass(frozen=True, slots=True)
class Rule:
    """One thing that the target was told."""

    scope: Scope
    name: str
    action: Action
    predicate: Predicate | None = None

    def __str__(self) -> str:
        action = {"dynamic": "dynamically legal", "recursive": "recursively legal"}
        subject = {
            "op": f"op '{self.name}' is",
            "dialect": f"dialect '{self.name}' is",
            "unknown": "ops without a rule are",
        }
        return f"{subject[self.scope]} marked {action.get(self.action, self.action)}"


@dataclass(frozen=True, slots=True)
class Ruling:
    """The target's answer for one op, and the rule that gave it."""

    legality: Legality
    rule: Rule | None
    recursive: bool = False
    """Whether everything inside the op is legal with it."""

    def __str__(self) -> str:
        if self.rule is None:
            return "no rule covers it"
        phrase = str(self.rule)
        if self.rule.action == "dynamic":
            answers = {Legality.LEGAL: "says yes", Legality.ILLEGAL: "says no"}
            phrase += f", and its predicate {answers.get(self.legality, 'has no opinion')}"
        return phrase + (", for all that is inside it too" if self.recursive else "")


class _Entry:
    """The rules for one op or dialect. The newest sets the action; predicates pile up."""

    def __init__(self, rules: list[Rule]) -> None:
        newest = rules[-1]
        self.action: Action = newest.action
        static = {"legal": Legality.LEGAL, "illegal": Legality.ILLEGAL}
        self.otherwise = Ruling(static.get(newest.action, Legality.UNKNOWN), newest)
        self.questions = [
            (rule.predicate, Ruling(Legality.LEGAL, rule), Ruling(Legality.ILLEGAL, rule))
            for rule in reversed(rules)
            if rule.predicate and newest.action == "dynamic"
        ]


_NO_RULE = Ruling(Legality.UNKNOWN, None)


class ConversionTarget:
    def __init__(self) -> None:
        self.rules: list[Rule] = []
        """In the order in which they were added."""
        self._entries: dict[str, _Entry | None] = {}
        self._recursive: dict[str, list[Predicate]] = {}

    def add_legal_op(self, *ops: OpKind) -> None:
        """These ops stay as they are: no pattern is ever tried on them."""
        self._add("op", ops, "legal")

    def add_illegal_op(self, *ops: OpKind) -> None:
        """The conversion fails unless it gets rid of these ops."""
        self._add("op", ops, "illegal")

    def add_dynamically_legal_op(
        self, ops: OpKind | Sequence[OpKind], predicate: Predicate
    ) -> None:
        """Each such op is legal if `predicate(op)` is true, and illegal if it is false."""
        self._add("op", [ops], "dynamic", predicate)

    def add_legal_dialect(self, *dialects: DialectKind) -> None:
        self._add("dialect", dialects, "legal")

    def add_illegal_dialect(self, *dialects: DialectKind) -> None:
        self._add("dialect", dialects, "illegal")

    def add_dynamically_legal_dialect(
        self, dialects: DialectKind | Sequence[DialectKind], predicate: Predicate
    ) -> None:
        self._add("dialect", [dialects], "dynamic", predicate)

    def mark_unknown_op_dynamically_legal(self, predicate: Predicate) -> None:
        """Let `predicate` judge the ops that no op rule or dialect rule covers."""
        check_callable(predicate, "a legality predicate", "op")
        self._add_rule(Rule("unknown", "", "dynamic", predicate))

    def mark_op_recursively_legal(self, op: OpKind, predicate: Predicate | None = None) -> None:
        """While such an op is legal, so is everything inside it, unless `predicate` says no."""
        name = name_of_op(op)
        own = self._entry_for("op", name)
        if own is None or own.action == "illegal":
            raise ConversionError(
                f"mark the op '{name}' legal or dynamically legal before marking it "
                "recursively legal"
            )
        self._add_rule(Rule("op", name, "recursive", predicate))

    def judge(self, op: Operation) -> Ruling:
        """Is `op` legal, illegal or unknown, as it stands now, and by which rule?"""
        name = op_name(op)
        entry = self._entry(name)
        if entry is None:
            return _NO_RULE
        ruling = entry.otherwise
        for predicate, yes, no in entry.questions:
            answer = predicate(op)
            if callable(answer):
                raise ConversionError(
                    f"the legality predicate for '{name}' returned a function. "
                    "Call that function on the op, and return its answer"
                )
            if answer is not None:
                ruling = yes if answer else no
                break
        if name in self._recursive and ruling.legality is Legality.LEGAL:
            answers = (predicate(op) for predicate in self._recursive[name])
            if next((answer for answer in answers if answer is not None), True):
                return replace(ruling, recursive=True)
        return ruling

    def is_legal(self, op: Operation) -> bool:
        return self.judge(op).legality is Legality.LEGAL

    def is_illegal(self, op: Operation) -> bool:
        """Not the opposite of `is_legal`: an unknown op is neither."""
        return self.judge(op).legality is Legality.ILLEGAL

    def is_recursively_legal(self, op: Operation) -> bool:
        return op_name(op) in self._recursive and self.judge(op).recursive

    def get_op_action(self, op: OpKind) -> Action | None:
        """How ops of this name are judged, or None if no rule covers them."""
        entry = self._entry(name_of_op(op))
        return entry.action if entry else None

    def copy(self) -> ConversionTarget:
        copied = ConversionTarget()
        for rule in self.rules:
            copied._add_rule(rule)
        return copied

    def _add(
        self,
        scope: Scope,
        subjects: Sequence[Any],
        action: Action,
        predicate: Predicate | None = None,
    ) -> None:
        if action == "dynamic":
            check_callable(predicate, "a legality predicate", "op")
        name_of = name_of_op if scope == "op" else name_of_dialect
        for subject in subjects:
            for one in subject if isinstance(subject, list | tuple) else [subject]:
                self._add_rule(Rule(scope, name_of(one), action, predicate))

    def _add_rule(self, rule: Rule) -> None:
        self.rules.append(rule)
        self._entries.clear()
        if rule.action == "recursive":
            earlier = self._recursive.get(rule.name, [])
            self._recursive[rule.name] = [rule.predicate, *earlier] if rule.predicate else []

    def _entry(self, name: str) -> _Entry | None:
        if name not in self._entries:
            self._entries[name] = (
                self._entry_for("op", name)
                or self._entry_for("dialect", name.partition(".")[0])
                or self._entry_for("unknown", "")
            )
        return self._entries[name]

    def _entry_for(self, scope: Scope, name: str) -> _Entry | None:
        rules = [
            rule
            for rule in self.rules
            if (rule.scope, rule.name) == (scope, name) and rule.action != "recursive"
        ]
        return _Entry(rules) if rules else None
