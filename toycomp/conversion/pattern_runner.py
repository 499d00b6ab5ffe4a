"""Run one pattern on one op: build its adaptor, call it, and check that it behaved."""

from xdsl.ir import Operation, SSAValue

from toycomp.conversion import misuse, surgery
from toycomp.conversion.adaptor import Adaptor, Values
from toycomp.conversion.folding import fold
from toycomp.conversion.names import describe
from toycomp.conversion.pattern import ConversionPattern
from toycomp.conversion.replacements import Replacements
from toycomp.conversion.rewriter import ConversionPatternRewriter
from toycomp.conversion.trace import Attempt, Fate
from toycomp.conversion.witness import Witness


class PatternRunner:
    def __init__(self, replacements: Replacements) -> None:
        self._replacements = replacements
        self._state = replacements.state
        self._rewriter = ConversionPatternRewriter(self._state, replacements)

    def run(self, pattern: ConversionPattern, attempt: Attempt) -> bool:
        """Whether the pattern matched. If not, `attempt.reason` says why."""
        self._rewriter.begin(attempt)
        casts_before = len(self._state.trace.casts)
        adaptor = self._adaptor(pattern, attempt)
        matched = adaptor is not None and self._call(pattern, attempt, adaptor)
        if not self._state.config.allow_pattern_rollback:
            self._tidy_without_rollback(attempt, matched, casts_before)
        return matched

    def fold(self, op: Operation) -> Attempt | None:
        """Replace `op` with what it folds to, if it folds."""
        folded = fold(op)
        if folded is None:
            return None
        attempt = Attempt(None, op)
        self._rewriter.begin(attempt)
        values = [
            new if isinstance(new, SSAValue) else self._rewriter.insert(new).results[0]
            for new in folded
        ]
        self._rewriter.replace_op(op, values)
        return attempt

    def _adaptor(self, pattern: ConversionPattern, attempt: Attempt) -> Adaptor | None:
        op = attempt.op
        groups: list[Values] = []
        for operand in op._operands:
            group = self._replacements.remap(operand, pattern.type_converter, op.location)
            if group is None:
                attempt.reason = (
                    f"the type converter cannot convert '{operand.type}', "
                    f"the type of operand #{len(groups)}"
                )
                return None
            groups.append(group)
        for group in () if pattern.one_to_n else groups:
            if len(group) != 1:
                attempt.reason = (
                    f"operand #{groups.index(group)} has become {len(group)} values, "
                    "and the pattern does not support 1:N conversion"
                )
                return None
        return Adaptor(op, groups, pattern.one_to_n)

    def _call(self, pattern: ConversionPattern, attempt: Attempt, adaptor: Adaptor) -> bool:
        witness = Witness(attempt.op)
        try:
            answer = pattern.match_and_rewrite(attempt.op, adaptor, self._rewriter)
        except Exception as error:
            misuse.blame(attempt, error)

        erased_for_good = (
            not self._state.config.allow_pattern_rollback and attempt.op in self._state.gone
        )
        if not erased_for_good and (seen := witness.saw(attempt, self._replacements.casts.by_op)):
            misuse.blame_afterwards(attempt, f"behind the rewriter's back, it {seen}")
        if answer is None and attempt.changes and not attempt.reason:
            return True
        if not isinstance(answer, bool | None):
            misuse.blame_afterwards(
                attempt,
                f"it returned {describe(answer)}. A pattern hands its result to the rewriter, "
                "as in rewriter.replace_op(op, values), and returns nothing",
            )
        if answer is None and attempt.changes:
            misuse.blame_afterwards(
                attempt,
                "it called notify_match_failure, but also changed the IR and returned nothing. "
                "Write `return rewriter.notify_match_failure(...)`",
            )
        if not answer and not attempt.reason:
            attempt.reason = "it gave no reason" if answer is False else "it changed nothing"
        return bool(answer)

    def _tidy_without_rollback(self, attempt: Attempt, matched: bool, casts_before: int) -> None:
        if not matched and attempt.changes:
            misuse.blame_afterwards(
                attempt,
                "it changed the IR and then declined, which cannot be undone while "
                "allow_pattern_rollback is off. Decline before the first change",
            )
        for cast in reversed(self._state.trace.casts[casts_before:]):
            if not any(surgery.users(result) for result in cast.op.results):
                self._replacements.casts.erase(cast.op, Fate.UNUSED)
