"""Small cases, one for each surprise in DRIVER.md. test_probes.py runs them."""

import re

from tests.conformance.programs import CAST

PROBES = []


def pattern(name, root, *ops, **fields):
    return {
        "name": name,
        "root": root,
        "action": "replace",
        "benefit": 1,
        "converter": True,
        "one_to_n": True,
        "generates": [],
        "ops": list(ops),
        "side": None,
        "regions": "convert",
        "operands": "adaptor",
        "results": "converted",
        "then_fail": False,
        **fields,
    }


def stock(which):
    return {"name": which, "action": f"stock_{which}", "benefit": 1}


def rule(on, name, action):
    if action in ("legal", "illegal"):
        return {"on": on, "name": name, "action": action}
    return {"on": on, "name": name, "action": "dynamic", "predicate": action}


def probe(
    id_,
    body,
    patterns,
    holds,
    *,
    target=(),
    mode="partial",
    build=False,
    rollback=True,
    folding="before",
    rules=(),
    source=(),
    **config,
):
    """`a` is illegal, `c`, `d` and the module are legal, i64 becomes i32 and f64 becomes f32."""
    base = [
        rule("dialect", "a", "illegal"),
        rule("dialect", "c", "legal"),
        rule("dialect", "d", "legal"),
        rule("op", "builtin.module", "legal"),
    ]
    types = [{"from": "i64", "to": ["i32"]}, {"from": "f64", "to": ["f32"]}, *rules]
    PROBES.append(
        (
            {
                "id": id_,
                "features": [mode],
                "ir": f'"builtin.module"() ({{\n{body}\n}}) : () -> ()\n',
                "mode": mode,
                "target": base + list(target),
                "patterns": patterns,
                "config": {
                    "build_materializations": build,
                    "allow_pattern_rollback": rollback,
                    "folding": folding,
                    **config,
                },
                "converter": {
                    "identity": True,
                    "rules": types,
                    "source": list(source),
                    "target": [],
                },
            },
            holds,
        )
    )


def tried(*expected):
    return lambda r: [f"{a[0]}:{a[3]}" for a in r["attempts"]] == list(expected)


def leaves(*names, success=True):
    """The ops left inside the module, in textual order; `cast` is an unrealized cast."""
    return lambda r: (
        r["success"] is success
        and list(names) == re.findall(r'"([\w.]+)"\(', r["ir"].replace(CAST, "cast"))[1:]
    )


def says(message):
    return lambda r: not r["success"] and r["diagnostics"][0]["message"] == message


def stuck(before, after):
    return (
        f"failed to legalize unresolved materialization from ({before}) to ({after}) "
        "that remained live after conversion"
    )


def function(signature, body):
    properties = f'<{{function_type = {signature}, sym_name = "f"}}>'
    return f'"func.func"() {properties} ({{\n{body}\n}}) : () -> ()'


OP = '"a.op"() : () -> ()'
CONST = '%0 = "a.const"() : () -> i64\n'
OLD_USER = '"d.use"(%0) : (i64) -> ()\n'
NEW_USER = '"a.use"(%0) : (i64) -> ()\n'
LOWER_CONST, LOWER_USE = pattern("const", "a.const", "c.const"), pattern("use", "a.use", "c.use")
RIVALS = [pattern("first", "a.op", "c.first"), pattern("last", "a.op", "c.last")]
HOPELESS = pattern("hopeless", "a.op", "x.op", generates=["x.op"], benefit=0)
RETURN = '"func.return"() : () -> ()'
FUNC_LEGAL = [rule("dialect", "func", "legal"), rule("dialect", "cf", "legal")]

probe("tie-last-wins", OP, RIVALS, tried("last:applied"))
probe("tie-flips", OP, [*RIVALS, stock("branch")], tried("first:applied"))
probe(
    "depth-beats-benefit",
    OP,
    [
        pattern("short", "a.op", "c.op", generates=["c.op"]),
        pattern("step", "a.mid", "c.op"),
        pattern("long", "a.op", "a.mid", generates=["a.mid"], benefit=9),
    ],
    tried("short:applied"),
)
probe(
    "hopeless-goes-first", OP, [RIVALS[0], HOPELESS], tried("hopeless:rolled_back", "first:applied")
)
probe("hopeless-alone-is-skipped", OP, [HOPELESS], tried())
probe(
    "cycle-guard",
    OP,
    [pattern("ab", "a.op", "b.op"), pattern("ba", "b.op", "a.op")],
    tried("ab:rolled_back", "ba:rolled_back"),
)
probe("cycle-guard-spans-ops", OP, [pattern("any", None, "b.op")], tried("any:rolled_back"))
probe(
    "updated-before-created",
    OP,
    [
        pattern(
            "update", "a.op", action="update", side="a.side", regions="keep", mark=False, benefit=2
        ),
        pattern("side", "a.side", "c.side"),
        pattern("op", "a.op", "c.op"),
    ],
    tried("update:applied", "op:applied", "side:applied"),
)
probe(
    "unknown-new-op-rolls-back",
    '"b.op"() : () -> ()',
    [pattern("p", "b.op", "c.op", side="x.alloc")],
    lambda r: leaves("b.op")(r) and r["unlegalized"] == [1] and not r["diagnostics"],
)
probe(
    "unreachable-block-unvisited",
    function("() -> ()", f"{RETURN}\n^bb1:\n{OP}\n{RETURN}"),
    [],
    leaves("func.func", "func.return", "a.op", "func.return"),
    target=FUNC_LEGAL,
    mode="full",
)
probe(
    "full-needs-legal-module",
    OP,
    [],
    says("failed to legalize operation 'builtin.module'"),
    target=[rule("op", "builtin.module", "abstain")],
    mode="full",
)
probe(
    "dynamic-false-is-illegal",
    '"d.op"() : () -> ()',
    [],
    says("failed to legalize operation 'd.op' that was explicitly marked illegal"),
    target=[rule("op", "d.op", "never")],
)
probe(
    "abstain-hides-dialect",
    OP,
    [],
    lambda r: r["success"] and r["unlegalized"] == [1],
    target=[rule("op", "a.op", "abstain")],
)
probe(
    "recursive-flag-survives",
    f'"d.scope"() ({{\n{OP}\n}}) : () -> ()',
    [],
    leaves("d.scope", "a.op"),
    target=[{**rule("op", "d.scope", "legal"), "recursive": True}, rule("op", "d.scope", "always")],
)
probe(
    "driver-casts-ignore-target",
    CONST + OLD_USER,
    [LOWER_CONST],
    leaves("c.const", "cast", "d.use"),
    target=[rule("op", CAST, "illegal")],
    mode="full",
)
probe(
    "failed-materialization-keeps-changes",
    CONST + OLD_USER,
    [LOWER_CONST],
    lambda r: (
        leaves("c.const", "cast", "d.use", success=False)(r) and says(stuck("'i32'", "'i64'"))(r)
    ),
    build=True,
)
probe(
    "no-converter-no-callbacks",
    CONST + OLD_USER,
    [{**LOWER_CONST, "converter": False}],
    says(stuck("'i32'", "'i64'")),
    build=True,
    source=["m.source"],
)
probe(
    "blamed-cast-varies",
    CONST + OLD_USER + '%1 = "a.const"() : () -> f64\n"d.use"(%1) : (f64) -> ()',
    [LOWER_CONST],
    lambda r: len(r["error_any_of"]) == 2,
    build=True,
)
probe(
    "one-to-n-message",
    CONST + OLD_USER,
    [LOWER_CONST],
    says(stuck("'i32', 'i32'", "'i64'")),
    build=True,
    rules=[{"from": "i64", "to": ["i32", "i32"]}],
)
probe(
    "erased-but-used",
    CONST + OLD_USER,
    [pattern("p", "a.const", action="erase")],
    says(stuck("", "'i64'")),
    build=True,
)
probe(
    "analysis-can-fail",
    CONST + OLD_USER,
    [LOWER_CONST],
    says(stuck("'i32'", "'i64'")),
    build=True,
    mode="analysis",
)
probe(
    "original-operands",
    CONST + NEW_USER,
    [LOWER_CONST, {**LOWER_USE, "operands": "original"}],
    leaves("c.const", "cast", "c.use"),
)
SHARED = CONST.replace("a.", "d.") + '"d.op"() : () -> ()\n' + NEW_USER * 2
probe(
    "target-cast-shared", SHARED, [LOWER_USE], leaves("d.const", "cast", "d.op", "c.use", "c.use")
)
probe(
    "target-cast-per-user",
    SHARED,
    [LOWER_USE],
    leaves("d.const", "cast", "cast", "d.op", "c.use", "c.use"),
    rollback=False,
)
probe(
    "no-rollback-keeps-changes",
    CONST + OLD_USER + OP,
    [LOWER_CONST],
    lambda r: (
        leaves("c.const", "cast", "d.use", "a.op", success=False)(r)
        and "{__pure_type_conversion__}" in r["ir"]
    ),
    rollback=False,
)
probe(
    "no-rollback-is-fatal",
    OP,
    [pattern("p", "a.op", "c.op", side="x.alloc")],
    lambda r: (
        r["detail"] == "pattern 'p' produced IR that could not be legalized. "
        "new ops: {x.alloc, c.op}, modified ops: {}"
    ),
    rollback=False,
)
ROUND_TRIP = (
    f'%1 = "d.const"() : () -> i64\n%2 = "{CAST}"(%1) : (i64) -> f32\n'
    f'%0 = "{CAST}"(%2) : (f32) -> i64\n{OLD_USER}'
)
probe("user-casts-fold", ROUND_TRIP, [], leaves("d.const", "cast", "d.use"))
probe(
    "legal-casts-stay",
    ROUND_TRIP,
    [],
    leaves("d.const", "cast", "cast", "d.use"),
    target=[rule("op", CAST, "legal")],
)
JUMP = function(
    "(i64) -> ()", f'^bb0(%0: i64):\n"cf.br"(%0)[^bb1] : (i64) -> ()\n^bb1(%1: i64):\n{RETURN}'
)
probe(
    "stock-func-entry-only",
    JUMP,
    [stock("func")],
    lambda r: re.findall(r"\^bb\d\(%\w+ ?: (\w+)\)", r["ir"]) == ["i32", "i64"],
    target=[*FUNC_LEGAL, rule("op", "func.func", "signature_legal")],
)
probe(
    "stock-branch-breaks-ir",
    JUMP,
    [stock("func"), stock("branch")],
    lambda r: r["success"] and r["reason"] == "invalid_output",
    target=[rule("dialect", "func", "signature_legal"), rule("dialect", "cf", "operands_legal")],
)
probe(
    "erased-value-cast-cycle",
    function("() -> ()", CONST + OLD_USER + NEW_USER + RETURN),
    [pattern("p", "a.const", action="erase"), LOWER_USE],
    lambda r: r["success"] and "does not dominate" in r["detail"],
    target=FUNC_LEGAL,
)
probe(
    "erased-value-forwarded",
    CONST + '%1 = "a.neg"(%0) : (i64) -> f32\n"d.use"(%1) : (f32) -> ()',
    [
        pattern("p", "a.const", action="erase"),
        pattern("q", "a.neg", action="forward", converter=False),
    ],
    lambda r: r["reason"] == "crash",
)
probe(
    "stock-return-is-rebuilt",
    function("(i64) -> i64", '^bb0(%0: i64):\n"func.return"(%0) {tag} : (i64) -> ()'),
    [stock("func"), stock("return")],
    lambda r: r["success"] and "tag" not in r["ir"],
    target=[rule("dialect", "func", "signature_legal")],
)

WRAP = (
    '%1 = "a.const"() : () -> i64\n"a.wrap"(%1) ({{\n^bb0(%0: {}):\n{}"a.yield"() : () -> ()\n}})'
    " : (i64) -> ()"
)
INLINE = pattern("inline", "a.wrap", action="inline", results="original")
REMAP = [LOWER_CONST, pattern("yield", "a.yield", "c.yield")]
probe(
    "inlined-ops-wait-their-turn",
    WRAP.format("i64", OP + "\n"),
    [LOWER_CONST, INLINE],
    lambda r: tried("const:applied", "inline:applied")(r) and r["diagnostics"][0]["op"] == 3,
)
probe(
    "inlined-argument-is-cast-back",
    WRAP.format("i64", OLD_USER),
    [LOWER_CONST, INLINE],
    leaves("c.const", "cast", "d.use"),
)
probe(
    "remapped-argument-goes",
    WRAP.format("i64", OLD_USER),
    [*REMAP, pattern("remap", "a.wrap", "c.wrap", regions="remap")],
    leaves("c.const", "cast", "c.wrap", "d.use", "c.yield"),
)
probe(
    "same-types-no-remapping",
    WRAP.format("i64", OLD_USER),
    [*REMAP, pattern("remap", "a.wrap", "c.wrap", regions="remap", append="i64")],
    leaves("c.const", "c.wrap", "d.use", "c.yield"),
)
STRUCTURED = """
%c, %i, %0 = "d.const"() : () -> (i1, i8, i64)
%1 = "scf.if"(%c) ({ "scf.yield"(%0) {yield} : (i64) -> () }, { "scf.yield"(%0) : (i64) -> () })
    {if} : (i1) -> i64
%2 = "scf.for"(%i, %i, %i, %0) ({ ^bb0(%j: i8, %x: i64): "scf.yield"(%x) : (i64) -> () })
    {for} : (i8, i8, i8, i64) -> i64
%3 = "scf.while"(%0) ({ ^bb0(%x: i64): "scf.condition"(%c, %x) {condition} : (i1, i64) -> () },
    { ^bb0(%x: i64): "scf.yield"(%x) : (i64) -> () }) {while} : (i64) -> i64
"""
probe(
    "scf-attributes",
    STRUCTURED,
    [stock("scf")],
    lambda r: r["success"] and re.findall(r"{(\w+)}", r["ir"]) == ["if", "for", "condition"],
    target=[{"on": "stock_scf"}],
)
probe(
    "erasure-forgets-an-earlier-cast",
    NEW_USER + CONST,
    [LOWER_USE, pattern("p", "a.const", action="erase")],
    lambda r: r["success"] and f'"{CAST}"() : () -> i64' in r["ir"],
)
SWITCH = """%0 = "a.const"() : () -> index
%1 = "scf.index_switch"(%0) <{cases = array<i64>}> ({
  %2 = "d.const"() : () -> i64
  "scf.yield"(%2) : (i64) -> ()
}) {tag} : (index) -> i64
"""
probe(
    "scf-switch-keeps-its-index",
    function("() -> ()", SWITCH + RETURN),
    [stock("scf"), LOWER_CONST],
    lambda r: "}) : (index) -> i32" in r["ir"],
    target=[{"on": "stock_scf"}],
    rules=[{"from": "index", "to": ["i16"]}],
)
probe(
    "debug-kind",
    CONST + OLD_USER,
    [LOWER_CONST],
    lambda r: '{__kind__ = "source"}' in r["ir"],
    attach_debug_materialization_kind=True,
)
