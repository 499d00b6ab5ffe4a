"""`toycomp lab`: copy the lessons to a working folder, and start JupyterLab there."""

import argparse
import errno
import os
import shlex
import sys
import sysconfig
import webbrowser
from pathlib import Path

from toycomp.cli import course

DEFAULT_FOLDER = "toycomp-lessons"


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="toycomp lab",
        usage="%(prog)s [DIR] [--copy-only] [JUPYTER OPTIONS]",
        description="Copy the lessons to DIR (default: ./toycomp-lessons) and start JupyterLab "
        "there, on the first lesson. A notebook that is already there is never overwritten.",
        epilog="Other options go to Jupyter, such as --no-browser, --port 8890 or --ip 0.0.0.0.",
        allow_abbrev=False,
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    args, rest = parser.parse_known_args(argv)
    folders, options = _folders_and_options(rest)
    if len(folders) > 1:
        parser.error(f"expected one folder, got {shlex.join(folders)}")
    default = "." if Path.cwd().name == DEFAULT_FOLDER else DEFAULT_FOLDER
    folder = Path(os.path.realpath(os.path.expanduser(folders[0] if folders else default)))

    try:
        _prepare(folder)
    except OSError as error:
        why = "Not a directory" if isinstance(error, FileExistsError) else error.strerror
        print(
            f"toycomp lab: error: cannot keep your notebooks in {folder}: {why}\n"
            f"Name a folder that you can write to, as in: toycomp lab ~/{DEFAULT_FOLDER}",
            file=sys.stderr,
        )
        return 2
    if not args.copy_only:
        _open(folder, options)
    return 0


def _folders_and_options(words: list[str]) -> tuple[list[str], list[str]]:
    """Only Jupyter knows that `--port` takes the next word, and `--no-browser` does not."""
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    flags = {*serverapp.flags, *LabApp.flags}
    folders: list[str] = []
    options: list[str] = []
    wants_value = False
    for word in words:
        is_option = word.startswith("-")
        (options if is_option or wants_value else folders).append(word)
        wants_value = is_option and "=" not in word and word.lstrip("-") not in flags
    return folders, options


def _prepare(folder: Path) -> None:
    outdated = course.copy_lessons(folder)
    if not os.access(folder, os.W_OK):  # Jupyter would start, and then fail to save.
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    print(f"Your notebooks are in {folder}", flush=True)
    if outdated:
        print(
            "This toycomp has another edition of these lessons. Yours were left as they are:",
            *(f"  {name}" for name in outdated),
            "To get the new one, rename yours and run this command again.",
            sep="\n",
            flush=True,
        )


def _open(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    page = "/".join(["lab/tree", *(lesson.name for lesson in course.lessons()[:1])])
    own_port = any(option.partition("=")[0].endswith("port") for option in options)
    if not own_port and (url := _running(folder, page)):
        # Two servers would each save their own version of an open notebook.
        print(f"JupyterLab is already running there: {url}")
        print("To start a second one all the same, give it a --port.")
        if "--no-browser" not in options:
            webbrowser.open(url)
        return
    put_scripts_on_path()
    ours = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/{page}"]
    LabApp.launch_instance([*ours, "--allow-root", *options])


def _running(folder: Path, page: str) -> str | None:
    from jupyter_server.serverapp import list_running_servers

    for server in list_running_servers():
        if Path(server["root_dir"]) == folder:
            return f"{server['url']}{page}?token={server['token']}"
    return None


def put_scripts_on_path() -> None:
    """Let cells and terminals run `toycomp`, even if its environment was not activated."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
