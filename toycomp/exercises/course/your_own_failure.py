"""The quiz of "Your own failure"."""

from toycomp.exercises import Quiz, right, wrong

quiz = Quiz(
    "What does this error ask of you?",
    wrong(
        "Register the `math` dialect in `mlir-translate`.",
        "That is what it says, and what its link explains. The op would then be read, and the "
        "next error would be that it has no translation to LLVM IR.",
    ),
    wrong(
        "Pass `--allow-unregistered-dialect`.",
        "That lets a tool read unknown ops in their generic form. It does not teach the tool "
        "what they mean in LLVM IR.",
    ),
    right(
        "Add a pass to the `mlir-opt` command.",
        "`mlir-translate` knows only the dialects that it can translate. Any other op has to be "
        "lowered before it gets there.",
    ),
    wrong(
        "Use the same version of `mlir-opt` and `mlir-translate`.",
        "Mixed versions do cause parse errors, but both of these are from MLIR 22.",
    ),
)
