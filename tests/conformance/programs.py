"""Random modules for the generator.

The made-up dialects have fixed roles: `a` is lowered, `b` is an intermediate step, `c` is the
goal, `d` is a bystander, `x` holds side ops and `m` holds what materializations build.
"""

import random

CAST = "builtin.unrealized_conversion_cast"
OLD_TYPES = ["i64", "f64", "index", "!a.t", "tensor<2xi32>"]
NEW_TYPES = ["i32", "f32", "!c.t", "memref<2xi32>"]
# Op name without its dialect: (operand counts, result counts, region counts).
SHAPES = {
    "const": ([0], [1], [0]),
    "neg": ([1], [1], [0]),
    "add": ([2], [1], [0]),
    "pair": ([0, 1, 2], [2, 3], [0]),
    "use": ([1, 1, 2], [0], [0]),
    "scope": ([0, 1], [0, 1], [1, 1, 2]),
}
# Block layouts, as each block's successors. Block 0 is the entry.
LAYOUTS = {
    "line": [[1], []],
    "reordered": [[2], [], [1]],
    "diamond": [[1, 2], [3], [3], []],
    "loop": [[1], [1, 2], []],
    "unreachable": [[], []],
}


class Dice(random.Random):
    """A random source that also collects the features of the case being built."""

    def __init__(self, seed):
        super().__init__(seed)
        self.features = set()

    def chance(self, probability, feature=None):
        hit = self.random() < probability
        if hit and feature:
            self.features.add(feature)
        return hit

    def pick(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]


def commas(items):
    return ", ".join(items)


class Program:
    """A random module in generic form. A value is a (name, type) pair."""

    def __init__(self, dice, types):
        self.dice, self.types = dice, types
        self.bystanders = dice.choice([0, 0, 0.15, 0.35])
        self.casts = dice.choice([0, 0, 0, 0.2])
        self.lines, self.depth, self.counter = [], 0, 0
        self.op_names = set()
        self.functions = []
        self.has_branches = False
        self.write('"builtin.module"() ({', 1)
        if dice.chance(0.3, "no_func"):
            self.statements([], dice.randint(2, 6), 0)
        else:
            for number in range(dice.choice([1, 1, 2])):
                self.function(f"f{number}")
        self.write("}) : () -> ()", -1)
        self.text = "\n".join(self.lines) + "\n"

    def write(self, line, step=0):
        self.depth += min(step, 0)
        self.lines.append("  " * self.depth + line)
        self.depth += max(step, 0)

    def some_types(self, counts):
        return self.dice.choices(self.types, k=self.dice.choice(counts))

    def fresh(self, types):
        first, self.counter = self.counter, self.counter + len(types)
        return [(f"%{first + i}", type_) for i, type_ in enumerate(types)]

    def label(self, number, arguments):
        declared = commas(f"{name}: {type_}" for name, type_ in arguments)
        self.write(f"^bb{number}({declared}):" if arguments else f"^bb{number}:", -1)
        self.depth += 1

    def op(self, name, operands, types, extra="", regions=()):
        self.op_names.add(name)
        results = self.fresh(types)
        head = f"{commas(n for n, _ in results)} = " if results else ""
        head += f'"{name}"({commas(n for n, _ in operands)}){extra}'
        tail = f" : ({commas(t for _, t in operands)}) -> ({commas(types)})"
        if not regions:
            self.write(head + tail)
            return results
        self.write(head + " ({", 1)
        for index, fill in enumerate(regions):
            if index:
                self.write("}, {", -1)
                self.depth += 1
            fill()
        self.write("})" + tail, -1)
        return results

    def dialect(self):
        if self.dice.chance(self.bystanders, "bystander"):
            return "d"
        return self.dice.pick({"a": 30, "b": 1, "c": 1})

    def value(self, scope, type_=None):
        """Pick a value in scope, defining one if none fits."""
        fitting = [v for v in scope if type_ in (None, v[1])]
        if fitting:
            return self.dice.choice(fitting[-4:])
        scope += self.op(f"{self.dialect()}.const", [], [type_] if type_ else self.some_types([1]))
        return scope[-1]

    def statements(self, scope, count, nesting):
        dice = self.dice
        for _ in range(count):
            if dice.chance(self.casts, "existing_cast"):
                start = self.value(scope)
                scope += self.op(CAST, [start], self.some_types([1]))
                if dice.chance(0.5):
                    scope += self.op(CAST, [scope[-1]], [start[1]])
            elif self.functions and not nesting and dice.chance(0.3, "call"):
                callee, inputs, outputs = dice.choice(self.functions)
                operands = [self.value(scope, t) for t in inputs]
                scope += self.op("func.call", operands, outputs, f" <{{callee = @{callee}}}>")
            else:
                self.plain_op(scope, nesting)

    def plain_op(self, scope, nesting):
        dice, dialect = self.dice, self.dialect()
        weights = {
            "const": 2,
            "neg": 3,
            "add": 3,
            "pair": 1,
            "use": 3,
            "scope": [2, 0.6, 0][nesting],
        }
        shape = dice.pick(weights)
        operand_counts, result_counts, region_counts = SHAPES[shape]
        operands = [self.value(scope) for _ in range(dice.choice(operand_counts))]
        regions = [lambda: self.region(scope, dialect, nesting + 1)] * dice.choice(region_counts)
        if shape == "pair":
            dice.features.add("multi_result")
        scope += self.op(
            f"{dialect}.{shape}", operands, self.some_types(result_counts), "", regions
        )

    def region(self, outer, dialect, nesting):
        self.dice.features.add("regions")
        self.blocks(outer, self.some_types([0, 1, 1, 2]), 0.1, nesting, f"{dialect}.yield", None)

    def function(self, name):
        inputs, outputs = self.some_types([0, 1, 1, 2]), self.some_types([0, 0, 1, 1, 2])
        signature = f"({commas(inputs)}) -> ({commas(outputs)})"
        properties = f' <{{function_type = {signature}, sym_name = "{name}"}}>'
        self.op(
            "func.func",
            [],
            [],
            properties,
            [lambda: self.blocks([], inputs, 0.25, 0, "func.return", outputs)],
        )
        self.functions.append((name, inputs, outputs))

    def blocks(self, outer, inputs, branching, nesting, exit_op, outputs):
        """Fill a region. Later blocks see the entry block's values and their own."""
        dice, layout = self.dice, [[]]
        if dice.chance(branching, "multi_block"):
            kind = dice.choice(list(LAYOUTS))
            layout = LAYOUTS[kind]
            if kind == "unreachable":
                dice.features.add("unreachable_block")
        signatures = [inputs] + [self.some_types([0, 1, 1, 2]) for _ in layout[1:]]
        entry = list(outer)
        for number, successors in enumerate(layout):
            scope = list(entry) if number else entry
            arguments = self.fresh(signatures[number])
            if arguments or number:
                self.label(number, arguments)
            scope += arguments
            small = nesting or len(layout) > 1
            self.statements(scope, dice.randint(0, 2) if small else dice.randint(1, 5), nesting)
            if successors:
                self.branch(scope, successors, signatures)
            else:
                wanted = [None] * dice.randint(0, 1) if outputs is None else outputs
                self.op(exit_op, [self.value(scope, t) for t in wanted], [])

    def branch(self, scope, successors, signatures):
        self.has_branches = True
        groups = [[self.value(scope, t) for t in signatures[s]] for s in successors]
        targets = f"[{commas(f'^bb{s}' for s in successors)}]"
        if len(groups) == 1:
            self.op("cf.br", groups[0], [], targets)
            return
        sizes = f" <{{operandSegmentSizes = array<i32: 1, {len(groups[0])}, {len(groups[1])}>}}>"
        self.op(
            "cf.cond_br", [self.value(scope, "i1"), *groups[0], *groups[1]], [], targets + sizes
        )
