"""Size and start-up of what `bootstrap.py package` last built. Start-up needs an X display, or xvfb-run."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from tests.benchmarks.measuring import Figure, median_ms

sys.path.append(str(Path(__file__).parents[2] / "packaging"))
from tooling.project import APP_FOLDER, COMMAND, DIST, TITLE, megabytes

_BARE = (
    "import numpy; from PySide6.QtWidgets import QApplication, QMainWindow; app = QApplication([]);"
    f"window = QMainWindow(windowTitle={TITLE!r}); window.resize(1366, 768); window.show(); app.exec()"
)


def measure():
    if not APP_FOLDER.exists():
        print("Nothing is packaged yet: run python3 packaging/bootstrap.py package.", file=sys.stderr)
        return
    for download in sorted(DIST.glob(f"{COMMAND}-*")):
        yield Figure(f"Download, {download.name}", megabytes(download), "MB", at_most=60)
    yield Figure("Installed", megabytes(APP_FOLDER), "MB", at_most=200)
    app = APP_FOLDER / COMMAND
    predict = [app, "predict", "jogging"]
    yield Figure("predict", median_ms(lambda: subprocess.check_output(predict), 5), "ms")
    if sys.platform == "linux" and os.environ.get("DISPLAY"):
        # Xvfb restarts whenever its last client leaves, and a program that connects just then fails.
        _client = QGuiApplication(["packaged", "-platform", "xcb"])
        runs = [(_until_visible(sys.executable, "-c", _BARE), _until_visible(app)) for _ in range(7)]
        bare, ours = map(statistics.median, zip(*runs, strict=True))
        yield Figure("Start to a visible window", ours, "s")
        yield Figure("The same, against a bare PySide6 and numpy window", ours / bare, "×", at_most=2.5)


def _until_visible(*command):
    began = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, "QT_QPA_PLATFORM": "xcb"}) as program:
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(program.pid), "--name", TITLE]
        while subprocess.run(search, capture_output=True).returncode:
            if program.poll() is not None or time.perf_counter() - began > 60:
                program.kill()
                raise RuntimeError(f"{command[0]} opened no window")
            time.sleep(0.005)
        seconds = time.perf_counter() - began
        program.terminate()
    return seconds
