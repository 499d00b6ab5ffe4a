"""Write seeded random dialect-conversion cases (see FORMAT.md) as JSON Lines."""

import argparse
import json

from tests.conformance.extended import BOUNDS_RULE, ExtendedLowering, ExtendedProgram
from tests.conformance.lowerings import Lowering, make_converter
from tests.conformance.programs import NEW_TYPES, OLD_TYPES, Dice, Program


def make_case(seed, number, extended=False):
    """A case depends on nothing but these arguments."""
    dice = Dice(f"{seed}/{number}")
    old_types = dice.sample(OLD_TYPES, dice.choice([1, 2, 2, 3]))
    types = old_types * 2 + [dice.choice(NEW_TYPES)]
    program = (ExtendedProgram if extended else Program)(dice, types)
    mode = dice.pick({"partial": 6, "full": 3, "analysis": 1})
    config = {
        "build_materializations": not dice.chance(0.42, "no_build"),
        "allow_pattern_rollback": not dice.chance(0.25, "no_rollback"),
        "folding": dice.pick({"before": 6, "never": 3, "after": 1}),
    }
    converter = make_converter(dice, old_types)
    rollback = config["allow_pattern_rollback"]
    lowering = (ExtendedLowering if extended else Lowering)(dice, program, rollback)
    if extended:
        config["attach_debug_materialization_kind"] = dice.chance(0.3, "debug_kind")
        converter["rules"].append(BOUNDS_RULE)
    return {
        "id": f"{'x' if extended else 's'}{seed}-{number}",
        "features": sorted(dice.features | {mode}),
        "ir": program.text,
        "mode": mode,
        "config": config,
        "target": lowering.target,
        "converter": converter,
        "patterns": lowering.patterns,
    }


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--extended", action="store_true", help="add scf, remapping and inlining")
    return parser


def main():
    args = argument_parser(__doc__).parse_args()
    for number in range(args.count):
        print(json.dumps(make_case(args.seed, number, args.extended)))


if __name__ == "__main__":
    main()
