"""The Linux libraries, fonts and programs that pip cannot supply. Names are Debian's."""

import ctypes
import importlib.util
import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from tooling.project import SetupError, say, step

# Every system library that Qt's wheel links to, and the package that holds it.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libgcc_s.so.1": "libgcc-s1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libstdc++.so.6": "libstdc++6",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxcb.so.1": "libxcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}
# The app prefers Inter, and DejaVu has the mathematical signs that Inter lacks.
FONTS = {"Inter*": "fonts-inter", "DejaVuSans.ttf": "fonts-dejavu-core"}
SCREEN_TOOLS = {"Xvfb": "xvfb", "xauth": "xauth", "xdotool": "xdotool"}
BUILD_TOOLS = {"objdump": "binutils", "strip": "binutils", "xz": "xz-utils"}

_PYTHON = f"python{sys.version_info[0]}.{sys.version_info[1]}"


def missing_libraries() -> list[str]:
    return [package for library, package in LIBRARIES.items() if not _loads(library)]


def missing_fonts() -> list[str]:
    return [package for file, package in FONTS.items() if not any(Path("/usr/share/fonts").rglob(file))]


def missing_programs(programs: dict[str, str]) -> list[str]:
    return [package for program, package in programs.items() if not shutil.which(program)]


def missing_venv() -> list[str]:
    """Debian's own Python comes without the part that puts pip into an environment."""
    return [] if importlib.util.find_spec("ensurepip") else [f"{_PYTHON}-venv"]


def missing_libpython() -> list[str]:
    """Debian's own Python comes without the shared library that PyInstaller bundles."""
    is_debians = sys.base_prefix == "/usr"
    return [f"lib{_PYTHON}"] if is_debians and not _loads(sysconfig.get_config_var("INSTSONAME")) else []


def install(packages: Sequence[str]) -> None:
    """Install with apt, or name what is missing. Never fatal: several commands need none of it."""
    names = sorted(set(packages))
    if not names:
        return
    listed = " ".join(names)
    if not shutil.which("apt-get"):
        say(f"These system packages are missing. Install them under your system's names: {listed}")
        return
    as_root = () if os.geteuid() == 0 else ("sudo",)
    say(f"Installing missing system packages with {' '.join((*as_root, 'apt-get'))}: {listed}")
    apt = (*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300")
    try:
        step("update the package lists", *apt, "update")
    except SetupError as error:
        say(str(error))  # One broken source fails the update, though the others are enough.
    try:
        step("install them", *apt, "install", "--yes", "--no-install-recommends", *names)
    except SetupError as error:
        say(f"{error} Ask an administrator to run: apt-get install {listed}")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
