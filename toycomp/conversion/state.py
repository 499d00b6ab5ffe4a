"""What the parts of the driver share while one conversion runs."""

from dataclasses import dataclass, field

from xdsl.ir import Block, Operation

from toycomp.conversion.config import ConversionConfig
from toycomp.conversion.journal import Journal
from toycomp.conversion.trace import Attempt, Cast, Moment, Trace, Visit


@dataclass(slots=True)
class State:
    config: ConversionConfig
    attempt: Attempt
    """The attempt whose pattern is running, or ran last."""
    trace: Trace = field(default_factory=Trace)
    journal: Journal = field(default_factory=Journal)
    gone: dict[Operation, Attempt] = field(default_factory=dict[Operation, Attempt])
    """The ops that were replaced or erased, with all inside them, and the attempt that did it.
    With rollback on, they are still in the IR."""
    erased_blocks: dict[Block, Attempt] = field(default_factory=dict[Block, Attempt])

    def tell(self, moment: Moment, subject: Visit | Attempt | Cast | None = None) -> None:
        if self.config.listener:
            self.config.listener(moment, subject)
