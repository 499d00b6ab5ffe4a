import subprocess

import pytest

from tests.explain.cases import STUCK, read
from tests.explain.mangling import MANGLINGS
from toycomp.explain import UnusableInput, explain
from toycomp.report.lessons import Lesson

CAST = "builtin.unrealized_conversion_cast"
LIVE = "that remained live after conversion"
USER = 'a.mlir:3:3: note: see existing live user here: "my.print"(%7) : (tensor<2xi8>) -> ()'
UNRESOLVED = "failed to legalize unresolved materialization from"

# The message, then the op to blame, the first pass to try, and the lesson.
WORDINGS = [
    (
        f"{UNRESOLVED} 'memref<2xi8>' to 'tensor<2xi8>' {LIVE}\n{USER}",
        "my.print",
        None,
        "STILL_LIVE",
    ),
    (f"{UNRESOLVED} ('i1') to 'tensor<2xi8>' {LIVE}\n{USER}", "my.print", None, "STILL_LIVE"),
    (f"{UNRESOLVED} ('i1') to ('tensor<2xi8>') {LIVE}\n{USER}", "my.print", None, "STILL_LIVE"),
    (f"{UNRESOLVED} ('i1', 'i8') to ('!my.pair') {LIVE}\n{USER}", "my.print", None, "ONE_TO_MANY"),
    (f"{UNRESOLVED} () to ('!my.token') {LIVE}", None, None, "STILL_LIVE"),
    (
        f"{UNRESOLVED} ('i32') to ('index') {LIVE}\n"
        "a.mlir:3:3: note: see existing live user here: func.return %1 : index",
        "func.return",
        "convert-func-to-llvm",
        "FUNCTION_SIGNATURES",
    ),
    (
        f"failed to materialize conversion for result #0 of operation 'my.const' {LIVE}\n{USER}",
        "my.print",
        None,
        "STILL_LIVE",
    ),
    (
        f"failed to materialize conversion for block argument #0 {LIVE}, type was 'index', with "
        "target type 'i32'\na.mlir:6:1: note: see existing live user here: %1 = index.add %0, %0",
        "index.add",
        "convert-index-to-llvm",
        "BLOCK_ARGUMENTS",
    ),
    (
        "failed to legalize operation 'my.const' marked as erased\n"
        'a.mlir:3:3: note: found live user of result #0: "my.print"(%0) : (i8) -> ()',
        "my.print",
        None,
        "STILL_LIVE",
    ),
    ("failed to legalize operation 'my.add'", "my.add", None, "NOTHING_HAPPENED"),
    (
        "failed to legalize operation 'scf.for' that was explicitly marked illegal",
        "scf.for",
        "convert-scf-to-cf",
        "MISSING_PASS",
    ),
    (
        f"failed to legalize operation '{CAST}' that was explicitly marked illegal",
        None,
        None,
        "MISSING_PASS",
    ),
    (
        f"LLVM Translation failed for operation: {CAST}",
        None,
        "reconcile-unrealized-casts",
        "MISSING_PASS",
    ),
    (
        "cannot be converted to LLVM IR: missing `LLVMTranslationDialectInterface` registration "
        "for dialect for op: func.func",
        "func.func",
        "convert-func-to-llvm",
        "MISSING_PASS",
    ),
    (
        "Dialect `cf' not found for custom op 'cf.br' ",
        "cf.br",
        "convert-cf-to-llvm",
        "MISSING_PASS",
    ),
    ("custom op 'affine.for' is unknown", "affine.for", "lower-affine", "MISSING_PASS"),
    (
        "operation being parsed with an unregistered dialect. If this is intended, please use\n"
        '    %0 = "math.erf"(%a) : (f32) -> f32\n         ^',
        "math.erf",
        "convert-math-to-libm",
        "MISSING_PASS",
    ),
    (
        f"'{CAST}' op unable to find printer for op",
        None,
        "reconcile-unrealized-casts",
        "MISSING_PASS",
    ),
    (
        'op was not bufferized\nnote: see current operation: "tosa.add"(%0) : (i1) -> ()',
        "tosa.add",
        "tosa-to-linalg",
        "MISSING_PASS",
    ),
    (
        "pattern 'p' produced IR that could not be legalized. new ops: {x.alloc}, modified ops: {}",
        None,
        None,
        "NOTHING_HAPPENED",
    ),
    (
        "'llvm.add' op operand #0 must be signless integer, but got 'index'",
        "llvm.add",
        None,
        "CHANGING_TYPES",
    ),
    (
        "type of return operand 0 ('i32') doesn't match function result type ('index')",
        None,
        None,
        "FUNCTION_SIGNATURES",
    ),
    ("type mismatch for bb argument #0 of successor #0", None, None, "BLOCK_ARGUMENTS"),
    (
        "Unknown command line argument '--convert-memref-to-llvm'.  Try: 'mlir-opt --help'",
        None,
        "finalize-memref-to-llvm",
        "MISSING_PASS",
    ),
    (
        "'func-bufferize' does not refer to a registered pass",
        None,
        "one-shot-bufferize",
        "MISSING_PASS",
    ),
    ("operation destroyed but still has uses", None, None, "WRITING_A_PATTERN"),
]

OPENINGS = (
    "a.mlir:2:8: error: ",
    "<unknown>:0: error: ",
    'loc(fused["a.py":3:0, "b"]): error: ',
    'error: "model.py":10:0: ',
    'Traceback (most recent call last):\n  File "run.py", line 9, in <module>\n'
    "    pm.run(module.operation)\nmlir.ir.MLIRError: Failure while executing pass pipeline:\n"
    "error: unknown: ",
)


@pytest.mark.parametrize(("message", "op", "first_pass", "lesson"), WORDINGS)
def test_each_wording_in_each_setting(message, op, first_pass, lesson):
    logs = [opening + message for opening in OPENINGS]
    logs += [MANGLINGS[name](logs[0]) for name in ("pytest", "ci", "curly", "mail", "terminal")]
    for log in logs:
        result = explain(log)
        assert result.blamed == ([op] if op else []), log
        assert next(iter(result.suggested_passes), None) == first_pass, log
        assert [finding.lesson for finding in result.findings] == [Lesson[lesson]], log
        assert not result.healthy


def test_a_title_with_no_location_is_enough():
    assert explain("Help: failed to legalize operation `tosa.add`").blamed == ["tosa.add"]


def test_a_quoted_cast_and_its_user_are_joined_though_their_names_differ():
    current = f'note: see current operation: %1 = "{CAST}"(%0) : (memref<2xi8>) -> tensor<2xi8>'
    result = explain(f"error: {UNRESOLVED} ('memref<2xi8>') to ('tensor<2xi8>')\n{current}\n{USER}")
    (cast,) = result.casts.live
    assert (cast.from_types, cast.to_types, cast.kind) == ("memref<2xi8>", "tensor<2xi8>", "source")
    assert result.culprits == ["my.print"]


def test_dialect_not_found_is_called_misleading():
    (finding,) = explain(read("loop_block_args", "error.txt")).findings
    assert "registering its dialect would not help" in finding.inferred[0]


def test_beside_the_ir_an_error_is_only_a_symptom():
    name = "transpose_left_behind"
    result = explain(read(name) + read(name, "error.txt"))
    assert [finding.severity for finding in result.findings] == ["error", "note"]
    assert result.suggested_passes == ["tosa-to-linalg-named"]


def test_a_module_that_an_error_quotes_is_read():
    result = explain(f"""<unknown>:0: error: LLVM Translation failed for operation: {CAST}
<unknown>:0: error: failed to serialize the executable
<unknown>:0: note: see current operation:
"dev.executable"() ({{
  "builtin.module"() ({{
    %0 = "llvm.mlir.undef"() : () -> i64
    %1 = "{CAST}"(%0) : (i64) -> index
    %2 = "affine.apply"(%1) {{map = affine_map<(d0) -> (d0 * 2)>}} : (index) -> index
  }}) : () -> ()
}}) : () -> ()""")
    assert (result.blamed, result.cause) == (["affine.apply"], "missing-pass")


def test_the_patterns_that_a_report_shows_are_not_taken_for_ir():
    code = (
        "target.addLegalDialect<A>();\nif (bad(op)) {\n  return failure();\n}\nrewriter.erase(op);"
    )
    result = explain(f"```cpp\n{code}\n```\nerror: failed to legalize operation 'my.add'")
    assert result.leftover_ops == ["my.add"]


@pytest.mark.parametrize("prefix", ["", "[dialect-conversion:1] "])
def test_a_debug_log_tells_of_a_silent_rollback(prefix):
    log = """Legalizing operation : 'my.fill'(0x10) {
  %2 = "my.fill"(%0) : (i64) -> memref<5xi64>
  * Pattern : 'my.fill -> ()' {
    Legalizing operation : 'memref.alloc'(0x20) {
      %1 = "memref.alloc"() : () -> memref<5xi64>
    } -> FAILURE : no matched legalization pattern
  } -> FAILURE : failed to legalize generated operation 'memref.alloc'(0x20)
} -> FAILURE : no matched legalization pattern"""
    result = explain("\n".join(prefix + line for line in log.split("\n")))
    assert result.summary == "Stuck: the pattern for `my.fill` matched, but was rolled back."
    assert (result.blamed, result.suggested_passes) == (["memref.alloc"], [])


def test_another_compilers_error_is_refused():
    with pytest.raises(UnusableInput, match="neither MLIR nor"):
        explain("main.c:3:9: error: expected ';' before 'return'\n  int a\n       ^")


@pytest.mark.parametrize(
    ("have", "wanted", "user"), [("index", "i32", "spirv.IAdd"), ("!my.num", "i32", "arith.addi")]
)
def test_a_user_that_was_converted_is_not_blamed(have, wanted, user):
    note = f'note: see existing live user here: "{user}"(%1) : (i32) -> ()'
    result = explain(f"error: {UNRESOLVED} '{have}' to '{wanted}' {LIVE}\n{note}")
    assert (result.blamed, result.blocking_op, result.suggested_passes) == ([], user, [])
    assert "target materialization" in result.findings[0].advice[0]


@pytest.mark.parametrize(
    ("version", "user"),
    [
        pytest.param(16, "spirv.IAdd", marks=pytest.mark.conformance),
        pytest.param(19, "affine.apply", marks=pytest.mark.conformance),
        (22, "affine.apply"),
    ],
)
def test_a_real_failure_of_each_version(tool, version, user):
    source = STUCK / "spirv_block_arg_v19/input.mlir"
    flags = ["--convert-scf-to-spirv", "--mlir-print-ir-after-failure"]
    log = subprocess.run([tool(f"mlir-opt-{version}"), source, *flags], capture_output=True).stderr
    result = explain(log.decode())
    assert (result.blocking_op, result.suggested_passes[0]) == (user, "lower-affine")
