import pytest

from tests.explain.cases import read
from toycomp.explain import Status, UnusableInput, explain
from toycomp.report.lessons import Lesson

CAST = "builtin.unrealized_conversion_cast"
HEALTHY = read("healthy_affine")
OWN_DIALECT = f"""
func.func @main(%p: !poly.poly<10>) -> i32 {{
  %0 = {CAST} %p : !poly.poly<10> to tensor<10xi32>
  %1 = arith.addi %0, %0 : tensor<10xi32>
  %2 = {CAST} %1 : tensor<10xi32> to !poly.poly<10>
  %3 = poly.eval %2 at 3 : !poly.poly<10> -> i32
  return %3 : i32
}}"""


@pytest.mark.parametrize("target", [None, "arith,tensor"])
def test_no_upstream_pass_helps_with_a_dialect_or_a_type_of_ones_own(target):
    result = explain(OWN_DIALECT, target)
    assert (result.blamed, result.cause) == (["func.func", "poly.eval"], "missing-pattern")
    signature, user = result.findings[:2]
    assert signature.lesson is Lesson.FUNCTION_SIGNATURES
    assert "none knows the type `!poly.poly`" in signature.inferred[0]
    assert "`poly` is not an upstream dialect" in user.inferred[0]


def test_with_no_target_the_dialect_of_the_cast_type_is_the_one_behind():
    text = f"hw.module @m() {{\n%0 = seq.reg\n%1 = {CAST} %0 : i8 to !hdl.bits\nhdl.show %1\n}}"
    result = explain(text)
    assert (result.culprits, result.blamed) == (["hdl.show", "seq.reg"], ["hdl.show"])


def test_a_name_without_a_dialect_does_not_pass_for_the_targets():
    assert explain("llvm.func @f(%a: f32) {\n%0 = addf %a, %a\n}").leftover_ops == ["std.addf"]


def test_the_target_decides_what_is_left():
    assert explain(OWN_DIALECT, "arith,func").leftover_ops == ["poly.eval"]
    assert explain(HEALTHY, "spirv").status is Status.PROBLEM
    with pytest.raises(UnusableInput, match="dialect's name"):
        explain(HEALTHY, "llvm ir")


def test_ir_that_was_never_lowered_gets_its_passes_in_order():
    result = explain(read("healthy_affine", "input.mlir"))
    assert (result.cause, result.suggested_passes[0]) == ("missing-passes", "lower-affine")
    assert result.notes == ("nothing shows the target dialect, so `llvm` is assumed",)


def test_in_a_fragment_a_cast_with_no_user_is_live():
    result = explain(f"%5 = {CAST} %4 : i64 to index")
    assert (result.live_casts, result.cause) == (1, "unknown")
    assert result.findings[0].headline == "the op to blame for 1 cast is not in this text"


def test_in_a_whole_function_it_is_not():
    result = explain(f"llvm.func @f(%a: i64) {{\n%5 = {CAST} %a : i64 to index\nllvm.return\n}}")
    assert (result.live_casts, result.cause) == (0, "missing-reconcile")


@pytest.mark.parametrize(
    "text",
    [
        HEALTHY[: len(HEALTHY) // 2],
        HEALTHY.replace("    llvm.return", "    ...\n    llvm.return"),
        HEALTHY.replace("    llvm.return", "    Some More Stuff Here\n    llvm.return"),
        HEALTHY.replace("%3 = ", "%3333 = "),
        HEALTHY + "\n%0 = 12 + 3",
        "%1 = llvm.add %0, %0 : i32",
        "module {\n}",
    ],
    ids=["cut off", "elided", "unread", "undefined", "unread after", "one op", "no op"],
)
def test_what_was_not_understood_is_not_healthy(text):
    result = explain(text)
    assert (result.status, result.cause) == (Status.UNCLEAR, "unknown")


@pytest.mark.parametrize(
    "trouble",
    [
        "in.mlir:1:1: error: something unheard of",
        "Segmentation fault (core dumped)",
        "RuntimeError: it broke",
        "// -----// IR Dump After Mine Failed (mine) //----- //",
    ],
)
def test_nor_is_clean_ir_beside_a_failure(trouble):
    assert explain(f"{trouble}\n{HEALTHY}").status is Status.PROBLEM


def test_words_in_strings_and_comments_are_no_errors():
    noise = (
        "  // expected-error {{failed to legalize operation 'a.b'}}\n"
        '  llvm.mlir.global constant @s("error: %d IR Dump After x\\n") : !llvm.array<9 x i8>\n'
    )
    assert explain(HEALTHY.replace("module {\n", f"module {{\n{noise}")).healthy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("Why does my pass not work? See a.mlir for the input.", "neither MLIR nor"),
        ("import os\nos.system(command)\nself.value = 100 % 7", "neither MLIR nor"),
        ("define i32 @f(i32 %a) {\n  %b = add nsw i32 %a, 1\n  ret i32 %b\n}", "neither MLIR nor"),
        ("x\n" * 1_000_001, "over the limit of 1,000,000 lines"),
        ("%a:9999 = x.y\n" * 200, "over the limit of 1,000,000 lines, ops or results"),
    ],
    ids=["empty", "prose", "python", "llvm ir", "many lines", "many results"],
)
def test_unusable_input(text, message):
    with pytest.raises(UnusableInput, match=message):
        explain(text)


def test_a_target_of_several_dialects_gets_the_passes_of_each():
    text = "llvm.func @f(%a: i32) {\n%0 = arith.addi %a, %a : i32\nmy.op %0\nllvm.return\n}"
    result = explain(text, "my,llvm")
    assert result.leftover_ops == ["arith.addi"]
    assert result.suggested_passes[:1] == ["convert-arith-to-llvm"]
