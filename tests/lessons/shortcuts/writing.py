"""Write the source of a shortcut."""


def pattern(name, root, *body, one_to_n=False):
    lines = "\n".join(f"        {line}" for line in body)
    return (
        f"class {name}(ConversionPattern):\n    root = {root}\n    one_to_n = {one_to_n}\n\n"
        f"    def match_and_rewrite(self, op, adaptor, rewriter):\n{lines}"
    )
