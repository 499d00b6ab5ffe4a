"""The recorded stuck conversions. `stuck/README.md` says what each file holds."""

import json
from pathlib import Path

STUCK = Path(__file__).parent / "stuck"
NAMES = sorted(path.parent.name for path in STUCK.glob("*/expected.json"))


def read(name, file="stuck.mlir"):
    return (STUCK / name / file).read_text(encoding="utf-8")


def expected(name):
    return json.loads(read(name, "expected.json"))
