"""Each surprise in DRIVER.md holds for real MLIR, and for our driver."""

import pytest

from tests.conformance.probes import PROBES, leaves, says, stuck
from tests.conformance.record import oracle
from tests.conformance.replay import run_case
from toycomp import ir
from toycomp.dialects import parse

each_probe = pytest.mark.parametrize(("case", "holds"), PROBES, ids=[c["id"] for c, _ in PROBES])


def leaves_invalid_ir(result):
    with pytest.raises(ir.IRError):
        parse(result["ir"])
    return result["success"]


# What ours does where MLIR varies, aborts or crashes, or where only the oracle reports it.
OURS = {
    "blamed-cast-varies": says(stuck("'i32'", "'i64'")),
    "no-rollback-keeps-changes": leaves("c.const", "cast", "d.use", "a.op", success=False),
    "no-rollback-is-fatal": says(
        "pattern 'p' produced IR that could not be legalized. "
        "new ops: {x.alloc, c.op}, modified ops: {}"
    ),
    "stock-branch-breaks-ir": leaves_invalid_ir,
    "erased-value-cast-cycle": leaves_invalid_ir,
    "erased-value-forwarded": lambda r: r["status"] == "ok" or "'q'" in r["detail"],
}


@each_probe
def test_our_driver(case, holds):
    result = run_case(case)
    assert OURS.get(case["id"], holds)(result), result


@pytest.mark.conformance
@each_probe
def test_real_mlir(case, holds):
    with oracle() as run_on_mlir:
        result = run_on_mlir(case)
    assert holds(result), result
