"""What goes into the packaged app, and what is left out to keep the download small."""

import importlib.metadata
import re
from pathlib import Path

from tooling.project import RESOURCES, ROOT

UNUSED_MODULES = [
    # The app never uses the network. hashlib falls back on Python's own hashes.
    *("ssl", "_ssl", "_hashlib", "PySide6.QtNetwork"),
    # readline is under the GPL, and only a terminal prompt uses it.
    *("readline", "curses", "tkinter", "sqlite3", "pydoc_data"),
    *("setuptools", "pkg_resources", "numpy.f2py", "numpy.distutils"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter", "onnx.backend", "onnx.reference"),
    "PySide6.QtDBus",
]

# Qt plugins by folder; no other is shipped. PNG needs no plugin.
_QT_PLUGINS = {
    "platforms": "qxcb|qwayland.*|qwindows|qcocoa|qoffscreen",
    "platforminputcontexts": "compose.*|ibus.*",  # Dead keys and accents on Linux.
    "platformthemes": "qxdgdesktopportal",  # The desktop's file dialog and dark setting, without GTK.
    "styles": ".*",
    "iconengines": "qsvgicon",
    "imageformats": "qsvg|qjpeg",
    "wayland-decoration-client": ".*",
    "wayland-shell-integration": "xdg-shell",
}
_QT_PLUGIN = re.compile(r"PySide6/(?:Qt/)?plugins/(?P<folder>[^/]+)/(?:lib)?(?P<name>[^/.]+)")
_UNUSED_FILE = re.compile(
    r"""
    PySide6/(Qt/)?translations/
    | (^|/)(lib)?Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|Egl|WlShell|WaylandEgl)
    | opengl32sw\.dll  # Software OpenGL, 20 MB: the app paints without OpenGL.
    | ^icu\w+\.dll  # Qt needs Windows' own, not another program's from the PATH.
    | ^pyqtgraph/icons/peegee/
    """,
    re.VERBOSE,
)


def app_modules(root: Path = ROOT) -> list[str]:
    """Every module of the app. Panels and dialogs are imported by name, which PyInstaller cannot see."""
    paths = sorted(file.relative_to(root).with_suffix("") for file in (root / "playground").rglob("*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths if path.name != "__main__"]


def data_files() -> list[tuple[str, str]]:
    """The resources, and of QtAwesome's many icon fonts the one that the app draws with."""
    icon_font = [
        (str(file.locate()), str(file.parent))
        for file in importlib.metadata.files("QtAwesome") or []
        if file.match("fonts/phosphor*")
    ]
    return [(str(RESOURCES), "playground/_resources"), *icon_font]


def is_wanted(place: str) -> bool:
    """Whether to ship a file that PyInstaller found, judged by its place in the app."""
    place = place.replace("\\", "/")
    if plugin := _QT_PLUGIN.match(place):
        wanted = _QT_PLUGINS.get(plugin["folder"])
        return bool(wanted and re.fullmatch(wanted, plugin["name"]))
    if place.startswith("qtawesome/fonts/"):
        return "phosphor" in place
    return place.startswith("playground/") or not _UNUSED_FILE.search(place)
