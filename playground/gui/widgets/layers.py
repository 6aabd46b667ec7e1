"""Painting that is kept as pixels for as long as what it shows stays the same."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from playground.gui.theme import colours, look

type Layer = tuple[object, Callable[[QPainter], None]]  # All that it depends on, and how it is painted.


class KeptLayers:
    """Layers fill a widget from the bottom up. One that changes is painted again, with those above it."""

    def __init__(self) -> None:
        self._kept: list[tuple[object, QPixmap]] = []

    def pixels(self, widget: QWidget, layers: Sequence[Layer]) -> QPixmap:
        size, ratio = widget.size(), widget.devicePixelRatioF()
        for depth, (shows, paint) in enumerate(layers):
            key = (size, ratio, look(), shows)
            if depth < len(self._kept) and self._kept[depth][0] == key:
                continue
            del self._kept[depth:]
            if depth:
                picture = self._kept[-1][1].copy()
            else:
                picture = QPixmap(size * ratio)
                picture.setDevicePixelRatio(ratio)
                picture.fill(QColor(colours().surface))
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint(painter)
            self._kept.append((key, picture))
        return self._kept[len(layers) - 1][1]
