"""The Linux downloads: a portable archive and a .deb."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from tooling.project import (
    APP_FOLDER,
    AUTHORS,
    BUILD,
    COMMAND,
    PACKAGING,
    RESOURCES,
    ROOT,
    VERSION,
    Entry,
    SetupError,
    artefact,
    empty_folder,
    megabytes,
    say,
    step,
    version_numbers,
)
from tooling.system import LIBRARIES

# Small helpers that Qt needs and many desktops lack. Shipping them lets the archive run as it is.
# All other LIBRARIES must be the system's own, to match its drivers, fonts and keyboard layouts.
_XCB_HELPERS = {
    *("libxcb-cursor.so.0", "libxcb-icccm.so.4", "libxcb-image.so.0"),
    *("libxcb-keysyms.so.1", "libxcb-render-util.so.0"),
}
_FROM_SYSTEM = {library: package for library, package in LIBRARIES.items() if library not in _XCB_HELPERS}
_GLIBC = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|util|resolv)\.so\.\d")
# Stripping breaks the libraries in numpy.libs, and Qt's are stripped already.
_WORTH_STRIPPING = re.compile(r"libpython|.*\.(cpython-[^/]*|abi3)\.so$")


def slim(binaries: list[Entry]) -> list[Entry]:
    """Drop the system libraries that nothing shipped links to, and the debugging symbols."""
    system = {entry[0]: _pythons_own(entry) for entry in binaries if _is_system_library(entry)}
    kept = [entry for entry in binaries if entry[0] not in system]
    for _, source, kind in kept:  # Grows as it goes, to take in what the added libraries need.
        if kind != "SYMLINK":
            wanted = _needed(_headers([Path(source)])) - _FROM_SYSTEM.keys()
            kept += [system.pop(library) for library in sorted(wanted & system.keys())]
    folder = empty_folder(BUILD / "stripped")
    return [_stripped(entry, folder) for entry in kept]


def dependencies(app: Path) -> list[str]:
    """The Debian packages that hold whatever the app links to and does not ship."""
    files = [file for file in app.rglob("*") if file.is_file()]
    headers = _headers(file for file in files if _is_elf(file))
    shipped = {file.name for file in files}
    outside = {library for library in _needed(headers) - shipped if not _GLIBC.fullmatch(library)}
    if unknown := sorted(outside - LIBRARIES.keys()):
        raise SetupError(f"The app needs {', '.join(unknown)}: neither shipped nor a known system library.")
    glibc = max(re.findall(r"\bGLIBC_([\d.]+)", headers), key=version_numbers)
    return [f"libc6 (>= {glibc})", *sorted({LIBRARIES[library] for library in outside})]


def make_downloads() -> list[Path]:
    depends = dependencies(APP_FOLDER)
    if not shutil.which("dpkg-deb"):
        say("No .deb was made, because dpkg-deb is not installed.")
        return [_make_archive()]
    return [_make_archive(), make_deb(APP_FOLDER, depends)]


def _make_archive() -> Path:
    archive = artefact(f"linux-{platform.machine()}.tar.xz")
    options = ("--owner=0", "--group=0", "--mode=go=u-w", "--sort=name", "--use-compress-program=xz -T0")
    step("make the archive", "tar", *options, "-cf", archive, "-C", APP_FOLDER.parent, APP_FOLDER.name)
    return archive


def make_deb(app: Path, depends: list[str]) -> Path:
    root = empty_folder(BUILD / "deb")
    shutil.copytree(app, root / "usr/lib" / COMMAND, symlinks=True)
    for place, source in {
        f"applications/{COMMAND}.desktop": PACKAGING / "linux" / f"{COMMAND}.desktop",
        f"mime/packages/{COMMAND}.xml": PACKAGING / "linux" / f"{COMMAND}.xml",
        f"icons/hicolor/scalable/apps/{COMMAND}.svg": RESOURCES / "icon.svg",
        f"icons/hicolor/256x256/apps/{COMMAND}.png": RESOURCES / "icon.png",
    }.items():
        shutil.copyfile(source, _with_folder(root / "usr/share" / place))
    _with_folder(root / "usr/share/doc" / COMMAND / "copyright").write_bytes(
        (ROOT / "LICENSE").read_bytes() + b"\n" + (RESOURCES / "licences/NOTICE.txt").read_bytes()
    )
    _with_folder(root / "usr/bin" / COMMAND).symlink_to(f"../lib/{COMMAND}/{COMMAND}")

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (PACKAGING / "linux/control").read_text(encoding="utf-8")
    _with_folder(root / "DEBIAN/control").write_text(
        control.format(
            version=VERSION,
            architecture=architecture,
            authors=AUTHORS,
            kibibytes=round(megabytes(root) * 1e6 / 1024),
            depends=", ".join(depends),
        ),
        encoding="utf-8",
    )
    for path in (root, *root.rglob("*")):  # Whatever the builder's umask, every user can read it all.
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.name == COMMAND else 0o644)
    deb = artefact(f"linux-{architecture}.deb")
    step("make the .deb", "dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, deb)
    return deb


def _is_system_library(entry: Entry) -> bool:
    place, _, kind = entry
    return kind == "BINARY" and "/" not in place and not place.startswith("libpython")


def _pythons_own(entry: Entry) -> Entry:
    """PyInstaller keeps the first library of a name, but a Python that brings its own needs that one."""
    place, _, kind = entry
    own = Path(sys.base_prefix, "lib", place)
    return (place, str(own), kind) if own.exists() else entry


def _stripped(entry: Entry, folder: Path) -> Entry:
    place, source, kind = entry
    if kind == "SYMLINK" or not _WORTH_STRIPPING.match(place):
        return entry
    copy = _with_folder(folder / place)
    step(f"strip {place}", "strip", "--strip-unneeded", "-o", copy, source)
    return place, str(copy), kind


def _headers(files: Iterable[Path]) -> str:
    command: list[str | Path] = ["objdump", "--private-headers", *files]
    return subprocess.check_output(command, text=True, env={**os.environ, "LC_ALL": "C"})


def _needed(headers: str) -> set[str]:
    return set(re.findall(r"^\s+NEEDED\s+(\S+)", headers, re.MULTILINE))


def _is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _with_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
