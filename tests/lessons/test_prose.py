"""What the lessons show outside their code cells: links, commands and C++."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.conformance.cpp import check_compiles, llvm_config
from tests.lessons.reading import LESSONS, cells, fenced, prose
from toycomp.report.lessons import Lesson

each_lesson = pytest.mark.parametrize("lesson", LESSONS)


@each_lesson
def test_links_resolve_and_lead_to_the_next_lesson(lesson):
    text = re.sub(r"```.*?```", "", prose(lesson), flags=re.S)  # A C++ lambda looks like a link.
    links = re.findall(r"\]\(([^)#]*)[^)]*\)", text)
    files = [path.name for path in LESSONS.values()]
    assert [link for link in links if link and "://" not in link and link not in files] == []
    assert set(files[files.index(f"{lesson}.ipynb") + 1 :][:1]) <= set(links)


@pytest.mark.parametrize("lesson", Lesson)
def test_findings_call_a_lesson_by_its_title(lesson):
    assert lesson.title in cells(lesson.file.removesuffix(".ipynb"))[0].source.splitlines()[0]


def commands(lesson):
    """Each `bash` block of MLIR's tools, the `mlir` block before it, and the `text` after."""
    program, blocks = "", fenced(lesson)
    for (language, text), following in zip(blocks, [*blocks[1:], ("", "")], strict=False):
        if language == "mlir":
            program = text
        elif language == "bash" and re.match(r"mlir-(opt|translate)", text):
            old = re.search(r"mlir-opt-1\d", text)
            shown = following[1] if following[0] == "text" else None
            marks = [pytest.mark.conformance] if old else []
            yield pytest.param(text, program, shown, id=lesson, marks=marks)


@pytest.mark.parametrize(
    ("script", "program", "shown"), [each for lesson in LESSONS for each in commands(lesson)]
)
def test_a_command_prints_what_is_shown(tool, tmp_path, script, program, shown):
    """With no output shown, it has to succeed. In the output, `...` stands for any text."""

    def installed(name):
        return shlex.quote(str(tool(name[0] if name[1] else f"{name[0]}-22")))

    (tmp_path / "input.mlir").write_text(program)
    script = re.sub(r"(?<![\w-])mlir-(?:opt|translate|runner)(-\d+)?(?= )", installed, script)
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if shown is None:
        assert done.returncode == 0, done.stdout
    else:
        pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
        assert re.search(".*".join(pieces), " ".join(done.stdout.split())), done.stdout


@pytest.mark.conformance
def test_the_cpp_compiles(tool):
    """A lesson's blocks follow one another in one function, each in a scope of its own."""
    here = Path(__file__).parent
    source = (here / "prelude.h").read_text() + "#define GET_OP_CLASSES\n"
    for part in ("dialect", "op"):
        tblgen = [tool("mlir-tblgen-22"), "-I", llvm_config("--includedir"), here / "toy.td"]
        source += subprocess.check_output([*tblgen, f"-gen-{part}-decls"], text=True)
    for lesson in LESSONS:
        blocks = [text for language, text in fenced(lesson) if language == "c++"]
        body = "".join(f'{{\n#line 1 "{lesson}, block {n}"\n{b}' for n, b in enumerate(blocks, 1))
        source += f"\nLESSON(lesson_{lesson}) {{\n{body}{'}' * len(blocks)}}}\n"
    check_compiles(source)
