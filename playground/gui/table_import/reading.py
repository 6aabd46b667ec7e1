"""Reading with a progress bar, which appears only if it takes a while, and can be cancelled."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from playground.core.data.table import Table
from playground.formats.tables import Options, Progress

type Reader = Callable[[Options, Progress], Table]

PATIENCE_MS = 400
_STEPS = 1000


class Cancelled(Exception):
    pass


def read_watched(parent: QWidget, read: Reader, options: Options) -> Table:
    dialog = QProgressDialog("Reading the table…", "Cancel", 0, _STEPS + 1, parent)
    dialog.setWindowTitle("Open a table")
    dialog.setAccessibleName("Reading the table")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(PATIENCE_MS)
    dialog.setValue(0)

    def progress(share: float) -> None:
        dialog.setValue(round(share * _STEPS))  # Once shown, a modal dialog also handles its events here.
        if dialog.wasCanceled():
            raise Cancelled

    try:
        return read(options, progress)
    finally:
        dialog.reset()
        dialog.deleteLater()
