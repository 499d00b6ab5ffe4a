"""Run every benchmark, or those named, each in a process of its own."""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
TOPICS = [path.stem for path in sorted(HERE.glob("[!_]*.py")) if "\ndef main(" in path.read_text()]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("topics", nargs="*", help=f"any of: {', '.join(TOPICS)}")
failed = []
for topic in parser.parse_args().topics or TOPICS:
    print(f"\n# {topic}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"], cwd=HERE.parent).returncode:
        failed.append(topic)
if failed:
    sys.exit(f"failed: {', '.join(failed)}")
