"""Edits worth trying on a pipeline that does not work, the likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from toycomp.explain.repair.edits import SAME_WIDTH
from toycomp.explain.repair.pipeline import MODULE, Pipeline, Step, key_of
from toycomp.explain.repair.trials import Kind, Trial
from toycomp.explain.upstream import Lowering, ranks
from toycomp.report.graph import CAST

WIDTH = "index-bitwidth"
CATCH_ALL = "convert-to-llvm"
_LOWERS = re.compile("convert|lower|legalize|expand|decompos|bufferiz|finalize|-to-")
# These commit the program to some hardware, library or language. Only the user may choose that.
_COMMITMENTS = re.compile(
    "^test-|llvm|spirv|emitc|gpu|nvvm|rocdl|xevm|arm-|amx|openmp|acc|apfloat|linalg-to-std|sparse"
)
_NOT_A_FIX = re.compile("test|dump|print|debug")
_MISPLACED = re.compile("restricted to|to schedule|pass manager on|wrapped with")


class Proposals:
    def __init__(self, trial: Trial):
        self.trial, self.pipeline, self.steps = trial, trial.pipeline, trial.pipeline.steps
        self.runner, self.passes = trial.runner, trial.runner.tool.passes
        self.end = len(trial.history) - 1
        """A pass that is put later than this is never reached."""
        self.suspects = self._suspects()

    def likely(self) -> Iterator[Pipeline]:
        """What the error and the ops that are left point to."""
        failing, error = self.trial.failing, self.trial.output.error
        if failing is not None:
            if self.trial.output.trouble == "hangs":  # Every other edit would cost another wait.
                yield self.pipeline.without(failing)
            if _MISPLACED.search(error):
                yield from self._rehome(failing)
                return
            yield from self._mend_options(failing)
            if self.trial.new_pass_fails:
                yield from self._other_options(failing, "the pass fails as it is")
        for kind in self.suspects:
            for lowering in self.lowerings(kind):
                yield from self._apply(lowering, kind)
        yield from self._agree_on_width()
        yield from self._reorderings()[:3]
        for index in range(len(self.steps)):
            yield from self._mend_options(index)

    def unlikely(self) -> Iterator[Pipeline]:
        """A wider net, for what the table of upstream passes does not know."""
        failing = self.trial.failing
        if failing is not None:
            yield from self._other_options(failing, "the pass fails as it is")
            for place in range(len(self.steps) + 1):
                yield self._move(failing, place, "it fails on the IR that it was given")
        yield from self._reorderings()[3:]
        for kind in self.suspects:
            yield from self._long_shots(kind)
        for index, step in enumerate(self.steps[: self.end]):
            if step.nest:
                yield self._nest(index, (), f"it saw only what is inside `{step.nest[-1]}`")
            if self.runner.functions & (
                self.trial.history[index].symbols - self.trial.history[index + 1].symbols
            ):
                yield self.pipeline.without(index)
        if failing is not None:
            yield self.pipeline.without(failing)

    def _suspects(self) -> list[Kind]:
        last, target = self.trial.last, self.runner.target
        kinds = list(last.left)
        if last.ops[CAST]:  # An op that may stay, such as `omp.loop_nest`, can still hold a cast.
            kinds += (
                kind for kind in last.kinds if kind not in last.left and kind.lowerings(target)
            )
        named = re.findall(r"\w+\.[\w.]+", self.trial.output.error.partition("\n")[0])
        return sorted(kinds, key=lambda kind: (kind.name not in named, -kind.height(target), kind))

    def lowerings(self, kind: Kind) -> list[Lowering]:
        """What the table says, as far as this tool has it; else its passes for that dialect."""
        listed = [each for each in kind.lowerings(self.runner.target) if each.name in self.passes]
        return listed or [Lowering(name) for name in self._named_after(kind) if name not in ranks()]

    def _eligible(self) -> list[str]:
        """The passes that may be added: none that commits to more than the user's own do."""
        chosen = " ".join([self.runner.target, *(step.name for step in self.steps)])
        return [
            name
            for name in self.passes
            if name != CATCH_ALL
            and all(word in chosen and word != "test-" for word in _COMMITMENTS.findall(name))
        ]

    def _named_after(self, kind: Kind) -> list[str]:
        dialect = re.escape(kind.name.partition(".")[0]).replace("_", "[-_]?")
        mentions = re.compile(rf"\b{dialect}\b", re.IGNORECASE).search

        def source(text: str) -> str:
            return re.split(r"\b(?:in)?to\b", text)[0]

        return [
            name
            for name in self._eligible()
            if _LOWERS.search(f"{name} {self.passes[name].description.lower()}")
            and (mentions(source(name)) or mentions(source(self.passes[name].description)))
        ]

    def _apply(self, lowering: Lowering, kind: Kind) -> Iterator[Pipeline]:
        """The ways to let `lowering` meet the ops of this kind."""
        birth, op = self.trial.birth(kind), f"`{kind.name}`"
        job = f"it lowers {op}" + (" on tensors" if kind.on_tensors and "tosa" not in op else "")
        if birth:
            verb = "creates" if self.trial.birth(kind.name) == birth else "must see first"
            job += f", which `{self.steps[birth - 1].name}` {verb}"
        if kind.name == CAST:
            job = "it removes the casts that cancel, once every pass that creates them has run"
        present = [index for index, step in enumerate(self.steps) if step.name == lowering.name]
        for index in present:
            step = self.steps[index]
            for option in lowering.options:
                if step.option(option) not in ("true", "1"):
                    yield self._option(index, step.setting(option), f"without it, {op} is left")
            if step.nest and birth <= index < self.end:
                gone = not self.trial.history[index].ops[step.nest[-1]] and step.nest != ("any",)
                reason = f"it saw only what is inside `{step.nest[-1]}`, and {op} is left"
                if gone:
                    reason = f"no `{step.nest[-1]}` exists at that point, so it never ran"
                yield self._nest(index, self.runner.nest_for(step.name), reason)
            moves = [self._move(index, place, job) for place in self._places(step.name, birth)]
            if index < birth:
                reason = f"it leaves {op} for `{step.name}` to lower"
                earlier = self._places(self.steps[birth - 1].name, 0, index)
                moves += (self._move(birth - 1, place, reason) for place in earlier)
            yield from sorted(moves, key=_disorder)
        if lowering.name != CATCH_ALL and not any(birth <= index < self.end for index in present):
            step = self._new_step(lowering).edited("add", job)
            for place in self._places(step.name, birth):
                yield self.pipeline.inserting(place, step)

    def _new_step(self, lowering: Lowering) -> Step:
        step = Step(lowering.name, lowering.options, self.runner.nest_for(lowering.name))
        widths = [width for each in self.steps if (width := each.option(WIDTH))]
        if widths and WIDTH in self.passes[step.name].options:
            return step.setting(f"{WIDTH}={widths[-1]}")
        return step

    def _places(self, name: str, first: int, last: int | None = None) -> list[int]:
        """Where to try a pass: where the usual order has it, and as early or late as can be."""
        last = self.end if last is None else last
        if name not in ranks():
            return [first, self._latest(first, last)]

        def clashes(place: int) -> int:
            before, after = _ranks(self.steps[:place]), _ranks(self.steps[place:])
            return sum(r > ranks()[name] for r in before) + sum(r < ranks()[name] for r in after)

        return [min(range(first, last + 1), key=clashes), *([first] if first else [])]

    def _latest(self, first: int, last: int) -> int:
        closing = last > first and self.steps[last - 1].name == "reconcile-unrealized-casts"
        return last - closing

    def _reorderings(self) -> list[Pipeline]:
        """The moves that bring the pipeline nearer to the usual order, the biggest gain first."""
        reason = "where it was, the passes around it got IR that they could not lower"
        moves = [
            self._move(index, self._places(step.name, 0, len(self.steps))[0], reason)
            for index, step in enumerate(self.steps)
            if step.name in ranks()
        ]
        now = _disorder(self.pipeline)
        return sorted((moved for moved in moves if _disorder(moved) < now), key=_disorder)

    def _rehome(self, index: int) -> Iterator[Pipeline]:
        if not self.pipeline.root:
            yield replace(self.pipeline, root=MODULE)
        step = self.steps[index]
        where = step.nest[-1] if step.nest else MODULE
        yield self._nest(index, self.runner.nest_for(step.name), f"it cannot run on `{where}`")

    def _mend_options(self, index: int) -> Iterator[Pipeline]:
        step = self.steps[index]
        known = self.passes[step.name].options
        for option in step.options:
            key = key_of(option)
            reason = "with it, the pass fails" if index == self.trial.failing else ""
            if key not in known:
                reason = f"this version has no option `{key}`"
                for close in get_close_matches(key, known, n=1, cutoff=0.8):
                    renamed = step.without(key).setting(close + option[len(key) :])
                    yield self._option(index, renamed, reason)
            yield self._option(index, step.without(key), reason or "with it, ops or casts are left")

    def _agree_on_width(self) -> list[Pipeline]:
        """Give every pass the same width of `index`, changing as few as possible."""
        able = [i for i, step in enumerate(self.steps) if WIDTH in self.passes[step.name].options]
        widths = {index: (self.steps[index].option(WIDTH) or "0") for index in able}
        widths = {index: "64" if width == "0" else width for index, width in widths.items()}
        options: list[tuple[int, bool, Pipeline]] = []
        for width in sorted({*widths.values(), "64"}):
            steps = list(self.steps)
            odd = [index for index in able if widths[index] != width]
            for index in odd:
                step = steps[index].without(WIDTH)
                step = step if width == "64" else step.setting(f"{WIDTH}={width}")
                reason = f"{SAME_WIDTH}, here `i{width}`"
                steps[index] = step.edited("option", reason)
            options.append((len(odd), width == "64", self.pipeline.with_steps(steps)))
        return [option[2] for option in sorted(options, key=lambda option: option[:2])]

    def _other_options(self, index: int, reason: str) -> Iterator[Pipeline]:
        step = self.steps[index]
        for key, settings in self.passes[step.name].options.items():
            for setting in () if _NOT_A_FIX.search(key) else settings:
                yield self._option(index, step.setting(setting), reason)

    def _long_shots(self, kind: Kind) -> Iterator[Pipeline]:
        birth, op = self.trial.birth(kind), f"`{kind.name}`"
        known = [lowering.name for lowering in self.lowerings(kind)]
        for index, step in enumerate(self.steps):
            if step.name in known and birth <= index < self.end:
                yield from self._other_options(index, f"without it, {op} is left")
                reason = f"it lowers {op} only once other passes have run"
                yield self._move(index, self._latest(birth, self.end), reason)
            elif step.name not in ranks() and not birth <= index < self.end:
                for place in self._places(step.name, birth):
                    yield self._move(index, place, f"it ran when there was no {op} to lower")
        if kind.name == CAST:
            return
        names = ["canonicalize", *self._named_after(kind)]
        if not set(known) & ranks().keys():
            names += (n for n in self._eligible() if _LOWERS.search(n) and n not in ranks())
        before = self.trial.history[birth]
        for name in dict.fromkeys(n for n in names if n in self.passes and n not in known):
            # Flags nest by themselves, so one run tells whether the pass touches these ops.
            ir = self.runner.run(Pipeline((Step(name),), as_flags=True), before.ir).ir
            ir = ir or self.runner.run(Pipeline((Step(name, (), ("any",)),)), before.ir).ir
            if ir and self.runner.snapshot(ir).kinds[kind] < before.kinds[kind]:
                yield from self._apply(Lowering(name), kind)
        if "canonicalize" in self.passes:
            step = Step("canonicalize").edited("add", f"it folds away {op} where nothing uses it")
            yield self.pipeline.inserting(self._places(step.name, birth)[1], step)
        if birth and not kind.lowerings(self.runner.target):
            yield self.pipeline.without(birth - 1)

    def _move(self, index: int, place: int, reason: str) -> Pipeline:
        step = self.steps[index].edited("move", reason)
        return self.pipeline.without(index).inserting(place - (place > index), step)

    def _nest(self, index: int, nest: tuple[str, ...], reason: str) -> Pipeline:
        step = replace(self.steps[index], nest=nest).edited("nest", reason)
        return self.pipeline.with_step(index, step)

    def _option(self, index: int, step: Step, reason: str) -> Pipeline:
        return self.pipeline.with_step(index, step.edited("option", reason))


def _ranks(steps: tuple[Step, ...]) -> list[int]:
    return [ranks()[step.name] for step in steps if step.name in ranks()]


def _disorder(pipeline: Pipeline) -> int:
    """The number of pairs of passes that are the other way round in the usual order."""
    order = _ranks(pipeline.steps)
    return sum(rank > later for at, rank in enumerate(order) for later in order[at:])
