"""Run cases on toycomp's driver: one case a line on stdin, one result a line on stdout.

FORMAT.md defines both. Only the public API of `toycomp.conversion` is used.
"""

import json
import sys
from typing import NamedTuple

from xdsl.dialects import func
from xdsl.dialects.builtin import FileLineColLoc, IntAttr, ModuleOp, StringAttr

from tests.conformance.actions import DataPattern, new_op, parse_type
from tests.conformance.compare import op_name, parse, printed
from toycomp import conversion
from toycomp.conversion import (
    CANNOT_CONVERT,
    ConversionConfig,
    ConversionError,
    ConversionPattern,
    ConversionTarget,
    TypeConverter,
)

STOCK = {
    "stock_func": conversion.populate_function_op_interface_type_conversion_pattern,
    "stock_call": conversion.populate_call_op_type_conversion_pattern,
    "stock_return": conversion.populate_return_op_type_conversion_pattern,
    "stock_branch": conversion.populate_branch_op_interface_type_conversion_pattern,
    "stock_cf": conversion.populate_cf_structural_type_conversions,
    "stock_scf": conversion.populate_scf_structural_type_conversions,
}
MODES = {
    "partial": conversion.apply_partial_conversion,
    "full": conversion.apply_full_conversion,
    "analysis": conversion.apply_analysis_conversion,
}


class Built(NamedTuple):
    module: ModuleOp
    target: ConversionTarget
    patterns: list[ConversionPattern]
    config: ConversionConfig
    mode: str


def build(case):
    """The objects that a case describes, made afresh."""
    converter = make_converter(case["converter"])
    options = dict(case["config"])
    return Built(
        numbered(parse(case["ir"])),
        make_target(case["target"], converter),
        [pattern for spec in case["patterns"] for pattern in make_patterns(spec, converter)],
        ConversionConfig(folding_mode=options.pop("folding"), **options),
        case["mode"],
    )


def numbered(module):
    """Op ids travel in locations, so that new ops and diagnostics inherit them."""
    for number, op in enumerate(module.walk()):
        op.location = FileLineColLoc(StringAttr("op"), IntAttr(number), IntAttr(0))
        for region in op.regions:
            for block in region.blocks:
                for argument in block.args:
                    argument.location = op.location
    return module


def id_of(located):
    return located.location.line.data if isinstance(located.location, FileLineColLoc) else None


def make_converter(spec):
    def rule(old, new):
        answer = CANNOT_CONVERT if new is None else [parse_type(type_) for type_ in new]
        return lambda type_: answer if type_ == parse_type(old) else None

    def source(name):
        return lambda b, type_, inputs: name and b.insert(new_op(name, inputs, [type_])).results[0]

    def target(name):
        return lambda b, types, inputs: name and b.insert(new_op(name, inputs, types)).results

    converter = TypeConverter()
    if spec["identity"]:
        converter.add_conversion(lambda type_: type_)
    for entry in spec["rules"]:
        converter.add_conversion(rule(entry["from"], entry["to"]))
    for name in spec["source"]:
        converter.add_source_materialization(source(name))
    for name in spec["target"]:
        converter.add_target_materialization(target(name), one_to_n=True)
    return converter


def predicates(converter):
    def signature_legal(op):
        if isinstance(op, func.FuncOp) and not converter.is_signature_legal(op.function_type):
            return False
        return converter.is_legal(op)

    return {
        "always": lambda op: True,
        "never": lambda op: False,
        "abstain": lambda op: None,
        "marked": lambda op: "marked" in op.attributes,
        "marked_or_abstain": lambda op: "marked" in op.attributes or None,
        "operands_legal": lambda op: converter.is_legal(op.operand_types),
        "types_legal": converter.is_legal,
        "signature_legal": signature_legal,
        "regions_legal": lambda op: (
            signature_legal(op) and all(map(converter.is_legal, op.regions))
        ),
    }


def make_target(rules, converter):
    target, named = ConversionTarget(), predicates(converter)
    for rule in rules:
        match rule:
            case {"on": "stock_scf"}:
                conversion.populate_scf_structural_type_conversion_target(converter, target)
            case {"on": "unknown", "predicate": predicate}:
                target.mark_unknown_op_dynamically_legal(named[predicate])
            case {"on": on, "action": "dynamic", "predicate": predicate}:
                getattr(target, f"add_dynamically_legal_{on}")(rule["name"], named[predicate])
            case _:
                getattr(target, f"add_{rule['action']}_{rule['on']}")(rule["name"])
        if rule.get("recursive"):
            target.mark_op_recursively_legal(rule["name"])
    return target


def make_patterns(spec, converter):
    patterns = []
    if populate := STOCK.get(spec["action"]):
        populate(patterns, converter, benefit=spec["benefit"])
    else:
        patterns.append(DataPattern(spec, converter))
    for pattern in patterns:
        pattern.name = spec["name"]
    return patterns


def run_case(case):
    module, target, patterns, config, mode = build(case)
    echoed = {"id": case["id"], "features": case.get("features", [])}
    try:
        result = MODES[mode](module, target, patterns, config)
    except ConversionError as error:
        return {**echoed, "status": "undefined", "reason": "misuse", "detail": str(error)}
    return {
        **echoed,
        "status": "ok",
        "success": result.success,
        "ir": printed(module),
        "diagnostics": [
            {
                "severity": "error",
                "message": error.message,
                "op": id_of(error),
                "notes": [note.message for note in error.notes],
            }
            for error in result.diagnostics
        ],
        "attempts": [
            [attempt.name, op_name(attempt.op), id_of(attempt.op), attempt.outcome.value]
            for attempt in result.trace.all_attempts()
            if attempt.pattern is not None and attempt.outcome != "skipped"
        ],
        "unlegalized": sorted(map(id_of, result.unlegalized_ops)),
        "legalizable": sorted(map(id_of, result.legalizable_ops)),
    }


def main():
    for line in sys.stdin:
        if line.strip():
            record = json.loads(line)
            print(json.dumps(run_case(record.get("case", record))), flush=True)


if __name__ == "__main__":
    main()
