"""`reconcile-unrealized-casts`: remove the casts that cancel, and those that nothing uses."""

from collections.abc import Sequence

from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Operation, SSAValue

from toycomp.conversion import surgery
from toycomp.report.cancelling import Cancellation


def reconcile_unrealized_casts(root: Operation) -> list[Operation]:
    """Reconcile every cast inside `root`. Returns those that stay: that is not an error."""
    casts = [op for op in root.walk() if _is_cast(op)]
    live = cancel(casts).live
    for cast in casts:
        if cast not in live:
            surgery.remove(cast)
    return [cast for cast in casts if cast in live]


def cancel(casts: Sequence[Operation]) -> Cancellation[Operation, SSAValue]:
    """Hand the uses of each cast that ends a round trip to the values that it started from."""
    cancellation = Cancellation[Operation, SSAValue](casts, _is_cast, surgery.users)
    for cast in casts:
        if cast in cancellation.cancelled:
            for result in cast.results:
                surgery.replace_uses(result, cancellation.resolve(result))
    return cancellation


def _is_cast(owner: object) -> bool:
    return type(owner) is UnrealizedConversionCastOp
