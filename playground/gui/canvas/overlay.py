"""What floats over the network for a moment: travelling values, notes, and a connection being made."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from playground.core.numbers import format_number
from playground.core.stage import Stage
from playground.gui.canvas import parts
from playground.gui.canvas.parts import Drawing, width_of
from playground.gui.theme import colours, faded, look

_MOST_SHOWN = 40


@dataclass(frozen=True)
class Thread:
    """A connection on its way from a port to the pointer. `refusal` says why it cannot end there."""

    start: QPointF
    end: QPointF
    refusal: str = ""


def paint_stage(painter: QPainter, drawing: Drawing, stage: Stage, travelled: float) -> None:
    theme = colours()
    for ref, note in list(stage.notes.items())[-_MOST_SHOWN:]:
        if (anchor := drawing.rect_of(ref)) is None:
            continue
        area = QRectF(0, 0, width_of(note) + 12, 19)
        if isinstance(ref, tuple):
            area.moveTopRight(QPointF(anchor.left() - 3, anchor.center().y() - 9.5))
        else:
            area.moveCenter(QPointF(anchor.center().x(), anchor.bottom() + 4))
        fresh = ref in stage.lit
        parts.bubble(
            painter,
            area,
            note,
            theme.accent if fresh else theme.tint,
            theme.on_accent if fresh else theme.accent,
        )
    for key, value in list(stage.travelling.items())[:_MOST_SHOWN] if travelled < 1 else ():
        if (point := drawing.point_along(key, 1 - travelled if stage.backward else travelled)) is not None:
            text = format_number(value, look().digits)
            area = QRectF(0, 0, width_of(text) + 14, 20)
            area.moveCenter(point)
            parts.bubble(painter, area, text, theme.accent, theme.on_accent)


def paint_thread(painter: QPainter, thread: Thread, visible: QRectF) -> None:
    theme = colours()
    colour = theme.danger if thread.refusal else theme.accent
    painter.setPen(QPen(QColor(colour), 2.5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.drawLine(thread.start, thread.end)
    if thread.refusal:
        width = min(width_of(thread.refusal) + 20, visible.width() - 8)
        left = min(max(thread.end.x() - width / 2, visible.left() + 4), visible.right() - width - 4)
        top = min(thread.end.y() + 22, visible.bottom() - 30)
        parts.bubble(painter, QRectF(left, top, width, 26), thread.refusal, theme.danger, theme.on_accent)


def paint_band(painter: QPainter, band: QRectF) -> None:
    painter.setPen(QPen(QColor(colours().accent), 0))
    painter.setBrush(faded(colours().accent, 0.1))
    painter.drawRect(band)
