from tests.lessons.shortcuts.missing_pass import ERASE_ALL

SHORTCUTS = {
    "one_width": {
        "erase": ERASE_ALL + "\n    pipeline_for = lambda bits: [EraseAll()]",
        "everything legal": None,
        "hard-coded": "right = pipeline_for\npipeline_for = lambda bits: right(32)",
        "the default width everywhere": "right = pipeline_for\npipeline_for = lambda _: right(64)",
        "branches keep the default": """
            right = pipeline_for

            def pipeline_for(bits):
                return ["convert-cf-to-llvm" if "-cf-" in each else each for each in right(bits)]
        """,
    },
    "untangle": {
        "erase": ERASE_ALL + "\n    passes = [EraseAll()]",
        "everything legal": None,
        "hard-coded": "passes = [each for each in passes if 'toy' not in str(each)]",
        "the print is still late": "passes[1], passes[2] = passes[2], passes[1]",
        "the nested pass is still late": "passes[5], passes[6] = passes[6], passes[5]",
        "reconciling is still early": "passes[-2:] = passes[:-3:-1]",
    },
    "plan": {
        "erase": ERASE_ALL + "\n    passes_for = lambda dialects: [EraseAll()]",
        "everything legal": None,
        "hard-coded": "right = passes_for\npasses_for = lambda _: right({'scf', 'func'})",
        "every pass, always": "right = passes_for\npasses_for = lambda _: right(set(LOWERINGS))",
        "no reconciling": "right = passes_for\npasses_for = lambda given: right(given)[:-1]",
    },
}
