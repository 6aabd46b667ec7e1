"""The large picture: a decision map over two inputs or a fitted curve over one, with the rows on it."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter

from playground.core.arrays import Floats, Ints
from playground.core.data.dataset import SMALLEST_SPLIT
from playground.core.document import Document
from playground.core.learning import maps
from playground.core.learning.cuts import Cut, MapAxis
from playground.core.learning.losses import chunk_rows
from playground.core.learning.samples import Task, task_of
from playground.core.scales import span_around
from playground.gui.panels.train.marks import class_colour, stroke
from playground.gui.panels.train.scatter import Points, Scatter
from playground.gui.theme import colours, px
from playground.gui.widgets.heat import blend, heat_image, image_of
from playground.gui.widgets.layers import Layer
from playground.gui.widgets.plot import Plot, pen

MOST_POINTS = 1_500
_CURVE_POINTS = 200
_SHADES = 32
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}


class MapPlot(Plot):
    nudged = Signal(float, float)  # An arrow key asks for the ring to be here.
    entered = Signal(float, float)  # Enter was pressed, with the ring here.

    def __init__(self) -> None:
        super().__init__("Map")
        self.mapped: tuple[MapAxis, ...] = ()
        self.rows: Ints = np.empty(0, np.int64)  # Of the data, for each point.
        self.titled = True  # Not where choosers name the inputs, or their names fit in the legend.
        self.scatter = Scatter(self)
        self.image: QImage | None = None
        self._curves: list[tuple[Floats, str]] = []
        self._ring: tuple[float, float] = (0.0, 0.0)
        self._shown: tuple[object, ...] = ()
        self.y_axis.setGrid(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            "Arrow keys move the inputs. While drawing, Enter draws or erases there."
        )
        self.add_overlay(self._paint)

    def restyle(self) -> None:
        super().restyle()
        self.getPlotItem().layout.setContentsMargins(0, px(6), px(8), 1)

    def layers(self) -> list[Layer]:
        return [
            (None, lambda painter: painter.fillRect(self.rect(), QColor(colours().canvas))),
            *super().layers(),
        ]

    def show_rows(self, document: Document, mapped: tuple[MapAxis, ...], output: int) -> None:
        """The axes and the points, which training leaves as they are."""
        task, structure = task_of(document), document.structure
        stacked = len(structure.fields) > 2 and len(task.train) < SMALLEST_SPLIT
        shown = (task, mapped, output, colours(), document.inputs if stacked else None)
        if shown == self._shown:
            return
        self._shown, self.mapped = shown, mapped
        share = min(1, MOST_POINTS / max(len(task.train) + len(task.test), 1))
        parts = [rows.thinned(round(share * len(rows))) for rows in (task.train, task.test)]
        rows, targets = np.concatenate([p.rows for p in parts]), np.vstack([p.targets for p in parts])
        known = np.full(len(rows), True) if task.kind == "classes" else ~np.isnan(targets[:, output])
        tests, rows, targets = (np.arange(len(rows)) >= len(parts[0]))[known], rows[known], targets[known]
        inputs = document.row[np.newaxis][: len(rows)]
        if not task.typed:
            inputs = document.data.inputs(structure, document.inputs, rows)
        if stacked:  # Where rows fall on one spot, the one that the shading stands for goes on top.
            order = np.argsort(-np.abs(inputs / 1e4 - document.row / 1e4).sum(axis=1), kind="stable")
            inputs, tests, rows, targets = inputs[order], tests[order], rows[order], targets[order]
        places = [inputs[:, structure.column[axis.field.id]] for axis in mapped]
        spans, titles = [(axis.low, axis.high) for axis in mapped], [_title(axis) for axis in mapped]
        if len(mapped) == 1:
            heights = task.real(targets)[:, output] if task.kind != "classes" else np.ones(len(rows))
            ends = task.real(np.array([task.low, task.high]))[:, output]
            low, high = span_around([*heights, *ends, *([0, 1] if ends[0] == ends[1] else [])], 4)
            places.append(heights)
            own = structure.field_of(structure.outputs[output].id)
            if own and own.low is not None and own.high is not None and _within(heights, own.low, own.high):
                spans.append((own.low, own.high))
            else:
                spans.append((low - (high - low) / 8, high + (high - low) / 8))
            titles.append(
                "Chance" if task.kind == "classes" else structure.name(structure.outputs[output].id)
            )
        self.rows = rows[:0] if task.typed else rows
        self.scatter.points = Points(
            places[0], places[1], *_styles(task, targets, output, len(mapped)), tests
        )
        for plot_axis, axis in zip((self.x_axis, self.y_axis), (*mapped, None), strict=False):
            names = axis.field.categories if axis else ()
            plot_axis.setTicks([list(enumerate(names))] if names else None)
            plot_axis.whole = bool(axis and axis.field.step == 1)
        self.titled = len(mapped) == 1 or (len(structure.fields) == 2 and len(titles[0] + titles[1]) > 4)
        self.set_titles(*(titles if self.titled else ("", "")))
        self.set_ranges(*spans)
        self.redraw()

    def show_network(self, document: Document, cut: Cut, output: int, node: int | None, rough: bool) -> None:
        """The background. `node` is the place of an input or hidden neuron to show, not the outputs."""
        task, structure, mapped = task_of(document), document.structure, self.mapped
        cells = chunk_rows(structure)
        size = int(min(48 if rough else 128, max(20, (cells * (1 if rough else 4)) ** 0.5)))
        with np.errstate(all="ignore"):
            nodes = slice(-len(structure.outputs), None) if node is None else slice(node, node + 1)
            values = maps.node_values(
                document.network, cut, size if len(mapped) == 2 else _CURVE_POINTS, nodes
            )
            outputs = maps.as_chances(structure, values)
            self.image, self._curves = None, []
            if len(mapped) == 1:
                real = task.real(outputs.T).T
                self._curves = [(real[output], colours().text)]
                if task.kind == "classes":
                    self._curves = [(curve, class_colour(n)) for n, curve in enumerate(real)]
            elif node is not None:
                self.image = heat_image(maps.node_shades(structure.nodes[nodes], values)[0])
            elif task.kind == "classes":
                self.image = _class_image(outputs)
            else:
                self.image = heat_image(maps.output_shades(task, outputs)[output])
        ring = [document.inputs[axis.field.id] for axis in mapped]
        if len(mapped) == 1:
            ring.append(float(document.network.predict(document.row)[output]))
        self._ring = ring[0], ring[1]
        self.viewport().update(self.area().toAlignedRect())

    def rows_near(self, x: float, y: float, reach: float) -> Ints:
        """Those drawn within `reach` pixels, nearest first."""
        if self.scatter.points is None or not len(self.rows):
            return self.rows
        (xs, ys), at = self.pixels(self.scatter.points.xs, self.scatter.points.ys), self.pixel(x, y)
        distances = np.hypot(xs - at.x(), ys - at.y())
        on_top_first = np.lexsort((-np.arange(len(distances)), distances))
        return self.rows[on_top_first[: np.count_nonzero(distances <= reach)]]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            steps = [(high - low) / 24 for low, high in self.ranges]
            for place, axis in enumerate(self.mapped):
                steps[place] = 1 if axis.field.categories else max(axis.field.step or 0, steps[place])
            self.nudged.emit(
                *(at + way * step for at, way, step in zip(self._ring, _ARROWS[key], steps, strict=True))
            )
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(*self._ring)
        else:
            event.ignore()

    def _paint(self, painter: QPainter) -> None:
        theme, area = colours(), self.area()
        painter.setClipRect(area)
        if self.image is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        else:
            painter.fillRect(area, QColor(theme.surface))
            painter.fillRect(QRectF(area.left(), self.pixel(0, 0).y(), area.width(), 1), QColor(theme.line))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scatter.paint(painter)
        for heights, colour in self._curves:
            xs, ys = self.pixels(self.mapped[0].spread(len(heights)), heights.astype(np.float64))
            stroke(painter, xs, ys, colour)
        ring = self.pixel(*self._ring)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in ((theme.surface, 4), (theme.accent, 2)) if np.isfinite(ring.y()) else ():
            painter.setPen(pen(colour, px(width)))
            painter.drawEllipse(ring, px(7), px(7))


def _within(values: Floats, low: float, high: float) -> bool:
    return bool(((low < values) & (values < high)).all())


def _title(axis: MapAxis) -> str:
    return f"{axis.field.name} ({axis.field.unit})" if axis.field.unit else axis.field.name


def _styles(task: Task, targets: Floats, output: int, dimensions: int) -> tuple[Ints, list[str]]:
    """Each point's shape and colour: by its class, or on a map of numbers by its target."""
    theme = colours()
    if task.kind != "numbers":
        classes = task.classes(targets, output)
        return classes, [class_colour(number) for number in classes.tolist()]
    if dimensions == 1:
        return np.ones(len(targets), np.int64), [theme.positive] * len(targets)
    shades = maps.output_shades(task, targets.T)[output]
    strength = 0.15 + 0.85 * (np.abs(shades) * 8).round() / 8
    high, low = (blend(theme.surface, colour, strength) for colour in (theme.positive, theme.negative))
    fills = [f"#{colour & 0xFFFFFF:06x}" for colour in np.where(shades < 0, low, high).tolist()]
    return (shades >= 0).astype(np.int64), fills


def _class_image(chances: Floats) -> QImage:
    """Each place has the colour of the likeliest class, paler where the runner-up is close."""
    best, second = chances[0], np.full_like(chances[0], -np.inf)
    for chance in chances[1:]:
        best, second = np.maximum(best, chance), np.maximum(second, np.minimum(best, chance))
    shades = (np.nan_to_num(best - second).clip(0, 1) * (_SHADES - 1)).astype(np.int64)
    theme, shares = colours(), np.linspace(0, 1, _SHADES)
    ramps = [blend(theme.surface, colour, shares) for colour in (theme.map_negative, theme.map_positive)]
    ramps += [blend(theme.surface, colour, 0.5 * shares) for colour in theme.more_classes[: len(chances) - 2]]
    return image_of(np.array(ramps)[chances.argmax(axis=0) % len(ramps), shades])
