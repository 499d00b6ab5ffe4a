"""The three ways to run a conversion. They differ only in what a stuck op means."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from xdsl.ir import Operation

from toycomp.conversion import diagnostics
from toycomp.conversion.casts import Casts
from toycomp.conversion.collector import collector_paused
from toycomp.conversion.config import ConversionConfig
from toycomp.conversion.deferred import DeferredReplacements
from toycomp.conversion.diagnostics import Diagnostic
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.finish import finish
from toycomp.conversion.immediate import ImmediateReplacements
from toycomp.conversion.legalizer import Abort, Legalizer
from toycomp.conversion.names import describe
from toycomp.conversion.pattern import ConversionPattern
from toycomp.conversion.state import State
from toycomp.conversion.target import ConversionTarget, Legality
from toycomp.conversion.trace import Attempt, Moment, Trace, Visit
from toycomp.conversion.walk import ops_to_legalize
from toycomp.ir.symbols import outermost

Mode = Literal["partial", "full", "analysis"]


@dataclass(eq=False)
class ConversionResult:
    module: Operation
    """The op that was converted: the one given or, in an analysis, its clone."""
    trace: Trace = field(repr=False)
    diagnostics: list[Diagnostic]
    """One error, or none."""
    unlegalized_ops: list[Operation] = field(default_factory=list[Operation], repr=False)
    """Partial mode: the unknown ops that were left as they are."""
    legalizable_ops: list[Operation] = field(default_factory=list[Operation], repr=False)
    """Analysis mode: the ops that are legal, or could be made so."""

    @property
    def success(self) -> bool:
        return not self.diagnostics

    def __bool__(self) -> bool:
        return self.success


def apply_partial_conversion(
    op: Operation,
    target: ConversionTarget,
    patterns: Iterable[ConversionPattern],
    config: ConversionConfig | None = None,
) -> ConversionResult:
    """Convert what can be converted. Fail only on a stuck op that is marked illegal."""
    result = _convert(op, target, patterns, config, "partial")
    result.unlegalized_ops = [
        visit.op for visit in result.trace.visits if not (visit.legalized or _is_illegal(visit))
    ]
    return result


def apply_full_conversion(
    op: Operation,
    target: ConversionTarget,
    patterns: Iterable[ConversionPattern],
    config: ConversionConfig | None = None,
) -> ConversionResult:
    """Fail unless every op ends up legal, `op` itself included."""
    return _convert(op, target, patterns, config, "full")


def apply_analysis_conversion(
    op: Operation,
    target: ConversionTarget,
    patterns: Iterable[ConversionPattern],
    config: ConversionConfig | None = None,
) -> ConversionResult:
    """Change nothing: convert a clone, and list the ops for which that worked."""
    _check_type("the op to convert", op, Operation)
    whole = outermost(op)
    originals = dict(zip(whole.clone().walk(), whole.walk(), strict=True))
    clone = next(clone for clone, original in originals.items() if original is op)
    result = _convert(clone, target, patterns, config, "analysis")
    result.legalizable_ops = [originals[v.op] for v in result.trace.visits if v.legalized]
    return result


@collector_paused()
def _convert(
    root: Operation,
    target: ConversionTarget,
    patterns: Iterable[ConversionPattern],
    config: ConversionConfig | None,
    mode: Mode,
) -> ConversionResult:
    config = ConversionConfig() if config is None else config
    _check_type("the op to convert", root, Operation)
    _check_type("the target", target, ConversionTarget)
    _check_type("the patterns", patterns, Iterable)
    _check_type("the config", config, ConversionConfig)
    state = State(config, Attempt(None, root))
    casts = Casts(state)
    strategy = DeferredReplacements if config.allow_pattern_rollback else ImmediateReplacements
    replacements = strategy(state, casts)
    legalizer = Legalizer(target, list(patterns), replacements)

    try:
        stuck = _legalize_all(root, legalizer, mode)
    except Abort as abort:
        casts.leave_unfinished()
        return ConversionResult(root, state.trace, [diagnostics.aborted(abort.attempt)])
    except BaseException:
        # A pattern raised, or someone interrupted. Edits behind our back may foil the undoing.
        with suppress(Exception):
            _give_up(state, casts)
        raise
    if stuck:
        _give_up(state, casts)
        error = diagnostics.failed_to_legalize(stuck.op, explicitly_illegal=mode == "partial")
    else:
        error = finish(replacements)
    return ConversionResult(root, state.trace, [error] if error else [])


def _legalize_all(root: Operation, legalizer: Legalizer, mode: Mode) -> Visit | None:
    """Returns the visit that makes the conversion fail, if one does."""
    for op in ops_to_legalize(root, legalizer.target):
        visit = legalizer.legalize(op, legalizer.state.trace.visits)
        if not visit.legalized and (mode == "full" or (mode == "partial" and _is_illegal(visit))):
            return visit
    return None


def _give_up(state: State, casts: Casts) -> None:
    if state.config.allow_pattern_rollback:
        state.journal.undo_to(0)
        state.tell(Moment.RESTORED)
    else:
        casts.leave_unfinished()


def _is_illegal(visit: Visit) -> bool:
    return visit.ruling is not None and visit.ruling.legality is Legality.ILLEGAL


def _check_type(what: str, given: object, kind: type) -> None:
    if not isinstance(given, kind):
        wanted = "a list" if kind is Iterable else f"an instance of {kind.__name__}"
        raise ConversionError(f"{what} must be {wanted}, but got {describe(given)}")
