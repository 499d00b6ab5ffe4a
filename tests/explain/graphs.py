"""Our reader's graph, in the form in which `record_outputs` keeps MLIR's."""

from toycomp.report.graph import CAST


def graph_of(program):
    number = {op: index for index, op in enumerate(program.ops)}
    values = {op: [] for op in program.ops}
    for value in {value for op in program.ops for value in op.operands}:
        assert value.owner, f"{value.name} has no definition"
        index = -1 if value.block else value.owner.results.index(value)
        suppliers, users = ({number[op] for op in ops} for ops in (value.suppliers, value.users))
        values[value.owner].append([index, sorted(suppliers), sorted(users)])
    return [[op.name, number.get(op.parent), sorted(values[op]), _types(op)] for op in program.ops]


def _types(op):
    sides = (op.operands, op.results) if op.name == CAST else ()
    return [[value.type for value in side] for side in sides]
