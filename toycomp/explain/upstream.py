"""Which upstream pass lowers which op. The facts are in `upstream.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

MAP_MEMREFS = "map-memref-spirv-storage-class"

_UNMAPPED_MEMREF = re.compile(r"memref<[^#<>]*>")
# `convert-vector-to-scf` takes these apart while they are on such vectors, and then no further.
_TOO_BIG_FOR_LLVM = {
    "vector.print": re.compile("vector<"),
    "vector.transfer_read": re.compile(r"vector<[\d\[\]]+x[\d\[]"),
    "vector.transfer_write": re.compile(r"vector<[\d\[\]]+x[\d\[]"),
}


class Lowering(NamedTuple):
    """An upstream pass, with the options that it needs for the job."""

    name: str
    options: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Lowering":
        name, _, options = text.removesuffix("}").partition("{")
        return cls(name, tuple(options.split()))

    @property
    def rank(self) -> int:
        """Sorting by this gives an order that works. Clean-up passes go last."""
        return ranks().get(self.name, len(ranks()))

    @property
    def anchor(self) -> str | None:
        """The op that the pass must be nested under, if it cannot run on the module."""
        return table()["anchors"].get(self.name)

    def __str__(self) -> str:
        return f"{self.name}{{{' '.join(self.options)}}}" if self.options else self.name


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def ranks() -> dict[str, int]:
    """The place of each known pass in an order that works."""
    return {name: rank for rank, name in enumerate(table()["order"])}


def _by_name(rows: dict[str, Any]) -> dict[str, Any]:
    return {name: value for names, value in rows.items() for name in names.split()}


@cache
def _rows(section: str, dialect: str) -> dict[str, list[str]]:
    known = section in ("tensors", "any", "llvm", "spirv")
    return _by_name(table()[section].get(dialect, {})) if known else {}


def lowerings_for(op_name: str, target: str | None = "llvm", types: str = "") -> list[Lowering]:
    """The passes that take this op a step towards `target`, best first.

    `types` is any text that holds the op's types: an `arith.addi` on tensors needs other passes
    than one on integers.
    """
    dialect, _, op = op_name.partition(".")
    rows = _rows("any", dialect)
    for each in reversed((target or "llvm").split(",")):
        rows = rows | _rows(each, dialect)
    if "tensor<" in types and rows.get(op) != []:
        rows = _rows("tensors", dialect) or rows
    row = rows.get(op, rows.get("*", []))
    if row and (first := first_for_types(op_name, target, types)):
        row = [first, *(text for text in row if text != first)]
    return [Lowering.parse(text) for text in row]


def first_for_types(op_name: str, target: str | None, types: str) -> str:
    """The pass that goes before the op's usual first choice, given its types; or nothing."""
    if "spirv" in (target or "").split(","):
        is_unmapped = op_name.startswith(("memref.", "func.")) and _UNMAPPED_MEMREF.search(types)
        return MAP_MEMREFS if is_unmapped else ""
    too_big = _TOO_BIG_FOR_LLVM.get(op_name)
    fits = too_big and types and "tensor<" not in types and not too_big.search(types)
    return "convert-vector-to-llvm" if fits else ""


def passes_for(op_name: str, target: str | None = "llvm", types: str = "") -> list[str]:
    """The bare names of `lowerings_for`. Empty if no upstream pass is known to help."""
    return [lowering.name for lowering in lowerings_for(op_name, target, types)]


def in_target(op_name: str, target: str) -> bool:
    """Whether the op may remain, as `omp.parallel` may in what is translated to LLVM IR.

    Here and above, a `target` is one dialect, or several with commas between.
    """
    dialects = target.split(",")
    also = (name for dialect in dialects for name in table()["accepted"].get(dialect, ()))
    accepted = (*dialects, "builtin.module", *also)
    return op_name in accepted or op_name.partition(".")[0] in accepted


def successor_of(pass_name: str) -> Lowering | None:
    """What does the work of a pass that upstream has renamed or removed."""
    text = _by_name(table()["successors"]).get(pass_name)
    return Lowering.parse(text) if text else None


def covered_by(pass_name: str) -> set[str]:
    """The conversions to LLVM for which the table offers this pass as an alternative."""
    rows = (row for dialect in table()["llvm"].values() for row in dialect.values())
    return {row[0] for row in rows if pass_name in row[1:]}
