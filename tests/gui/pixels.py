"""Whether what is on the screen is what painting everything afresh would give."""

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from playground.gui.widgets.layers import KeptLayers

_VISIBLY = 70  # Of 255. The edge of a line may be smoothed a little differently when only part is painted.
_SPECK = 12  # Pixels. The smallest change of a digit moves more.


def stale_area(window):
    """Left, top, right and bottom of the pixels that were out of date, or None."""
    _paint_what_is_due()
    shown = _on_screen(window)
    for item in window.canvas.scene().items():
        if getattr(item, "_curved", True):  # Qt shifts a straight line's dashes with the part painted.
            item.update()
    for widget in window.findChildren(QWidget):
        for part in vars(widget).values():
            if isinstance(part, KeptLayers):
                part.__init__()
        QWidget.update(widget)
    _paint_what_is_due()
    rows, columns = np.nonzero((np.abs(shown - _on_screen(window)) > _VISIBLY).any(axis=2))
    return (
        tuple(map(int, (columns.min(), rows.min(), columns.max(), rows.max())))
        if len(rows) > _SPECK
        else None
    )


def _paint_what_is_due():
    for _ in range(4):  # Timers must not run, or they would change things.
        QApplication.sendPostedEvents()


def _on_screen(window):
    image = window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(np.int16)
