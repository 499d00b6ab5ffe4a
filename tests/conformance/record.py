"""Record a corpus: the first COUNT defined cases of a seed, with the oracle's results."""

import gzip
import itertools
import json
import subprocess
from collections import Counter
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests.conformance.compare import outcomes, read_lines
from tests.conformance.cpp import HERE, built
from tests.conformance.generate import argument_parser, make_case


@cache
def corpus(name):
    """The records of `dev` or `extended`."""
    return read_lines(HERE / f"{name}.jsonl.gz")


@contextmanager
def oracle():
    """A function from a case to what real MLIR makes of it."""
    pipe = subprocess.PIPE
    with subprocess.Popen([built("oracle")], stdin=pipe, stdout=pipe, text=True) as process:

        def run_case(case):
            print(json.dumps(case), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run_case


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("output", type=Path, help="a .jsonl.gz file")
    args = parser.parse_args()

    lines, tally = [], Counter()
    with oracle() as run_case:
        for number in itertools.count():
            if len(lines) >= args.count:
                break
            case = make_case(args.seed, number, args.extended)
            result = run_case(case)
            if result.get("reason") == "bad_case":
                raise SystemExit(f"{case['id']}: {result['detail']}")
            if result["status"] != "ok":
                tally[f"left out: {result['reason']}"] += 1
                continue
            tally.update(outcomes(result))
            lines.append(json.dumps({"case": case, "expected": result}) + "\n")
    args.output.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    for name, count in sorted(tally.items()):
        print(f"{count:6} {name}")


if __name__ == "__main__":
    main()
