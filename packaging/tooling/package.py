"""Freeze the app, run its self-test, and only then make this system's downloads."""

import sys
import tempfile
from pathlib import Path

from tooling import linux, macos, windows
from tooling.project import APP_FOLDER, BUILD, COMMAND, PACKAGING, SetupError, megabytes, say, step

_SELF_TEST_SECONDS = 900


def freeze() -> None:
    say("Freezing the app with PyInstaller")
    folders = ("--distpath", APP_FOLDER.parent, "--workpath", BUILD / "work")
    options = ("--noconfirm", "--clean", "--log-level", "WARN")
    step("freeze the app", sys.executable, "-m", "PyInstaller", *options, *folders, PACKAGING / "app.spec")


def self_test() -> None:
    say("Running the packaged app's self-test")
    commands: dict[str, list[str | Path]] = {
        "linux": ["xvfb-run", "--auto-servernum", "env", "QT_QPA_PLATFORM=xcb", APP_FOLDER / COMMAND],
        "win32": [APP_FOLDER / f"{COMMAND}.exe"],
        "darwin": [macos.APP / "Contents/MacOS" / COMMAND],
    }
    with tempfile.TemporaryDirectory() as elsewhere:
        command = (*commands[sys.platform], "--self-test")
        step("pass the self-test", *command, cwd=Path(elsewhere), timeout=_SELF_TEST_SECONDS)


def main() -> None:
    makers = {"linux": linux.make_downloads, "win32": windows.make_downloads, "darwin": macos.make_downloads}
    if sys.platform not in makers:
        raise SetupError(f"Packages are made on Linux, Windows and macOS, and this is {sys.platform}.")
    freeze()
    self_test()
    say("Compressing")
    for download in makers[sys.platform]():
        print(f"{megabytes(download):6.1f} MB  {download}")
    print(f"{megabytes(APP_FOLDER):6.1f} MB  installed")


if __name__ == "__main__":
    try:
        main()
    except SetupError as error:
        sys.exit(str(error))
