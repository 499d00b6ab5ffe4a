"""The last pass. It is no conversion: it only removes the casts that undo each other."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from toycomp.conversion import reconcile_unrealized_casts


@dataclass(frozen=True)
class ReconcileUnrealizedCasts(ModulePass):
    """Removes casts that cancel or have no user. As in MLIR 22, the others stay, in silence."""

    name = "reconcile-unrealized-casts"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        reconcile_unrealized_casts(op)
