"""Predictions against the truth: a confusion matrix for classes, and a scatter for numbers."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playground.core.learning.metrics import Score
from playground.core.scales import span_around
from playground.gui.panels.train.scatter import Points, Scatter
from playground.gui.pictures import offer_picture
from playground.gui.theme import colours, faded, font, px
from playground.gui.widgets.basics import tip_text
from playground.gui.widgets.plot import Plot, pen

_MOST_POINTS = 300  # Of each kind. They all move in every frame.
_MOST_CLASSES = 30
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Confusion(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts = np.zeros((2, 2), np.int64)  # [actual][predicted]
        self._names = ["", ""]
        self._title = ""
        self.setAccessibleName("Confusion matrix")
        offer_picture(self)

    def show_score(self, score: Score, output: int) -> None:
        if (marks := score.judged) is None:
            return
        structure = marks.task.structure
        rows = f"{'some ' * marks.estimated}{'test rows' if score.test else 'training rows'}"
        several = marks.task.kind == "yes_no" and len(structure.outputs) > 1
        title = f"Predicted {structure.name(structure.outputs[output].id) * several} ({rows})".replace(
            "  ", " "
        )
        counts, names = marks.confusion(output), marks.task.class_names(output)
        if (title, names) != (self._title, self._names) or not np.array_equal(counts, self.counts):
            self.counts, self._names, self._title = counts, names, title
            self.setAccessibleDescription(f"{counts.trace()} of {counts.sum()} {rows} are on the diagonal.")
            self.update()

    def restyle(self) -> None:
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().event(event)
        grid, size = self._grid(), len(self.counts)
        if grid.contains(event.pos()):
            actual = min(int((event.y() - grid.top()) / grid.height() * size), size - 1)
            said = min(int((event.x() - grid.left()) / grid.width() * size), size - 1)
            text = (
                f"Really {self._names[actual]}, predicted {self._names[said]}: {self.counts[actual, said]:,}"
            )
            QToolTip.showText(event.globalPos(), tip_text(text), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)

    def paint_picture(self, painter: QPainter) -> None:
        theme, grid, size = colours(), self._grid(), len(self.counts)
        metrics = QFontMetricsF(font(11))
        line, across, down = metrics.height(), grid.width() / size, grid.height() / size
        fits = down >= metrics.capHeight() + 3

        def write(area: QRectF, text: str, flags: Qt.AlignmentFlag = _CENTRED) -> None:
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area.adjusted(0, -line, 0, line), flags, shown)

        painter.setFont(font(11))
        painter.setPen(QColor(theme.muted))
        write(QRectF(grid.center().x() - self.width() / 2, 0, self.width(), line), self._title)
        left = grid.left() - self._name_room()
        for place, name in enumerate(self._names if fits else ()):
            write(QRectF(grid.left() + place * across, grid.top() - line - 1, across, line), name)
            beside = QRectF(left, grid.top() + place * down, self._name_room() - px(5), down)
            write(beside, name, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        painter.save()
        painter.translate(left - line, grid.bottom())
        painter.rotate(-90)
        write(QRectF(0, 0, grid.height(), line), "Actual")
        painter.restore()
        painter.fillRect(grid, QColor(theme.canvas))
        painter.setPen(QColor(theme.text))
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        cells = np.ndindex(size, size) if size <= 4 else np.argwhere(self.counts)[: _MOST_CLASSES**2]
        for actual, said in cells:
            cell = QRectF(grid.left() + said * across, grid.top() + actual * down, across, down)
            count = int(self.counts[actual, said])
            if count:
                shade = faded(
                    theme.positive if actual == said else theme.negative, 0.14 + 0.3 * shares[actual, said]
                )
                painter.fillRect(cell, shade)
            if fits and metrics.horizontalAdvance(str(count)) < across:
                painter.setFont(font(13 if down > px(24) else 11, bold=actual == said))
                painter.drawText(cell.adjusted(-9, -line, 9, line), _CENTRED, str(count))
        painter.setPen(pen(theme.surface))
        for place in range(1, size if size <= _MOST_CLASSES else 0):
            x, y = grid.left() + place * across, grid.top() + place * down
            painter.drawLine(QPointF(x, grid.top()), QPointF(x, grid.bottom()))
            painter.drawLine(QPointF(grid.left(), y), QPointF(grid.right(), y))

    def _name_room(self) -> float:
        widest = max(map(QFontMetricsF(font(11)).horizontalAdvance, self._names[:_MOST_CLASSES]))
        return min(widest + px(8), self.width() / 3)

    def _grid(self) -> QRectF:
        line, size = QFontMetricsF(font(11)).height(), len(self.counts)
        left, top = line + self._name_room(), 2 * line + 2
        width = min(self.width() - left - 1, size * px(84))
        height = min(self.height() - top - 2, size * px(56))
        return QRectF(left + (self.width() - left - width) / 2, top, max(width, 1), max(height, 1))


class AgainstActual(Plot):
    def __init__(self) -> None:
        super().__init__("Predicted against actual")
        self._scatter = Scatter(self)
        self.add_overlay(self._paint)

    def show_score(self, score: Score, output: int) -> None:
        parts = [marks for marks in (score.train, score.test) if marks]
        if not parts:
            return
        task, every = parts[0].task, [slice(None, None, 1 + m.rows // _MOST_POINTS) for m in parts]
        with np.errstate(all="ignore"):
            actual = [task.real(m.targets[some])[:, output] for m, some in zip(parts, every, strict=True)]
            said = [task.real(m.outputs[some])[:, output] for m, some in zip(parts, every, strict=True)]
        tests = np.concatenate([np.full(len(a), m is score.test) for a, m in zip(actual, parts, strict=True)])
        xs, ys = np.concatenate(actual), np.concatenate(said)
        self._scatter.points = Points(
            xs, ys, np.ones(len(xs), np.int64), [colours().positive] * len(xs), tests
        )
        both = span_around(np.concatenate([xs, ys]), 4)
        self.set_ranges(span_around(xs, 4) if len(xs) > 1 else both, both)
        self.set_titles(f"Actual {task.structure.name(task.structure.outputs[output].id)}", "Predicted")
        self.redraw()

    def _paint(self, painter: QPainter) -> None:
        low, high = self.ranges[0]
        painter.setPen(pen(colours().muted, dashed=True))
        painter.drawLine(self.pixel(low, low), self.pixel(high, high))
        self._scatter.paint(painter)
