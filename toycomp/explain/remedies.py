"""What to do about an op that was left behind, given what is known of the passes that ran."""

import re
from dataclasses import dataclass, replace

from toycomp.explain import upstream
from toycomp.explain.dumps import Dumps
from toycomp.explain.upstream import Lowering
from toycomp.report.findings import Finding, listed
from toycomp.report.lessons import Lesson

UPSTREAM_DIALECTS = frozenset(
    """acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex
    dlti emitc func gpu index irdl linalg llvm math memref mesh ml_program mpi nvgpu nvvm omp pdl
    pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv spv std tensor tosa transform
    ub vcix vector wasmssa x86vector xegpu xevm""".split()  # noqa: SIM905
)
RECONCILE = "reconcile-unrealized-casts"

_LESSON_OF_CAUSE = {
    **dict.fromkeys(["missing-pass", "missing-passes"], Lesson.MISSING_PASS),
    **dict.fromkeys(["pass-order", "pass-nesting", "pass-option"], Lesson.NOBODY_TO_BLAME),
}
_DIALECT_TYPE = re.compile(r"!(\w+)\.[\w.]*")
_ENCODED_TENSOR = re.compile(r"tensor<[^<>,]++, (#[\w.]+)")


@dataclass(frozen=True)
class Need:
    """What an op needs in order to go. Ops with the same need share a finding."""

    lowerings: tuple[Lowering, ...] = ()
    """Best first. Empty if no upstream pass can help."""
    dialect: str = ""
    own_type: str = ""
    """A type from outside upstream, which keeps upstream's passes from helping."""

    @property
    def rank(self) -> int:
        return self.lowerings[0].rank if self.lowerings else -1

    @property
    def passes(self) -> list[str]:
        return [lowering.name for lowering in self.lowerings]


def is_upstream(op_name: str) -> bool:
    return op_name.partition(".")[0] in UPSTREAM_DIALECTS


def with_lesson(finding: Finding, cause: str | None) -> Finding:
    """Where the fault is the pipeline's, a lesson about patterns would not help."""
    return replace(finding, lesson=_LESSON_OF_CAUSE.get(cause or "", finding.lesson))


class Advisor:
    def __init__(self, target: str, dumps: Dumps, command: str, text: str) -> None:
        self.target, self._dumps, self._command = target, dumps, command
        self._is_old = "ptr<" in text and "!llvm." in text
        self._is_sparse = "#sparse" in text
        words = re.findall(r"[a-z][\w]*+(?:-\w++)+", command)
        named = [(upstream.successor_of(word) or Lowering(word)).name for word in words]
        self._in_command = [name for name in named if name in upstream.ranks()]
        self._needs: dict[tuple[str, bool, str, str], Need] = {}

    def need_of(self, op_name: str, text: str) -> Need:
        """`text` is what the op says after its name, so that its types count."""
        own_type = self._own_type_in(text)
        first = upstream.first_for_types(op_name, self.target, text)
        key = op_name, "tensor<" in text, own_type, first
        if key not in self._needs:
            lowerings = tuple(upstream.lowerings_for(op_name, self.target, text))
            if lowerings and not own_type:
                self._needs[key] = Need(lowerings)
            else:
                dialect = op_name.partition(".")[0]
                self._needs[key] = Need((), dialect, own_type if is_upstream(op_name) else "")
        return self._needs[key]

    def _own_type_in(self, text: str) -> str:
        # Upstream's only encoding is the sparse one. Others, such as Triton's, are a project's.
        if "#" in text and not self._is_sparse and (tensor := _ENCODED_TENSOR.search(text)):
            return f"tensor<..., {tensor[1]}>"
        types = _DIALECT_TYPE.finditer(text) if "!" in text else ()
        return next((found[0] for found in types if found[1] not in UPSTREAM_DIALECTS), "")

    def is_in_command(self, need: Need) -> bool:
        return any(name in self._in_command for name in need.passes)

    def advise(self, finding: Finding, need: Need) -> Finding:
        """Adds to a finding about ops with this need where they came from, and what to do."""
        name = finding.ops[0]
        line = next((m.line for m in finding.marks if m.primary and name in m.text), 0)
        origin = self._dumps.origin_of(name, line)
        if origin and len(self._dumps.dumps) > 1:
            by = origin.pass_name
            how = f"came in with `{by}`" if by else "is there from the first dump on"
            finding = finding.extended([f"`{name}` {how} (line {origin.line})"])
        if not need.lowerings:
            return self._needs_pattern(finding, need)

        best = need.lowerings[0]
        ran = [(at, name) for at, name in enumerate(self._dumps.passes) if name in need.passes]
        if origin and origin.pass_name and ran and ran[-1][0] < origin.position:
            early, late = ran[-1][1], origin.pass_name
            return replace(finding, cause="pass-order").extended(
                [f"`{early}` had already run by then"],
                [f"the passes are in the wrong order: `{late}` creates ops that `{early}` lowers"],
                [f"move `{early}` after `{late}`, or run it there again"],
            )
        ran_names = [name for _, name in ran if name != self._dumps.unseen]
        present = ran_names or [name for name in need.passes if name in self._in_command]
        # Without this one, none of the others can do anything.
        if present and (best.name != upstream.MAP_MEMREFS or best.name in present):
            return self._ran_in_vain(finding, present[-1], best)
        return self._needs_pass(finding, need)

    def advise_on_reconcile(self, finding: Finding) -> Finding:
        passes = self._dumps.passes or self._in_command
        if RECONCILE in passes[:-1] and passes[-1] != RECONCILE:
            seen = f"`{RECONCILE}` is in the pipeline, but `{passes[-1]}` comes after it"
            return replace(finding, cause="pass-order").extended([seen])
        return finding

    def _needs_pass(self, finding: Finding, need: Need) -> Finding:
        best, *others = need.lowerings
        nested = f", nested under `{best.anchor}`" if best.anchor else ""
        advice = [f"add `{best}`{nested}"]
        if best.name == upstream.MAP_MEMREFS:
            advice[0] += " first: no pass converts a memref that has no SPIR-V storage class"
        elif others:
            advice[0] += f" (also for such ops: {listed([str(other) for other in others])})"
        if not best.name.endswith(("-llvm", "-spirv", upstream.MAP_MEMREFS)):
            advice.append("it creates ops of other dialects, so put it before the passes for those")
        if self._is_old and best.name == "finalize-memref-to-llvm":
            advice.append("up to MLIR 16, that pass is called `convert-memref-to-llvm`")
        inferred = f"`{best.name}` is missing, or ran before these ops were created"
        return replace(finding, cause="missing-pass").extended((), [inferred], advice)

    def _ran_in_vain(self, finding: Finding, name: str, best: Lowering) -> Finding:
        seen = [f"`{name}`, which lowers such ops, is in the pipeline"]
        after_func = self._command.partition("convert-func-to-llvm")[2]
        if re.search(rf"func\.func\([^()]*{name}", after_func):
            cause = "pass-nesting"
            inferred = "it never runs: it is nested under `func.func`, and those are gone by then"
            advice = "run it on the module, or before `convert-func-to-llvm`"
        elif best.options and best.options[0] not in self._command:
            cause, inferred, advice = "pass-option", "it lacks an option", f"run it as `{best}`"
        elif name == self._dumps.failed:
            cause = "missing-pattern"
            inferred = "its pattern declined this op, or made ops that its target does not allow"
            advice = "look at the op's types and attributes: a pass before it must make them fit"
        else:
            cause = "pass-order"
            inferred = "it ran too early: before the op was created, or while its types did not fit"
            advice = f"run `{name}` later, or once more at the end"
        return replace(finding, cause=cause).extended(seen, [inferred], [advice])

    def _needs_pattern(self, finding: Finding, need: Need) -> Finding:
        names = listed(finding.ops)
        if need.own_type:
            inferred = f"no upstream pass can help, since none knows the type `{need.own_type}`"
            advice = (
                f"in the pass that converts `{need.own_type}`, make {names} legal only with legal "
                "types, and add patterns that convert them (upstream has `populate...` functions "
                "for functions, calls, returns, branches and `scf`)"
            )
        elif need.dialect in UPSTREAM_DIALECTS:
            inferred = f"no upstream pass is known to lower {names} towards `{self.target}`"
            advice = "write a pattern for it, or keep it from being created"
        else:
            inferred = f"no upstream pass can help: `{need.dialect}` is not an upstream dialect"
            advice = (
                f"run the pass of your project that lowers {names}; if it does run, see that it "
                "has a pattern for each, and that its target does not call them legal"
            )
        lesson = Lesson.WRITING_A_PATTERN if finding.lesson is Lesson.MISSING_PASS else None
        finding = replace(finding, cause="missing-pattern", lesson=lesson or finding.lesson)
        return finding.extended((), [inferred], [advice])
