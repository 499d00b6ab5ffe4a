"""The end of a successful walk: carry out the replacements, then settle every cast."""

from collections.abc import Sequence

from xdsl.builder import Builder
from xdsl.dialects.builtin import UnknownLoc, UnrealizedConversionCastOp
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint

from toycomp.conversion import diagnostics, misuse, surgery
from toycomp.conversion.casts import Casts
from toycomp.conversion.diagnostics import Diagnostic
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.reconcile import cancel
from toycomp.conversion.replacements import Replacements
from toycomp.conversion.state import State
from toycomp.conversion.trace import Attempt, Cast, CastKind, Fate, Moment
from toycomp.conversion.type_converter import Materialization


def finish(replacements: Replacements) -> Diagnostic | None:
    """There is no way back from here: if a cast cannot be built, the converted IR stays."""
    state, casts = replacements.state, replacements.casts
    replacements.commit()
    state.tell(Moment.COMMITTED)
    _reconcile(casts)
    if error := _use_after_erasure(state):
        return error
    state.tell(Moment.RECONCILED)
    if state.config.build_materializations:
        for cast in list(casts.by_op.values()):
            if not _materialize(cast, casts):
                return diagnostics.unresolved_materialization(cast)
            state.tell(Moment.MATERIALIZED, cast)
    return None


def _reconcile(casts: Casts) -> None:
    """Only the driver's own casts: those from the input or from patterns are left alone."""
    ops = [op for op in casts.by_op if op.parent is not None]
    cancellation = cancel(ops)
    for op, cast in list(casts.by_op.items()):
        if op in cancellation.live:
            cast.fate = Fate.LIVE
        else:
            casts.erase(op, Fate.CANCELLED if op in cancellation.cancelled else Fate.UNUSED)


def _materialize(cast: Cast, casts: Casts) -> bool:
    """Ask the callbacks of the converter that caused the cast, and no other."""
    if cast.converter is None:
        return False
    source = cast.kind is CastKind.SOURCE
    converter = cast.converter
    callbacks = converter.source_materializations if source else converter.target_materializations
    built: list[Operation] = []
    builder = Builder(InsertPoint.before(cast.op), operation_insertion_handler=[built.append])
    for callback in reversed(callbacks):
        if values := _ask(callback, builder, cast):
            for op in built:
                if isinstance(op.location, UnknownLoc):
                    op.location = cast.op.location
            for old, new in zip(cast.op.results, values, strict=True):
                surgery.replace_uses(old, new)
            cast.built = tuple(built)
            casts.erase(cast.op, Fate.BUILT)
            return True
    return False


def _ask(callback: Materialization, builder: Builder, cast: Cast) -> tuple[SSAValue, ...]:
    if len(cast.outputs) != 1 and not callback.one_to_n:
        return ()
    wanted = cast.outputs if callback.one_to_n else cast.outputs[0]
    answer = callback.build(builder, wanted, tuple(cast.op.operands))
    if isinstance(answer, Operation):
        answer = answer.results
    values = tuple(answer) if isinstance(answer, Sequence) else (answer,) if answer else ()
    name = f"the {cast.kind} materialization {getattr(callback.build, '__name__', '')}"
    try:
        misuse.check_values(values, through="builder")
    except ConversionError as error:
        raise ConversionError(f"{name}: {error}") from None
    types = tuple(value.type for value in values)
    if values and types != cast.outputs:
        raise ConversionError(
            f"{name} was asked for {diagnostics.type_list(cast.outputs)}, "
            f"but built {diagnostics.type_list(types)}. To decline, return None"
        )
    return values


def _use_after_erasure(state: State) -> Diagnostic | None:
    """Give each value that is gone but still used a cast from nothing, and report the first."""
    lost: list[tuple[SSAValue, Attempt]] = []
    blocks = list(state.erased_blocks.items())
    for op, cause in state.gone.items():
        for result in op.results:
            if result.first_use:
                lost.append((result, cause))
        for region in op.regions:
            blocks += [(block, cause) for block in region.blocks]
    lost += [(argument, cause) for block, cause in blocks for argument in block.args]

    first = None
    for value, cause in lost:
        for user in dict.fromkeys(surgery.users(value)):
            patch = UnrealizedConversionCastOp.create(
                result_types=[value.type], location=user.location
            )
            assert user.parent is not None
            surgery.place(patch, user.parent, user)
            user.operands = [patch.results[0] if old is value else old for old in user.operands]
            first = first or (user, cause)
    return diagnostics.use_after_erasure(*first) if first else None
