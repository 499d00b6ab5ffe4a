"""What `--extended` adds to the generator: `scf`, remapped arguments, and blocks that move."""

from functools import partial

from tests.conformance.lowerings import Lowering
from tests.conformance.programs import NEW_TYPES, Program

# MLIR's pattern assumes that a loop's bounds stay single integers, so they get types of their own.
BOUNDS = ["i8", "i128"]
BOUNDS_RULE = {"from": "i128", "to": ["i32"]}


class ExtendedProgram(Program):
    """Adds `scf` ops, and `wrap`, whose region takes its operands and yields its results."""

    def plain_op(self, scope, nesting):
        if not self.dice.chance([0.5, 0.12, 0][nesting]):
            return super().plain_op(scope, nesting)
        write = self.dice.pick({self.wrap: 4, self.scf_for: 1, self.scf_if: 1, self.scf_while: 1})
        self.dice.features.add(write.__name__)

        def body(inputs, exit_op, outputs, branching=0):
            return partial(self.blocks, scope, inputs, branching, nesting + 1, exit_op, outputs)

        inputs, outputs = self.some_types([0, 1, 1, 2]), self.some_types([0, 1, 1, 2])
        name, operand_types, result_types, regions = write(body, inputs, outputs)
        operands = [self.value(scope, type_) for type_ in operand_types]
        scope += self.op(name, operands, result_types, "", regions)

    def wrap(self, body, inputs, outputs):
        return "a.wrap", inputs, outputs, [body(inputs, "a.yield", outputs, branching=0.15)]

    def scf_for(self, body, inputs, _):
        bound = self.dice.choice(BOUNDS)
        return (
            "scf.for",
            [bound] * 3 + inputs,
            inputs,
            [body([bound, *inputs], "scf.yield", inputs)],
        )

    def scf_if(self, body, _, outputs):
        branch = body([], "scf.yield", outputs)
        has_else = outputs or self.dice.chance(0.5)
        return "scf.if", ["i1"], outputs, [branch, branch if has_else else lambda: None]

    def scf_while(self, body, inputs, outputs):
        before = body(inputs, "scf.condition", ["i1", *outputs])
        return "scf.while", inputs, outputs, [before, body(outputs, "scf.yield", inputs)]


class ExtendedLowering(Lowering):
    def lower(self, shape):
        if shape != "wrap":
            return super().lower(shape)
        plans = {self.inline: 3, self.split: 3, self.remap: 2}
        while plans and (len(plans) == 3 or self.dice.chance(0.6)):
            plan = self.dice.pick(plans)
            del plans[plan]
            plan("a.wrap")
        self.replace("a.wrap", ["c.wrap"])
        self.patterns[-1]["benefit"] = 0

    def surgery(self, root, action, generates=(), **fields):
        """A pattern that moves blocks, and at times has to be undone."""
        risk = 0.12 if self.rollback else 0
        side = "x.alloc" if self.dice.chance(risk, "side_op") else None
        then_fail = self.dice.chance(risk, "then_fail")
        self.pattern(root, action, generates, side=side, then_fail=then_fail, **fields)

    def inline(self, root):
        self.surgery(root, "inline", results=self.dice.choice(["original", "remapped"]))

    def split(self, root):
        self.surgery(root, "split", ["cf.br"])

    def remap(self, root):
        self.replace(root, [root.replace("a.", "c.")])
        self.dice.features.add("remap")
        append = self.dice.choice(NEW_TYPES) if self.dice.chance(0.3, "append") else None
        self.patterns[-1].update(regions="remap", append=append)

    def extras(self, names):
        dice = self.dice
        if "a.scope" in names and dice.chance(0.3):
            self.remap("a.scope")
        if "split" in dice.features and not {"cf.br", "cf.cond_br"} & set(names):
            self.branches()
        if ("cf.br" in names or "split" in dice.features) and dice.chance(0.4):
            self.rule("op", "cf.br", "operands_legal")
            self.surgery("cf.br", "merge")
        if any(name.startswith("scf.") for name in names):
            if dice.chance(0.9):
                self.target.append({"on": "stock_scf"})
            else:
                self.rule("dialect", "scf", dice.choice(["legal", "regions_legal"]))
            if not self.mistake("stock_missing", 0.3):
                self.stock("scf")
        super().extras(names)
