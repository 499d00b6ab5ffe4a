"""The heart of the driver: make one op legal, or find that it cannot be done.

An op that is legal is left alone. Otherwise it is folded, or its patterns are tried in turn.
An attempt counts only if all that it updated or created can be made legal in the same way.
If not, it is undone without a word, and the next pattern gets its turn.
"""

from collections.abc import Sequence

from xdsl.ir import Operation

from toycomp.conversion import misuse
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.pattern import ConversionPattern
from toycomp.conversion.pattern_order import PatternOrder
from toycomp.conversion.pattern_runner import PatternRunner
from toycomp.conversion.replacements import Replacements
from toycomp.conversion.target import ConversionTarget, Legality, Ruling
from toycomp.conversion.trace import Attempt, Edit, Moment, Outcome, Visit
from toycomp.ir import op_name

MAX_DEPTH = 100
"""How many attempts can be open, each on the output of the one before."""


class Abort(Exception):
    """Without rollback, an attempt's output could not be legalized. MLIR ends the process."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


class Legalizer:
    def __init__(
        self,
        target: ConversionTarget,
        patterns: Sequence[ConversionPattern],
        replacements: Replacements,
    ) -> None:
        for pattern in patterns:
            misuse.check_pattern(pattern)
        self.state = replacements.state
        self.target = target
        self.order = PatternOrder(patterns, target)
        self.runner = PatternRunner(replacements)
        self.open: list[ConversionPattern | None] = []
        """The patterns whose output is being legalized right now, outermost first."""
        self.sheltered: dict[Operation, Ruling] = {}
        """The ops inside recursively legal ops."""
        self.state.trace.unusable = self.order.unusable

    def legalize(self, op: Operation, visits: list[Visit]) -> Visit:
        visit = Visit(op, self.judge(op))
        visits.append(visit)
        self.state.tell(Moment.JUDGED, visit)
        folding = self.state.config.folding_mode
        visit.legalized = (
            visit.ruling is None
            or visit.ruling.legality is Legality.LEGAL
            or (folding == "before" and self.try_fold(visit))
            or self.try_patterns(visit)
            or (folding == "after" and self.try_fold(visit))
        )
        if not visit.legalized:
            self.state.tell(Moment.GAVE_UP, visit)
        return visit

    def judge(self, op: Operation) -> Ruling | None:
        """The target's ruling, or None for an op that has been replaced in the meantime."""
        if op in self.state.gone:
            return None
        if self.sheltered and op in self.sheltered:
            return self.sheltered[op]
        ruling = self.target.judge(op)
        if ruling.recursive:
            for nested in op.walk():
                if nested is not op and nested not in self.sheltered:
                    self.sheltered[nested] = ruling
                    self.state.journal.on_undo(self.sheltered.popitem)
        return ruling

    def try_fold(self, visit: Visit) -> bool:
        start = self.state.journal.mark()
        attempt = self.runner.fold(visit.op)
        if attempt is None:
            return False
        visit.attempts.append(attempt)
        return self.keep_or_undo(attempt, start)

    def try_patterns(self, visit: Visit) -> bool:
        for pattern in self.order.for_op(visit.op):
            attempt = Attempt(pattern, visit.op)
            visit.attempts.append(attempt)
            start = self.state.journal.mark()
            if pattern in self.open and not pattern.has_bounded_rewrite_recursion:
                attempt.reason = "it is still being applied, further up"
                self.end(attempt, Outcome.SKIPPED)
            elif not self.runner.run(pattern, attempt):
                self.state.journal.undo_to(start)
                self.end(attempt, Outcome.NO_MATCH)
            elif self.keep_or_undo(attempt, start):
                return True
        return False

    def keep_or_undo(self, attempt: Attempt, start: int) -> bool:
        """The attempt has rewritten its op. It stands if its output can be made legal."""
        self.state.tell(Moment.REWRITTEN, attempt)
        attempt.outcome = Outcome.ABORTED  # Unless we get to the end.
        stuck = self.legalize_output(attempt)
        if stuck is None:
            self.end(attempt, Outcome.APPLIED)
            return True
        attempt.reason = f"'{op_name(stuck)}' could not be legalized"
        if not self.state.config.allow_pattern_rollback:
            self.end(attempt, Outcome.ABORTED)
            raise Abort(attempt)
        self.state.journal.undo_to(start)
        self.end(attempt, Outcome.ROLLED_BACK)
        return False

    def legalize_output(self, attempt: Attempt) -> Operation | None:
        """Legalize the ops that were updated, then those created. Returns the first that fails."""
        if len(self.open) >= MAX_DEPTH:
            raise ConversionError(
                f"patterns have been applied to each other's output {MAX_DEPTH} times over, last "
                f"'{attempt.name}' on '{op_name(attempt.op)}'. Is its recursion really bounded?"
            )
        self.open.append(attempt.pattern)
        stuck = None
        for op in attempt.ops(Edit.UPDATED) + attempt.ops(Edit.CREATED):
            if not self.legalize(op, attempt.visits).legalized:
                stuck = op
                break
        self.open.pop()
        return stuck

    def end(self, attempt: Attempt, outcome: Outcome) -> None:
        attempt.outcome = outcome
        self.state.tell(Moment.ATTEMPT_ENDED, attempt)
