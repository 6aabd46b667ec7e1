"""While training, each node shows a small map of its value over the inputs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPixmapItem

from playground.core.arrays import Floats
from playground.gui.editor import Editor
from playground.gui.widgets.heat import heat_image

if TYPE_CHECKING:
    from playground.core.learning.cuts import Cut

_SIZE = 24


class Thumbnail(QGraphicsPixmapItem):
    """An item of its own, so that a new map does not make its node paint its words again."""

    def __init__(self, node: QGraphicsItem) -> None:
        super().__init__(node)
        self.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)

    def put(self, area: QRectF) -> None:
        self.setTransform(QTransform(area.width() / _SIZE, 0, 0, area.height() / _SIZE, area.x(), area.y()))


class Thumbnails:
    """The maps for one choice of inputs and rows. They follow the weights."""

    def __init__(self, editor: Editor, cut: Cut) -> None:
        self._editor, self._cut = editor, cut
        self._shown: Floats | None = None

    @classmethod
    def wanted(cls, editor: Editor) -> Thumbnails | None:
        if editor.view.panel != "train" or editor.cover.any:
            return None
        from playground.core.learning import maps  # The first screen should not wait for it.

        cut = maps.thumbnail_cut(editor.document, editor.view, _SIZE)
        return cls(editor, cut) if cut else None

    def show(self, items: Iterable[Thumbnail | None], afresh: bool) -> None:
        """`items` are in the order of the nodes. Unless `afresh`, they hold the last maps that were shown."""
        from playground.core.learning import maps

        before, values = self._shown, maps.thumbnails(self._editor.document, self._cut, _SIZE)
        self._shown = values
        is_new = (
            np.ones(len(values), bool) if afresh or before is None else (values != before).any(axis=(1, 2))
        )
        strip = QPixmap.fromImage(heat_image(values[is_new].reshape(-1, _SIZE)))
        for place, item in enumerate(item for item, new in zip(items, is_new.tolist(), strict=True) if new):
            if item:
                item.setPixmap(strip.copy(0, place * _SIZE, _SIZE, _SIZE))
