"""From strokes of a pen to a small picture, prepared the way scanned digits usually are.

Strokes are [point][x, y] with y downward. Pictures are [row][column] shares of ink, from 0 to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats

_DOTS = 4  # Along each side of a pixel. A pixel's ink is the share of its dots that the pen touched.
_SPECK = 0.04  # As a share of the largest stroke.
_MOST_SLANT = 0.8  # Sideways distance per unit of height.
_KEPT_ASPECT = 0.4  # How much of a drawing's own wideness or narrowness survives fitting.
_NARROW_ASPECT = 0.3  # Below this a drawing is nearly a line, and widening would only magnify its wobble.


@dataclass(frozen=True)
class Style:
    """How a drawing is fitted. Lengths are in pixels of the picture."""

    height: float  # Ink included.
    pen: float
    straightening: float = 0.9  # The share of the slant that is taken out.
    aspect: float = 0.7  # The width over height that drawings are brought towards.

    @classmethod
    def of(cls, shape: tuple[int, int]) -> Style:
        """Small pictures are filled to their full height, like the UCI digits. Large ones have a margin."""
        rows = shape[0]
        return cls(rows * 20 / 28, rows * 2.6 / 28) if rows >= 20 else cls(rows, min(max(rows / 8, 1.0), 1.6))


def fitted_picture(strokes: Sequence[Floats], shape: tuple[int, int], style: Style | None = None) -> Floats:
    """The drawing upright, at a standard size and in the middle, wherever and however large it was drawn."""
    if not strokes:
        return np.zeros(shape)
    style = style or Style.of(shape)
    strokes = _upright(_without_specks(strokes), style.straightening)
    every = np.concatenate(strokes)
    corner, size = every.min(axis=0), np.ptp(every, axis=0)
    room = np.array([shape[1] * style.height / shape[0], style.height]) - style.pen
    scale = _scale(size, room.clip(0), style.aspect)
    points = _along([(stroke - corner) * scale for stroke in strokes], style.pen)
    middle = (points.mean(axis=0) + size * scale / 2) / 2  # Between the centres of the ink and of its box.
    sides = np.array(shape[::-1])
    shift = np.minimum(np.maximum(sides / 2 - middle, style.pen / 2), sides - style.pen / 2 - size * scale)
    return _inked(points + shift, shape, style.pen)


def plain_picture(strokes: Sequence[Floats], shape: tuple[int, int]) -> Floats:
    """Ink just where it was drawn. Points are in pixels of the picture."""
    if not strokes:
        return np.zeros(shape)
    pen = Style.of(shape).pen
    return _inked(_along(strokes, pen), shape, pen)


def _without_specks(strokes: Sequence[Floats]) -> list[Floats]:
    """A stray click far from the digit would otherwise shrink it into a corner."""
    sizes = [np.ptp(stroke, axis=0).max() for stroke in strokes]
    least = _SPECK * max(sizes)
    return [stroke for stroke, size in zip(strokes, sizes, strict=True) if size >= least]


def _upright(strokes: Sequence[Floats], share: float) -> list[Floats]:
    size = float(np.ptp(np.concatenate(strokes), axis=0).max())
    points = _along(strokes, size / 5 or 1.0)
    x, y = (points - points.mean(axis=0)).T
    slant = np.clip(x @ y / (y @ y or 1.0), -_MOST_SLANT, _MOST_SLANT) * share
    return [stroke @ np.array([[1, 0], [-slant, 1]]) for stroke in strokes]


def _scale(size: Floats, room: Floats, usual: float) -> Floats:
    """For x and y. People draw very wide and very narrow digits, so widths are brought closer together."""
    width, height = np.maximum(size, 1e-9)
    aspect = width / height
    evened = usual * (max(aspect, _NARROW_ASPECT) / usual) ** _KEPT_ASPECT
    widening = evened / max(aspect, _NARROW_ASPECT)
    tall = min(room[1] / height, room[0] / (width * widening))
    return np.array([tall * widening, tall])


def _along(strokes: Sequence[Floats], pen: float) -> Floats:
    """Evenly spaced points, close enough together for the pen's dabs to make a line."""
    spaced = []
    for stroke in strokes:
        distances = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        stops = np.linspace(0, distances[-1], int(np.ceil(distances[-1] / (pen / 6))) + 1)
        spaced.append(np.column_stack([np.interp(stops, distances, axis) for axis in stroke.T]))
    return np.concatenate(spaced)


def _inked(points: Floats, shape: tuple[int, int], pen: float) -> Floats:
    rows, columns = shape
    radius = pen * _DOTS / 2
    around = np.arange(-int(radius) - 1, int(radius) + 2)
    centres = points * _DOTS - 0.5
    x, y = (np.rint(axis).astype(np.int64)[:, np.newaxis] + around for axis in centres.T)
    across = np.where((x >= 0) & (x < columns * _DOTS), (x - centres[:, :1]) ** 2, np.inf)
    down = np.where((y >= 0) & (y < rows * _DOTS), (y - centres[:, 1:]) ** 2, np.inf)
    dots = np.zeros(rows * columns * _DOTS**2, bool)
    for line, height in zip(y.T, down.T, strict=True):  # A line of each dab at a time.
        dots[(x + line[:, np.newaxis] * columns * _DOTS)[across + height[:, np.newaxis] <= radius**2]] = True
    return np.asarray(dots.reshape(rows, _DOTS, columns, _DOTS).mean(axis=(1, 3)))
