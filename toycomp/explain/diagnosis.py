"""From a paste to its findings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

from toycomp.explain import upstream
from toycomp.explain.dumps import Dumps
from toycomp.explain.evidence import evident_target, stuck_program
from toycomp.explain.explanation import Explanation, Status
from toycomp.explain.log_findings import as_symptom, error_finding, has_converted_user
from toycomp.explain.logs import (
    AFTER_LOWERING,
    STILL_LIVE,
    Error,
    Wording,
    quoted_program,
    worth_explaining,
)
from toycomp.explain.paste import Paste
from toycomp.explain.remedies import (
    RECONCILE,
    UPSTREAM_DIALECTS,
    Advisor,
    Need,
    is_upstream,
    with_lesson,
)
from toycomp.explain.tool_findings import failed_pass
from toycomp.report.cast_findings import blameless, kept_alive
from toycomp.report.casts import BRIDGES, CastGraph
from toycomp.report.findings import Finding, Findings, counted, excerpt, listed, mark
from toycomp.report.graph import CAST, Op
from toycomp.report.lessons import Lesson
from toycomp.report.source import UnusableInput

MAX_FINDINGS = 12


class Diagnosis:
    def __init__(self, text: str, target: str | None) -> None:
        self.paste = paste = Paste(text)
        self.dumps = Dumps(paste)
        self.program, self.notes = stuck_program(paste, self.dumps)
        self.errors = worth_explaining(paste.errors, bool(self.program.ops))
        if not self.program.ops and not self.errors:
            raise UnusableInput(
                "found neither MLIR nor one of its conversion errors in the input; "
                "it should be the text of IR, or of a whole `error:` line"
            )

        target = target or evident_target(self.program, paste, self.dumps)
        self._knows_target = target is not None
        self.target = target or "llvm"
        if target is None and (self.program.ops or any(e.blocking_op for e in self.errors)):
            self.notes.append("nothing shows the target dialect, so `llvm` is assumed")
        self.advisor = Advisor(self.target, self.dumps, paste.command, text)
        self._is_left = cache(
            lambda name: name != CAST and not upstream.in_target(name, self.target)
        )
        self._stoppers = [
            error
            for error in self.errors
            if error.blocking_op
            and self._matters(error)
            and not has_converted_user(error, self.target)
        ]
        """The errors that name an op at fault."""
        self.graph = self._cast_graph()
        blamed = self.graph.chains_blamed_on
        self.leftovers = [
            op for op in self.graph.program.ops if self._is_left(op.name) or op in blamed
        ]

    def explanation(self) -> Explanation:
        groups = self._groups() if self.program.ops else {}
        findings = self._findings(groups)
        blocking = [error.blocking_op for error in self.errors if error.blocking_op]
        stoppers = {error.blocking_op for error in self._stoppers}
        blamed = {op.name for op in self.graph.blamed if self.program.ops} | stoppers
        passes = self._suggestions(groups, findings)
        return Explanation(
            status=self._status(findings),
            cause=self._cause(findings),
            target=self.target,
            findings=Findings(findings[:MAX_FINDINGS]),
            casts=self.graph,
            leftover_ops=sorted({op.name for op in self.leftovers} | self._logged_leftovers()),
            blamed=sorted(blamed),
            blocking_op=next(iter(blocking), None),
            suggested_passes=passes,
            notes=(*self.notes, *self._caveats(len(findings))),
        )

    def _cast_graph(self) -> CastGraph:
        program = self.program
        if not program.ops:
            program = quoted_program(self.errors, "\n".join(self.paste.lines))
        is_partial = program is not self.program or not self.program.is_whole
        casts = (op for op in program.ops if op.name == CAST) if is_partial else ()
        return CastGraph(
            program,
            lambda op: self._is_left(op.name) or self._stays_with_old_types(op),
            used_elsewhere=[op for op in casts if not any(value.users for value in op.results)],
            likeliest=list if self._knows_target else self._furthest_from_target,
        )

    def _stays_with_old_types(self, op: Op) -> bool:
        """An op such as `omp.loop_nest` may stay, but only once a pass has converted its types."""
        if op.dialect in self.target.split(",") or not upstream.lowerings_for(op.name, self.target):
            return False
        return bool(re.search(r"\bindex\b|memref<", self.program.text_of(op)))

    def _furthest_from_target(self, ops: list[Op]) -> list[Op]:
        """With no target, both sides of a cast are left. The one further behind is at fault."""
        ranks = [(op.dialect not in self._type_dialects, self._need_of(op).rank) for op in ops]
        least = min(ranks, default=None)
        return [op for op, rank in zip(ops, ranks, strict=True) if rank == least]

    @cached_property
    def _type_dialects(self) -> set[str]:
        """The dialects from outside upstream whose types are being cast."""
        types = " ".join({f"{cast.from_types} {cast.to_types}" for cast in self.graph.live})
        return set(re.findall(r"!(\w+)\.", types)) - UPSTREAM_DIALECTS

    def _need_of(self, op: Op) -> Need:
        if op.parent and _goes_with(op, op.parent):
            op = op.parent
        return self.advisor.need_of(op.name, self.program.text_of(op))

    def _groups(self) -> dict[Need, list[Op]]:
        """The ops that are left, by what they need: those at fault first, in pipeline order."""
        blamed = self.graph.chains_blamed_on
        passive = {op for chain in self.graph.chains for op in chain.bridges if op not in blamed}
        passive |= self._containers() | self._idle_bridges()
        groups: dict[Need, list[Op]] = {}
        for op in self.leftovers:
            if op not in passive:
                groups.setdefault(self._need_of(op), []).append(op)
        named = {error.blocking_op for error in self._stoppers}
        at_fault = {
            need
            for need, ops in groups.items()
            if any(op in blamed or op.name in named for op in ops)
        }
        waiting = [need for need in groups if need not in at_fault and self._is_not_due(need)]
        if names := sorted({op.name for need in waiting for op in groups.pop(need)}):
            self.notes.append(f"later passes may well lower {listed(names, limit=8)}")
        return {
            need: groups[need] for need in sorted(groups, key=lambda n: (n not in at_fault, n.rank))
        }

    def _idle_bridges(self) -> set[Op]:
        """With or without casts, a bridge goes when the op that needs it does."""
        return {
            op
            for op in self.leftovers
            if op.name in BRIDGES
            and op not in self.graph.chains_blamed_on
            and any(
                other.name not in BRIDGES and self._is_left(other.name)
                for other in (*self.graph.producers_of(op), *self.graph.users_of(op))
            )
        }

    def _containers(self) -> set[Op]:
        """Ops such as `hal.executable` hold a module that is lowered inside them."""
        containers: set[Op] = set()
        for module in (op for op in self.program.ops if op.name == "builtin.module"):
            op = module.parent
            while op and op not in containers:
                containers.add(op)
                op = op.parent
        return containers

    def _is_not_due(self, need: Need) -> bool:
        """Whether this IR was printed before the turn of the passes that such ops need."""
        is_input = not self.graph.casts and len(self.leftovers) + 1 >= len(self.program.ops)
        if is_input and self.advisor.is_in_command(need) and self.errors:
            return True
        if self.dumps.failed in upstream.ranks() and self.dumps.failed != RECONCILE:
            return (
                need.rank > upstream.ranks()[self.dumps.failed] or self.dumps.failed in need.passes
            )
        return bool(self._stoppers or (self.graph.blamed and not self._knows_target))

    def _matters(self, error: Error) -> bool:
        """A translator only complains of the first op that it meets. The IR tells more.

        So does a conversion that failed earlier, in a compiler that goes on regardless.
        """
        failures = (Wording.ILLEGAL, *STILL_LIVE)
        follows = any(e.line < error.line and e.wording in failures for e in self.errors)
        return error.wording not in AFTER_LOWERING or not (self.program.ops or follows)

    def _findings(self, groups: dict[Need, list[Op]]) -> list[Finding]:
        from_log = [(error, error_finding(error, self.advisor)) for error in self.errors]
        if not self.program.ops:
            return [f if self._matters(e) else as_symptom(e, f, False) for e, f in from_log]

        blamed = self.graph.chains_blamed_on
        names = {op.name for op in blamed}
        first = [f for error, f in from_log if self._matters(error) and not names.issuperset(f.ops)]
        named = {name for finding in first for name in finding.ops}
        from_ir = [
            self._group_finding(need, ops) if index < MAX_FINDINGS else Finding("")
            for index, (need, ops) in enumerate(groups.items())
            if any(op in blamed for op in ops) or not any(op.name in named for op in ops)
        ]
        for finding in blameless(self.graph):
            if finding.cause != "missing-reconcile":
                from_ir.append(finding)
            elif not self.leftovers and self.dumps.unseen != RECONCILE:
                from_ir.append(self.advisor.advise_on_reconcile(finding))
        rest = [(error, finding) for error, finding in from_log if finding not in first]
        if from_ir and self.graph.casts:  # Then the errors that are left are only symptoms.
            rest = [(error, as_symptom(error, finding)) for error, finding in rest]
        from_ir = [with_lesson(finding, finding.cause) for finding in from_ir]
        findings = [*first, *from_ir, *(finding for _, finding in rest)]
        if self.dumps.failed and not self.errors:
            findings.append(failed_pass(self.dumps.failed))
        return findings

    def _group_finding(self, need: Need, ops: list[Op]) -> Finding:
        names = list(dict.fromkeys(op.name for op in ops))
        if blamed := [op for op in ops if op in self.graph.chains_blamed_on]:
            finding = kept_alive(self.graph, blamed)
            if others := [name for name in names if name not in finding.ops]:
                finding = finding.extended([f"also left, with no cast beside: {listed(others)}"])
        else:
            firsts = {op.name: op for op in reversed(ops)}
            verb = "is" if len(names) == 1 else "are"
            finding = Finding(
                f"{listed(names)} {verb} not lowered to `{self.target}`",
                excerpt(mark(self.program, firsts[name], "not converted", True) for name in names),
                (f"the IR has {counted(len(ops), 'such op')}",),
                lesson=Lesson.MISSING_PASS,
                ops=tuple(names),
            )
        if need.passes[:1] == ["one-shot-bufferize"] and self._only_boundaries_left(names):
            return replace(finding, cause="pass-option").extended(
                inferred=["the function's body was bufferized, but its signature was not"],
                advice=[f"run the pass as `{need.lowerings[0]}`"],
            )
        return self.advisor.advise(finding, need)

    def _only_boundaries_left(self, names: list[str]) -> bool:
        has_bridges = any(op.name in BRIDGES and is_upstream(op.name) for op in self.leftovers)
        return has_bridges and all(name.startswith("func.") for name in names)

    def _logged_leftovers(self) -> set[str]:
        names = (error.blocking_op for error in self._stoppers if not self.program.ops)
        return {name for name in names if self._is_left(name)}

    def _suggestions(self, groups: dict[Need, list[Op]], findings: list[Finding]) -> list[str]:
        """The best pass for each need, and only then the alternatives."""
        needs = [
            self.advisor.need_of(error.blocking_op, error.user_text or error.op_text)
            for error in self._stoppers
            if error.wording not in (Wording.INVALID, Wording.ROLLED_BACK) and not error.reason
        ]
        needs += groups
        flags = (upstream.successor_of(error.detail("flag")) for error in self.errors)
        best = [*(flag.name for flag in flags if flag), *(n.passes[0] for n in needs if n.passes)]
        others = [name for need in needs for name in need.passes[1:]]
        if any(RECONCILE in advice for finding in findings for advice in finding.advice):
            best.append(RECONCILE)
        return list(dict.fromkeys(best + others))

    def _status(self, findings: list[Finding]) -> Status:
        if findings:
            return Status.PROBLEM
        ops = self.program.ops
        has_body = any(op.parent and op.name != CAST for op in ops)
        is_understood = self.program.is_whole and not self.program.unread and has_body
        is_final = not self.leftovers and not self.graph.casts
        return Status.HEALTHY if is_understood and is_final else Status.UNCLEAR

    def _cause(self, findings: Sequence[Finding]) -> str:
        causes = [finding.cause for finding in findings if finding.cause not in ("", "unknown")]
        if not causes:
            return "healthy" if self._status(list(findings)) is Status.HEALTHY else "unknown"
        if "missing-pattern" in causes or causes[0] == "type-mismatch":
            return "missing-pattern"
        if causes[0] == "missing-pass":
            missing = {finding.advice for finding in findings if finding.cause == "missing-pass"}
            return "missing-passes" if len(missing) > 1 else "missing-pass"
        return causes[0]

    def _caveats(self, findings: int) -> list[str]:
        program = self.program
        caveats = []
        if not program.ops:
            caveats.append("there is no IR but what the errors quote, so more may be wrong")
        elif not program.is_whole:
            caveats.append("this is a fragment; a cast with no user in it counts as live")
        if unread := program.unread:
            caveats.append(f"could not read {counted(len(unread), 'line')}, from line {unread[0]}")
        if findings > MAX_FINDINGS:
            caveats.append(f"{counted(findings - MAX_FINDINGS, 'more finding')} left out")
        return caveats


def _goes_with(op: Op, parent: Op) -> bool:
    """A terminator is lowered with the op around it, and so is a masked op."""
    is_terminator = op.name.endswith((".yield", ".in_parallel")) and op.dialect == parent.dialect
    return is_terminator or parent.name == "vector.mask"
