"""What a program prints at each stage of toy-to-llvm, and under real MLIR at the end."""

import subprocess

from tests.tools import tool
from toycomp.dialects import interpret, parse
from toycomp.ir import Listing
from toycomp.lowerings import lower, parse_pipeline

STAGES = [each.name for each in parse_pipeline("toy-to-llvm")]
INTERPRETED = STAGES[: STAGES.index("convert-scf-to-cf") + 1]


def run_natively(text):
    command = [tool("mlir-runner-22"), "-e", "main", "-entry-point-result=void"]
    ran = subprocess.run(command, input=text, text=True, capture_output=True, timeout=60)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def assert_prints_at_every_stage(text, expected, index_bitwidth=64):
    module = parse(text)
    assert interpret(module) == expected
    for stage in INTERPRETED:
        # By way of text, as between two commands.
        module = parse(Listing(lower(module, stage)).text)
        assert interpret(module) == expected, stage
    lowered = lower(parse(text), f"toy-to-llvm{{index-bitwidth={index_bitwidth}}}")
    assert {op.dialect_name() for op in lowered.body.walk()} == {"llvm"}
    assert run_natively(Listing(lowered).text) == expected
