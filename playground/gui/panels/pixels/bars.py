"""A bar for each output."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from playground.core.images.pixels import ranking
from playground.core.numbers import format_number
from playground.gui import theme
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.pictures import offer_picture

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_DIGITS = 3  # Ten numbers that move at once can be read only if they are short.


class OutputBars(Follower):
    """Where they do not all fit, the largest are shown. A click or an arrow key selects an output."""

    follows = Change.VALUES | Change.SELECTION | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setAccessibleName("Output bars")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(150, 60)
        offer_picture(self)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(230 if self.editor.presenting else 190), 60)

    def refresh(self, change: Change) -> None:
        if change & Change.LOOK:
            self.updateGeometry()
        texts = (f"{self._name(place)}: {self._value_text(place)}" for place in self.boxes())
        self.setAccessibleDescription(", ".join(texts))
        self.update()

    def boxes(self) -> dict[int, QRectF]:
        """By each shown output's place, the box of its name, bar and number."""
        count, line = len(self.editor.structure.outputs), theme.font(12).pixelSize() * 1.15
        top, gap = line + theme.px(6), theme.px(14)
        fitting = max(1, int((self.height() - top) / line))
        columns = 2 if count > fitting and self.width() >= theme.px(180) else 1
        room = fitting * columns
        places = range(count) if count <= room else ranking(self.editor.result.predictions)[:room]
        rows = -(-len(places) // columns)
        width, height = (self.width() + gap) / columns, min((self.height() - top) / rows, 2 * line)
        return {
            place: QRectF(at // rows * width, top + at % rows * height, width - gap, height)
            for at, place in enumerate(places)
        }

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            outputs, at = self.editor.structure.outputs, event.position()
            chosen = tuple(outputs[place].id for place, box in self.boxes().items() if box.contains(at))[:1]
            self.editor.select(() if chosen == self.editor.view.selection else chosen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if by is None:
            super().keyPressEvent(event)
            return
        ids = [self.editor.structure.outputs[place].id for place in self.boxes()]
        at = next((ids.index(ref) for ref in ids if ref in self.editor.view.selection), -1 if by > 0 else 0)
        self.editor.select([ids[(at + by) % len(ids)]])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter, self.hasFocus())

    def paint_picture(self, painter: QPainter, focused: bool = False) -> None:
        editor, colours, boxes = self.editor, theme.colours(), self.boxes()
        outputs, values, pad = editor.structure.outputs, editor.result.predictions, theme.px(4)
        title = "PROBABILITIES" if self._are_probabilities() else "OUTPUTS"
        title += f", TOP {len(boxes)}" if len(boxes) < len(outputs) else ""
        painter.setFont(theme.font(11, bold=True))
        painter.setPen(QColor(colours.accent if focused else colours.muted))
        painter.drawText(self.rect().adjusted(pad, 0, 0, 0), Qt.AlignmentFlag.AlignTop, title)

        painter.setFont(theme.font(12, bold=True))
        metrics, width = painter.fontMetrics(), next(iter(boxes.values())).width()
        texts = {place: self._value_text(place) for place in boxes}
        names = int(min(max(metrics.horizontalAdvance(self._name(place)) for place in boxes) + 2, width / 3))
        numbers = max(map(metrics.horizontalAdvance, ["> 0.999", *texts.values()]))
        zero, ends = self._shares()
        best = ranking(values)[0]
        for place, box in boxes.items():
            selected, inner = outputs[place].id in editor.view.selection, box.adjusted(pad, 0, -pad, 0)
            if selected:
                painter.fillRect(box, QColor(colours.tint))
            painter.setFont(theme.font(12, bold=place == best))
            painter.setPen(
                QColor(colours.accent if selected else colours.text if place == best else colours.muted)
            )
            painter.drawText(
                inner, _MIDDLE, metrics.elidedText(self._name(place), Qt.TextElideMode.ElideRight, names)
            )
            painter.drawText(inner, _MIDDLE | Qt.AlignmentFlag.AlignRight, texts[place])
            track = inner.adjusted(names + pad, 0.2 * box.height(), -numbers - pad, -0.2 * box.height())
            if track.width() > 0:
                left, right = sorted((zero, ends[place]))
                painter.fillRect(track, QColor(colours.canvas))
                bar = track.adjusted(left * track.width(), 0, (right - 1) * track.width(), 0)
                painter.fillRect(bar, QColor(colours.of_sign(values[place])))

    def _shares(self) -> tuple[float, list[float]]:
        """Where 0 and each value lie along a bar's track, which spans what the activation can give."""
        values = self.editor.result.predictions
        values = np.where(np.isfinite(values), values, 0.0) / 2  # Halved, so that the span cannot overflow.
        low, high = self.editor.structure.outputs[0].activation.curve.bounds or (0, 0)
        low, high = float(values.min(initial=low / 2)), float(values.max(initial=high / 2))
        span = high - low or 1.0
        return -low / span, ((values - low) / span).tolist()

    def _are_probabilities(self) -> bool:
        outputs = self.editor.structure.outputs
        return outputs[0].activation.name == "softmax" and not any(
            n.feature and n.feature.scaled for n in outputs
        )

    def _name(self, place: int) -> str:
        return self.editor.structure.name(self.editor.structure.outputs[place].id)

    def _value_text(self, place: int) -> str:
        value = float(self.editor.result.predictions[place])
        if not self._are_probabilities():
            return format_number(value, _DIGITS)
        if value < 0.001:
            return "< 0.001"
        return "> 0.999" if value > 0.999 else format_number(round(value, _DIGITS))
