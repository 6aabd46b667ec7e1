"""Collect the licence texts of everything in the packaged app, from the very versions that are in it."""

import importlib.metadata
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from tooling.pins import pins
from tooling.project import BUILD, RESOURCES, ROOT, Entry, SetupError, empty_folder

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|.*(LICEN[CS]E|COPYING|NOTICE))")
# These wheels have no licence file; resources/licences holds their terms.
_QT = ("PySide6-Essentials", "shiboken6")


def gather(binaries: list[Entry]) -> list[Entry]:
    """Fill a folder with the texts, and list its files for PyInstaller."""
    folder = empty_folder(BUILD / "licences")
    shutil.copytree(RESOURCES / "licences", folder, dirs_exist_ok=True)
    shutil.copyfile(ROOT / "LICENSE", folder / "Network-Playground.txt")
    shutil.copyfile(_python_licence(), folder / f"Python-{platform.python_version()}.txt")
    for name in sorted({pin.partition("==")[0] for pin in pins()} | {"pyinstaller"}):
        text = licence_text(name)
        (folder / f"{name}-{importlib.metadata.version(name)}.txt").write_text(text, encoding="utf-8")
    for copyright_file in _debian_copyright_files(binaries):
        shutil.copyfile(copyright_file, folder / f"{copyright_file.parent.name}.txt")
    return [(f"licences/{file.name}", str(file), "DATA") for file in sorted(folder.iterdir())]


def licence_text(distribution: str) -> str:
    if distribution in _QT:
        return "See NOTICE.txt, LGPL-3.0.txt and GPL-3.0.txt in this folder.\n"
    files = [file for file in importlib.metadata.files(distribution) or [] if _LICENCE_FILE.search(str(file))]
    if not files:
        raise SetupError(f"{distribution} came without a licence file, so it cannot be shipped.")
    return "\n\n".join(f"==== {file}\n\n{file.read_text(encoding='utf-8')}" for file in files)


def _python_licence() -> Path:
    base = Path(sys.base_prefix)
    for file in (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), *base.glob("LICENSE*.txt")):
        if file.exists():
            return file
    raise SetupError(f"Python's own licence file was not found in {base}.")


def _debian_copyright_files(binaries: list[Entry]) -> Iterator[Path]:
    """The terms of the few libraries that are taken from the build machine itself."""
    if not shutil.which("dpkg-query"):
        return
    for place, _, kind in binaries:
        if kind == "BINARY" and "/" not in place:
            # By name, so that it also finds the terms of a library that came with Python.
            search = ["dpkg-query", "--search", f"*/{place}"]
            owner = subprocess.run(search, capture_output=True, text=True).stdout.partition(":")[0]
            if owner and (file := Path("/usr/share/doc", owner, "copyright")).exists():
                yield file
