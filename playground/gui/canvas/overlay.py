"""What floats over the network for a moment: travelling values, notes, and a connection being made."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from playground.core.numbers import format_number
from playground.gui.canvas import parts
from playground.gui.canvas.parts import ARROWS, Drawing, width_of
from playground.gui.editor import Editor
from playground.gui.theme import colours, faded, look

_MOST_SHOWN = 40


@dataclass(frozen=True)
class Thread:
    """A connection on its way from a port to the pointer. `refusal` says why it cannot end there."""

    start: QPointF
    end: QPointF
    refusal: str = ""


def paint_stage(painter: QPainter, drawing: Drawing, editor: Editor, travelled: float) -> None:
    theme, stage = colours(), editor.stage
    if stage is None:
        return
    for ref, note in list(stage.notes.items())[-_MOST_SHOWN:]:
        if (anchor := drawing.rect_of(ref)) is None:
            continue
        area = QRectF(0, 0, width_of(note) + 10, 19)
        if isinstance(ref, tuple):  # After the weight, where its product stood, and short of its neuron.
            room = neuron.left() - anchor.right() - 6 if (neuron := drawing.rect_of(ref[1])) else 0
            left = anchor.right() + 1
            if 0.85 * area.width() > room:  # It may hide the weight's arrows, but never a part of its number.
                left -= ARROWS - 2
            if 0.75 * area.width() > anchor.right() + room - left:
                left = anchor.left() - 1
                area.setWidth(max(area.width(), anchor.width() + 2))
            area.setWidth(min(area.width(), anchor.right() + max(room, 1) - left))
            area.setHeight(anchor.height() + 2 if left < anchor.left() else area.height())
            area.moveTopLeft(QPointF(left, anchor.center().y() - area.height() / 2))
        else:
            area.moveCenter(QPointF(anchor.center().x(), anchor.bottom() + 6))
        fill, ink = (theme.accent, theme.on_accent) if ref in stage.lit else (theme.tint, theme.accent)
        parts.bubble(painter, area, note, fill, ink)
    for key, value in list(stage.travelling.items())[:_MOST_SHOWN] if travelled < 1 else ():
        point, weight = (
            drawing.point_along(key, 1 - travelled if stage.backward else travelled),
            drawing.rect_of(key),
        )
        if point is None:
            continue
        if weight and (point.x() > weight.center().x()) == stage.backward:
            # It has not been multiplied by the weight yet.
            if stage.backward or key[0] is None or editor.cover.hides(key[0]):
                continue
            value = editor.result.output(key[0])
        text = format_number(value, look().digits)
        area = QRectF(0, 0, width_of(text) + 14, 20)
        area.moveCenter(point)
        parts.bubble(painter, area, text, theme.accent, theme.on_accent)


def paint_thread(painter: QPainter, thread: Thread, visible: QRectF) -> None:
    theme = colours()
    colour = theme.danger if thread.refusal else theme.accent
    painter.setPen(parts.pen(colour, 2.5))
    painter.drawLine(thread.start, thread.end)
    if thread.refusal:
        width = min(width_of(thread.refusal) + 20, visible.width() - 8)
        left = min(max(thread.end.x() - width / 2, visible.left() + 4), visible.right() - width - 4)
        top = min(thread.end.y() + 22, visible.bottom() - 30)
        parts.bubble(painter, QRectF(left, top, width, 26), thread.refusal, theme.danger, theme.on_accent)


def paint_band(painter: QPainter, band: QRectF) -> None:
    painter.setPen(parts.pen(colours().accent, 0))
    painter.setBrush(faded(colours().accent, 0.1))
    painter.drawRect(band)
