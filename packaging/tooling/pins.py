"""Choose the pinned versions for this machine."""

import os
import platform
import sys
import tomllib

from tooling.project import PACKAGING

_PINS = tomllib.loads((PACKAGING / "pins.toml").read_text(encoding="utf-8"))


def pins(*groups: str) -> list[str]:
    """The runtime's requirements and those of each group."""
    glibc = platform.libc_ver()[1] if sys.platform == "linux" else ""
    qt = os.environ.get("PLAYGROUND_QT_VERSION") or qt_version(macos=platform.mac_ver()[0], glibc=glibc)
    chosen = {pin for group in ("runtime", *groups) for pin in _PINS[group]}
    return sorted({*chosen, f"PySide6-Essentials=={qt}", f"shiboken6=={qt}"})


def qt_version(macos: str = "", glibc: str = "") -> str:
    """The newest pinned PySide6 that has a wheel for this macOS or glibc."""
    versions: dict[str, str] = _PINS["qt"]
    if macos and version_numbers(macos) < (14,):
        return versions["before_macos_14"]
    if glibc and version_numbers(glibc) < (2, 34):
        return versions["before_glibc_2_34"]
    return versions["current"]


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))
