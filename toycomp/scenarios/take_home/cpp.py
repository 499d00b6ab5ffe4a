"""A run as C++ for MLIR 22. It compiles as it is; what was Python code is a marked placeholder."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from xdsl.passes import ModulePass

from toycomp import conversion as api
from toycomp.conversion import ConversionConfig, ConversionPattern, TypeConverter
from toycomp.conversion.names import name_of_op
from toycomp.conversion.pattern import OpInterface
from toycomp.conversion.target import Rule
from toycomp.scenarios.controls import keep_type
from toycomp.scenarios.stages import Conversion
from toycomp.scenarios.take_home.parts import (
    changed_fields,
    converter_names,
    lambda_source,
    target_rules,
)

if TYPE_CHECKING:
    from toycomp.scenarios.run import Run

_FUNC = "mlir/Dialect/Func/Transforms/FuncConversions.h"
_CF = "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
_SCF = "mlir/Dialect/SCF/Transforms/Patterns.h"
_STOCK: dict[tuple[type, ...], tuple[str, str]] = {
    (api.FunctionSignatureConversion,): (
        "populateFunctionOpInterfaceTypeConversionPattern({root}, patterns, {converter}{benefit});",
        _FUNC,
    ),
    (api.CallConversion,): (
        "populateCallOpTypeConversionPattern(patterns, {converter}{benefit});",
        _FUNC,
    ),
    (api.ReturnConversion,): (
        "populateReturnOpTypeConversionPattern(patterns, {converter}{benefit});",
        _FUNC,
    ),
    (api.BranchOperandsConversion,): (
        "populateBranchOpInterfaceTypeConversionPattern(patterns, {converter}, nullptr{benefit});",
        _FUNC,
    ),
    (api.BranchConversion, api.ConditionalBranchConversion, api.SwitchConversion): (
        "cf::populateCFStructuralTypeConversions({converter}, patterns{benefit});",
        _CF,
    ),
    (
        *(api.ForConversion, api.IfConversion, api.YieldConversion),
        *(api.WhileConversion, api.ConditionConversion, api.IndexSwitchConversion),
    ): ("scf::populateSCFStructuralTypeConversions({converter}, patterns{benefit});", _SCF),
}
"""The call that adds MLIR's own patterns, and its header."""

_PATTERN = """\
struct {name} : ConversionPattern {{
  {name}({parameter}MLIRContext *context)
      : ConversionPattern({argument}{root}, {benefit}, context) {{}}

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<{operand}> operands,
                                ConversionPatternRewriter &rewriter) const override {{
    // PLACEHOLDER: port {name}.match_and_rewrite
    return rewriter.notifyMatchFailure(op, "not ported yet");
  }}
}};
"""

_PIPELINE = """\
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

// Each pass has to be registered under its name. Put yours in the place of the toy compiler's.
LogicalResult convert(ModuleOp module) {{
  PassManager manager(module.getContext());
  const char *pipeline ={pipeline};
  if (failed(parsePassPipeline(pipeline, manager)))
    return failure();
  return manager.run(module);
}}
"""


def as_cpp(run: Run) -> str:
    if run.conversion:
        return _conversion(run.conversion)
    specs = [_pass_spec(each) for each in run.plan if isinstance(each, ModulePass)]
    pieces = [f"{spec}," for spec in specs[:-1]] + (specs[-1:] or [""])
    return _PIPELINE.format(pipeline="".join(f"\n      {_quoted(piece)}" for piece in pieces))


def _pass_spec(one: ModulePass) -> str:
    options = (
        f"{key.replace('_', '-')}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in changed_fields(one).items()
    )
    return one.name + f"{{{' '.join(options)}}}".removeprefix("{}")


def _conversion(conversion: Conversion) -> str:
    converters = converter_names(conversion)
    headers = {"mlir/IR/BuiltinOps.h", "mlir/Transforms/DialectConversion.h"}
    structs: dict[str, str] = {}
    body = ["MLIRContext *context = module.getContext();", ""]
    for converter, name in converters.items():
        body += [*_converter(converter, name), ""]
    body.append("ConversionTarget target(*context);")
    for rule in target_rules(conversion):
        if isinstance(rule, TypeConverter):
            headers.add(_SCF)
            body.append(
                f"scf::populateSCFStructuralTypeConversionTarget({converters[rule]}, target);"
            )
        else:
            body += _rule(rule, converters)
    body += ["", "RewritePatternSet patterns(context);"]
    for pattern in conversion.patterns:
        converter = pattern.type_converter and converters[pattern.type_converter]
        stock = next((each for kinds, each in _STOCK.items() if type(pattern) in kinds), None)
        if converter and stock:
            call, header = stock
            benefit = f", {pattern.benefit}" * (pattern.benefit != 1)
            headers.add(header)
            line = call.format(root=_root(pattern), converter=converter, benefit=benefit)
            body += [line] if line not in body else []
        else:
            name = _declare(pattern, structs)
            body.append(f"patterns.add<{name}>({f'{converter}, ' if converter else ''}context);")
    body += ["", *_config(conversion.config)]
    apply = f"apply{conversion.mode.capitalize()}Conversion"
    body.append(f"return {apply}(module, target, std::move(patterns), config);")
    if conversion.mode == "analysis":
        body[-1:-1] = [
            "DenseSet<Operation *> legalizable;",
            "config.legalizableOps = &legalizable;",
        ]
    return "\n".join(
        [
            *(f'#include "{header}"' for header in sorted(headers)),
            "\nusing namespace mlir;\n",
            *structs.values(),
            "LogicalResult convert(ModuleOp module) {",
            *(f"  {line}".rstrip() for line in body),
            "}\n",
        ]
    )


def _declare(pattern: ConversionPattern, structs: dict[str, str]) -> str:
    """Adds a struct for the pattern, under a name that no other struct has."""
    name = re.sub(r"\W|^(?=\d)", "_", pattern.name, flags=re.ASCII)
    while name in structs:
        name += "_"
    structs[name] = _PATTERN.format(
        name=name,
        parameter="const TypeConverter &converter, " if pattern.type_converter else "",
        argument="converter, " if pattern.type_converter else "",
        root=_root(pattern),
        benefit=pattern.benefit,
        operand="ValueRange" if pattern.one_to_n else "Value",
    )
    return name


def _root(pattern: ConversionPattern) -> str:
    root = pattern.root
    return "MatchAnyOpTypeTag()" if isinstance(root, OpInterface) else _quoted(name_of_op(root))


def _converter(converter: TypeConverter, name: str) -> Iterator[str]:
    yield f"TypeConverter {name};"
    for rule in converter.rules:
        if rule is keep_type or re.fullmatch(r"lambda (\w+): \1", lambda_source(rule) or ""):
            yield f"{name}.addConversion([](Type type) {{ return type; }});"
        else:
            head = f"{name}.addConversion([](Type type) -> std::optional<Type> {{"
            yield from _placeholder(head, rule, "std::nullopt")
    for kind, callbacks in [
        ("Source", converter.source_materializations),
        ("Target", converter.target_materializations),
    ]:
        for build, one_to_n in callbacks:
            type, result = ("TypeRange types", "SmallVector<Value>") if one_to_n else _ONE_TO_ONE
            yield f"{name}.add{kind}Materialization("
            head = f"    [](OpBuilder &builder, {type}, ValueRange inputs, Location loc) {{"
            yield from _placeholder(head, build, f"{result}()", indent="    ")


_ONE_TO_ONE = "Type type", "Value"


def _rule(rule: Rule, converters: dict[TypeConverter, str]) -> Iterator[str]:
    subject = _quoted(rule.name)
    if rule.scope == "op":
        subject = f"OperationName({subject}, context)"
    if rule.action in ("legal", "illegal"):
        yield f"target.add{rule.action.capitalize()}{rule.scope.capitalize()}({subject});"
        return
    if rule.predicate is None:
        yield f"target.markOpRecursivelyLegal({subject}, nullptr);"
        return
    if rule.scope == "unknown":
        start, end = "markUnknownOpDynamicallyLegal(", ""
    elif rule.scope == "dialect":
        start, end = "addDynamicallyLegalDialect(", f", {subject}"
    else:
        method = "addDynamicallyLegalOp" if rule.action == "dynamic" else "markOpRecursivelyLegal"
        start, end = f"{method}({subject}, ", ""
    head = f"target.{start}[&](Operation *op) {{"
    asked = next((name for each, name in converters.items() if rule.predicate == each.is_legal), "")
    if asked:
        yield from [head, f"  return {asked}.isLegal(op);", f"}}{end});"]
    else:
        yield from _placeholder(head, rule.predicate, "false", end)


def _config(config: ConversionConfig) -> Iterator[str]:
    yield "ConversionConfig config;"
    for field, value in changed_fields(config).items():
        member = re.sub(r"_(\w)", lambda match: match[1].upper(), field)
        if field == "folding_mode":
            value = {"after": "AfterPatterns", "never": "Never"}[value]
            yield f"config.{member} = DialectConversionFoldingMode::{value};"
        else:
            yield f"config.{member} = {json.dumps(value)};"


def _placeholder(
    head: str, function: Any, result: str, end: str = "", indent: str = ""
) -> list[str]:
    function = function.func if isinstance(function, partial) else function
    source = lambda_source(function) or getattr(function, "__name__", "function")
    lines = [f"  // PLACEHOLDER: port the Python `{source}`", f"  return {result};", f"}}{end});"]
    return [head, *(indent + line for line in lines)]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
