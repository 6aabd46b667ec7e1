"""The network as a picture for slides and paper. Needs no window."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from playground.core.document import Document
from playground.core.view import View
from playground.gui.canvas.overlay import paint_stage
from playground.gui.canvas.parts import LINE, write
from playground.gui.canvas.scene import NetworkScene
from playground.gui.editor import Change, Editor
from playground.gui.pictures import Picture
from playground.gui.theme import LIGHT, Look, look, using

_ROOM = QSizeF(1200, 760)
_MARGIN = 10


def network_picture(document: Document, view: View, spread: float = 1.45) -> Picture:
    """`spread` is its width, against the least that it could have."""
    paper = Look(replace(LIGHT, canvas=LIGHT.surface), digits=look().digits)
    with using(paper):
        editor = Editor(replace(document, view=view.within(document.structure)))
        scene = NetworkScene(editor, for_paper=True)
        scene.refresh(Change.ALL)
        scene.fit(_ROOM, 1.0)
        # A small network needs less than a whole page, and looks lost on one.
        least = scene.drawing.least_size()
        scene.fit(QSizeF(max(spread * least.width(), 720), max(1.25 * least.height(), 300)), 1.0)
    area = scene.sceneRect().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN + LINE)

    def paint(painter: QPainter) -> None:
        with using(paper):
            scene.render(painter, QRectF(0, 0, area.width(), area.height()), area)
            painter.save()
            painter.translate(-area.topLeft())
            paint_stage(painter, scene.drawing, editor, 1.0)
            legend = QRectF(
                area.left() + 2 * _MARGIN, area.bottom() - LINE - 6, area.width() - 4 * _MARGIN, LINE
            )
            write(
                painter,
                legend,
                scene.drawing.legend,
                LIGHT.muted,
                size=12,
                bold=False,
            )
            painter.restore()

    return Picture(QSize(round(area.width()), round(area.height())), paint, LIGHT.surface)
