"""Whether what is on the screen is what painting everything afresh would give."""

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from playground.gui.widgets.layers import KeptLayers

_VISIBLY = 90  # Of 255.
_SPECK = 3  # Pixels.


def stale_area(window, folder=None):
    """Left, top, right and bottom of the pixels that were out of date, or None. `folder` gets pictures."""
    shown = _on_screen(window)
    for item in window.canvas.scene().items():
        if getattr(item, "_curved", True):  # Qt shifts a straight line's dashes with the part painted.
            item.update()
    for widget in window.findChildren(QWidget):
        for part in vars(widget).values():
            if isinstance(part, KeptLayers):
                part.__init__()
        QWidget.update(widget)
    fresh = _on_screen(window)
    if np.array_equal(shown, fresh):
        return None
    rows, columns = np.nonzero(_unlike(shown, fresh) | _unlike(fresh, shown))
    if len(rows) <= _SPECK:
        return None
    for name, pixels in (("shown", shown), ("fresh", fresh)) if folder else ():
        QImage(pixels.data, *pixels.shape[1::-1], QImage.Format.Format_RGB32).save(f"{folder}/{name}.png")
    return tuple(map(int, (columns.min(), rows.min(), columns.max(), rows.max())))


def _unlike(one, other):
    """Where no neighbour explains a pixel. Qt may place an edge one pixel off when it paints only a part."""
    height, width, _ = one.shape
    around = np.pad(other, ((1, 1), (1, 1), (0, 0)), "edge")
    shifted = [around[down : down + height, across : across + width] for down, across in np.ndindex(3, 3)]
    low, high = (extreme.reduce(shifted).astype(np.int16) for extreme in (np.minimum, np.maximum))
    return ((one < low - _VISIBLY) | (one > high + _VISIBLY)).any(axis=2)


def _on_screen(window):
    # Layouts and painting that are due. Timers must not run, or they would change things.
    for _ in range(20):
        QApplication.sendPostedEvents()
    image = window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).copy()
