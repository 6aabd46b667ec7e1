"""What the app remembers for one user, and where."""

import os
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_MOST_RECENT = 8


def home() -> Path:
    chosen = os.environ.get("NETWORK_PLAYGROUND_HOME")
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(chosen) if chosen else Path(shared) / "network-playground"


def preferences() -> QSettings:
    return _settings(home())


@lru_cache(maxsize=1)
def _settings(folder: Path) -> QSettings:
    """Kept, so that choices hold for this run even where they cannot be written."""
    return QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)


def remembered(name: str, default: str = "") -> str:
    return str(preferences().value(name, default))


def remembered_list(name: str) -> list[str]:
    value = preferences().value(name, [], list)
    return [str(item) for item in value] if isinstance(value, list) else []


def remember(name: str, value: object) -> None:
    preferences().setValue(name, value)


def recent_files() -> list[Path]:
    return [Path(text) for text in remembered_list("recent")]


def add_recent(path: Path) -> None:
    remember("folder", str(path.parent))
    remember("recent", [str(other) for other in dict.fromkeys([path, *recent_files()])][:_MOST_RECENT])
