from textwrap import dedent

from tests.conversion.helpers import (
    CONST_AND_USE,
    convert,
    lowering,
    names,
    narrowing,
    new,
    pattern,
    usual_target,
)
from toycomp.conversion import CastKind, Fate, Legality, Moment


def declining(root):
    def rewrite(op, adaptor, rewriter):
        return rewriter.notify_match_failure(op, "not today")

    return pattern(root, rewrite, name="Picky")


def test_the_tree_tells_the_whole_story():
    result = convert(
        CONST_AND_USE,
        lowering("a.const", "c.const"),
        lowering("a.const", "x.const"),
        declining("a.const"),
    )
    assert str(result.trace).split("\n", 1)[1] == dedent("""\
        a.const at 1:6: illegal (dialect 'a' is marked illegal)
        ├─ pattern Picky: declined (not today)
        ├─ pattern a.const->x.const: rolled back ('x.const' could not be legalized)
        │  ├─ created x.const
        │  ├─ replaced a.const
        │  └─ x.const: unknown (no rule covers it)
        │     └─ there is no pattern to try, so it stays unknown
        └─ pattern a.const->c.const: applied
           ├─ created c.const
           ├─ replaced a.const
           └─ c.const: legal (dialect 'c' is marked legal)
        d.use at 2:1: legal (dialect 'd' is marked legal)
        casts
        └─ source cast from ('i32') to ('i64'), caused by a.const->c.const on a.const at 1:6: \
still live""")


def test_the_error_is_mlirs_with_source_lines():
    (error,) = convert(CONST_AND_USE, lowering("a.const", "c.const")).diagnostics
    assert error.render(CONST_AND_USE).splitlines() == [
        "in.mlir:1:6: error: failed to legalize unresolved materialization from ('i32') to ('i64')"
        " that remained live after conversion",
        '%x = "a.const"() : () -> i64',
        "     ^",
        "in.mlir:1:6: note: see current operation: "
        '%0 = "builtin.unrealized_conversion_cast"(%x) : (i32) -> i64',
        'in.mlir:2:1: note: see existing live user here: "d.use"(%0) : (i64) -> ()',
        '"d.use"(%x) : (i64) -> ()',
        "^",
    ]


def test_the_ruling_names_the_predicate_that_answered():
    def says_no(op):
        return False

    target = usual_target()
    target.add_dynamically_legal_op("d.use", says_no)
    target.add_dynamically_legal_op("d.use", lambda op: None)
    ruling = target.judge(new("d.use"))
    assert (ruling.legality, ruling.rule.predicate) == (Legality.ILLEGAL, says_no)
    assert str(ruling) == "op 'd.use' is marked dynamically legal, and its predicate says no"


def test_a_predicate_can_limit_recursive_legality():
    text = '"d.scope"() ({ "a.op"() : () -> () }) {%s} : () -> ()'
    target = usual_target()
    target.add_legal_op("d.scope")
    target.mark_op_recursively_legal("d.scope", lambda op: "opaque" in op.attributes)
    assert convert(text % "opaque", target=target).success
    assert not convert(text % "", target=target.copy()).success


def fates(result):
    return [(cast.kind, cast.cause.name, cast.fate) for cast in result.trace.casts]


def test_each_cast_has_its_kind_cause_and_fate():
    converter = narrowing()
    converter.add_target_materialization(
        lambda builder, type, inputs: builder.insert(new("m.narrow", inputs, [type]))
    )
    text = '%x = "d.const"() : () -> i64\n"a.use"(%x) : (i64) -> ()'
    result = convert(
        text, lowering("a.use", "c.use", converter), lowering("a.use", "x.use", converter)
    )
    assert fates(result) == [
        (CastKind.TARGET, "a.use->x.use", Fate.UNDONE),
        (CastKind.TARGET, "a.use->c.use", Fate.BUILT),
    ]
    assert names(result) == ["d.const", "m.narrow", "c.use"]
    assert result.trace.casts[1].built[0].location == result.trace.visits[2].op.location


def test_a_user_converted_before_its_producer_makes_casts_that_cancel():
    text = '"a.use"(%x) : (i64) -> ()\n%x = "a.const"() : () -> i64'
    converter = narrowing()
    result = convert(
        text, lowering("a.use", "c.use", converter), lowering("a.const", "c.const", converter)
    )
    assert [fate for _, _, fate in fates(result)] == [Fate.CANCELLED, Fate.UNUSED]
    assert names(result) == ["c.use", "c.const"]


def test_the_listener_sees_the_ir_at_each_moment():
    seen = []

    def listen(moment, subject):
        if moment is not Moment.JUDGED:
            seen.append((moment, len(list(module.walk())) - 1))

    module = convert(CONST_AND_USE).module
    patterns = lowering("a.const", "c.const"), lowering("a.const", "x.const")
    convert(module, *patterns, listener=listen, build_materializations=False)
    assert seen == [
        (Moment.REWRITTEN, 3),
        (Moment.GAVE_UP, 3),
        (Moment.ATTEMPT_ENDED, 2),
        (Moment.REWRITTEN, 3),
        (Moment.ATTEMPT_ENDED, 3),
        (Moment.COMMITTED, 3),
        (Moment.RECONCILED, 3),
    ]
