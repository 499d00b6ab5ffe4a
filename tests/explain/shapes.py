"""Large inputs of odd shapes, each a function of its size."""

CAST = "builtin.unrealized_conversion_cast"
DESCRIPTOR = "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"


def _function(body, name="f"):
    return f"llvm.func @{name}(%a: i64, %d: {DESCRIPTOR}) {{\n{body}  llvm.return\n}}\n"


def _each(size, line):
    return "".join(f"  {line(n)}\n" for n in range(size))


def _stuck_step(n):
    """Ten ops, of which three are casts and one was left behind."""
    return f"""%k{n} = llvm.mlir.constant({n} : index) : i64
  %s{n} = llvm.add %a, %k{n} : i64
  %i{n} = {CAST} %s{n} : i64 to index
  %m{n} = {CAST} %d : {DESCRIPTOR} to memref<?xf32>
  %x{n} = memref.load %m{n}[%i{n}] : memref<?xf32>
  %j{n} = {CAST} %i{n} : index to i64
  %p{n} = llvm.extractvalue %d[1] : {DESCRIPTOR}
  %q{n} = llvm.getelementptr %p{n}[%j{n}] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %y{n} = llvm.fmul %x{n}, %x{n} : f32
  llvm.store %y{n}, %q{n} : f32, !llvm.ptr"""


def lowered_module(size):
    return "".join(_function(_each(10, _stuck_step), f"f{n}") for n in range(size // 100))


def _long_block(size):
    return _function(_each(size // 10, _stuck_step))


def _deep(size):
    return _function("scf.execute_region {\n" * size + _stuck_step(0) + "\n}" * size + "\n")


def _many_users(size):
    users = _each(size, lambda n: f"%u{n} = arith.addi %i, %i : index")
    return _function(f"  %i = {CAST} %a : i64 to index\n{users}")


def _chain(type_at):
    def shape(size):
        casts = _each(
            size, lambda n: f"%v{n + 1} = {CAST} %v{n} : {type_at(n)} to {type_at(n + 1)}"
        )
        return _function(f"  %v0 = my.make : {type_at(0)}\n{casts}  my.use %v{size}\n")

    return shape


def _many_branches(size):
    branches = _each(size // 2, lambda n: f"^b{n}:\n  cf.br ^join(%a : i64)")
    casts = _each(size // 4, lambda n: f"%c{n} = {CAST} %j : i64 to i32\n  llvm.call @g(%c{n})")
    return _function(f"{branches}^join(%j: i64):\n{casts}")


def _dumps(size):
    header = "// -----// IR Dump After CSE (cse) //----- //\n"
    return "".join(header + _function(_each(1, _stuck_step), f"f{n}") for n in range(size // 10))


def _errors(size):
    return _each(size, lambda n: f"in.mlir:{n}:1: error: failed to legalize operation 'my.op{n}'")


SHAPES = {
    "one long block": _long_block,
    "many functions": lambda size: "".join(
        _function(_each(1, _stuck_step), f"f{n}") for n in range(size // 10)
    ),
    "deep nesting": _deep,
    "a value with many users": _many_users,
    "a chain of casts that cancel": _chain(lambda n: ("i64", "index")[n % 2]),
    "a chain of casts that stay": _chain(lambda n: f"i{n + 1}"),
    "a block with many branches": _many_branches,
    "many dialects": lambda size: _function(_each(size, lambda n: f"%u{n} = d{n}.op %a : i64")),
    "a huge constant": lambda size: _function(
        f"  %c = arith.constant dense<[{', '.join(['1.5'] * size * 20)}]> : tensor<?xf32>\n"
    ),
    "one very long line": lambda size: _long_block(size).replace("\n", " "),
    "many dumps": _dumps,
    "many errors": _errors,
}
