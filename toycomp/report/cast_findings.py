"""The findings that follow from a cast graph alone, whether it comes from a run or a paste."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from toycomp.report.casts import Cast, CastGraph, Chain
from toycomp.report.findings import Finding, Mark, counted, excerpt, listed, mark, shortened
from toycomp.report.graph import CAST, Op
from toycomp.report.lessons import Lesson

MAX_FACTS = 4
SIGNATURE_OPS = ("func", "return", "call")


def kept_alive(graph: CastGraph, ops: Sequence[Op]) -> Finding:
    """How `ops`, which are among `graph.blamed`, keep casts alive."""
    chains = list(dict.fromkeys(chain for op in ops for chain in graph.chains_blamed_on[op]))
    casts = [cast for chain in chains for cast in chain.casts]
    names = list(dict.fromkeys(op.name for op in ops))
    facts: dict[tuple[str, bool], str] = {}
    marks: list[Mark] = []
    for op, link, is_user in islice(_contacts(graph, chains, set(ops)), 100):
        if (op.name, is_user) not in facts:
            facts[op.name, is_user] = _fact(graph, op, link, is_user)
        marks.append(mark(graph.program, op, "not converted, so it keeps the old type", True))
        marks.append(_mark_link(graph, link))
    marks += [_mark_link(graph, cast.op) for cast in casts[:2]]
    return Finding(
        f"{listed(names)} {'keeps' if len(names) == 1 else 'keep'} "
        f"{counted(len(casts), 'cast')} alive",
        excerpt(marks),
        seen=tuple(facts.values())[:MAX_FACTS],
        lesson=_lesson(ops, casts),
        cause="live-cast",
        ops=tuple(names),
    )


def blameless(graph: CastGraph) -> list[Finding]:
    """Findings for live casts with only converted ops around them, and for casts that cancel."""
    chains = [chain for chain in graph.chains if not chain.blamed]
    widths = [chain for chain in chains if _index_widths(chain)]
    others = [chain for chain in chains if not _index_widths(chain)]
    whole = [chain for chain in others if not _is_cut_off(chain)]
    findings = [_nobody_to_blame(graph, chains) for chains in (widths, whole) if chains]
    if cut_off := [cast for chain in others if _is_cut_off(chain) for cast in chain.casts]:
        findings.append(_out_of_sight(graph, cut_off))
    if graph.cancelling and not graph.live:
        findings.append(_would_cancel(graph))
    return findings


def _contacts(graph: CastGraph, chains: list[Chain], ops: set[Op]) -> Iterator[tuple[Op, Op, bool]]:
    """Each place where one of `ops` touches a chain: the op, the link, and whether it uses it."""
    for chain in chains:
        for link in (*(cast.op for cast in chain.casts), *chain.bridges):
            yield from ((op, link, True) for op in graph.users_of(link) if op in ops)
            yield from ((op, link, False) for op in graph.producers_of(link) if op in ops)


def _fact(graph: CastGraph, op: Op, link: Op, is_user: bool) -> str:
    cast = graph.by_op.get(link)
    what = f"the cast {shortened(str(cast))}" if cast else f"the bridge `{link.name}`"
    who = f"`{op.name}` (line {op.line})"
    if is_user:
        return f"{who} uses {what} (line {link.line})"
    value = next(value for value in graph.operands_of(link) if op in value.suppliers)
    if value.block is None:
        return f"{who} gives `{value.name}` to {what} (line {link.line})"
    how = (
        "has the argument" if value.block.is_entry else f"passes `{value.block.label}` its argument"
    )
    return f"{who} {how} `{value.name}`, which goes into {what} (line {link.line})"


def _mark_link(graph: CastGraph, link: Op, primary: bool = False) -> Mark:
    cast = graph.by_op.get(link)
    kind = "" if not cast or cast.kind == "unknown" else f"{cast.kind} "
    label = f"live {kind}cast" if cast else "a bridge: it only passes the value on"
    return mark(graph.program, link, label, primary)


def _lesson(ops: Sequence[Op], casts: list[Cast]) -> Lesson:
    if all(op.name.rpartition(".")[2] in SIGNATURE_OPS for op in ops):
        return Lesson.FUNCTION_SIGNATURES
    if any(len(cast.operands) != len(cast.results) for cast in casts):
        return Lesson.ONE_TO_MANY
    arguments = (value for cast in casts for value in cast.operands if value.block)
    if any(not (value.owner and _is_function(value.owner) and value.suppliers == (value.owner,))
           for value in arguments):  # fmt: skip
        return Lesson.BLOCK_ARGUMENTS
    return Lesson.STILL_LIVE


def _is_function(op: Op) -> bool:
    return op.name.endswith(".func")


def _index_widths(chain: Chain) -> list[str]:
    """The integer types that `index` is cast from and to, if they differ."""
    ends = ({cast.from_types, cast.to_types} for cast in chain.casts)
    others = {name for pair in ends if "index" in pair for name in pair}
    widths = sorted(name for name in others if re.fullmatch(r"i\d+", name))
    return widths if len(widths) > 1 else []


def _is_cut_off(chain: Chain) -> bool:
    """Whether one of its ends lies outside the text."""
    return any(
        not cast.users or not all(value.suppliers for value in cast.operands)
        for cast in chain.casts
    )


def _out_of_sight(graph: CastGraph, casts: list[Cast]) -> Finding:
    return Finding(
        f"the op to blame for {counted(len(casts), 'cast')} is not in this text",
        excerpt(_mark_link(graph, cast.op, primary=True) for cast in casts),
        seen=tuple(
            f"line {cast.op.line} casts {shortened(str(cast))}, "
            f"and its {'producer' if cast.users else 'user'} is not shown"
            for cast in casts[:MAX_FACTS]
        ),
        advice=("bring the whole function, with the ops that supply and use each cast",),
        lesson=Lesson.MISSING_PASS,
        cause="unknown",
    )


def _nobody_to_blame(graph: CastGraph, chains: list[Chain]) -> Finding:
    casts = chains[0].casts
    total = counted(sum(len(chain.casts) for chain in chains), "cast")
    around = (op for cast in casts for op in (*cast.producers, *cast.users) if op.name != CAST)
    names = list(dict.fromkeys(op.name for op in around))
    seen = [f"line {cast.op.line} casts {shortened(str(cast))}" for cast in casts[:MAX_FACTS]]
    if names:
        seen.append(f"on either side there are only converted ops: {listed(names)}")
    if widths := _index_widths(chains[0]):
        headline = f"passes disagree on the width of `index`, which leaves {total}"
        inferred = f"`index` became `{widths[0]}` in one pass and `{widths[1]}` in another"
        advice = "give every pass that converts `index` the same `index-bitwidth`"
    elif len(casts) > 1:
        headline = f"{total} cannot cancel, and no op is left to blame"
        inferred = "two type converters gave different answers for the same type"
        advice = "let the passes share one type converter, or give them the same options"
    else:
        headline = f"{total} cannot cancel, and no op is left to blame"
        inferred = (
            "an op counts as converted but kept the old type: its pattern took `op`'s operands "
            "in place of the adaptor's, or gave a result the old type, or left a region as it was"
        )
        advice = (
            "make that pattern use the adaptor and the converted types; if both types are "
            "meant to stay, add a materialization that builds a real op"
        )
    return Finding(
        headline,
        excerpt(_mark_link(graph, cast.op, primary=True) for cast in casts),
        tuple(seen),
        (inferred,),
        (advice,),
        Lesson.NOBODY_TO_BLAME,
        "index-bitwidth" if widths else "type-mismatch",
    )


def _would_cancel(graph: CastGraph) -> Finding:
    casts = graph.cancelling
    return Finding(
        f"{counted(len(casts), 'cast')} left, but reconciling would remove "
        f"{'it' if len(casts) == 1 else 'them all'}",
        excerpt(mark(graph.program, cast.op, "cancels") for cast in casts[:3]),
        seen=("each cast is part of a round trip back to the type it came from, or has no user",),
        advice=("run `reconcile-unrealized-casts` last, after every pass that converts types",),
        lesson=Lesson.MISSING_PASS,
        cause="missing-reconcile",
        severity="warning",
    )
