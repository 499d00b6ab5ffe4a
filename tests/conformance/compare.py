"""Compare an implementation's results with the oracle's (see FORMAT.md).

EXPECTED holds oracle results or a recorded corpus; ACTUAL holds results.
Either may be gzipped. Exit status: 0 enough cases agree, 1 too few, 2 bad input.
"""

import argparse
import gzip
import io
import json
import sys
from collections import defaultdict

from xdsl.context import Context
from xdsl.dialects import builtin, cf, func, scf
from xdsl.parser import Parser
from xdsl.printer import Printer

from tests.conformance.programs import CAST

# xDSL's holder for an unregistered op's name, and a marker that MLIR leaves on
# its casts when a conversion without rollback fails.
IGNORED_ATTRIBUTES = {"op_name__", "__pure_type_conversion__"}

CONTEXT = Context(allow_unregistered=True)
for dialect in (builtin.Builtin, func.Func, cf.Cf, scf.Scf):
    CONTEXT.load_dialect(dialect)


def parse(text):
    return Parser(CONTEXT, text).parse_module()


def printed(module):
    stream = io.StringIO()
    Printer(stream=stream, print_generic_format=True).print_op(module)
    return stream.getvalue()


def op_name(op):
    return op.op_name.data if isinstance(op, builtin.UnregisteredOp) else op.name


def canonical(text, unbuild=False):
    """The module as nested tuples, with values and blocks numbered by position.

    With `unbuild`, ops built by materializations read as the casts they replaced.
    """
    numbers = {}
    ignored = IGNORED_ATTRIBUTES | {"__kind__"} if unbuild else IGNORED_ATTRIBUTES

    def number(thing):
        return numbers.setdefault(thing, len(numbers))

    def define(values):
        return tuple((number(value), str(value.type)) for value in values)

    def of_block(block):
        return number(block), define(block.args), tuple(map(of_op, block.ops))

    def of_op(op):
        name = op_name(op)
        attributes = [*op.properties.items(), *op.attributes.items()]
        return (
            CAST if unbuild and name.startswith("m.") else name,
            define(op.results),
            tuple(map(number, op.operands)),
            tuple(map(number, op.successors)),
            tuple(sorted((k, str(v)) for k, v in attributes if k not in ignored)),
            tuple(tuple(map(of_block, region.blocks)) for region in op.regions),
        )

    return of_op(parse(text))


def first_error(result):
    return next((d for d in result["diagnostics"] if d["severity"] == "error"), None)


def same_verdict(expected, actual):
    return actual["success"] is expected["success"]


def same_ir(expected, actual):
    unbuild = "error_any_of" in expected
    return canonical(expected["ir"], unbuild) == canonical(actual["ir"], unbuild)


def same_error(expected, actual):
    want, got = first_error(expected), first_error(actual)
    if want is None or got is None:
        return want is got
    kinds = [[note.partition(":")[0] for note in error["notes"]] for error in (want, got)]
    if kinds[0] != kinds[1]:
        return False
    if "error_any_of" in expected:
        return got["message"] in expected["error_any_of"]
    return (got["message"], got["op"]) == (want["message"], want["op"])


def same_attempts(expected, actual):
    return actual["attempts"] == expected["attempts"]


def same_op_sets(expected, actual):
    return all(sorted(actual[key]) == expected[key] for key in ("unlegalized", "legalizable"))


LEVELS = {
    "verdict": same_verdict,
    "ir": same_ir,
    "error": same_error,
    "attempts": same_attempts,
    "op_sets": same_op_sets,
}


def disagreements(expected, actual):
    """Map each level on which the two results differ to a short reason."""
    if actual is None or actual.get("status", "ok") != "ok":
        return dict.fromkeys(LEVELS, "no result")
    found = {}
    for level, same in LEVELS.items():
        try:
            if not same(expected, actual):
                found[level] = "differs"
        except Exception as error:  # A missing field or unparsable IR is a disagreement.
            found[level] = f"unreadable: {type(error).__name__}"
    return found


def outcomes(result):
    """Name what happened in an oracle result: its outcome, then any rollback."""
    if "error_any_of" in result:
        outcome = "failed_materialization"
    elif not result["success"]:
        outcome = "failed_to_legalize"
    elif "analysis" in result.get("features", ()):
        outcome = "analysis_done"
    elif CAST in result["ir"]:
        outcome = "success_with_casts"
    elif '"m.' in result["ir"]:
        outcome = "success_materialized"
    else:
        outcome = "success_clean"
    rolled_back = any(attempt[3] == "rolled_back" for attempt in result["attempts"])
    return [outcome] + ["rollback_happened"] * rolled_back


def read_lines(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt") as file:
        return [json.loads(line) for line in file if line.strip()]


def read_results(path):
    results = {}
    for record in read_lines(path):
        result = record.get("expected", record)
        if result["id"] in results:
            raise ValueError(f"{path}: id {result['id']} appears twice")
        results[result["id"]] = result
    return results


def print_table(expected, differences):
    groups = defaultdict(list)
    for id_, result in expected.items():
        for tag in ["ALL", *(f"={o}" for o in outcomes(result)), *result.get("features", ())]:
            groups[tag].append(differences[id_])
    print("Cases that agree, by outcome (=) and by feature:")
    print(f"{'':26}" + "".join(f"{title:>10}" for title in ["cases", *LEVELS, "together"]))
    for tag in sorted(groups, key=lambda tag: (tag == "ALL", tag)):
        found = groups[tag]
        agree = [sum(level not in f for f in found) for level in LEVELS]
        row = [len(found), *agree, sum(not f for f in found)]
        print(f"{tag:26}" + "".join(f"{count:10}" for count in row))


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("expected")
    parser.add_argument("actual")
    parser.add_argument(
        "--min",
        type=float,
        default=1.0,
        metavar="RATE",
        help="share of cases, 0 to 1, that must agree on all levels (default 1)",
    )
    parser.add_argument(
        "--show",
        type=int,
        default=10,
        metavar="N",
        help="name the first N cases that disagree (default 10)",
    )
    args = parser.parse_args(argv)
    if not 0 <= args.min <= 1:
        parser.error("--min must be between 0 and 1")
    try:
        expected = {i: r for i, r in read_results(args.expected).items() if r["status"] == "ok"}
        actual = read_results(args.actual)
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read results: {error!r}")
    if not expected:
        parser.error("EXPECTED holds no defined case")

    differences = {i: disagreements(result, actual.get(i)) for i, result in expected.items()}
    wrong = [i for i, found in differences.items() if found]
    for id_ in wrong[: args.show]:
        print(f"{id_}: " + ", ".join(f"{level} ({why})" for level, why in differences[id_].items()))
    print_table(expected, differences)
    agree, total = len(expected) - len(wrong), len(expected)
    print(f"agree on all levels: {agree}/{total} = {agree / total:.4f}")
    return 0 if agree / total >= args.min else 1


if __name__ == "__main__":
    sys.exit(main())
