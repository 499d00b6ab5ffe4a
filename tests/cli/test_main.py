import os
import subprocess
import sys

import pytest

from toycomp.cli import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_the_command_s_own(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: toycomp {command}")


@pytest.mark.parametrize(
    ("words", "problem"), [([], "a command is needed"), (["lba"], "unknown command 'lba'")]
)
def test_a_wrong_command_gets_the_list(words, problem, capsys):
    assert main(words) == 2
    said = capsys.readouterr().err
    assert problem in said and all(f"  {command} " in said for command in COMMANDS)


def test_a_reader_that_has_gone_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "toycomp", "--help"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_character_that_the_terminal_lacks_is_escaped():
    done = subprocess.run(
        [sys.executable, "-m", "toycomp", "explain", "-"],
        input='%0 = my.op "größe" : i32'.encode(),
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert (done.stderr, rb"gr\xf6\xdfe" in done.stdout) == (b"", True)
