"""Turns a sketch of a digit into strokes as a mouse would leave them on the pad.

A sketch is strokes separated by "/". A stroke is points "xy" on a grid from 0 to 9, y downward, joined by a
curve; a point that ends in "!" is a corner. None of this is shared with the generator of the training rows.
"""

import numpy as np

from playground.core.images.drawing import fitted_picture
from playground.core.images.pixels import grid_of

PAD = 260


def drawings(sketches, each, seed):
    """(digit, sketch, strokes), with points in whole pixels of the pad."""
    generator = np.random.default_rng(seed)
    return [
        (digit, sketch, drawn(sketch, generator))
        for digit, own in sketches.items()
        for sketch in own
        for _ in range(each)
    ]


def drawn(sketch, generator):
    height = generator.uniform(0.25, 0.85) * PAD
    width = height * generator.uniform(0.4, 1.0)
    slant, turn = generator.uniform(-0.15, 0.35), generator.normal(0, 0.06)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    strokes = []
    for text in sketch.split("/"):
        points = (_path(text.split(), generator) + generator.normal(0, 0.15, 2)) / 9 * (width, height)
        points[:, 0] -= slant * points[:, 1]
        strokes.append(_shaken(points @ rotation, generator))
    every = np.concatenate(strokes)
    spare = (PAD - 1 - np.ptp(every, axis=0)).clip(0)
    shift = generator.uniform(0, spare) - every.min(axis=0)
    return [(points + shift).round().clip(0, PAD - 1) for points in strokes]


def _path(words, generator):
    points = np.array([[int(word[0]), int(word[1])] for word in words]) + generator.normal(
        0, 0.22, (len(words), 2)
    )
    tangents = np.gradient(points, axis=0)
    along = np.linspace(0, 1, 8, endpoint=False)[:, np.newaxis]
    pieces = []
    for at in range(len(points) - 1):
        start, end = points[at], points[at + 1]
        leave, arrive = (end - start if words[n].endswith("!") else tangents[n] for n in (at, at + 1))
        bend = (1 - along) * (leave - end + start) - along * (arrive - end + start)
        pieces.append(start + along * (end - start) + along * (1 - along) * bend)
    return np.concatenate([*pieces, points[-1:]])


def _shaken(points, generator):
    """A hand on a mouse drifts off its line, is pulled back, and trembles."""
    drift, shakiness = np.zeros(2), generator.uniform(0.4, 1.6)
    for point in points:
        drift = 0.85 * drift + generator.normal(0, shakiness, 2)
        point += drift + generator.normal(0, 0.4, 2)
    return points


def recognised(document, drawn_digits):
    """For each drawing, whether the network reads it rightly once the pad has turned it into pixels."""
    grid = grid_of(document.structure)
    rows = [grid.row(fitted_picture(strokes, grid.shape)) for _, _, strokes in drawn_digits]
    return document.network.predict(rows).argmax(axis=1) == [digit for digit, _, _ in drawn_digits]
