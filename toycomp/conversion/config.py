"""The options of a conversion."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from toycomp.conversion.errors import ConversionError
from toycomp.conversion.trace import Attempt, Cast, Moment, Visit

FoldingMode = Literal["before", "after", "never"]
Listener = Callable[[Moment, Visit | Attempt | Cast | None], None]


@dataclass(frozen=True, kw_only=True)
class ConversionConfig:
    build_materializations: bool = True
    """Hand each cast that is still needed to the converter's callbacks, and fail if none builds
    it. Turned off, the casts stay in the IR, where you can look at them."""

    allow_pattern_rollback: bool = True
    """Put replacements off until the end, so that any attempt can be undone. Turned off, they
    happen at once, and a pattern whose output cannot be legalized ends the conversion."""

    folding_mode: FoldingMode = "before"
    """Whether an op that is not legal is folded before its patterns are tried, after, or never."""

    attach_debug_materialization_kind: bool = False
    """Give each of the driver's casts the attribute `__kind__`: "source" or "target"."""

    listener: Listener | None = None
    """Called at each `Moment`, while the IR is as that moment left it."""

    def __post_init__(self) -> None:
        if self.folding_mode not in get_args(FoldingMode):
            raise ConversionError(
                f"folding_mode is 'before', 'after' or 'never', not {self.folding_mode!r}"
            )
