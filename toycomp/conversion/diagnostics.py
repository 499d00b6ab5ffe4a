"""The driver's errors, in MLIR's words. Ops are printed with the names of the IR that is left."""

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Attribute, Operation

from toycomp.conversion import surgery
from toycomp.conversion.trace import Attempt, Cast, Edit
from toycomp.ir import op_name, position
from toycomp.ir.listing import Outline
from toycomp.ir.symbols import outermost


@dataclass(frozen=True)
class Note:
    message: str
    location: LocationAttr


@dataclass(frozen=True)
class Diagnostic:
    message: str
    location: LocationAttr
    op: Operation
    """What MLIR calls the current operation."""
    notes: tuple[Note, ...] = ()

    def render(self, source: str | None = None) -> str:
        """As `mlir-opt` prints it. Given the `source`, each new location shows its line."""
        lines: list[str] = []
        shown = None
        parts = [("error", self), *(("note", note) for note in self.notes)]
        for severity, part in parts:
            place = position(part.location)
            lines.append(f"{place or '<unknown>:0'}: {severity}: {part.message}")
            if source and place and place != shown:
                lines += place.excerpt(source)
            shown = place
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.render()


def failed_to_legalize(op: Operation, explicitly_illegal: bool) -> Diagnostic:
    message = f"failed to legalize operation '{op_name(op)}'"
    if explicitly_illegal:
        message += " that was explicitly marked illegal"
    return Diagnostic(message, op.location, op, (_current_operation(op, Outline(outermost(op))),))


def unresolved_materialization(cast: Cast) -> Diagnostic:
    op, listing = cast.op, Outline(outermost(cast.op))
    message = (
        f"failed to legalize unresolved materialization from {type_list(op.operand_types)} "
        f"to {type_list(op.result_types)} that remained live after conversion"
    )
    users = [user for result in op.results for user in surgery.users(result)]
    user = min(users, key=listing.line_of, default=op)
    live_user = _showing("see existing live user here", listing.op_text(user), user)
    return Diagnostic(message, op.location, op, (_current_operation(op, listing), live_user))


def aborted(attempt: Attempt) -> Diagnostic:
    """What MLIR says as it ends the process."""
    new, modified = (
        ", ".join(map(op_name, attempt.ops(edit))) for edit in (Edit.CREATED, Edit.UPDATED)
    )
    message = (
        f"pattern '{attempt.name}' produced IR that could not be legalized. "
        f"new ops: {{{new}}}, modified ops: {{{modified}}}"
    )
    if attempt.pattern is None:
        message = f"op '{op_name(attempt.op)}' folder rollback of IR modifications requested"
    return Diagnostic(message, attempt.op.location, attempt.op)


def use_after_erasure(user: Operation, cause: Attempt) -> Diagnostic:
    """Our own words: MLIR crashes here."""
    message = (
        f"'{op_name(user)}' still needs a value that pattern '{cause.name}' erased "
        f"when it ran on '{op_name(cause.op)}'"
    )
    return Diagnostic(
        message, user.location, user, (_current_operation(user, Outline(outermost(user))),)
    )


def type_list(types: Iterable[Attribute]) -> str:
    return "(" + ", ".join(f"'{type}'" for type in types) + ")"


def _current_operation(op: Operation, listing: Outline) -> Note:
    return _showing("see current operation", listing.op_text(op, generic=True), op)


def _showing(words: str, text: str, op: Operation) -> Note:
    return Note(f"{words}: \n{text}" if "\n" in text else f"{words}: {text}", op.location)
