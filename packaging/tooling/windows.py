"""The Windows downloads: a portable zip and an installer."""

import os
import shutil
import sysconfig
from pathlib import Path

from tooling.project import (
    APP_FOLDER,
    AUTHORS,
    BUILD,
    PACKAGING,
    TITLE,
    VERSION,
    artefact,
    say,
    step,
    version_numbers,
)

ICON = BUILD / "icon.ico"


def write_version_info() -> Path:
    """What Explorer's Properties, Task Manager and "Open with" say about the program."""
    numbers = (*version_numbers(VERSION), 0)
    strings = {
        "CompanyName": AUTHORS,
        "FileDescription": TITLE,
        "FileVersion": VERSION,
        "ProductName": TITLE,
        "ProductVersion": VERSION,
    }
    table = ", ".join(f"StringStruct({key!r}, {value!r})" for key, value in strings.items())
    path = BUILD / "version-info.txt"
    path.write_text(
        f"VSVersionInfo(ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}), kids=["
        f"StringFileInfo([StringTable('080904B0', [{table}])]), "
        "VarFileInfo([VarStruct('Translation', [0x0809, 1200])])])",  # British English, Unicode.
        encoding="utf-8",
    )
    return path


def make_downloads() -> list[Path]:
    system = sysconfig.get_platform().replace("win-", "windows-")
    archive = Path(shutil.make_archive(str(artefact(system)), "zip", APP_FOLDER.parent, APP_FOLDER.name))
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    makensis = shutil.which("makensis") or shutil.which(str(usual_place))
    if not makensis:
        say("No installer was made, because NSIS is not installed. To get it: winget install NSIS.NSIS")
        return [archive]
    installer = artefact(f"{system}-setup.exe")
    values = {"VERSION": VERSION, "APP": APP_FOLDER, "ICON": ICON, "OUTPUT": installer}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    step("make the installer", makensis, "-V2", "-WX", *defines, PACKAGING / "windows" / "installer.nsi")
    return [archive, installer]
