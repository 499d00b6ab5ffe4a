"""A project's own mlir-opt, in miniature: its passes rename dialects, or misbehave."""

import os
import re
import subprocess
import sys

HELP = """OPTIONS:
  --fast                   - Go faster
  --trace-to=<string>      - Write a trace
  -o <filename>            - Output filename
    Passes:
      --toy-to-mid         -   Lower toy
      --finish             -   Convert the mid dialect to LLVM
      --lower-the-rest     -   Says nothing of what it does
      --save               -   Write the IR
        --where=<string>   - The file
      --load               -   Fail unless a file can be read
        --library=<string> - The file
      --hang               -   Never finish
      --crash              -   Die of a signal
      --lower-by-deleting  -   Convert the odd dialect to nothing
"""
RENAMES = {"toy-to-mid": ("toy", "mid"), "finish": ("mid", "llvm"), "lower-the-rest": ("x", "llvm")}

if "--help-hidden" in sys.argv:
    sys.exit(print(HELP))
ir = sys.stdin.read()
for name, value in re.findall(r"([\w-]+)(?:[={](?:\w+=)([^\s}]*))?", " ".join(sys.argv[1:])):
    name = name.lstrip("-")
    if name in RENAMES:
        ir = ir.replace(f'"{RENAMES[name][0]}.', f'"{RENAMES[name][1]}.')
    elif name == "lower-by-deleting":
        ir = '"builtin.module"() ({\n}) : () -> ()\n'
    elif name == "save":
        with open(value, "w") as file:
            file.write(ir)
    elif name == "load" and not os.path.exists(value):
        sys.exit("error: no such library")
    elif name == "hang" and "sym_name" in ir:
        # As a wrapper script would, it leaves the work to a child that holds its pipes.
        subprocess.run([sys.executable, "-c", "import time; time.sleep(60)"])
    elif name == "crash":
        os.kill(os.getpid(), 9)
print(ir)
