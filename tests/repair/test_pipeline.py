"""Reading and printing pipelines and command lines."""

import shlex
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toycomp.explain.repair import RepairError
from toycomp.explain.repair.command import parse_command, split_words
from toycomp.explain.repair.pipeline import Pipeline, Step, parse_pipeline

PASSES = ["cse", "inline", "lower-affine", "finalize-memref-to-llvm"]
TOOL = SimpleNamespace(
    name="mlir-opt",
    passes=dict.fromkeys(PASSES),
    flags={"o": "filename", "allow-unregistered-dialect": "", "mlir-print-ir-after-all": ""},
)


def read(typed):
    return parse_command(split_words(typed), TOOL)


values = st.sampled_from(["1", "a,b", "{x y}", '"a } b"', "'it is'", "f(g{h=1 i=2},j)", "$HOME"])
keys = st.sampled_from(["a", "top-down", "index-bitwidth", "x86"])
options = st.lists(keys | st.builds("{}={}".format, keys, values), max_size=3).map(tuple)
nests = st.lists(st.sampled_from(["func.func", "builtin.module", "any"]), max_size=3).map(tuple)
names, dashes = st.sampled_from(PASSES), st.sampled_from(["-", "--"])
textual = st.builds(
    Pipeline,
    st.lists(st.builds(Step, names, options, nests), max_size=6).map(tuple),
    dashes=dashes,
    separator=st.sampled_from([",", ", "]),
    merges_nests=st.booleans(),
)
as_flags = st.builds(
    Pipeline,
    st.lists(st.builds(Step, names, options), max_size=6).map(tuple),
    dashes=dashes,
    as_flags=st.just(True),
)


@settings(max_examples=150)
@given(textual | as_flags)
def test_printing_and_parsing_round_trip(pipeline):
    command = read(shlex.join(pipeline.arguments()))
    assert command.pipeline.steps == pipeline.steps
    assert command.pipeline.arguments() == pipeline.arguments()
    assert (
        read(command.spell(command.pipeline, "mlir-opt", "a b.mlir")).pipeline == command.pipeline
    )


PIECES = [*"(){}[],='\" \\\n|<>-@\0", "--", "cse", "builtin.module(", "--pass-pipeline=", "-o"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_anything_else_gets_a_message(text):
    for typed in (text, [text], [f"--pass-pipeline={text}"], [f"--cse={text}"]):
        with suppress(RepairError):
            pipeline = read(typed).pipeline
            assert read(pipeline.arguments()).pipeline.steps == pipeline.steps


@pytest.mark.parametrize(
    "typed",
    [
        '--cse --inline="a=1 b"',
        "-cse -inline='a=1 b'",
        "--cse --inline{a=1 b}",
        "$ build/bin/toy-opt in.mlir \\\n  --cse \\\r\n  --inline='a=1 b' -o out.mlir",
        "# lower it\nmlir-opt.exe in.mlir `\r\n --cse ^\n --inline=\u201ca=1 b\u201d",
        "cat in.mlir | mlir-opt-22 --cse --inline='a=1 b' 2>&1 | mlir-translate --mlir-to-llvmir",
        "mlir-opt < in.mlir --cse --inline='a=1 b' >out.mlir",
        "--pass-pipeline='builtin.module(cse,inline{a=1 b})'",
        '-pass-pipeline "builtin.module( \\\n  cse,\n  inline{ a=1  b }\n)"',
        "--pass-pipeline=builtin.module(cse, inline{a=1 b})",
        "-p 'any(cse,inline{a=1 b})'",
        "builtin.module(cse, inline{a=1 b})",
        ["--cse", "--inline=a=1 b"],
    ],
)
def test_ways_to_type_one_pipeline(typed):
    assert read(typed).pipeline.steps == (Step("cse"), Step("inline", ("a=1", "b")))


def test_the_command_keeps_what_is_not_run():
    command = read("mlir-opt x.mlir -allow-unregistered-dialect -cse -o 'a b' | head -3")
    assert command.flags == ("-allow-unregistered-dialect",)
    assert command.spell(command.pipeline.inserting(1, Step("inline")), "mlir-opt", "y") == (
        "mlir-opt x.mlir -allow-unregistered-dialect -cse -inline -o 'a b' | head -3"
    )


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("-p 'builtin.module(cse'", r"`builtin.module\(` is never closed"),
        ("-p 'builtin.module(cse))'", r"expected `,` but found `\)`"),
        ("-p 'builtin.module(cse,)'", "expected the name of a pass"),
        ("-p 'builtin.module(cse{a=1)'", "`{` is never closed"),
        ("--pass-pipeline", "expected the name of a pass"),
        ("--cse '", "no closing quotation"),
        ("--cse -p 'builtin.module(cse)'", "not both"),
        ("--convert-memref-to-llvm", "no longer has .*: use `finalize-memref-to-llvm`"),
        ("--lower-afine", r"Did you mean `lower-affine`\?"),
        ("cse,inline", "needs dashes"),
        ("in.mlir --inline=a b", "Quote a pass's options"),
        ("@flags.txt", "response file"),
        ("mlir-opt --cse | mlir-opt --inline", "give all the passes to one"),
        pytest.param("-p " + "a(" * 5000, "nested more than 20 deep", id="deep"),
        pytest.param("--cse " * 301, "more than 300 passes", id="many"),
        pytest.param("x" * 100_001, "longer than", id="long"),
    ],
)
def test_messages(typed, message):
    with pytest.raises(RepairError, match=message):
        read(typed)


def test_a_caret_shows_the_place():
    with pytest.raises(RepairError) as caught:
        parse_pipeline("builtin.module(cse inline)")
    assert str(caught.value).splitlines()[1:] == ["  builtin.module(cse inline)", " " * 21 + "^"]
