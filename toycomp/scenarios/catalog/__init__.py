"""The scenarios of the course, one in each file. A file is imported when it is first needed."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from toycomp.scenarios.scenario import Scenario
from toycomp.scenarios.switches import quoted

NAMES = (
    "still_live",
    "silent_rollback",
    "pattern_cycle",
    "ignored_adaptor",
    "missing_target_materialization",
    "return_type",
    "return_type_by_pattern",
    "return_type_by_pass",
    "unconverted_region",
    "loop_to_spirv",
    "one_to_many",
    "transpose_left_behind",
    "wrong_order",
    "index_width",
)


class _Catalog(Mapping[str, Scenario]):
    def __getitem__(self, name: str) -> Scenario:
        if name not in NAMES:
            raise KeyError(f"There is no scenario {name!r}. The scenarios are {quoted(NAMES)}.")
        return import_module(f"{__name__}.{name}").scenario

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)

    def __repr__(self) -> str:
        return "\n".join(f"{name:32}{scenario.title}" for name, scenario in self.items())


SCENARIOS: Mapping[str, Scenario] = _Catalog()
