"""A virtual environment that is made once and remembers what it holds."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tooling.project import ROOT, say, step


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        # Written only after a step succeeds, so an interrupted set-up is picked up again.
        self._record = folder / "installed-pins.txt"

    @classmethod
    def named(cls, purpose: str) -> Environment:
        """The checkout's environment for this purpose, system and Python version."""
        return cls(ROOT / f".venv-{purpose}-{sys.platform}-{sys.version_info[0]}.{sys.version_info[1]}")

    @property
    def exists(self) -> bool:
        return self._record.exists() and self.python.exists()

    def install(self, pins: Sequence[str]) -> None:
        """Install the pins that are not there yet. With none to add, this reads one small file."""
        if not self.exists:
            say(f"Making a Python environment in {self.folder}")
            step("make the environment", sys.executable, "-m", "venv", "--clear", self.folder)
            self._record.touch()
        installed = self._record.read_text(encoding="utf-8").splitlines()
        missing = [pin for pin in pins if pin not in installed]
        if not missing:
            return
        say(f"Installing {len(missing)} Python packages. This happens once, and needs the internet.")
        pip_install = (self.python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        step("install the Python packages", *pip_install, "--no-deps", *missing)
        replaced = {_name(pin) for pin in missing}
        kept = [pin for pin in installed if _name(pin) not in replaced]
        self._record.write_text("\n".join(sorted({*kept, *pins})), encoding="utf-8")


def _name(pin: str) -> str:
    return pin.partition("==")[0]
