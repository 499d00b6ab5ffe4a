"""Programs of several shapes, each of which grows with `size`."""

from collections.abc import Callable

T = "tensor<2x3xf64>"
CONSTANT = f"%v0 = toy.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : {T}"


def _main(lines: list[str], separator: str = "\n  ") -> str:
    return separator.join(["func.func @main() {", *lines, "func.return"]) + "\n}\n"


def long_block(size: int, separator: str = "\n  ") -> str:
    adds = [f"%v{n + 1} = toy.add %v{n}, %v{n} : {T}" for n in range(size)]
    return _main([CONSTANT, *adds, f"toy.print %v{size} : {T}"], separator)


def one_line(size: int) -> str:
    return long_block(size, " ")


def many_users(size: int) -> str:
    return _main([CONSTANT, *[f"toy.print %v0 : {T}"] * size])


def many_functions(size: int) -> str:
    """Each calls the next, so the calls nest `size` deep."""
    functions = [
        f"func.func @f{n}(%a: {T}) -> {T} {{\n"
        + (f"  %b = func.call @f{n + 1}(%a) : ({T}) -> {T}\n" if n + 1 < size else "")
        + f"  func.return {'%b' if n + 1 < size else '%a'} : {T}\n}}\n"
        for n in range(size)
    ]
    call = f"%v1 = func.call @f0(%v0) : ({T}) -> {T}"
    return "".join(functions) + _main([CONSTANT, call, f"toy.print %v1 : {T}"])


def deep_nesting(size: int) -> str:
    """Loops that run once, nested as deep as a program may, one nest after another."""
    depth = min(size, 50)
    nest = [f"scf.for %i{n} = %c0 to %c1 step %c1 {{" for n in range(depth)]
    nest += [f"toy.print %v0 : {T}", "}" * depth]
    bounds = [f"%c{n} = arith.constant {n} : index" for n in (0, 1)]
    return _main([CONSTANT, *bounds, *nest * (size // depth)])


def huge_constant(size: int) -> str:
    type = f"tensor<{size}x100xf64>"
    rows = ", ".join(str([row + column / 4 for column in range(100)]) for row in range(size))
    constant = f"%v0 = toy.constant dense<[{rows}]> : {type}"
    return _main([constant, f"%v1 = toy.mul %v0, %v0 : {type}", f"toy.print %v1 : {type}"])


def counting_loop(size: int) -> str:
    """No toy ops, so that xDSL's tools can take it too."""
    return f"""func.func @main() {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %end = arith.constant {size * 100} : index
  cf.br ^header(%zero : index)
^header(%i: index):
  %next = arith.addi %i, %one : index
  %more = arith.cmpi slt, %next, %end : index
  cf.cond_br %more, ^header(%next : index), ^done
^done:
  func.return
}}
"""


SHAPES: dict[str, Callable[[int], str]] = {
    "one long block": long_block,
    "one long line": one_line,
    "a value with many users": many_users,
    "many functions": many_functions,
    "deep nesting": deep_nesting,
    "a huge constant": huge_constant,
    "a long cf loop": counting_loop,
}
