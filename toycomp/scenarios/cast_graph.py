"""The cast graph of a run. The trace knows each cast's kind, and what became of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from xdsl.ir import Operation

from toycomp.conversion.trace import Trace
from toycomp.report import graph
from toycomp.report.casts import CastGraph, Kind


def cast_graph(
    program: graph.Program,
    twins: Mapping[Operation, graph.Op],
    traces: Sequence[Trace],
    unconverted: Callable[[Operation], bool] | None = None,
) -> CastGraph:
    """Without `unconverted`, blame goes to users of source casts, producers of target casts."""
    kinds: dict[graph.Op, Kind] = {}
    built: list[graph.Op] = []
    for cast in (cast for trace in traces for cast in trace.casts):
        # Of several ops that a callback built, the last gives the value.
        op = cast.built[-1] if cast.built else cast.op
        if op in twins:
            kinds[twins[op]] = Kind(cast.kind)
            if op.name != graph.CAST:
                built.append(twins[op])
    if unconverted is None:
        return CastGraph(program, None, kinds, built)
    left = {twin for op, twin in twins.items() if unconverted(op)}
    return CastGraph(program, left.__contains__, kinds, built)
