"""Laws that hold for every conversion, tried on the conformance generator's cases."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conformance import generate
from tests.conformance.replay import MODES, build
from toycomp.conversion import apply_analysis_conversion, apply_full_conversion

cases = st.builds(
    generate.make_case, st.just("properties"), st.integers(0, 10**9), extended=st.booleans()
)


def anatomy(module):
    """The very objects, not just equal ones, with every value's users."""
    blocks = list(module.walk_blocks())
    values = [*(a for b in blocks for a in b.args), *(r for o in module.walk() for r in o.results)]
    return (
        str(module),
        [(op, op.parent, tuple(op.operands), tuple(op.successors)) for op in module.walk()],
        [(thing, {(use.operation, use.index) for use in thing.uses}) for thing in blocks + values],
    )


@settings(max_examples=200)
@given(cases)
def test_a_failed_legalization_restores_the_input_exactly(case):
    case["ir"] = case["ir"].replace("\n}) : () -> ()\n", '\n"z.last"() : () -> ()\n}) : () -> ()\n')
    module, target, patterns, config, _ = build(case)
    target.add_illegal_op("z.last")
    before = anatomy(module)
    config = replace(config, allow_pattern_rollback=True)
    result = apply_full_conversion(module, target, patterns, config)
    assert result.diagnostics[0].message.startswith("failed to legalize operation")
    assert anatomy(module) == before


@settings(max_examples=100)
@given(cases)
def test_the_same_input_gives_the_same_result_and_trace(case):
    def outcome():
        *arguments, mode = build(case)
        result = MODES[mode](*arguments)
        return str(result.module), str(result.trace), [str(error) for error in result.diagnostics]

    assert outcome() == outcome()


@given(cases)
def test_an_analysis_changes_nothing(case):
    module, target, patterns, config, _ = build(case)
    before = anatomy(module)
    apply_analysis_conversion(module, target, patterns, config)
    assert anatomy(module) == before
