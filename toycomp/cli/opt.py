"""`toycomp opt`: xDSL's opt tool, with our parser, verifier, dialects and passes."""

from __future__ import annotations

import argparse
import sys
import time
from contextlib import redirect_stdout
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import IO

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass, PassPipeline
from xdsl.targets import get_all_targets
from xdsl.utils.exceptions import ArgSpecParseError
from xdsl.xdsl_opt_main import xDSLOptMain

from toycomp import ir
from toycomp.cli.compiling import display_name, with_source
from toycomp.conversion import ConversionConfig
from toycomp.dialects import new_context
from toycomp.lowerings import PASSES, ConversionPass, PassFailure, parse_pipeline
from toycomp.lowerings.pipeline import guarded
from toycomp.report.graph import CAST
from toycomp.report.source import UnusableInput


class Opt(xDSLOptMain):
    source = ""

    def register_all_dialects(self) -> None:
        self.ctx = new_context()

    def register_all_frontends(self) -> None:
        self.available_frontends["mlir"] = lambda chunk: self.parse_chunk(chunk, "mlir")

    def register_all_targets(self) -> None:
        """xDSL's other targets are for its own back ends."""
        self.available_targets["mlir"] = get_all_targets()["mlir"]

    def register_all_passes(self) -> None:
        """These are for `--help`. `parse_pipeline` knows xDSL's passes as well."""
        for name in PASSES:
            self.register_pass(name, partial(PASSES.__getitem__, name))

    def register_all_arguments(self, arg_parser: argparse.ArgumentParser) -> None:
        arg_parser.prog = "toycomp opt"
        super().register_all_arguments(arg_parser)
        arg_parser.add_argument(
            "--trace",
            action="store_true",
            help="Print every decision of each conversion to standard error.",
        )
        arg_parser.add_argument(
            "--no-build-materializations",
            action="store_true",
            help="Turn buildMaterializations off: casts stay in the IR, and none is an error.",
        )

    def setup_pipeline(self) -> None:
        """That waits for `run_on`, where a mistake in the pipeline gets a message."""

    def get_input_name(self) -> str:
        return display_name(self.args.input_file or "-")

    def get_input_stream(self) -> tuple[IO[bytes], str]:
        return BytesIO(self.source.encode()), "mlir"

    def parse_chunk(self, chunk: IO[bytes], file_extension: str, start_offset: int = 0) -> ModuleOp:
        text = "\n" * start_offset + chunk.read().decode()
        try:
            module = ir.parse(text, self.ctx, self.get_input_name())
        except ir.IRError as error:
            if "is not registered" in error.cause:
                error.cause += "; if that is meant, add --allow-unregistered-dialect"
            raise
        where = ir.position(module)
        if self.args.no_implicit_module and not (where and where.line):
            raise ir.IRError("expected one 'builtin.module' around the whole input", where)
        return module

    def apply_passes(self, prog: ModuleOp) -> None:
        self.verify(prog)
        for each in self.pipeline.passes:
            start = time.perf_counter()
            with guarded(each, prog):
                self.apply_pass(each, prog)
            if self.args.time_passes:
                _log(f"{each.name} took {time.perf_counter() - start:.3f} s")
            if self.args.print_between_passes:
                _log(f"// -----// IR Dump After {each.name} //----- //\n{ir.Listing(prog)}\n")
        if self.pipeline.passes:
            self.verify(prog)
            if self.pipeline.passes[-1].name == "reconcile-unrealized-casts":
                _mention_casts(prog)

    def apply_pass(self, each: ModulePass, module: ModuleOp) -> None:
        if not isinstance(each, ConversionPass):
            each.apply(self.ctx, module)
            return
        config = ConversionConfig(build_materializations=not self.args.no_build_materializations)
        result = each.convert(module, config)
        if self.args.trace:
            _log(f"// -----// Trace of {each.name} //----- //\n{result.trace}\n")
        if not result.success:
            raise PassFailure(each.name, result)

    def verify(self, module: ModuleOp) -> None:
        if not self.args.disable_verify:
            ir.verify(module)

    def output_resulting_program(self, prog: ModuleOp) -> str:
        if self.args.syntax_highlight:
            return super().output_resulting_program(prog)
        printer = ir.ExactPrinter(text := StringIO(), self.args.print_op_generic)
        printer.print_debuginfo = self.args.print_debuginfo
        printer.print_properties_as_attributes = self.args.print_no_properties
        printer.print_op(prog)
        printer.print_metadata(self.ctx.loaded_dialects)
        return text.getvalue() + "\n"

    def run_on(self, source: str) -> None:
        self.source = source
        self.pipeline = PassPipeline(parse_pipeline(self.args.passes))
        self.args.verify_diagnostics |= self.args.parsing_diagnostics
        # xDSL would empty the output file first, even if it is the input or a pass then fails.
        path, self.args.output_file = self.args.output_file, None
        if path in (None, "-"):
            self.run()
            return
        with redirect_stdout(StringIO()) as text:
            self.run()
        try:
            Path(path).write_text(text.getvalue(), encoding="utf-8")
        except OSError as error:
            raise UnusableInput(f"cannot write {path}: {error.strerror}") from None


def _mention_casts(module: ModuleOp) -> None:
    """MLIR 22 would say nothing, and leave the complaint to mlir-translate."""
    if count := sum(op.name == CAST for op in module.walk()):
        _log(f"warning: casts left: {count}; `toycomp explain` on the output tells why")


def _log(text: str) -> None:
    print(text, file=sys.stderr)


def main(argv: list[str]) -> int:
    try:
        opt = Opt("Run passes on a file of IR. xDSL's own passes work too.", argv)
    except ArgSpecParseError as error:  # From -t or -f.
        _log(f"toycomp opt: error: {error}")
        return 2
    return with_source("opt", opt.args.input_file or "-", opt.run_on)
