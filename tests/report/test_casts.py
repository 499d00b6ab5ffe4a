import random
import subprocess

import pytest

from toycomp.explain.reader import read_program
from toycomp.report.cast_findings import blameless, kept_alive
from toycomp.report.casts import CastGraph, Fate, Kind
from toycomp.report.diagram import diagram
from toycomp.report.graph import CAST
from toycomp.report.lessons import Lesson


def program(*lines):
    return read_program("\n".join(lines).replace("cast ", f"{CAST} "))


def graph(*lines):
    return CastGraph(program(*lines), lambda op: op.dialect != "new")


def names(ops):
    return [op.name for op in ops]


SOURCE = ("%a = new.make", "%b = cast %a : i64 to index", "old.use %b")


def test_the_kind_follows_from_the_side_that_was_not_converted():
    casts = graph(*SOURCE, "%c = old.make", "%d = cast %c : index to i64", "new.use %d")
    assert [cast.kind for cast in casts.live] == [Kind.SOURCE, Kind.TARGET]
    assert names(casts.blamed) == ["old.use", "old.make"]


@pytest.mark.parametrize(("kind", "blamed"), [(Kind.SOURCE, "old.use"), (Kind.TARGET, "new.make")])
def test_the_blame_follows_from_a_kind_that_the_caller_knows(kind, blamed):
    ops = program(*SOURCE)
    assert names(CastGraph(ops, kinds={ops.ops[1]: kind}).blamed) == [blamed]


def test_a_round_trip_cancels_but_its_start_may_stay():
    casts = graph(*SOURCE, "%c = cast %b : index to i64", "new.use %c")
    assert [cast.fate for cast in casts.casts] == [Fate.LIVE, Fate.CANCELLING]
    assert names(casts.live[0].users) == ["old.use"]


def test_a_built_cast_is_not_live():
    ops = program("%a = new.make", "%b = arith.index_cast%a", "old.use %b")
    casts = CastGraph(ops, built=[ops.ops[1]])
    assert [(cast.fate, names(cast.users)) for cast in casts.casts] == [(Fate.BUILT, ["old.use"])]
    assert not casts.blamed


def test_a_bridge_is_blamed_only_when_nothing_lies_beyond_it():
    bridged = (*SOURCE[:2], "%t = bufferization.to_tensor %b")
    assert names(graph(*bridged, "old.use %t").blamed) == ["old.use"]
    assert names(graph(*bridged).blamed) == ["bufferization.to_tensor"]


@pytest.mark.parametrize(
    ("last", "cause"),
    [("i32", "index-bitwidth"), ("f32", "type-mismatch"), ("i64", "missing-reconcile")],
)
def test_casts_with_nobody_to_blame(last, cause):
    (finding,) = blameless(graph(*SOURCE[:2], f"%c = cast %b : index to {last}", "new.use %c"))
    assert (finding.cause, finding.ops) == (cause, ())


def test_a_finding_reads_like_a_compilers_error():
    casts = graph(*SOURCE)
    finding = kept_alive(casts, casts.blamed)
    assert str(finding.extended(inferred=["it has no pattern"], advice=["write one"])) == (
        "error: `old.use` keeps 1 cast alive\n"
        f" 2 | %b = {CAST} %a : i64 to index\n"
        "   | --- live source cast\n"
        " 3 | old.use %b\n"
        "   | ^^^ not converted, so it keeps the old type\n"
        "   = seen: `old.use` (line 3) uses the cast from `i64` to `index` (line 2)\n"
        "   = inferred: it has no pattern\n"
        "   = help: write one\n"
        f"   = lesson: {Lesson.STILL_LIVE}"
    )


def test_the_diagram_shows_only_the_surroundings_of_casts():
    casts = graph("new.func @f(%a: i64) {", *SOURCE[1:], "new.other", "}")
    drawn = diagram(casts)
    assert [(edge.source.label, edge.type, edge.target.label) for edge in drawn.edges] == [
        ("%a", "i64", CAST),
        (CAST, "index", "old.use"),
    ]
    assert [(node.detail, node.lines, node.blamed) for node in drawn.nodes] == [
        ("source, live", [2], False),
        ("argument of new.func", [1], False),
        ("", [3], True),
    ]
    assert "new.other" in [node.label for node in diagram(casts, whole=True).nodes]


def test_the_diagram_groups_alike_casts_and_says_what_it_left_out():
    alike = graph(*SOURCE * 50)
    assert [node.count for node in diagram(alike).nodes] == [50, 50, 50]
    unlike = graph(*SOURCE * 7, *(f"old.use{n} %b" for n in range(20)))
    drawn = diagram(unlike, limit=10)
    assert (len(drawn.nodes), drawn.left_out) == (10, 13)


def random_casts(random):
    values = [("%a", "i1"), ("%b", "i2")]
    lines, group = [], values[:1]
    for n in range(random.randint(1, 9)):
        inputs = group if random.random() < 0.7 else random.sample(values, random.randint(1, 2))
        group = [
            (f"%v{n}_{k}", f"i{random.randint(1, 3)}") for k in range(random.choice([1, 1, 2]))
        ]
        values += group
        (used, have), (given, wanted) = (
            map(", ".join, zip(*side, strict=True)) for side in (inputs, group)
        )
        lines.append(f"{given} = {CAST} {used} : {have} to {wanted}")
    lines += [f'"x.use"({name}) : ({type}) -> ()' for name, type in random.sample(values, 3)]
    return "func.func @f(%a: i1, %b: i2) {\n" + "\n".join(lines) + "\nreturn\n}\n"


def test_the_live_casts_are_those_that_mlir_leaves(tool):
    texts = [random_casts(random.Random(seed)) for seed in range(300)]
    flags = ["--allow-unregistered-dialect", "--split-input-file", "--reconcile-unrealized-casts"]
    joined = "// -----\n".join(texts)
    run = subprocess.run(
        [tool("mlir-opt-22"), *flags], input=joined, capture_output=True, text=True
    )
    for text, reconciled in zip(texts, run.stdout.split("// -----"), strict=True):
        ops, left = read_program(text), reconciled.count(CAST)
        # MLIR visits casts in no fixed order, and for a few programs the order decides.
        for seed in range(2000):
            if len(CastGraph(ops).live) == left:
                break
            random.Random(seed).shuffle(ops.ops)
        else:
            pytest.fail(f"MLIR leaves {left} casts in\n{text}")
