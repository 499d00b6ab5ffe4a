import random
import subprocess

import pytest

from tests.conformance.compare import canonical, parse, printed
from toycomp.conversion import reconcile_unrealized_casts

CAST = "builtin.unrealized_conversion_cast"


def reconciled(text):
    module = parse(text)
    reconcile_unrealized_casts(module)
    return printed(module)


def program(*lines):
    """`b:f32 <- a` is a cast, `a:i64` a definition and `<- a b` a use."""
    parsed = [[side.split() for side in line.partition("<-")[::2]] for line in lines]
    types = dict(result.split(":") for results, _ in parsed for result in results)
    text = ""
    for line, (results, operands) in zip(lines, parsed, strict=True):
        results = [result.split(":")[0] for result in results]
        name = CAST if results and "<-" in line else "t.op"
        text += ", ".join(f"%{r}" for r in results) + " = " * bool(results)
        text += f'"{name}"({", ".join(f"%{o}" for o in operands)}) : '
        text += (
            f"({', '.join(map(types.get, operands))}) -> ({', '.join(map(types.get, results))})\n"
        )
    return f'"builtin.module"() ({{\n{text}}}) : () -> ()\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:i64; b:f32 <- a; c:i8 <- b; d:i64 <- c; <- d", "a:i64; <- a"),
        ("a:i64; b:i32 c:i32 <- a; d:i64 <- b c; <- d", "a:i64; <- a"),
        ("a:i64; b:f32 <- a; c:i64 <- b; <- b c", "a:i64; b:f32 <- a; <- b a"),
        ("a:i64; b:i32 c:i32 <- a; d:i64 <- c b; <- d", None),
        ("a:i64; b:f32 <- a; c:i8 <- b; <- c", None),
        ("a:i64; b:f32 <- a; c:i8 <- b; d:i1 <-", "a:i64"),
        ("a:i64 <- b; b:f32 <- a; <- a", None),
        ("a:i64 <- b; b:f32 <- a; c:i8 <- a; d:i1; e:i64 <- d; f:i1 <- a; <- c e f", None),
        ("a:i64 <- a; b:i1", "b:i1"),
    ],
    ids=[
        "chain",
        "1:N",
        "live-middle",
        "swapped",
        "no-round-trip",
        "dead",
        "cycle",
        "off-a-cycle",
        "dead-cycle",
    ],
)
def test_reconcile(before, after):
    expected = program(*(after or before).split(";"))
    assert canonical(reconciled(program(*before.split(";")))) == canonical(expected)


def random_graph(dice):
    types = dice.sample(["i1", "i32", "i64", "f32"], dice.randint(2, 4))
    groups, lines = [], []
    for number in range(dice.randint(3, 14)):
        results = [f"v{number}_{index}" for index in range(dice.choice([1, 1, 1, 2]))]
        line = " ".join(f"{result}:{dice.choice(types)}" for result in results)
        if groups and dice.random() < 0.85:
            mixed = dice.choices(sum(groups, []), k=dice.randint(0, 2))  # noqa: RUF017
            line += " <- " + " ".join(dice.choice(groups[-2:]) if dice.random() < 0.85 else mixed)
        groups.append(results)
        lines.append(line)
    return program(*lines, *(f"<- {dice.choice(g)}" for g in groups if dice.random() < 0.4))


@pytest.mark.parametrize("count", [100, pytest.param(1000, marks=pytest.mark.conformance)])
def test_mlir_gives_the_same_on_random_acyclic_graphs(tool, count):
    """MLIR goes by pointer order, so on a few graphs it takes several runs to hear ours."""
    dice = random.Random(count)
    unmatched = {text: canonical(reconciled(text)) for text in map(random_graph, [dice] * count)}
    options = "--allow-unregistered-dialect --split-input-file --mlir-print-op-generic"
    command = [tool("mlir-opt-22"), *options.split(), "--reconcile-unrealized-casts"]
    for copies in [1] + [20] * 30:
        texts = list(unmatched) * copies
        if not texts:
            break
        done = subprocess.run(
            command, input="// -----\n".join(texts), capture_output=True, text=True, check=True
        )
        for text, answer in zip(texts, done.stdout.split("// -----"), strict=True):
            if text in unmatched and canonical(answer) == unmatched[text]:
                del unmatched[text]
    assert list(unmatched) == []
