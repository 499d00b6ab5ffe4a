"""compare.py accepts what it should and rejects what it should."""

import contextlib
import copy
import json

import pytest
from xdsl.dialects import builtin
from xdsl.rewriter import Rewriter

from tests.conformance import compare
from tests.conformance.record import corpus


@pytest.fixture(scope="module")
def results():
    return [record["expected"] for record in corpus("dev")]


@pytest.fixture
def exit_status(tmp_path):
    def run(expected, actual, *options):
        paths = [tmp_path / "expected.jsonl", tmp_path / "actual.jsonl"]
        for path, results in zip(paths, (expected, actual), strict=True):
            path.write_text("".join(json.dumps(result) + "\n" for result in results))
        return compare.main([*map(str, paths), *options])

    return run


@contextlib.contextmanager
def editing(result):
    module = compare.parse(result["ir"])
    yield list(module.walk())[1:]
    result["ir"] = compare.printed(module)


def round_trip(result):
    """Parse and print with xDSL, renaming every value; blame another allowed cast."""
    with editing(result) as ops:
        for op in ops:
            arguments = [a for region in op.regions for block in region.blocks for a in block.args]
            for value in [*op.results, *arguments]:
                value.name_hint = "renamed"
    if "error_any_of" in result:
        compare.first_error(result)["message"] = result["error_any_of"][-1]


# A mutation raises StopIteration or LookupError where it does not apply.


def flip_verdict(result):
    result["success"] = not result["success"]


def swap_operands(result):
    with editing(result) as ops:
        op = next(o for o in ops if len(o.operands) == 2 and o.operands[0] is not o.operands[1])
        op.operands = [op.operands[1], op.operands[0]]


def swap_successors(result):
    with editing(result) as ops:
        op = next(o for o in ops if len(o.successors) == 2)
        op.successors = [op.successors[1], op.successors[0]]


def change_type(result):
    with editing(result) as ops:
        Rewriter.replace_value_with_new_type(
            next(o for o in ops if o.results).results[0], builtin.f16
        )


def sink_cast(result):
    with editing(result) as ops:
        cast = next(
            o
            for o in ops
            if o.name == compare.CAST
            and o.next_op
            and compare.op_name(o.next_op) != o.name
            and "m." not in compare.op_name(o.next_op)
        )
        following = cast.next_op
        cast.detach()
        following.parent.insert_op_after(cast, following)


def add_attribute(result):
    with editing(result) as ops:
        ops[0].attributes["extra"] = builtin.UnitAttr()


def unbuild_after_success(result):
    name = next(n for n in ("m.source", "m.target") if n in result["ir"] and result["success"])
    result["ir"] = result["ir"].replace(name, compare.CAST)


def garble_ir(result):
    result["ir"] = result["ir"][:-9]


def reword_error(result):
    result["diagnostics"][0]["message"] += "."


def drop_error(result):
    del result["diagnostics"][0]


def drop_note(result):
    result["diagnostics"][0]["notes"].pop()


def blame_other_op(result):
    next(d for d in result["diagnostics"] if "error_any_of" not in result)["op"] += 1


def swap_attempts(result):
    attempts = result["attempts"]
    attempts.insert(0, attempts.pop(next(i for i, a in enumerate(attempts) if a != attempts[0])))


def hide_rollback(result):
    next(a for a in result["attempts"] if a[3] == "rolled_back")[3] = "no_match"


def drop_unlegalized(result):
    result["unlegalized"].pop()


def drop_legalizable(result):
    result["legalizable"].pop()


MUTATIONS = {
    "verdict": [flip_verdict],
    "ir": [
        swap_operands,
        swap_successors,
        change_type,
        sink_cast,
        add_attribute,
        unbuild_after_success,
        garble_ir,
    ],
    "error": [reword_error, drop_error, drop_note, blame_other_op],
    "attempts": [swap_attempts, hide_rollback],
    "op_sets": [drop_unlegalized, drop_legalizable],
}


def changed(results, change, limit=None):
    pairs = []
    for result in results:
        copied = copy.deepcopy(result)
        with contextlib.suppress(StopIteration, LookupError):
            change(copied)
            pairs.append((result, copied))
        if len(pairs) == limit:
            break
    return pairs


def test_names_and_spacing_do_not_count(results):
    for pair in changed(results, round_trip, limit=60):
        assert compare.disagreements(*pair) == {}


@pytest.mark.parametrize(
    ("level", "mutate"), [(level, mutate) for level in MUTATIONS for mutate in MUTATIONS[level]]
)
def test_a_mutation_is_caught_at_its_level_alone(results, level, mutate):
    caught = [list(compare.disagreements(*pair)) for pair in changed(results, mutate, limit=5)]
    assert caught == [[level]] * 5


def test_exit_status(results, exit_status):
    ten = results[:10]
    one_wrong = [changed(ten, flip_verdict)[0][1], *ten[1:]]
    assert exit_status(ten, ten) == 0
    assert exit_status(ten, one_wrong) == 1
    assert exit_status(ten, ten[1:]) == 1
    assert exit_status(ten, one_wrong, "--min", "0.9") == 0
    assert exit_status(ten, one_wrong, "--min", "0.95") == 1


def test_no_cases_and_repeated_ids_are_bad_input(results, exit_status):
    for expected, actual in ([], results[:1]), (results[:1], results[:1] * 2):
        with pytest.raises(SystemExit, match="2"):
            exit_status(expected, actual)
