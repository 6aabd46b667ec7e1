"""Numbers as colours: orange below 0, the background at 0, blue above."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from playground.core.arrays import Floats
from playground.gui.theme import Colours, colours


def heat_image(values: Floats, strong: bool = False) -> QImage:
    """From [row][column] values between −1 and 1, the first row at the top. Maps are pale, so points show."""
    shades = np.minimum(np.maximum(values, -1), 1) * 127 + 127.5
    shades[np.isnan(shades)] = 127
    return image_of(_ramp(colours(), strong).take(shades.astype(np.intp)))


def image_of(pixels: np.ndarray) -> QImage:
    """From [row][column] 0xAARRGGBB values."""
    pixels = np.ascontiguousarray(pixels, np.uint32)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()


def blend(start: str, end: str, shares: Floats) -> np.ndarray:
    """0xAARRGGBB colours, each a share of the way from `start` to `end`."""
    first, last = (np.array([c.red(), c.green(), c.blue()]) for c in (QColor(start), QColor(end)))
    mixed = (first + shares[..., np.newaxis] * (last - first)).round().astype(np.uint32)
    return np.asarray(0xFF000000 | mixed[..., 0] << 16 | mixed[..., 1] << 8 | mixed[..., 2], np.uint32)


@lru_cache(maxsize=8)
def _ramp(theme: Colours, strong: bool) -> np.ndarray:
    low, high = (theme.negative, theme.positive) if strong else (theme.map_negative, theme.map_positive)
    shares = np.linspace(0, 1, 128)
    return np.concatenate([blend(theme.surface, low, shares)[:0:-1], blend(theme.surface, high, shares)])
