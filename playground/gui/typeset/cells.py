"""The smallest parts of an equation in type: a number with its name, or the signs between numbers."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QRectF

from playground.core.explaining.working import Number, Term
from playground.gui.typeset.blocks import Block, Style, Zone
from playground.gui.typeset.text import Face, Text, face_of, measured, one_line

_LIFT = 0.32  # Of a power, as a share of the type's size.
_LEAST_WIDTHS = {"box": 5.6, "gap": 4.4, "cover": 1.7}  # Likewise.
_OPERATORS = ("×", "+", "−", "/", "=", "≈")


class Cell:
    name: Text | None = None
    number: Number | None = None
    look = ""  # As a zone's.
    before = after = 0.0  # Room for a name that is wider than its number.
    shift = 0.0  # Of the name, from being centred on its number.

    def __init__(self, text: Text, ink: str, style: Style, raised: bool = False) -> None:
        self.text, self.ink, self.style, self.raised, self.inner = text, ink, style, raised, text.width

    @property
    def width(self) -> float:
        return self.before + self.inner + self.after

    def place(self, block: Block, x: float, middle: float) -> float:
        """Returns where the next one starts."""
        style, x = self.style, x + self.before
        if name := self.name:
            above = min(0.71 * style.size, style.line / 2) + 0.16 * style.size * self.raised
            left = x + self.shift + (self.inner - name.width) / 2
            block.put(left, middle - above - 0.45 * style.small_line, name, "muted")
        if self.raised:
            middle -= _LIFT * style.size
        if self.look and self.number:
            tall = 0.84 if self.look == "box" else 0.4 if self.raised and style.paper else 0.6
            half = tall * self.text.face.pixels
            area = QRectF(x, middle - half, self.inner, 2 * half)
            block.zones.append(Zone(area, None, (self.number.slot,), self.look))
            block.width = max(block.width, x + self.inner)
        block.put(x + (self.inner - self.text.width) / 2, middle, self.text, self.ink)
        return x + self.inner + self.after


def _new_sign(words: str, style: Style, ink: str = "", raised: bool = False) -> Cell:
    """Operators are quiet. Words that are given the ink of text are a subject, and bold."""
    text = measured(words, _face(style, ink == "text", raised))
    return Cell(text, ink or ("muted" if words.strip() in _OPERATORS else "text"), style, raised)


sign = lru_cache(maxsize=128)(_new_sign)  # What is cached must never be changed.


def figure(
    number: Number, words: str, style: Style, role: str = "", answer: bool = False, raised: bool = False
) -> Cell:
    """A result is bold, and a product or a parameter has its sign's colour.

    `answer` says that this is where the number is worked out.
    """
    look, ink, bold = "", "text", role == "result"
    if answer and number.slot in style.boxed:
        look, words, bold = "box", "" if number.covered else number.text(style.digits), bold or style.paper
    elif number.covered:
        look, words = ("gap", "") if style.paper else ("cover", words)
    if number.covered:
        ink = "muted"
    elif role == "product" or (not role and isinstance(number.ref, tuple)):
        ink = "negative" if number.value < 0 else "muted" if number.value == 0 else "positive"
    cell = Cell(measured(words, face := _face(style, bold, raised)), ink, style, raised)
    cell.number, cell.look = number, look
    if look:
        cell.inner = max(cell.inner + 0.6 * face.pixels, _LEAST_WIDTHS[look] * face.pixels)
    return cell


@lru_cache(maxsize=128)  # An edit leaves most terms as they were.
def cells_of(
    term: Term, style: Style, added: bool = False, named: bool = True, free: tuple[float, float] = (0, 0)
) -> list[Cell]:
    """`free` is how far names may hang out to the left and to the right."""
    cells, labelled = list[Cell](), list[int]()
    for words, number, raised in term.pieces(style.digits, added):
        cell = figure(number, words, style, raised=raised) if number else _new_sign(words, style, "", raised)
        if named and number and number.name:
            cell.name = measured(one_line(number.name), style.names)
            cell.before = cell.after = max(0.0, (cell.name.width - cell.inner) / 2)
            labelled.append(len(cells))
        cells.append(cell)
    if any(cells[at].before for at in labelled):
        _tuck_names(cells, labelled, style, free)
    return cells


def width_of(cells: Sequence[Cell]) -> float:
    return sum([cell.before + cell.inner + cell.after for cell in cells])


def place(block: Block, cells: Sequence[Cell], x: float, middle: float) -> float:
    for cell in cells:
        x = cell.place(block, x, middle)
    return x


def _face(style: Style, bold: bool, raised: bool) -> Face:
    if raised:
        return face_of(max(round(style.size * 0.78), style.small), bold)
    return style.bold if bold else style.plain


def _tuck_names(cells: list[Cell], labelled: list[int], style: Style, free: tuple[float, float]) -> None:
    """A wide name hangs over the signs beside it, and outward from the term, so the numbers stay together."""
    for left, right in pairwise(labelled):
        spare = (width_of(cells[left + 1 : right]) - 0.7 * style.small) / 2
        cells[left].after = max(0.0, cells[left].after - spare)
        cells[right].before = max(0.0, cells[right].before - spare)
    first, last = cells[labelled[0]], cells[labelled[-1]]
    if first is not last:
        first.shift, last.shift = -first.after, last.before
    lead = first.before - first.shift - width_of(cells[: labelled[0]]) - free[0]
    trail = last.after + last.shift - width_of(cells[labelled[-1] + 1 :]) - free[1]
    first.before = first.after = last.before = last.after = 0.0
    cells[0].before, cells[-1].after = max(lead, 0.0), max(trail, 0.0)
