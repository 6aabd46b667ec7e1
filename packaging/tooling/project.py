"""The project's names and folders, and how the tooling reports and runs things."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGING = ROOT / "packaging"
RESOURCES = ROOT / "resources"
BUILD = ROOT / "build" / sys.platform
DIST = ROOT / "dist"

TITLE = "Network Playground"
COMMAND = "network-playground"
AUTHORS = "The Network Playground authors"
VERSION: str = runpy.run_path(str(ROOT / "playground/version.py"))["__version__"]
APP_FOLDER = BUILD / "app" / COMMAND

# A file as PyInstaller lists it: its place in the app, where it comes from, and its kind.
type Entry = tuple[str, str, str]


class SetupError(Exception):
    """A step failed, and the message says which."""


def artefact(ending: str) -> Path:
    """Where a finished download goes."""
    DIST.mkdir(exist_ok=True)
    return DIST / f"{COMMAND}-{VERSION}-{ending}"


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def say(message: str) -> None:
    """Report on standard error, so that `run predict … > out.csv` holds only the prediction."""
    print(message, file=sys.stderr, flush=True)


def empty_folder(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def megabytes(path: Path) -> float:
    """The size of a file or of all that a folder holds, in millions of bytes."""
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.lstat().st_size for file in files if not file.is_dir()) / 1e6


def step(purpose: str, *command: str | Path, cwd: Path | None = None, timeout: float | None = None) -> None:
    """Run a program that must succeed. `purpose` completes the sentence "Could not …"."""
    try:
        status = subprocess.call(command, stdout=sys.stderr, cwd=cwd, timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise SetupError(f"Could not {purpose}: it took more than {timeout} seconds.") from error
    except OSError as error:
        raise SetupError(f"Could not {purpose}: {command[0]}: {error.strerror}.") from error
    if status:
        raise SetupError(f"Could not {purpose}: {Path(command[0]).name} ended with status {status}.")
