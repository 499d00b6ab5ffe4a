"""A run as Python. What a notebook defined is referred to by name, so the code runs there."""

from __future__ import annotations

import inspect
import json
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from toycomp import conversion as api
from toycomp.conversion import ConversionPattern, TypeConverter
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


def as_python(run: Run) -> str:
    writer = _Writer(converter_names(run.conversion) if run.conversion else {})
    text = run.input.text or run.input.listing.text
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"').replace("\r", "\\r")
    body = [f'PROGRAM = """\\\n{escaped.rstrip()}\n"""', ""]
    program = "PROGRAM"
    classes = dict.fromkeys(type(op) for op in run.input.module.walk())
    if own := [cls for cls in classes if not cls.__module__.startswith(("xdsl.", "toycomp."))]:
        program = f"{writer.imported('toycomp.dialects', 'parse')}(PROGRAM, ops={writer.code(own)})"
    if run.conversion:
        body += writer.conversion(run.conversion)
        mode = writer.code(run.conversion.mode)
        record = writer.imported("toycomp.scenarios", "record")
        body.append(f"run = {record}({program}, target, patterns, config, mode={mode})")
    else:
        passes = [writer.call(type(each), **changed_fields(each)) for each in run.plan]
        body += ["passes = [", *(f"    {each}," for each in passes), "]"]
        record = writer.imported("toycomp.scenarios", "record_pipeline")
        goal = writer.call(type(run.goal), only=run.goal.only) if run.goal.only else "None"
        body.append(f"run = {record}({program}, passes, {goal})")
    if writer.has_gaps:
        body.insert(0, "# PLACEHOLDER: each `...` stands for code that has no name to call it by.")
    imports = [_import(module, sorted(names)) for module, names in sorted(writer.imports.items())]
    return "\n".join([*imports, "", *body, ""])


def _is_found_by_name(value: Any) -> bool:
    name = getattr(value, "__qualname__", "")
    home = getattr(value, "__module__", "")
    in_notebook = home == "__main__" and name.isidentifier()
    return in_notebook or getattr(sys.modules.get(home), name, None) is value


def _import(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    one_each = "".join(f"    {name},\n" for name in names)
    return line if len(line) <= 88 else f"from {module} import (\n{one_each})"


class _Writer:
    def __init__(self, converters: dict[TypeConverter, str]):
        self.converters = converters
        self.imports: dict[str, set[str]] = {}
        self.has_gaps = False

    def conversion(self, conversion: Conversion) -> Iterator[str]:
        for converter, name in self.converters.items():
            yield f"{name} = {self.call(type(converter))}"
            if type(converter) is not TypeConverter:
                continue  # It adds its own rules.
            yield from (f"{name}.add_conversion({self.code(rule)})" for rule in converter.rules)
            for build, _ in converter.source_materializations:
                yield f"{name}.add_source_materialization({self.code(build)})"
            for build, one_to_n in converter.target_materializations:
                flag = ", one_to_n=True" if one_to_n else ""
                yield f"{name}.add_target_materialization({self.code(build)}{flag})"
            yield ""
        yield f"target = {self.call(api.ConversionTarget)}"
        for rule in target_rules(conversion):
            if isinstance(rule, TypeConverter):
                populate = self.code(api.populate_scf_structural_type_conversion_target)
                yield f"{populate}({self.code(rule)}, target)"
            else:
                yield self.rule(rule)
        yield "\npatterns = ["
        yield from (f"    {self.pattern(pattern)}," for pattern in conversion.patterns)
        yield "]"
        for index, pattern in enumerate(conversion.patterns):
            for name in ("root", "name", "generates", "one_to_n"):
                if (value := getattr(pattern, name)) != getattr(type(pattern), name, None):
                    yield f"patterns[{index}].{name} = {self.code(value)}"
        yield f"config = {self.call(api.ConversionConfig, **changed_fields(conversion.config))}"

    def rule(self, rule: Rule) -> str:
        if rule.scope == "unknown":
            method = "mark_unknown_op_dynamically_legal"
        elif rule.action == "recursive":
            method = "mark_op_recursively_legal"
        else:
            action = "dynamically_legal" if rule.action == "dynamic" else rule.action
            method = f"add_{action}_{rule.scope}"
        arguments = map(self.code, filter(None, [rule.name, rule.predicate]))
        return f"target.{method}({', '.join(arguments)})"

    def pattern(self, pattern: ConversionPattern) -> str:
        """Each parameter of the constructor is looked for among the pattern's attributes."""
        known = {"converter": pattern.type_converter, **vars(pattern)}
        arguments: list[str] = []
        for index, parameter in enumerate(inspect.signature(type(pattern)).parameters.values()):
            value = known.get(parameter.name)
            variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if value is None and parameter.default is parameter.empty and not variadic:
                value = known.get(parameter.name, ...)
            elif value is None or value == parameter.default:
                continue
            arguments.append(f"{parameter.name}=" * bool(index) + self.code(value))
        return f"{self.code(type(pattern))}({', '.join(arguments)})"

    def call(self, function: Any, **arguments: Any) -> str:
        listed = ", ".join(f"{name}={self.code(value)}" for name, value in arguments.items())
        return f"{self.code(function)}({listed})"

    def code(self, value: Any) -> str:
        """An expression for `value`. Where there is none, `...` marks the place."""
        match value:
            case str():
                return json.dumps(value, ensure_ascii=False)
            case None | int() | float():
                return repr(value)
            case list() | tuple():
                return f"[{', '.join(map(self.code, value))}]"
            case _ if value is keep_type:
                return "lambda type: type"
            case _ if value is api.ANY_OP:
                return self.imported("toycomp.conversion", "ANY_OP")
            case TypeConverter() if value in self.converters:
                return self.converters[value]
            case partial() if not value.keywords:
                arguments = ", ".join(map(self.code, (value.func, *value.args)))
                return f"{self.imported('functools', 'partial')}({arguments})"
            case _ if inspect.ismethod(value) and isinstance(value.__self__, TypeConverter):
                return f"{self.code(value.__self__)}.{value.__name__}"
            case _ if _is_found_by_name(value):
                return self.imported(value.__module__, value.__name__)
            case _:
                source = lambda_source(value)
                self.has_gaps |= source is None
                return source or "..."

    def imported(self, module: str, name: str) -> str:
        for package in ("toycomp.conversion", "toycomp.scenarios"):
            if module.startswith(package) and name in import_module(package).__all__:
                module = package
        if module != "__main__":
            self.imports.setdefault(module, set()).add(name)
        return name
