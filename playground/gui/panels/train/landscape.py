"""The error landscape over one or two weights, with the path that training took across it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from playground.core.arrays import Floats
from playground.core.learning import landscape
from playground.core.learning.metrics import Score
from playground.core.learning.obstacles import movable
from playground.core.numbers import round_up
from playground.core.scales import Span, snapped
from playground.core.structure import Key, Ref
from playground.gui.faults import reporting
from playground.gui.panels.train.errand import Errand
from playground.gui.panels.train.marks import (
    is_dark,
    paint_here,
    paint_note,
    paint_point,
    polyline,
    style_as_titles,
)
from playground.gui.theme import colours, px
from playground.gui.trainer import Trainer
from playground.gui.widgets.basics import Choice, column, row, tip_text
from playground.gui.widgets.heat import blend, image_of
from playground.gui.widgets.plot import Plot, pen

_MOST_ROWS, _MOST_LISTED, _MOST_DOTS = 300, 400, 60
_SAMPLES = {1: 121, 2: 33}  # Along each side.
_BANDS, _PIXELS = 12, 220
_TIP = (
    "The training loss with every other weight held where it is now, so it shifts as they learn. "
    "The violet line is the path so far. Drag to set the weights."
)
_OPTIONS = ("landscape.x", "landscape.y")


class Landscape(QWidget):
    """Shows the selected weights, or else the two that were chosen here. Dragging sets them."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer, self._editor = trainer, trainer.editor
        self.plot = Plot("Error landscape")
        self._across, self._up = Choice("Landscape across"), Choice("Landscape up")
        self.setLayout(column(row(self._across, self._up, spacing=6), self.plot, spacing=0))
        self.keys: tuple[Key, ...] = ()
        self.heights: Floats | None = None  # [across] or [across][up], over `spans`.
        self.spans: list[Span] = []
        self._wanted: list[Span] = []
        self._subject: tuple[object, ...] = ()  # What the ranges were chosen for.
        self._updates = 0
        self._ground: tuple[object, ...] = ()  # What the heights are being worked out for.
        self._ground_spans: list[Span] = []
        self._image: QImage | None = None
        self._path = np.empty((0, 2))
        self._gesture = object()
        self.plot.setToolTip(tip_text(_TIP))
        self._errand = Errand(self, self._finish)
        self._across.chosen.connect(self._choose)
        self._up.chosen.connect(self._choose)
        self.plot.add_overlay(self._paint)
        self.plot.pressed.connect(self._take_hold)
        self.plot.dragged.connect(self._drag)
        self.restyle()

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        self._errand.resume()

    def show_score(self, score: Score, _output: int) -> None:
        document = self._editor.document
        task, rows, _ = self._trainer.scorer.sample(document)
        network, settings, keys = document.network, document.settings, self._chosen()
        if not keys or not len(rows):
            self.keys, self._subject, self.heights, self._path = (), (), None, np.empty((0, 2))
            self._errand.begin(None)
            self.plot.redraw()
            return
        indices = [document.structure.index(key) for key in keys]
        subject = (keys, task, document.start, self._editor.history)  # Each opening has a new history.
        went_back, self._updates = self._trainer.updates < self._updates, self._trainer.updates
        if subject != self._subject or went_back:
            self._list_weights(keys)
            if keys != self.keys:
                self.heights = None
            self._subject, self.keys, self._ground = subject, keys, ()
            self._errand.begin(None)
            start = network.with_parameters({key: document.start.value(key) for key in keys})
            self._wanted = [landscape.first_span(start, settings, rows.thinned(_MOST_ROWS), k) for k in keys]
        moments = [m for m in self._trainer.timeline.reachable(document.structure) if m.network]
        past = [m for m in moments if m.updates < self._trainer.updates]
        places = np.array([*(m.network.values[indices] for m in past if m.network), network.values[indices]])
        here = score.train
        losses = [*(m.train for m in past), here.loss if here else np.nan]
        self._path = places if len(keys) == 2 else np.column_stack([places, losses])
        if not self.plot.dragging:
            self._wanted = [landscape.widened(*each) for each in zip(self._wanted, places.T, strict=True)]
        others = network.effective.copy()
        others[indices] = network.active[indices]
        ground = (others.tobytes(), settings, self._wanted)
        if ground != self._ground and not (self._errand.busy and self._trainer.playing):
            self._ground, self._ground_spans = ground, self._wanted
            values = [np.linspace(*span, _SAMPLES[len(keys)]) for span in self._wanted]
            self._errand.begin(landscape.heights(network, settings, rows.thinned(_MOST_ROWS), keys, values))
            self._errand.work()
        self._show_ranges()

    def restyle(self) -> None:
        self.plot.restyle()
        style_as_titles(self._across, self._up)
        self._image = None

    def _chosen(self) -> tuple[Key, ...]:
        view, structure = self._editor.view, self._editor.structure
        if selected := [ref for ref in view.selection if isinstance(ref, tuple)]:
            return tuple(selected[-2:])
        stored = [view.options.get(name) for name in _OPTIONS]
        if keys := [key for key in stored if isinstance(key, tuple) and structure.has(key)]:
            return tuple(dict.fromkeys(keys))
        free = np.flatnonzero(movable(self._editor.network, view))
        return tuple(
            structure.key(int(n)) for n in (free if len(free) else range(len(structure.sources)))[:2]
        )

    def _list_weights(self, keys: tuple[Key, ...]) -> None:
        structure = self._editor.structure
        listed = map(structure.key, range(min(len(structure.sources), _MOST_LISTED)))
        named = [(self._short_name(key), key) for key in dict.fromkeys([*listed, *keys])]
        self._across.set_options((f"Across: {name}", key) for name, key in named)
        self._up.set_options((f"Up: {name}", key) for name, key in [("loss", None), *named] if key != keys[0])
        self._across.set_value(keys[0])
        self._up.set_value(keys[1] if len(keys) == 2 else None)
        for choice in (self._across, self._up):
            choice.setVisible(len(named) > 1)

    def _short_name(self, key: Key) -> str:
        name = self._editor.structure.name
        return name(key) if key[0] is None else f"{name(key[0])} → {name(key[1])}"

    def _choose(self) -> None:
        view = self._editor.view
        for name, choice in zip(_OPTIONS, (self._across, self._up), strict=True):
            view = view.with_option(name, choice.value())
        self._editor.change_view(options=view.options, selection=())

    def _finish(self, heights: list[float]) -> None:
        self.spans, self._image = self._ground_spans, None
        self.heights = np.reshape(heights, [_SAMPLES[len(self.keys)]] * len(self.keys))
        self._show_ranges()

    def _show_ranges(self) -> None:
        plot = self.plot
        if len(self.keys) == 2:
            plot.set_ranges(self._wanted[0], self._wanted[1])
            plot.set_titles(f"{'Darker' if is_dark() else 'Paler'} is a lower loss.", "")
        else:
            heights = self._path[-1:, 1] if self.heights is None else self.heights
            highest = float(heights[np.isfinite(heights)].max(initial=0))
            plot.set_ranges(self._wanted[0], (0, round_up(highest or 1)))
            plot.set_titles(self._editor.structure.name(self.keys[0]), "Loss")
        plot.redraw()

    def _take_hold(self, *_: float) -> None:
        self._gesture = object()

    def _drag(self, *place: float) -> None:
        parts = zip(self.keys, place, self._wanted, strict=False)
        values: dict[Ref, float] = {key: snapped(value, span) for key, value, span in parts}
        self._editor.edit("Change weight", lambda document: document.with_values(values), self._gesture)

    def _paint(self, painter: QPainter) -> None:
        plot, theme = self.plot, colours()
        painter.save()
        painter.setClipRect(plot.area().adjusted(0, -1, 0, 2))
        if self.heights is None:
            paint_note(painter, plot.area(), "Working it out…" if self.keys else "There are no weights yet.")
        elif self.heights.ndim == 1:
            painter.setPen(pen(theme.text, px(2)))
            painter.drawPolyline(
                polyline(*plot.pixels(np.linspace(*self.spans[0], len(self.heights)), self.heights))
            )
        else:
            self._image = self._image or _contours(self.heights)
            (left, right), (bottom, top) = self.spans
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(plot.pixel(left, top), plot.pixel(right, bottom)), self._image)
        xs, ys = plot.pixels(*self._path.T)
        painter.setPen(pen(theme.accent, px(1.5) if len(xs) <= _MOST_DOTS else 1))
        painter.drawPolyline(path := polyline(xs, ys))
        for at in path.toList() if len(xs) <= _MOST_DOTS else ():
            paint_point(painter, at, 1, theme.accent, theme.accent, px(2))
        painter.restore()
        if len(xs) and np.isfinite(ys[-1]) and plot.area().adjusted(-1, -1, 1, 1).contains(xs[-1], ys[-1]):
            paint_here(painter, QPointF(xs[-1], ys[-1]))


def _contours(heights: Floats) -> QImage:
    """Bands of equal loss, closer together low down, where training spends its time."""
    finite = heights[np.isfinite(heights)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    shares = np.nan_to_num((heights - low) / ((high - low) or 1), nan=1, posinf=1)
    places = np.linspace(0, len(heights) - 1, _PIXELS)[:, np.newaxis]
    between = np.maximum(0, 1 - np.abs(places - np.arange(len(heights))))
    smooth = np.sqrt(between @ shares.T[::-1] @ between.T)
    shades = blend(colours().surface, colours().faint, np.linspace(0, 1, _BANDS))
    return image_of(shades[(smooth * _BANDS).astype(np.int64).clip(0, _BANDS - 1)])
