"""Random converters, targets and patterns for the generator.

Each lowering starts out correct and then gets some of the mistakes that people make.
"""

from tests.conformance.programs import CAST, NEW_TYPES


def make_converter(dice, old_types):
    rules = []
    for old in old_types:
        kind = dice.pick(
            {
                "1:1": 14,
                "1:N": 3,
                "1:0": 1.2,
                "type_fails": 0.5,
                "type_kept": 1.5,
                "type_chain": 0.8,
            }
        )
        dice.features.add(kind)
        if dice.chance(0.06, "shadowed_rule"):
            rules.append({"from": old, "to": ["i8"]})
        if kind == "type_chain":  # The new type is itself converted.
            rules += [{"from": old, "to": ["i16"]}, {"from": "i16", "to": ["i32"]}]
        elif kind != "type_kept":
            count = {"1:1": 1, "1:N": dice.choice([2, 2, 3]), "1:0": 0}.get(kind)
            to = None if count is None else dice.choices(NEW_TYPES, k=count)
            rules.append({"from": old, "to": to})
    converter = {"identity": not dice.chance(0.05, "no_identity"), "rules": rules}
    style = dice.pick({"absent": 4, "build": 4, "mixed": 3})
    for kind in ("source", "target"):
        build = f"m.{kind}"
        mixed = [[], [None], [build], [build], [build, None], ["m.early", build]]
        converter[kind] = {"absent": [], "build": [build], "mixed": dice.choice(mixed)}[style]
        if any(converter[kind]):
            dice.features.add(f"{kind}_builds")
        elif converter[kind]:
            dice.features.add(f"{kind}_declines")
    return converter


class Lowering:
    """The target and the patterns for a program."""

    def __init__(self, dice, program, rollback):
        self.dice, self.rollback = dice, rollback
        self.mistakes = dice.choice([0, 0.05, 0.15, 0.3])
        self.rivals = dice.choice([0, 0.2, 0.5])
        self.declares = dice.chance(0.2, "generates")
        self.target, self.patterns = [], []
        names = sorted(program.op_names)
        self.dialect_rules()
        for name in names:
            dialect, shape = name.split(".")
            if dialect == "a":
                self.lower(shape)
            elif dialect == "b" and not self.mistake():
                self.replace(name, [f"c.{shape}"])
            elif dialect == "d" and dice.chance(0.3):
                self.update_in_place(name)
        if "func.func" in names:
            self.functions()
        if program.has_branches:
            self.branches()
        self.extras(names)
        dice.shuffle(self.patterns)
        for number, pattern in enumerate(self.patterns):
            pattern["name"] = f"p{number}"

    def mistake(self, feature=None, weight=1.0):
        return self.dice.chance(self.mistakes * weight, feature)

    def rule(self, on, name, action, **more):
        """`action` is legal, illegal, None for no rule, or the name of a predicate."""
        if action is None:
            return
        if action not in ("legal", "illegal"):
            self.dice.features.add(f"dynamic_{on}")
            more["predicate"], action = action, "dynamic"
        self.target.append({"on": on, **({"name": name} if name else {}), "action": action, **more})

    def dialect_rules(self):
        pick = self.dice.pick
        self.rule("dialect", "a", pick({"illegal": 14, None: 4, "types_legal": 1, "abstain": 0.5}))
        self.rule("dialect", "b", pick({"illegal": 5, None: 3, "legal": 1}))
        self.rule("dialect", "c", pick({"legal": 12, "types_legal": 2, "regions_legal": 1}))
        self.rule("dialect", "d", pick({"legal": 8, None: 3, "operands_legal": 0.5}))
        self.rule("dialect", "x", pick({"legal": 3, None: 3, "illegal": 1}))
        self.rule("dialect", "func", pick({"legal": 9, None: 1}))
        self.rule("dialect", "cf", pick({"legal": 9, None: 1}))
        self.rule("op", "builtin.module", pick({"legal": 12, None: 1}))
        if self.dice.chance(0.12):
            self.rule(
                "unknown", None, pick({"always": 3, "types_legal": 3, "never": 1, "abstain": 1})
            )

    def pattern(self, root, action, generates=(), **fields):
        dice = self.dice
        if action != "replace":
            dice.features.add(action)
        self.patterns.append(
            {
                "name": None,
                "root": root,
                "action": action,
                "benefit": dice.pick({1: 6, 2: 1, 3: 1, 0: 0.5}),
                "converter": not dice.chance(0.04 + self.mistakes / 2, "no_converter"),
                "one_to_n": not dice.chance(0.08, "one_to_one_only"),
                "generates": list(generates) if self.declares and dice.chance(0.85) else [],
                **fields,
            }
        )

    def replace(self, root, ops, side=None, then_fail=False):
        dice, regions = self.dice, "convert"
        if root.endswith(".scope"):
            if self.mistake("regions_not_converted", 2):
                regions = "move"
            elif dice.chance(0.08, "regions_dropped"):
                regions = "drop"
        if side is None and self.mistake("side_op", 0.6):
            side = "x.alloc"
        self.pattern(
            root,
            "replace",
            ops + ([side] if side else []),
            ops=ops,
            side=side,
            regions=regions,
            operands="original" if self.mistake("original_operands") else "adaptor",
            results="original" if self.mistake("original_results", 0.5) else "converted",
            then_fail=then_fail,
        )

    def update_in_place(self, name):
        dice = self.dice
        test = dice.pick(
            {"operands_legal": 5, "marked": 3, "marked_or_abstain": 1, "types_legal": 1}
        )
        # Declaring the op plainly legal keeps its pattern from ever running.
        self.rule("op", name, "legal" if self.mistake("legal_hides_pattern") else test)
        if dice.chance(0.1, "stacked_predicates"):
            self.rule("op", name, dice.choice(["marked_or_abstain", "abstain"]))
        self.pattern(
            name,
            "update",
            [name],
            mark=test.startswith("marked") or dice.chance(0.2),
            regions=dice.choice(["convert", "keep"]),
        )

    def lower(self, shape):
        dice, a, b, c = self.dice, f"a.{shape}", f"b.{shape}", f"c.{shape}"
        plan = dice.pick(
            {
                "direct": 12,
                "two_steps": 2.5,
                "expand": 1.5 * (shape != "yield"),
                "erase": {"use": 3, "yield": 0}.get(shape, 0.5),
                "update": 0.7,
                "forward": 3 * (shape in ("neg", "add")),
                "op_overrides_dialect": 0.5,
                "no_pattern": 6 * self.mistakes,
            }
        )
        if plan != "direct":
            dice.features.add(plan)
        if plan == "direct":
            self.replace(a, [c])
        elif plan == "two_steps":
            self.replace(a, [b])
            if not self.mistake("dead_end"):
                self.replace(b, [c])
        elif plan == "expand":
            step = dice.choice(["c.step", "b.step"])
            self.replace(a, [c] + [step] * dice.randint(1, 2))
            if step == "b.step":
                self.replace(step, ["c.step"])
        elif plan in ("erase", "forward"):
            self.pattern(a, plan)
        elif plan == "update":
            self.update_in_place(a)
        elif plan == "op_overrides_dialect":
            self.replace(a, [c])
            self.rule("op", *dice.choice([(a, "legal"), (c, "illegal"), (a, "abstain")]))
        while dice.chance(self.rivals, "rival_patterns"):
            self.rival(a, b, c)

    def rival(self, a, b, c):
        """Add another pattern for the same op, so that order and rollback matter."""
        risky = 1 if self.rollback else 0.05
        kind = self.dice.pick(
            {
                "fail": 2,
                "alternative": 3,
                "detour": 2,
                "cycle": risky,
                "side_op": risky,
                "dead_end": risky,
                "then_fail": self.rollback,
            }
        )
        self.dice.features.add(kind)
        if kind == "fail":
            self.pattern(a, "fail")
        elif kind == "alternative":
            self.replace(a, [f"{c}_alt{len(self.patterns)}"])
        elif kind == "detour":
            self.replace(a, [b])
            self.replace(b, [f"{c}_via_b"])
        elif kind == "cycle":
            self.replace(a, [b])
            self.replace(b, [a])
            self.patterns[-1]["generates"] = []  # MLIR ranks a declared cycle in pointer order.
        elif kind == "dead_end":
            self.replace(a, ["b.stuck"])
        else:
            self.replace(a, [c], "x.alloc" if kind == "side_op" else None, kind == "then_fail")

    def stock(self, which):
        self.dice.features.add(f"stock_{which}")
        self.patterns.append({"name": None, "action": f"stock_{which}", "benefit": 1})

    def functions(self):
        if not self.dice.chance(0.65):
            return
        legal = "regions_legal" if self.dice.chance(0.25) else "signature_legal"
        for which, test in (("func", legal), ("return", "types_legal"), ("call", "types_legal")):
            self.rule("op", f"func.{which}", test)
            if not self.mistake("stock_missing", 0.3):
                self.stock(which)

    def branches(self):
        which = self.dice.pick({"cf": 5, "branch": 2, None: 2})
        if which:
            self.rule("dialect", "cf", "operands_legal")
            self.stock(which)

    def extras(self, names):
        dice = self.dice
        if CAST in names or dice.chance(0.15):
            action = dice.pick({"legal": 3, None: 3, "illegal": 1.5})
            self.rule("op", CAST, action)
            if action == "illegal":
                dice.features.add("cast_illegal")
            if CAST in names and dice.chance(0.3):
                self.pattern(CAST, "forward")
        holders = [n for n in names if n.endswith(".scope")]
        if holders and dice.chance(0.25, "recursively_legal"):
            name = dice.choice([*holders, "c.scope"])
            self.rule("op", name, dice.pick({"legal": 3, "operands_legal": 1}), recursive=True)
        if dice.chance(0.08, "any_op_pattern"):
            for _ in range(dice.randint(1, 2)):
                self.pattern(None, dice.pick({"fail": 3, "forward": 1}))
