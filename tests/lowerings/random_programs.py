"""Random toy programs, each with what it must print.

The reference shares no code with toycomp: a tensor is a dict from index to number, and the
numbers are worked out as the program is written.
"""

import math
import random
import struct
from dataclasses import dataclass
from itertools import product

SPECIAL = [0.0, -0.0, math.inf, -math.inf, math.nan, 1e300, -1e300, 5e-324, 1e-7, 123456789.0]


def positions(shape):
    return list(product(*map(range, shape)))


def type_of(shape):
    return "tensor<" + "".join(f"{n}x" for n in shape) + "f64>"


def literal(number):
    if math.isfinite(number):
        return f"{number:.17e}"
    return "0x" + struct.pack(">d", number).hex().upper()


def nested(tensor, shape, at=()):
    if len(at) == len(shape):
        return literal(tensor[at])
    return "[" + ", ".join(nested(tensor, shape, (*at, i)) for i in range(shape[len(at)])) + "]"


def rows(tensor, shape):
    if not shape:
        return f"{tensor[()]:f} \n"
    return "".join(
        "".join(f"{tensor[*row, column]:f} " for column in range(shape[-1])) + "\n"
        for row in positions(shape[:-1])
    )


@dataclass
class Function:
    name: str
    inputs: list
    outputs: list
    text: str
    run: object
    """From the arguments and a list to print into, to the results."""


class Body:
    """The text of a function's ops, and for each op a step that computes it."""

    def __init__(self, rng, inputs, callees):
        self.rng, self.callees = rng, callees
        self.shapes, self.lines, self.steps = list(inputs), [], []

    def define(self, shapes, text, step):
        """`step(values, printed)` returns the op's results."""
        first = len(self.shapes)
        self.shapes += shapes
        names = ", ".join(f"%v{n}" for n in range(first, len(self.shapes)))
        self.lines.append(f"  {names} = {text}" if names else f"  {text}")
        self.steps.append(step)
        return first

    def run(self, arguments, printed):
        values = list(arguments)
        for step in self.steps:
            values += step(values, printed)
        return values

    def any_value(self):
        return self.rng.randrange(len(self.shapes)) if self.shapes else self.constant()

    def value_of(self, shape):
        found = [n for n, each in enumerate(self.shapes) if each == shape]
        return self.rng.choice(found) if found and self.rng.random() < 0.7 else self.constant(shape)

    def number(self):
        rng = self.rng
        if rng.random() < 0.06:
            return rng.choice(SPECIAL)
        return rng.uniform(-9, 9) if rng.random() < 0.5 else float(rng.randint(-9, 9))

    def constant(self, shape=None):
        shape = random_shape(self.rng) if shape is None else shape
        if 0 in shape:
            tensor, text = {}, ""
        elif self.rng.random() < 0.2:
            splat = self.number()
            tensor, text = dict.fromkeys(positions(shape), splat), literal(splat)
        else:
            tensor = {at: self.number() for at in positions(shape)}
            text = nested(tensor, shape)
        op = f"toy.constant dense<{text}> : {type_of(shape)}"
        return self.define([shape], op, lambda *_: [tensor])

    def binary(self):
        a = self.any_value()
        shape = self.shapes[a]
        b, name = self.value_of(shape), self.rng.choice(["add", "mul"])

        def step(values, _):
            x, y = values[a], values[b]
            return [{at: x[at] + y[at] if name == "add" else x[at] * y[at] for at in x}]

        self.define([shape], f"toy.{name} %v{a}, %v{b} : {type_of(shape)}", step)

    def transpose(self):
        a = self.any_value()
        old, new = self.shapes[a], self.shapes[a][::-1]
        text = f"toy.transpose(%v{a} : {type_of(old)}) to {type_of(new)}"
        self.define([new], text, lambda v, _: [{at[::-1]: x for at, x in v[a].items()}])

    def reshape(self):
        a = self.any_value()
        old, count = self.shapes[a], math.prod(self.shapes[a])
        factor = self.rng.choice([n for n in range(1, count + 1) if count % n == 0] or [3])
        choices = [(count,), (factor, count // factor), (count // factor, 1, factor)]
        new = self.rng.choice(choices + [()] * (count == 1))
        pairs = list(zip(positions(new), positions(old), strict=True))
        text = f"toy.reshape(%v{a} : {type_of(old)}) to {type_of(new)}"
        self.define([new], text, lambda v, _: [{to: v[a][at] for to, at in pairs}])

    def show(self, a=None):
        a = self.any_value() if a is None else a
        shape = self.shapes[a]

        def step(values, printed):
            printed.append(rows(values[a], shape))
            return []

        self.define([], f"toy.print %v{a} : {type_of(shape)}", step)

    def call(self):
        callee = self.rng.choice(self.callees)
        arguments = [self.value_of(shape) for shape in callee.inputs]
        names = ", ".join(f"%v{n}" for n in arguments)
        signature = f"({types(callee.inputs)}) -> ({types(callee.outputs)})"
        first = self.define(
            callee.outputs,
            f"func.call @{callee.name}({names}) : {signature}",
            lambda values, printed: callee.run([values[n] for n in arguments], printed),
        )
        if callee.outputs:
            self.show(first + self.rng.randrange(len(callee.outputs)))

    def grow(self, size):
        moves = [self.constant, self.binary, self.binary, self.transpose, self.reshape, self.show]
        for _ in range(size):
            self.rng.choice(moves + [self.call] * 2 * bool(self.callees))()


def types(shapes):
    return ", ".join(map(type_of, shapes))


def random_shape(rng):
    rank = rng.choice([0, 1, 1, 2, 2, 2, 2, 3, 3, 4])
    return tuple(0 if rng.random() < 0.03 else rng.randint(1, 3) for _ in range(rank))


def random_function(rng, name, callees):
    inputs = [random_shape(rng) for _ in range(rng.randint(0, 2))]
    body = Body(rng, inputs, callees)
    body.grow(rng.randint(0, 3))
    returned = [body.any_value() for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    outputs = [body.shapes[n] for n in returned]
    arguments = ", ".join(f"%v{n}: {type_of(shape)}" for n, shape in enumerate(inputs))
    operands = ", ".join(f"%v{n}" for n in returned) + (f" : {types(outputs)}" if outputs else "")
    head = f"func.func {rng.choice(['', 'private '])}@{name}({arguments}) -> ({types(outputs)}) {{"
    text = "\n".join([head, *body.lines, f"  func.return {operands}", "}"])

    def run(values, printed):
        values = body.run(values, printed)
        return [values[n] for n in returned]

    return Function(name, inputs, outputs, text, run)


def random_program(seed):
    """The text of a program, and what it prints."""
    rng = random.Random(seed)
    functions = []
    for number in range(rng.choice([0, 1, 1, 2, 3])):
        functions.append(random_function(rng, f"f{number}", list(functions)))
    main = Body(rng, [], functions)
    main.grow(rng.randint(2, 7))
    main.show(len(main.shapes) - 1 if main.shapes else None)
    dialect = rng.choice(["toy", "func"])
    text = "\n".join([f"{dialect}.func @main() {{", *main.lines, f"  {dialect}.return", "}"])
    parts = [text, *(function.text for function in functions)]
    rng.shuffle(parts)
    printed = []
    main.run([], printed)
    return "\n".join(parts) + "\n", "".join(printed)
