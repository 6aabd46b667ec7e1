"""The loss by epoch. Dragging along it brings back the weights of that moment."""

import math
from bisect import bisect_left, bisect_right
from operator import attrgetter

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from playground.core.arrays import Floats
from playground.core.learning.losses import is_scaled, loss_title
from playground.core.learning.metrics import Score
from playground.core.learning.timeline import Moment
from playground.core.numbers import format_number, round_up
from playground.gui.panels.train.marks import paint_here, paint_note, stroke
from playground.gui.theme import colours, px
from playground.gui.trainer import Trainer
from playground.gui.widgets.layers import Layer
from playground.gui.widgets.plot import Plot, pen

_EXPLODED = 1e3  # A loss that grows this many times over is drawn in powers of ten.
_UPDATES, _POINT = attrgetter("updates"), attrgetter("epochs", "train", "test")


class LossCurve(Plot):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__("Loss curve")
        self._trainer = trainer
        self._gesture = object()
        self._points = np.empty((0, 3))  # Epochs, train and test, as drawn.
        self._bright = slice(0)  # The rest are faint: under another loss, or ahead of the present.
        self._is_new = True
        self.x_axis.whole = True
        self.add_overlay(self._paint)
        self.pressed.connect(self._take_hold)
        self.dragged.connect(self._scrub)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription("Left and Right go back and forth through training.")

    def layers(self) -> list[Layer]:
        return [*super().layers(), *[(None, self._invite)] * self._is_new]

    def _invite(self, painter: QPainter) -> None:
        paint_note(painter, self.area(), "Press Play, and watch the loss.")

    def show_score(self, score: Score) -> None:
        """The curve passes through `score`, so it matches the network even after an edit by hand."""
        trainer, document = self._trainer, self._trainer.editor.document
        measure, moments = loss_title(document.structure, document.settings), trainer.timeline.moments
        past = moments[: bisect_left(moments, trainer.updates, key=_UPDATES)]
        ahead = moments[bisect_right(moments, trainer.updates, key=_UPDATES) :]
        now = (trainer.epochs, *(part.loss if part else math.nan for part in (score.train, score.test)))
        points = np.array([*map(_POINT, past), now, *map(_POINT, ahead)])
        first = next((n + 1 for n in reversed(range(len(past))) if past[n].measure != measure), 0)
        before, frame = self._points, (self.ranges, self._bright.start, self._is_new)
        went_back = ahead or self._bright.stop != len(before)
        self._points, self._bright = points, slice(first, len(past) + 1)
        self._is_new = len(points) == 1 and not trainer.updates

        losses = points[:, 1:][np.isfinite(points[:, 1:])]
        most = float(losses.max()) if len(losses) else 1.0
        logarithmic = (
            trainer.editor.view.options.get("train.log") is True or most > _EXPLODED * points[0, 1] > 0
        )
        planned = min(document.settings.epochs or 10, 10_000)
        end = planned if points[-1, 0] <= planned else round_up(points[-1, 0])
        if logarithmic:
            with np.errstate(all="ignore"):
                points[:, 1:] = np.log10(np.maximum(points[:, 1:], 1e-16))
            low, high = (
                math.floor(math.log10(max(losses.min(initial=most), 1e-16))),
                math.log10(max(most, 1e-16)),
            )
            powers = range(low, max(math.ceil(high), low + 1) + 1)
            self.y_axis.setTicks(
                [[(n, format_number(10.0**n) if abs(n) < 5 else f"1e{n}".replace("-", "−")) for n in powers]]
            )
            self.set_ranges((0, end), (powers[0], powers[-1]))
        else:
            self.y_axis.setTicks(None)
            self.set_ranges((0, end), (0, round_up(most or 1)))
        title = f"{measure}{' (scaled)' * is_scaled(document.structure)} by epoch"
        hint = ". Drag along it to go back in time." if moments and self.width() > px(480) else ""
        self.set_titles(title + hint if self.height() > px(90) else "")
        if (
            went_back
            or frame != (self.ranges, first, self._is_new)
            or len(before) > len(points)
            or before[-1, 0] > now[0]
        ):
            self.redraw()
        else:
            self._redraw_end(before)

    def _redraw_end(self, before: Floats) -> None:
        """In training, and after an edit, most of the curve stays as it is."""
        old = self._points[: len(before)]
        same = ((old == before) | (np.isnan(old) & np.isnan(before))).all(axis=1)[:-1]
        kept = len(same) if same.all() else int(same.argmin())
        left, right = (round(self.pixel(self._points[n, 0], 0).x()) for n in (max(kept - 1, 0), -1))
        self.viewport().update(left - px(8), 0, right - left + px(16), self.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moments, now = self._reachable(), self._trainer.updates
        earlier, later = [m for m in moments if m.updates < now], [m for m in moments if m.updates > now]
        choices: dict[int, list[Moment]] = {
            Qt.Key.Key_Left: earlier[-1:],
            Qt.Key.Key_Right: later[:1],
            Qt.Key.Key_Home: earlier[:1],
            Qt.Key.Key_End: later[-1:],
        }
        event.setAccepted(event.key() in choices)
        for moment in choices.get(event.key(), ()):
            self._trainer.go_to(moment, self._gesture)

    def _reachable(self) -> list[Moment]:
        return self._trainer.timeline.reachable(self._trainer.editor.structure)

    def _take_hold(self, *_: float) -> None:
        self._gesture = object()

    def _scrub(self, epochs: float, _: float) -> None:
        if moments := self._reachable():
            self._trainer.go_to(min(moments, key=lambda moment: abs(moment.epochs - epochs)), self._gesture)

    def _paint(self, painter: QPainter) -> None:
        if not len(self._points):
            return
        theme, area, bright = colours(), self.area(), self._bright
        xs, (train, test) = self.pixels(self._points[:, 0], self._points[:, 1:].T)
        for ys in (train, test):
            for part in (slice(bright.start), slice(bright.stop - 1, None)):
                stroke(painter, xs[part], ys[part], theme.faint, dashed=ys is test)
        stroke(painter, xs[bright], test[bright], theme.muted, dashed=True)
        stroke(painter, xs[bright], train[bright], theme.text)
        here = QPointF(xs[bright.stop - 1], train[bright.stop - 1])
        if bright.stop < len(xs) and here.x() > area.left():
            painter.setPen(pen(theme.accent))
            painter.drawLine(QPointF(here.x(), area.top()), QPointF(here.x(), area.bottom()))
        if math.isfinite(here.y()):
            paint_here(painter, here)
