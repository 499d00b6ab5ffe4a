"""Advice that depends on more than the name of an op: its types, its place, or another error."""

import subprocess

import pytest

from toycomp.explain import explain

CAST = "builtin.unrealized_conversion_cast"
ASSUMED = "nothing shows the target dialect, so `llvm` is assumed"


def test_an_op_that_may_stay_still_needs_its_types_converted():
    result = explain(f"""llvm.func @f(%n: i64) {{
      %0 = {CAST} %n : i64 to index
      omp.loop_nest (%i) : index = (%0) to (%0) step (%0) {{
        omp.yield
      }}
      llvm.return
    }}""")
    assert result.culprits == result.leftover_ops == ["omp.loop_nest"]
    assert (result.cause, result.suggested_passes[0]) == ("missing-pass", "convert-openmp-to-llvm")


@pytest.mark.parametrize(
    ("user", "target"),
    [
        ("omp.parallel num_threads(%1 : i64)", "llvm"),
        ("affine.apply #m(%0)[%1] : index", "affine,a"),
    ],
)
def test_but_it_is_not_blamed_for_its_neighbour(user, target):
    text = f"%0 = my.size : index\n%1 = {CAST} %0 : index to i64\n{user}"
    assert explain(text, target).blamed == ["my.size"]


@pytest.mark.parametrize(
    ("encoding", "passes"), [("#lanes", []), ("#sparse", ["convert-elementwise-to-linalg"])]
)
def test_a_tensor_with_a_projects_encoding_is_its_own_type(encoding, passes):
    type = f"tensor<64xi8, {encoding}>"
    result = explain(
        f"%1 = {CAST} %0 : !llvm.struct<(i8)> to {type}\n%2 = arith.ori %1, %1 : {type}"
    )
    assert (result.blamed, result.suggested_passes) == (["arith.ori"], passes)


def test_bridges_without_casts_are_not_the_fault():
    result = explain("""func.func @f(%a: tensor<f32>) -> tensor<f32> {
      %0 = torch_c.from_builtin_tensor %a : tensor<f32> -> !torch.vtensor<[],f32>
      %1 = torch.aten.frac %0 : !torch.vtensor<[],f32> -> !torch.vtensor<[],f32>
      %2 = torch_c.to_builtin_tensor %1 : !torch.vtensor<[],f32> -> tensor<f32>
      return %2 : tensor<f32>
    }""")
    assert result.findings[0].ops == ("torch.aten.frac",)
    assert "was bufferized" not in str(result)


@pytest.mark.parametrize(
    ("op", "first"),
    [
        ("vector.transfer_write %v, %m[%i] : vector<4xf32>, memref<?xf32>", "llvm"),
        ("vector.transfer_write %v, %m[%i, %i] : vector<2x4xf32>, memref<?x?xf32>", "scf"),
        ("vector.transfer_write %v, %m[%i, %i] : vector<[2]x4xf32>, memref<?x?xf32>", "scf"),
        ("vector.print %x : f32", "llvm"),
        ("vector.print %v : vector<4xf32>", "scf"),
    ],
)
def test_only_big_vectors_go_through_loops(op, first):
    assert explain(op).suggested_passes[0] == f"convert-vector-to-{first}"


def test_a_masked_op_waits_for_its_mask():
    read = "vector.transfer_read %m[%i], %z : memref<?xf32>, vector<8xf32>"
    result = explain(f"%v = vector.mask %k {{ {read} }} : vector<8xi1> -> vector<8xf32>")
    assert result.leftover_ops == ["vector.mask", "vector.transfer_read", "vector.yield"]
    assert result.suggested_passes == ["lower-vector-mask"]


def test_a_terminator_waits_for_the_op_around_it():
    result = explain("""%r = linalg.generic {} outs(%t : tensor<2xf32>) {
    ^bb0(%x: f32):
      linalg.yield %x : f32
    } -> tensor<2xf32>""")
    assert result.suggested_passes == ["one-shot-bufferize"]


def test_the_hidden_terminator_of_forall_is_listed():
    text = "scf.forall (%i) in (4) {\n  llvm.call @f() : () -> ()\n}"
    assert explain(text).leftover_ops == ["scf.forall", "scf.forall.in_parallel"]


@pytest.mark.parametrize(
    ("space", "first"),
    [
        ("", "map-memref-spirv-storage-class"),
        (", 3", "map-memref-spirv-storage-class"),
        (", #spirv.storage_class<Workgroup>", "convert-memref-to-spirv"),
    ],
)
def test_spirv_needs_a_storage_class_first(space, first):
    result = explain(f"%0 = memref.load %m[%i] : memref<4xf32{space}>", "spirv,gpu")
    assert result.suggested_passes[0] == first


def test_the_types_of_a_quoted_op_are_read_past_its_region(tool):
    text = """func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {
      %r = scf.forall (%i) in (4) shared_outs(%s = %t) -> tensor<4xf32> {
        scf.forall.in_parallel {}
      }
      return %r : tensor<4xf32>
    }"""
    command = [tool("mlir-opt-22"), "--convert-scf-to-cf"]
    log = subprocess.run(command, input=text, capture_output=True, text=True).stderr
    assert explain(log).suggested_passes[0] == "one-shot-bufferize"


def test_a_header_without_its_dump_still_tells_the_target():
    result = explain("""error: failed to legalize operation 'math.sin'
// -----// IR Dump After Mine Failed (convert-mine-to-spirv) //----- //""")
    assert (result.target, result.suggested_passes) == ("spirv", ["convert-math-to-spirv"])


def test_a_log_too_says_that_the_target_is_assumed():
    assert ASSUMED in explain("error: failed to legalize operation 'my.add'").notes


@pytest.mark.parametrize(
    "reason", ["'my.sort' op needs a static shape", "sorting needs a static shape"]
)
def test_the_error_before_a_failure_is_its_reason(reason):
    log = f"a.mlir:4:2: error: {reason}\na.mlir:4:2: error: failed to legalize operation 'my.sort'"
    (finding,) = explain(log).findings
    assert finding.headline == "`my.sort` is not supported in this form"
    assert finding.seen[0].endswith(reason)


def test_unless_it_is_about_something_else():
    log = "a.mlir:9:2: error: odd size\na.mlir:4:2: error: failed to legalize operation 'my.sort'"
    assert explain(log).summary == "Stuck: no pattern could legalize `my.sort`."


def test_the_ops_around_one_that_fails_to_translate_are_not_blamed():
    result = explain("""a.mlir:5:1: error: this clause is not handled
a.mlir:5:1: error: LLVM Translation failed for operation: omp.task
a.mlir:3:1: error: LLVM Translation failed for operation: omp.single""")
    assert (result.blamed, len(result.findings)) == (["omp.task"], 1)


def test_a_translation_after_a_failed_conversion_is_a_symptom():
    result = explain("""error: failed to legalize operation 'my.copy'
error: LLVM Translation failed for operation: func.func""")
    assert (result.blamed, result.suggested_passes) == (["my.copy"], [])
    assert result.findings[1].headline == "this error may follow from what is above"


@pytest.mark.parametrize(
    "message",
    [
        "'my.fft' op : illegal op still exists",
        "The following illegal operations still remain: \n\tmy.fft (count: 3)",
    ],
)
def test_a_compilers_own_check_for_ops_that_are_left(message):
    assert explain(f"a.mlir:1:1: error: {message}").summary == "Stuck: `my.fft` was not lowered."


@pytest.mark.parametrize(
    ("message", "hint"),
    [
        ("failed to legalize operation 'my.constant.int'", "look for a user that is left"),
        ("operation destroyed but still has uses", "erased while its result was in use"),
    ],
)
def test_an_error_that_points_away_from_its_cause(message, hint):
    assert hint in " ".join(explain(f"error: {message}").findings[0].inferred)


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("LLVM ERROR: Building op `scf.if` but it isn't known here", "`getDependentDialects`"),
        ("LLVM ERROR: promised by dialect 'cf' but never implemented", "`registerAllExtensions`"),
        ("error: failed to legalize operation 'builtin.module'", "make it legal in the pass's"),
        ("error: LLVM Translation failed for operation: nvvm.barrier0", "dialect's translation"),
        ("error: failed to legalize operation 'func.return'", "`applyPartialConversion`"),
    ],
)
def test_a_tool_or_a_target_that_is_badly_set_up(message, advice):
    (finding,) = explain(message).findings
    assert advice in finding.advice[-1]


@pytest.mark.parametrize(
    ("name", "nest"),
    [
        ("tosa-to-linalg", "func.func(...)"),
        ("affine-loop-tile", "func.func(...)"),
        ("func.func(convert-func-to-llvm)", "..."),
    ],
)
def test_a_pass_under_the_wrong_op(tool, name, nest):
    command = [tool("mlir-opt-22"), f"--pass-pipeline=builtin.module({name})"]
    result = explain(subprocess.run(command, input="", capture_output=True, text=True).stderr)
    assert (result.cause, result.blamed) == ("pass-nesting", [])
    assert f"'builtin.module({nest})'" in result.findings[0].advice[0]


def test_generic_ops_with_no_values_are_still_ir():
    result = explain('"my.scope"() ({\n  "my.halt"() : () -> ()\n}) : () -> ()\n')
    assert result.leftover_ops == ["my.halt", "my.scope"]
