"""Each scenario breaks in the way it says, and the first five as they do in MLIR 22.1.8."""

import pytest

from toycomp import scenarios
from toycomp.scenarios import SCENARIOS, Mark, Verdict

CAST = "builtin.unrealized_conversion_cast"
OFF = {"buildMaterializations": False}

BROKEN = {
    "still_live": ("marked-legal", "toy.print", 1),
    "silent_rollback": ("created-op-not-legal", "standalone.MyOp", 1),
    "pattern_cycle": ("pattern-cycle", "index.sub", 1),
    "ignored_adaptor": ("original-operands", "arith.addi", 1),
    "missing_target_materialization": ("marked-legal", "func.func", 1),
    "return_type": ("no-pattern", "func.return", 5),
    "return_type_by_pattern": ("marked-legal", "func.return", 2),
    "return_type_by_pass": ("invalid-ir", "func.return", 1),
    "unconverted_region": ("region-not-converted", "scf.for", 1),
    "loop_to_spirv": ("marked-legal", "index.add", 1),
    "one_to_many": ("one-to-n", "complex.add", 1),
    "transpose_left_behind": ("missing-pass", "tosa.transpose", 1),
    "wrong_order": ("wrong-order", "arith.cmpi", 1),
    "index_width": ("index-bitwidth", None, 1),
}


def still_live_error(inputs, outputs):
    return (
        f"failed to legalize unresolved materialization from ('{inputs}') to ('{outputs}') "
        "that remained live after conversion"
    )


def casts(run):
    return [(cast.from_types, cast.to_types) for cast in run.casts.live]


@pytest.mark.parametrize("name", SCENARIOS)
def test_broken_is_explained_and_mended_is_clean(name):
    scenario, (cause, op, edits) = SCENARIOS[name], BROKEN[name]
    assert getattr(scenarios, name) is scenario and scenario.name == name
    broken, mended = scenario.run(), scenario.run("mended")
    finding = broken.findings[0]
    assert not broken.goal_met and broken.misses
    assert (finding.cause, next(iter(finding.ops), None)) == (cause, op)
    assert all(broken.after.lines[m.line - 1].text.strip() == m.text for m in finding.marks)
    assert broken.fix().settings == scenario.mended and len(broken.fix().edits) == edits
    assert mended.verdict is Verdict.CLEAN and mended.goal_met and not mended.findings
    assert mended.output == mended.input.output


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_listing_has_the_lines_that_errors_name(name):
    scenario = SCENARIOS[name]
    assert len(scenario.run().before.lines) == len(scenario.program.splitlines())


@pytest.mark.parametrize(
    ("name", "new", "old", "located_at", "user"),
    [
        ("still_live", "memref<2x2xf64>", "tensor<2x2xf64>", "toy.constant", "toy.print"),
        ("return_type", "i32", "tensor<3xindex>", "shape.const_shape", "func.return"),
        ("return_type_by_pattern", "i32", "tensor<3xindex>", "shape.const_shape", "func.return"),
        ("loop_to_spirv", "i32", "index", "%i =", "index.add"),
    ],
)
def test_a_live_cast_fails_or_stays(name, new, old, located_at, user):
    scenario = SCENARIOS[name]
    on, off = scenario.run(), scenario.run(OFF)
    (error,) = on.diagnostics
    assert on.verdict is Verdict.FAILED and error.message == still_live_error(new, old)
    line = scenario.program.splitlines()[error.location.line.data - 1]
    assert line[error.location.column.data - 1 :].startswith(located_at)
    current, live_user = (note.message for note in error.notes)
    assert current.startswith("see current operation: ") and f'"{CAST}"' in current
    assert live_user.startswith("see existing live user here: ") and user in live_user

    assert off.verdict is Verdict.CASTS_LEFT and not off.message
    assert on.after.text == off.after.text and casts(off) == [(new, old)]
    assert [line.op for line in off.after.marked(Mark.BLAMED)] == [user]


@pytest.mark.parametrize("build", [True, False])
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("still_live", "toy.print %2 : memref<2x2xf64>"),
        ("silent_rollback", "arith.addf"),
        ("return_type", "func.func @const_shape() -> i32"),
        ("return_type_by_pattern", "func.func @const_shape() -> i32"),
    ],
)
def test_mended_needs_no_materialization(name, line, build):
    scenario = SCENARIOS[name]
    run = scenario.run({**scenario.mended, "buildMaterializations": build})
    assert run.verdict is Verdict.CLEAN and line in run.after.text


def test_the_three_ways_to_change_a_return_type_agree():
    names = "return_type", "return_type_by_pattern", "return_type_by_pass"
    assert len({SCENARIOS[name].run("mended").after.text for name in names}) == 1


@pytest.mark.parametrize("config", [{}, OFF])
def test_the_rollback_is_silent_unless_the_op_is_illegal(config):
    silent = scenarios.silent_rollback.run(config)
    assert silent.verdict is Verdict.UNCHANGED and not silent.diagnostics
    loud = scenarios.silent_rollback.run({**config, "standalone": "illegal"})
    assert loud.diagnostics[0].message == (
        "failed to legalize operation 'standalone.MyOp' that was explicitly marked illegal"
    )
    assert "memref.alloc" not in loud.message and "memref.alloc" in loud.findings[0].ops


def test_only_the_abort_names_the_alloc():
    run = scenarios.silent_rollback.run({"allowPatternRollback": False})
    assert "could not be legalized. new ops: {memref.alloc, " in run.message
    assert "aborts" in str(run.findings)


@pytest.mark.parametrize(
    ("preset", "success", "built", "fact"),
    [
        ("broken", False, CAST, "has no source materialization"),
        ("target materialization only", False, CAST, "serves casts in the other direction"),
        ("cast as source materialization", True, CAST, "built another unrealized cast"),
        ("mended", True, "arith.index_cast", "No findings"),
        ("no converter", False, CAST, "signature conversion in `ForToSpirvWithoutConverter` was"),
    ],
)
def test_the_five_rows_of_the_loop(preset, success, built, fact):
    scenario = scenarios.loop_to_spirv
    on, off = scenario.run(preset), scenario.run({**scenario.presets[preset], **OFF})
    errors = [] if success else [still_live_error("i32", "index")]
    assert [each.message for each in on.diagnostics] == errors
    assert [cast.op.name for cast in on.casts.casts] == [built]
    assert fact in str(on.findings)
    assert off.success and casts(off) == [("i32", "index")]
    loop = next(op for op in off.module.walk() if op.name == "spirv.mlir.loop")
    assert loop.body.blocks[1].first_op.name == CAST, "the cast opens the header block"


def test_the_transpose_is_blamed_through_the_bridges():
    run = scenarios.transpose_left_behind.run()
    assert run.verdict is Verdict.CASTS_LEFT
    assert [line.op for line in run.after.lines if line.op and "llvm." not in line.op][1:] == [
        *(CAST, "bufferization.to_tensor", "tosa.transpose", "bufferization.to_buffer", CAST)
    ]
    (descriptor, _), (_, again) = casts(run)
    assert descriptor == again and descriptor.startswith("!llvm.struct<(!llvm.ptr, !llvm.ptr, i64")
    assert [op.name for op in run.casts.blamed] == ["tosa.transpose"]
    assert "tosa-to-linalg-named" in str(run.findings)
