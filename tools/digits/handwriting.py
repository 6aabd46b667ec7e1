"""Generated drawings of digits, in the many ways that people form them.

Each digit is a function that picks a style and proportions, and gives strokes in a unit box, y downward.
"""

from collections.abc import Callable

import numpy as np

from playground.core.arrays import Floats

type Point = tuple[float, float]


class Hand:
    """One writer's whims."""

    def __init__(self, generator: np.random.Generator) -> None:
        self.generator = generator
        self.roundness = generator.uniform(0.5, 1.0) if self.chance(0.85) else generator.uniform(0.1, 0.5)

    def between(self, low: float, high: float) -> float:
        return float(self.generator.uniform(low, high))

    def chance(self, share: float) -> bool:
        return bool(self.generator.random() < share)

    def line(self, *points: Point) -> Floats:
        return _divided(self._missed(points))

    def curve(self, *points: Point) -> Floats:
        """From the first point to the last, cutting the corners at the others."""
        path = self._missed(points)
        cut = 0.25 * self.roundness + 0.03
        for _ in range(3):
            inner = np.stack(
                [path[:-1] + cut * np.diff(path, axis=0), path[1:] - cut * np.diff(path, axis=0)], 1
            )
            path = np.concatenate([path[:1], inner.reshape(-1, 2)[1:-1], path[-1:]])
        return _divided(path)

    def ring(self, left: float, top: float, right: float, bottom: float, turns: float = 1.0) -> Floats:
        """From near the top, and somewhere between a diamond and a box."""
        angles = self.between(0.5, 2.2) + np.linspace(0, 2 * np.pi * turns, 40)
        circle = np.column_stack([np.cos(angles), -np.sin(angles)])
        shape = np.sign(circle) * np.abs(circle) ** self.between(0.55, 1.25)
        shape *= np.linspace(1, self.between(0.85, 1.1), 40)[:, np.newaxis]
        return np.asarray((shape + 1) / 2 * (right - left, bottom - top) + (left, top))

    def _missed(self, points: tuple[Point, ...]) -> Floats:
        return np.asarray(self.generator.normal(points, (0.035, 0.018)))


def zero(hand: Hand) -> list[Floats]:
    pick = hand.between
    ring = hand.ring(0, 0, 1, 1, pick(0.9, 1.15))
    ring[:, 0] = 0.5 + (ring[:, 0] - 0.5) * (1 + pick(-0.3, 0.5) * (ring[:, 1] - 0.5))
    if hand.chance(0.22):
        over = pick(-0.12, 0.1)
        return [ring, hand.line((pick(0.75, 1.1), over), (pick(-0.1, 0.25), 1 - over))]
    if hand.chance(0.3):  # The pen runs on past the join.
        join = (pick(0.4, 0.75), 0.03)
        return [ring, hand.line(join, (join[0] + pick(-0.25, 0.35), pick(-0.22, 0.25)))]
    return [ring]


def one(hand: Hand) -> list[Floats]:
    pick = hand.between
    strokes = [hand.curve((0.5, 0), (pick(0.4, 0.6), 0.5), (0.5, 1))]
    has_base = hand.chance(0.45)
    if hand.chance(0.8 if has_base else 0.6):
        reach, drop = pick(0.15, 0.55), pick(0.08, 0.4)
        if not has_base and hand.chance(0.45):  # The continental upstroke.
            reach, drop = pick(0.45, 0.9), pick(0.35, 0.7)
        strokes.append(hand.curve((0.5 - reach, drop), (0.5 - reach / 2, drop * pick(0.45, 0.75)), (0.5, 0)))
    if has_base:
        half = pick(0.2, 0.58)
        strokes.append(hand.line((0.5 - half, 1), (0.5 + half * pick(0.8, 1.2), 1)))
    return strokes


def two(hand: Hand) -> list[Floats]:
    pick = hand.between
    right, foot, end = pick(0.7, 1.05), pick(-0.05, 0.2), (pick(0.8, 1.4), pick(0.72, 1.08))
    if hand.chance(0.12):  # Like a Z.
        return [hand.line((pick(0, 0.2), 0), (right, 0), (foot, 1), end)]
    head = [(pick(0, 0.3), pick(0, 0.35)), (pick(0.15, 0.45), 0), (right, pick(-0.03, 0.08))]
    if hand.chance(0.4):
        top = pick(0.55, 0.78)
        loop = [(pick(0.3, 0.6), 1), (foot - 0.05, 1.02), (foot - 0.08, top), (pick(0.3, 0.55), top)]
        return [hand.curve(*head, (right, pick(0.4, 0.7)), *loop, (0.75, pick(0.88, 1)), end)]
    waist = (pick(0.15, 0.6), pick(0.6, 0.8))
    return [
        hand.curve(*head, (right, pick(0.3, 0.5)), waist, (foot, 1)),
        hand.curve((foot, 1), (0.45, pick(0.82, 1.04)), end),
    ]


def three(hand: Hand) -> list[Floats]:
    pick = hand.between
    waist, right = (pick(0.2, 0.6), pick(0.36, 0.54)), pick(0.7, 1.05)
    if hand.chance(0.3):
        top = hand.line((pick(-0.05, 0.2), 0), (right, 0), waist)
    else:
        start = (pick(-0.05, 0.25), pick(0, 0.22))
        top = hand.curve(
            start, (0.35, -0.02), (right, pick(0, 0.1)), (right, waist[1] - pick(0.05, 0.2)), waist
        )
    return [top, _bowl(hand, waist)]


def four(hand: Hand) -> list[Floats]:
    pick = hand.between
    stem, bar = pick(0.55, 0.9), pick(0.38, 0.8)
    end = (stem + pick(0, 0.4) * hand.chance(0.8), bar + pick(-0.1, 0.04))
    if hand.chance(0.35):
        return [hand.line((stem + pick(-0.08, 0.08), 1), (stem, 0), (0, bar), end)]
    start = (pick(-0.05, stem - 0.15), pick(-0.02, 0.1))
    arm = hand.curve(start, (0, bar * 0.8), (0.1, bar + 0.04), end) if hand.chance(0.3) else None
    top = pick(-0.03, 0.12) if hand.chance(0.65) else pick(0.1, bar - 0.15)
    return [
        hand.line(start, (0, bar), end) if arm is None else arm,
        hand.line((stem + pick(-0.05, 0.12), top), (stem + pick(-0.12, 0.05), 1)),
    ]


def five(hand: Hand) -> list[Floats]:
    pick = hand.between
    corner, knee = (pick(0, 0.35), pick(0, 0.08)), (pick(0, 0.2), pick(0.33, 0.55))
    end = (pick(0.6, 1.35), pick(-0.14, 0.08))
    if hand.chance(0.2):  # Like an S.
        return [
            hand.curve(end, (corner[0], 0), (0, knee[1] - 0.1), (0.4, knee[1])),
            _bowl(hand, (0.4, knee[1])),
        ]
    return [hand.line(corner, knee), hand.line(corner, end), _bowl(hand, knee)]


def six(hand: Hand) -> list[Floats]:
    pick = hand.between
    top, right = pick(0.36, 0.66), pick(0.8, 1.05)
    if hand.chance(0.45):
        back = [(pick(0.65, 1), pick(0, 0.15)), (pick(0.2, 0.55), -0.03), (0, pick(0.2, 0.45))]
    else:
        back = [(pick(0.15, 0.85), 0), (pick(-0.03, 0.2), pick(0.35, 0.6))]
    close = (pick(0, 0.2), top + pick(0, 0.25)) if hand.chance(0.7) else (pick(0.25, 0.5), pick(0.8, 1))
    loop = [
        (0, pick(0.75, 1)),
        (0.45, 1.03),
        (right, pick(0.85, 1)),
        (right, top),
        (pick(0.3, 0.55), top),
        close,
    ]
    return [hand.curve(*back, *loop)]


def seven(hand: Hand) -> list[Floats]:
    pick = hand.between
    start, corner, foot = (0, pick(-0.02, 0.12)), (pick(0.8, 1), pick(0, 0.04)), pick(0.1, 0.9)
    middle = (corner[0] + foot) / 2 + pick(-0.14, 0.08)
    strokes = [
        hand.curve(start, (0.45, pick(-0.04, 0.12)), corner),
        hand.curve(corner, (middle, 0.5), (foot, 1)),
    ]
    if hand.chance(0.15):  # With a rounded shoulder.
        strokes = [hand.curve((0, pick(0.05, 0.25)), (0.5, 0), corner, (corner[0], 0.25), (foot, 1))]
    elif hand.chance(0.3):
        strokes.append(hand.line(start, (pick(-0.08, 0.04), start[1] + pick(0.1, 0.36))))
    if hand.chance(0.4):
        height, half = pick(0.42, 0.62), pick(0.2, 0.45)
        strokes.append(hand.line((middle - half, height), (middle + half, height + pick(-0.08, 0.03))))
    return strokes


def eight(hand: Hand) -> list[Floats]:
    pick = hand.between
    waist, inset = pick(0.34, 0.6), pick(-0.12, 0.22)
    if hand.chance(0.3):
        return [hand.ring(inset, 0, 1 - inset, waist), hand.ring(0, waist - pick(0, 0.04), pick(0.85, 1), 1)]
    high, low = waist * pick(0.3, 0.8), waist + (1 - waist) * pick(0.3, 0.75)
    left, right = pick(-0.1, 0.15), pick(0.7, 1.1)
    start = (pick(0.6, 0.95), pick(0, 0.15))
    end = (pick(0.8, 1.1), pick(0, 0.15)) if hand.chance(0.4) else start
    rise = [(1 - inset, high)] if end is start else []
    down = [(inset + pick(0, 0.3), -0.02), (inset - 0.05, high), (0.5, waist), (right, low)]
    up = [(right - pick(0, 0.25), 1), (left + pick(0, 0.25), 1), (left, low), (0.5, waist)]
    return [hand.curve(start, *down, *up, *rise, end)]


def nine(hand: Hand) -> list[Floats]:
    pick = hand.between
    low, right = pick(0.27, 0.62), pick(0.75, 1)
    shoulder = (right, pick(0.05, 0.25))
    if hand.chance(0.4):
        head = hand.ring(0, 0, right, low, pick(0.95, 1.1))
        shoulder = (right, low / 2)
    else:
        start = (right - pick(-0.05, 0.3), pick(0, 0.18))
        around = [(pick(0.2, 0.6), -0.03), (0, pick(0.05, 0.25)), (0, low), (pick(0.4, 0.7), low)]
        head = hand.curve(start, *around, shoulder)
    if hand.chance(0.4):
        hook = [(right + pick(-0.05, 0.1), pick(0.6, 0.95)), (0.6, 1.02), (pick(-0.1, 0.3), pick(0.72, 1))]
        return [head, hand.curve(shoulder, *hook)]
    foot = pick(0.1, right + 0.15)
    return [head, hand.curve(shoulder, ((right + foot) / 2 + pick(-0.05, 0.15), 0.6), (foot, 1))]


DIGITS: list[Callable[[Hand], list[Floats]]] = [zero, one, two, three, four, five, six, seven, eight, nine]


def drawing(digit: int, generator: np.random.Generator) -> list[Floats]:
    """Strokes about 1 high: bent, stretched, slanted and turned at random."""
    strokes = DIGITS[digit](Hand(generator))
    waves, phases = generator.normal(0, 4, (2, 3)), generator.uniform(0, 2 * np.pi, 3)
    bends = generator.normal(0, 0.04, (3, 2))
    width, slant, tilt = generator.uniform(0.35, 1.05), generator.normal(0.1, 0.2), generator.normal(0, 0.13)
    shear = np.array([[width, tilt * width], [-slant, 1]])
    taper, sag = generator.normal(0, 0.3), generator.normal(0, 0.15)
    shaped = []
    for stroke in strokes:
        x, y = (stroke + np.sin(stroke @ waves + phases) @ bends - 0.5).T
        shaped.append(np.column_stack([x * (1 + taper * y), y + sag * y**2]) @ shear)
    return shaped


def _bowl(hand: Hand, start: Point) -> Floats:
    """The lower half of a 3 or a 5."""
    pick = hand.between
    right, top = pick(0.8, 1.08), start[1] + pick(-0.14, 0.04)
    side = [(right, top + pick(0.03, 0.22)), (right, pick(0.78, 1)), (pick(0.3, 0.55), 1.03)]
    return hand.curve(start, ((start[0] + right) / 2, top), *side, (pick(-0.12, 0.25), pick(0.72, 1.02)))


def _divided(path: Floats) -> Floats:
    """With points between the corners, so that straight lines can be bent too."""
    places = np.linspace(0, len(path) - 1, 6 * (len(path) - 1) + 1 if len(path) < 6 else len(path))
    return np.column_stack([np.interp(places, np.arange(len(path)), axis) for axis in path.T])
