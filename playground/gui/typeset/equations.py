"""Equations in type. Each number has its name above it, and each product stands under its term."""

import math
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QLineF, QRectF

from playground.core.explaining.working import ALONE, Equation, Number, Piece, Sum, Term
from playground.gui.typeset.blocks import LIFT, Block, Figure, Style, Zone, one_line, text_width


class _Cell:
    """One piece of a term: a number with its name, or the signs between numbers."""

    def __init__(
        self, piece: Piece, style: Style, ink: str = "", answer: bool = False, named: bool = False
    ) -> None:
        self.piece, self.style, self.figure, self.name = piece, style, None, ""
        self.before = self.after = 0.0  # Room for a name that is wider than its number.
        self.shift = 0.0  # Of the name, from being centred on its number.
        if number := piece.number:
            ink = ink or ("signed" if isinstance(number.ref, tuple) else "text")
            self.figure = Figure(number, piece.text, style, ink, answer, piece.raised)
            self.inner, self.name = self.figure.width, one_line(number.name) if named else ""
            self.before = self.after = max(0.0, (text_width(self.name, style.small) - self.inner) / 2)
        else:
            self.pixels = max(round(style.size * 0.78), style.small) if piece.raised else style.size
            self.ink = ink or ("muted" if piece.text.strip() in ("×", "+", "−", "/", "=", "≈") else "text")
            self.inner = text_width(piece.text, self.pixels, ink == "text")
            self.bold = ink == "text"

    @property
    def width(self) -> float:
        return self.before + self.inner + self.after

    def place(self, block: Block, x: float, middle: float) -> None:
        style, x = self.style, x + self.before
        if not self.figure:
            lift = LIFT * style.size * self.piece.raised
            block.write(x, middle - lift, self.piece.text, self.pixels, self.ink, self.bold)
            return
        self.figure.place(block, x, middle)
        if self.name:
            left = x + self.shift + (self.inner - text_width(self.name, style.small)) / 2
            above = style.size * (0.71 + 0.16 * self.piece.raised) + 0.45 * style.small_line
            block.write(left, middle - above, self.name, style.small, "muted")


@lru_cache(maxsize=128)  # An edit leaves most terms as they were. What is cached must never be changed.
def _cells(term: Term, style: Style, added: bool = False, named: bool = True) -> list[_Cell]:
    """A wide name hangs over the signs beside it, and outward from the term, so the numbers stay together."""
    cells = [_Cell(piece, style, named=named) for piece in term.pieces(style.digits, added)]
    figures = [at for at, cell in enumerate(cells) if cell.name]
    for left, right in pairwise(figures):
        spare = _width(cells[left + 1 : right]) - 0.7 * style.small
        for cell, side in ((cells[left], "after"), (cells[right], "before")):
            setattr(cell, side, max(0.0, getattr(cell, side) - spare / 2))
    if figures:
        first, last = cells[figures[0]], cells[figures[-1]]
        first.shift, last.shift = (-first.after, last.before) if first is not last else (0.0, 0.0)
        lead = max(0.0, first.before - first.shift - _width(cells[: figures[0]]))
        trail = max(0.0, last.after + last.shift - _width(cells[figures[-1] + 1 :]))
        first.before = first.after = last.before = last.after = 0.0
        cells[0].before, cells[-1].after = lead, trail
    return cells


@lru_cache(maxsize=128)
def _sign(text: str, style: Style, ink: str = "") -> _Cell:
    return _Cell(Piece(text), style, ink)


def _width(cells: Sequence[_Cell]) -> float:
    return sum([cell.before + cell.inner + cell.after for cell in cells])


def _place(block: Block, cells: Sequence[_Cell], x: float, middle: float) -> float:
    for cell in cells:
        cell.place(block, x, middle)
        x += cell.width
    return x


def _relation(own: Sum | None, style: Style) -> str:
    return own.relation(style.digits) if own and style.judging else "="


def _answer(number: Number, style: Style, ink: str, added: bool = False) -> _Cell:
    return _Cell(Term.alone(number).pieces(style.digits, added)[0], style, ink, answer=True)


def _ending(equation: Equation, style: Style) -> list[_Cell]:
    cells = [_sign(f" {_relation(equation.total, style)} ", style), _answer(equation.result, style, "result")]
    if unit := equation.unit_text(style.digits):
        cells.append(_sign(" " + one_line(unit), style, "muted"))
    return cells


def set_equation(equation: Equation, room: float, style: Style) -> Block:
    if len(equation.terms) <= 1:
        block = set_in_line(equation, room, style)
    else:
        block = _across(equation, room, style)
        if block.width > room and style.ledger:
            block = _ledger(equation, room, style)
    block.leads = equation.leads
    if note := equation.note:
        if len(equation.terms) <= 1 and block.width + style.size + text_width(note, style.small) <= room:
            block.write(
                block.width + style.size,
                block.height - style.line / 2,
                " ".join(note.split()),
                style.small,
                "muted",
            )
        else:
            block.write_wrapped(0, note, style.small, room, "muted")
    return block


def set_in_line(equation: Equation, room: float, style: Style, named: bool = True) -> Block:
    """All in a row, and on to the next where there is no room."""
    is_aside = not equation.terms and not equation.note
    block, subject = Block(), _sign(one_line(equation.subject), style, "muted" if is_aside else "text")
    runs: list[tuple[list[_Cell], Term | None]] = []
    for number, (relation, terms) in enumerate(list(equation.lines(style.digits))[:-1]):
        for at, term in enumerate(terms):
            cells = _cells(term, style, at > 0, named and not number)
            sign = _sign(" + " if at else f" {relation} ", style)
            if _width(cells) + sign.width + style.size <= room:
                runs.append(([sign, *cells], term))
            else:
                runs += [([cell], None) for cell in (sign, *cells)]
    runs.append((_ending(equation, style), None))
    named = any(cell.name for cells, _ in runs for cell in cells) or (
        named and style.compact and not (is_aside or equation.note)
    )
    lines: list[list[tuple[list[_Cell], Term | None]]] = [[([subject], None)]]
    if subject.width + _width(runs[0][0]) > room:
        block.write_wrapped(0, one_line(equation.subject), style.size, room, "text", True)
        lines = [[]]
    used = subject.width * len(lines[0])
    if used and len(opening := runs[0][0]) > 1 and used + _width(opening) <= room:
        opening[1] = copy(opening[1])
        opening[1].before = max(
            0.0, opening[1].before - used - opening[0].width
        )  # Nothing is above the subject.
    for run in runs:
        if lines[-1] and used + _width(run[0]) > room:
            lines.append([])
            used = 0.0
        lines[-1].append(run)
        used += _width(run[0])
    pad = 0.22 * style.size
    for line in lines:
        top, x = block.height, 0.0
        block.height += style.line + style.small_line * named
        for cells, own in line:
            end = _place(block, cells, x, block.height - style.line / 2)
            if own and len(equation.terms) > 1:
                left = x + cells[0].width - pad / 2
                block.zones.append(Zone(QRectF(left, top, end - left + pad / 2, block.height - top), own.ref))
            x = end
    if len(equation.terms) <= 1:
        ref = equation.terms[0].ref if equation.terms and equation.terms[0].ref else equation.result.ref
        area = QRectF(-1.5 * pad, -2, block.width + 3 * pad, block.height + 2)
        block.zones.append(Zone(area, ref, (equation.result.slot,)))
    return block


def _across(equation: Equation, room: float, style: Style) -> Block:
    block, subject = Block(), _sign(one_line(equation.subject), style, "text")
    terms, worked = equation.terms, any(equation.products)
    rows = [_cells(term, style, at > 0) for at, term in enumerate(terms)]
    products = [
        _answer(term.product, style, "signed", at > 0) if worked and term.product else _sign("", style)
        for at, term in enumerate(terms)
    ]
    pad, plus, equals = 0.3 * style.size, _sign(" + ", style), _sign(" = ", style)
    widths = [
        max(_width(cells), product.width) + 2 * pad for cells, product in zip(rows, products, strict=True)
    ]
    whole = equals.width + sum(widths) + plus.width * (len(terms) - 1)
    if style.ledger and whole > room:
        return Block(width=whole)
    margin = subject.width if subject.width + whole <= room else 0.0
    if not margin and not style.compact:
        return Block(width=subject.width + whole)
    if not margin:
        block.write_wrapped(0, one_line(equation.subject), style.size, room, "text", True)
    top = block.height
    first = top + style.small_line + style.line / 2
    second = first + style.line * worked
    _place(block, [subject, equals] if margin else [equals], 0, first)
    if worked:
        rounded = any(_relation(own, style) == "≈" for own in equation.products)
        _sign(" ≈ " if rounded else " = ", style).place(block, margin, second)
    x = margin + equals.width
    for at, (term, cells, product, width) in enumerate(zip(terms, rows, products, widths, strict=True)):
        if at:
            for middle in {first, second}:
                plus.place(block, x, middle)
            x += plus.width
        _place(block, cells, x + (width - _width(cells)) / 2, first)
        slack = (width - product.width) / 2 - pad
        lean = min(
            max((cells[0].before - cells[-1].after) / 2, -slack), slack
        )  # Under the numbers themselves.
        product.place(block, x + pad + slack + lean, second)
        block.zones.append(
            Zone(QRectF(x, top - 2, width, second + style.line / 2 - top + 2), term.ref, term.slots)
        )
        x += width
    block.width = max(block.width, x)
    ending = _ending(equation, style)
    if not (style.compact and x + _width(ending) <= room):
        x, second = margin, second + style.line
        ending[1].before = pad
    _finish(block, equation, ending, x, second, style)
    return block


def _finish(
    block: Block, equation: Equation, cells: list[_Cell], x: float, middle: float, style: Style
) -> None:
    end = _place(block, cells, x, middle)
    area = QRectF(x, middle - style.line / 2, end - x + 0.3 * style.size, style.line)
    block.zones.append(Zone(area, None, (equation.result.slot,)))
    block.height = middle + style.line / 2


def _ledger(equation: Equation, room: float, style: Style) -> Block:
    """A row for each term, in as many columns as fit, and the total under a rule."""
    block, terms, gap = Block(), equation.terms, 0.7 * style.size
    rows = [[] if term.form is ALONE else _cells(term, style, named=False) for term in terms]
    model = next((at for at, cells in enumerate(rows) if cells), 0)
    alike = [cells for term, cells in zip(terms, rows, strict=True) if term.form is terms[model].form]
    heads = [_heading(column) for column in zip(*alike, strict=True)]
    widths = [
        max(text_width(head, style.small), *(cell.width for cell in column))
        for head, column in zip(heads, zip(*alike, strict=True), strict=True)
    ]
    names = [one_line(term.numbers[0].name) for term in terms]
    products = [_answer(term.product or term.numbers[0], style, "signed") for term in terms]
    middle_width = max(sum(widths), *map(_width, rows))
    # A lone number has no working, so its name may run on into that space.
    name_width = gap + max(
        text_width(name, style.small) - (0 if cells else middle_width)
        for name, cells in zip(names, rows, strict=True)
    )
    equals = text_width(" = ", style.size)
    rest = middle_width + equals + max(product.width for product in products)
    above = style.small_line * (name_width + rest > room)  # Long names go above their rows.
    name_width = 0.0 if above else max(name_width, 0.0)
    width, pitch = name_width + rest, style.line * (1 if style.boxed or style.paper else 0.94) + above
    columns = 1 if above else max(1, int((room + 2 * gap) // (width + 2 * gap)))
    depth = math.ceil(len(terms) / columns)
    for at, (term, cells, name, product) in enumerate(zip(terms, rows, names, products, strict=True)):
        left, top = at // depth * (width + 2 * gap), style.small_line + at % depth * pitch
        middle, x = top + (pitch + above) / 2, left + name_width
        block.write(left, top + above / 2 if above else middle, name, style.small, "muted")
        edges = [x + sum(widths[: count + 1]) for count in range(len(widths))]
        if at % depth == 0:
            for head, edge in zip(heads, edges, strict=True):
                block.write(
                    edge - text_width(head, style.small), style.small_line / 2, head, style.small, "muted"
                )
        if term.form is terms[model].form:
            for cell, edge in zip(cells, edges, strict=True):
                cell.place(block, edge - cell.width, middle)
        else:
            _place(block, cells, x, middle)
        if cells:
            _sign(f" {_relation(equation.products[at], style)} ", style).place(
                block, x + middle_width, middle
            )
        product.place(block, left + width - product.width, middle)
        block.zones.append(Zone(QRectF(left - gap / 2, top, width + gap, pitch), term.ref, term.slots))
    block.height = style.small_line + depth * pitch + 0.2 * style.size
    block.rules.append(QLineF(0, block.height, block.width, block.height))
    block.height += 0.2 * style.size
    subject, ending = _sign(one_line(equation.subject), style, "text"), _ending(equation, style)
    ending.insert(0, _sign(" = all these, added up", style, "muted"))
    if subject.width + _width(ending) > room:
        block.write_wrapped(0, one_line(equation.subject), style.size, room, "text", True)
    else:
        ending.insert(0, subject)
    _finish(block, equation, ending, 0, block.height + style.line / 2, style)
    return block


def _heading(column: Sequence[_Cell]) -> str:
    """What a column of numbers has in common."""
    names = {cell.piece.number.name for cell in column if cell.piece.number}
    return "" if not names else one_line(names.pop()) if len(names) == 1 and len(column) > 1 else "value"
