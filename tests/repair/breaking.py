"""Working pipelines, ways to break them, and a judge that shares no code with the search."""

import random
import re
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

from toycomp.explain.repair.pipeline import Pipeline, Step, key_of, parse_options, parse_pipeline

# For each pass, options that people try. A pass that has options may also lose one.
OPTIONS = {
    "one-shot-bufferize": ["bufferize-function-boundaries=false", "dialect-filter=tensor"],
    "convert-func-to-llvm": ["index-bitwidth=32", "use-bare-ptr-memref-call-conv"],
    "convert-arith-to-llvm": ["index-bitwidth=32", "index-bitwidth=64"],
    "convert-cf-to-llvm": ["index-bitwidth=16"],
    "convert-index-to-llvm": ["index-bitwidth=16"],
    "finalize-memref-to-llvm": ["index-bitwidth=32", "use-opaque-pointers"],
    "convert-vector-to-scf": ["target-rank=2"],
    "convert-to-llvm": ["filter-dialects=arith,func"],
    "convert-index-to-spirv": ["use-64bit-index"],
}


def programs(name):
    """Each program of a file in programs/, with its working pipeline and its target."""
    for text in (Path(__file__).parent / "programs" / f"{name}.mlir").read_text().split("// -----"):
        typed = re.search("// PIPELINE: (.*)", text)[1]
        flags = [word.lstrip("-").partition("=") for word in shlex.split(typed)]
        if flags[0][0] == "pass-pipeline":
            pipeline = parse_pipeline(flags[0][2])
        else:
            steps = tuple(Step(name, parse_options(value)) for name, _, value in flags)
            pipeline = Pipeline(steps, as_flags=True)
        yield text, pipeline, "spirv" if "spirv" in typed else "llvm"


def works(text, arguments, target):
    command = ["mlir-opt-22", "--mlir-print-op-generic", *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
    ops = set(re.findall(r'"(\w+\.[\w.]+)"\(', done.stdout)) - {"builtin.module"}
    functions = re.findall(r"func\.func (?:private )?@(\w+)", text)
    if (
        done.returncode
        or {op.partition(".")[0] for op in ops} - {target, "omp"}
        or not all(f'sym_name = "{name}"' in done.stdout for name in functions)
    ):
        return False
    translate = ["mlir-translate-22", "--mlir-to-llvmir"]
    return target != "llvm" or not (
        subprocess.run(translate, input=done.stdout, capture_output=True, text=True).returncode
    )


def damage(pipeline, how, rng):
    at, other = rng.sample(range(len(pipeline.steps)), 2)
    step = pipeline.steps[at]
    if how == "drop":
        return pipeline.without(at)
    if how == "swap":
        return pipeline.with_step(at, pipeline.steps[other]).with_step(other, step)
    if how == "re-nest":
        nest = rng.choice([(), ("func.func",), ("func.func",), ("llvm.func",), ("gpu.module",)])
        return pipeline.with_step(at, replace(step, nest=nest))
    changed = [step.setting(option) for option in OPTIONS.get(step.name, [])]
    changed += [step.without(key_of(option)) for option in step.options]
    return pipeline.with_step(at, rng.choice(changed or [step]))


def broken_pipelines(name, seed, faults=1):
    """Distinct pipelines that no longer work, as (kind of damage, program, arguments, target)."""
    rng, working, seen = random.Random(seed), list(programs(name)), set()
    for _ in range(20_000):
        text, pipeline, target = rng.choice(working)
        hows = rng.choices(["drop", "swap", "re-nest", "option"], [2, 1, 1, 3], k=faults)
        for how in hows:
            pipeline = damage(pipeline, how, rng)
        if (text, pipeline) not in seen:
            seen.add((text, pipeline))
            if not works(text, pipeline.arguments(), target):
                yield " + ".join(sorted(hows)), text, pipeline.arguments(), target
