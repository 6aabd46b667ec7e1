"""Equations in type. Each number has its name above it, and each product stands under its term."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF

from playground.core.explaining.working import ALONE, Equation, Number, Sum, Term, bracketed
from playground.gui.typeset.blocks import Block, Style, Zone
from playground.gui.typeset.cells import Cell, cells_of, figure, place, sign, width_of
from playground.gui.typeset.text import one_line, text_width

type _Run = tuple[list[Cell], Term | None]  # Cells that stay on one line, and the term that they make up.


def set_equation(equation: Equation, room: float, style: Style) -> Block:
    if is_short := len(equation.terms) <= 1:
        block = set_in_line(equation, room, style)
    else:
        block = _across(equation, room, style)
        if block.width > room and style.ledger:
            block = _ledger(equation, room, style)
    block.leads = equation.leads
    if note := " ".join(equation.note.split()):
        if is_short and block.width + style.size + text_width(note, style.names) <= room:
            block.write(block.width + style.size, block.height - style.line / 2, note, style.names)
        else:
            block.write_wrapped(note, style.names, room)
    return block


def set_in_line(equation: Equation, room: float, style: Style, named: bool = True) -> Block:
    """All in a row, and on to the next where there is no room."""
    block, terms, pad = Block(), equation.terms, 0.22 * style.size
    is_aside = not terms and not equation.note
    subject, ending = _subject(equation, style, "muted" if is_aside else "text"), _ending(equation, style)
    cells, equals = [subject], sign(" = ", style)
    if len(terms) == 1 and not equation.is_bare:
        # No name stands over the subject or the result, so those beside them may.
        free = subject.inner, style.size * (0.8 if style.boxed else 1.5)
        cells += [equals, *cells_of(terms[0], style, False, named, free)]
    if len(terms) <= 1 and width_of(cells := cells + ending) <= room:
        lines: list[list[_Run]] = [[(cells, None)]]
    elif named and not style.ledger:  # Smaller type reads better than a broken line.
        return Block(width=width_of(cells))
    else:
        runs = [*_runs(equation, room, style, named), (ending, None)]
        if subject.width + width_of(runs[0][0]) <= room:
            runs.insert(0, ([subject], None))
        else:
            block.write_wrapped(subject.text.words, style.bold, room, "text")
        lines = _broken(runs, room)
    # Equations that may share a line all leave room for names.
    named = named and (not equation.is_bare or (style.compact and bool(terms) and not equation.note))
    for line in lines:
        top, x = block.height, 0.0
        block.height += style.line + style.small_line * named
        for cells, term in line:
            end = place(block, cells, x, block.height - style.line / 2)
            if term and len(terms) > 1:
                left = x + cells[0].width - pad / 2
                block.zones.append(
                    Zone(QRectF(left, top, end - left + pad / 2, block.height - top), term.ref)
                )
            x = end
    if len(terms) <= 1:
        area = QRectF(-1.5 * pad, -2, block.width + 3 * pad, block.height + 2)
        block.zones.append(
            Zone(area, (terms and terms[0].ref) or equation.result.ref, (equation.result.slot,))
        )
    return block


def _runs(equation: Equation, room: float, style: Style, named: bool) -> list[_Run]:
    """Everything between the subject and the result. A term is split only if it is wider than a line."""
    runs: list[_Run] = []
    for number, (relation, terms) in enumerate(list(equation.lines(style.digits))[:-1]):
        for at, term in enumerate(terms):
            cells = [sign(" + " if at else f" {relation} ", style)]
            cells += cells_of(term, style, at > 0, named and not number)
            fits = width_of(cells) + style.size <= room
            runs += [(cells, term)] if fits else [([cell], None) for cell in cells]
    return runs


def _broken(runs: list[_Run], room: float) -> list[list[_Run]]:
    lines, used = list[list[_Run]](), math.inf
    for run in runs:
        if (used := used + (width := width_of(run[0]))) > room:
            lines.append([])
            used = width
        lines[-1].append(run)
    return lines


def _across(equation: Equation, room: float, style: Style) -> Block:
    """The terms side by side. If they are too wide, only their width is given."""
    block, subject = Block(), _subject(equation, style)
    terms, worked = equation.terms, any(equation.products)
    pad, plus, equals = 0.3 * style.size, sign(" + ", style), sign(" = ", style)
    columns, whole = [], equals.width - plus.width
    for at, term in enumerate(terms):
        cells = cells_of(term, style, at > 0)
        product = _product(term.product, style, at > 0) if worked and term.product else sign("", style)
        width = max(width_of(cells), product.width) + 2 * pad
        columns.append((term, cells, product, width))
        if (whole := whole + plus.width + width) > room and style.ledger:
            return Block(width=whole)
    margin = subject.width if subject.width + whole <= room else 0.0
    if not margin and not style.compact:
        return Block(width=subject.width + whole)
    if not margin:
        block.write_wrapped(subject.text.words, style.bold, room, "text")
    top = block.height
    first = top + style.small_line + style.line / 2
    second = first + style.line * worked
    x = place(block, [subject, equals] if margin else [equals], 0, first)
    if worked:
        rounded = any(_relation(own, style) == "≈" for own in equation.products)
        sign(" ≈ " if rounded else " = ", style).place(block, margin, second)
    for at, (term, cells, product, width) in enumerate(columns):
        if at:
            for middle in {first, second}:
                plus.place(block, x, middle)
            x += plus.width
        place(block, cells, x + (width - width_of(cells)) / 2, first)
        slack = (width - product.width) / 2 - pad
        lean = (cells[0].before - cells[-1].after) / 2  # To stand under the numbers themselves.
        product.place(block, x + pad + slack + min(max(lean, -slack), slack), second)
        area = QRectF(x, top - 2, width, second + style.line / 2 - top + 2)
        block.zones.append(Zone(area, term.ref, term.slots))
        x += width
    block.width = max(block.width, x)
    ending = _ending(equation, style)
    if not (style.compact and x + width_of(ending) <= room):
        x, second = margin, second + style.line
        ending[1].before = pad
    _finish(block, equation, ending, x, second, style)
    return block


def _ledger(equation: Equation, room: float, style: Style) -> Block:
    """A row for each term, in as many columns as fit, and the total under a rule."""
    block, terms, gap, small = Block(), equation.terms, 0.7 * style.size, style.names
    rows = [[] if term.form is ALONE else cells_of(term, style, False, False) for term in terms]
    usual = next((term for term in terms if term.form is not ALONE), terms[0]).form
    alike = [cells for term, cells in zip(terms, rows, strict=True) if term.form is usual]
    heads, edges, edge = [], [], 0.0  # Each number of the usual form ends at its edge, under its head.
    for column in zip(*alike, strict=True):
        heads.append(_heading(column))
        edges.append(edge := edge + max(text_width(heads[-1], small), *[cell.inner for cell in column]))
    names = [one_line(term.numbers[0].name) for term in terms]
    products = [_product(term.product or term.numbers[0], style) for term in terms]
    working = max(edge, *map(width_of, rows))
    # A lone number has no working, so its name may run on into that space.
    name_width = gap + max(
        text_width(name, small) - (0 if cells else working) for name, cells in zip(names, rows, strict=True)
    )
    rest = working + sign(" = ", style).width + max(product.inner for product in products)
    above = style.small_line * (name_width + rest > room)  # Long names go above their rows.
    name_width = 0.0 if above else max(name_width, 0.0)
    width, pitch = name_width + rest, style.line * (1 if style.boxed or style.paper else 0.94) + above
    columns = 1 if above else max(1, int((room + 2 * gap) // (width + 2 * gap)))
    depth = math.ceil(len(terms) / columns)
    for at, (term, cells, name, product) in enumerate(zip(terms, rows, names, products, strict=True)):
        left, top = at // depth * (width + 2 * gap), style.small_line + at % depth * pitch
        middle, x = top + (pitch + above) / 2, left + name_width
        block.write(left, top + above / 2 if above else middle, name, small)
        if at % depth == 0:
            for head, edge in zip(heads, edges, strict=True):
                block.write(x + edge - text_width(head, small), style.small_line / 2, head, small)
        if term.form is usual:
            for cell, edge in zip(cells, edges, strict=True):
                cell.place(block, x + edge - cell.inner, middle)
        else:
            place(block, cells, x, middle)
        if cells:
            sign(f" {_relation(equation.products[at], style)} ", style).place(block, x + working, middle)
        product.place(block, left + width - product.inner, middle)
        block.zones.append(Zone(QRectF(left - gap / 2, top, width + gap, pitch), term.ref, term.slots))
    block.height = style.small_line + depth * pitch + 0.2 * style.size
    block.rules.append(QLineF(0, block.height, block.width, block.height))
    block.height += 0.2 * style.size
    subject = _subject(equation, style)
    ending = [subject, sign(" = all these, added up", style, "muted"), *_ending(equation, style)]
    if width_of(ending) > room:
        block.write_wrapped(ending.pop(0).text.words, style.bold, room, "text")
    _finish(block, equation, ending, 0, block.height + style.line / 2, style)
    return block


def _heading(column: Sequence[Cell]) -> str:
    """What a column of numbers has in common."""
    names = {cell.number.name for cell in column if cell.number}
    return "" if not names else one_line(names.pop()) if len(names) == 1 and len(column) > 1 else "value"


def _relation(own: Sum | None, style: Style) -> str:
    return own.relation(style.digits) if own and style.judging else "="


def _subject(equation: Equation, style: Style, ink: str = "text") -> Cell:
    return sign(one_line(equation.subject), style, ink)


def _product(number: Number, style: Style, added: bool = False) -> Cell:
    words = number.text(style.digits)
    return figure(number, bracketed(words) if added else words, style, "product", answer=True)


def _ending(equation: Equation, style: Style) -> list[Cell]:
    result = figure(equation.result, equation.result.text(style.digits), style, "result", answer=True)
    cells = [sign(f" {_relation(equation.total, style)} ", style), result]
    if unit := equation.unit_text(style.digits):
        cells.append(sign(" " + one_line(unit), style, "muted"))
    return cells


def _finish(
    block: Block, equation: Equation, cells: list[Cell], x: float, middle: float, style: Style
) -> None:
    end = place(block, cells, x, middle)
    area = QRectF(x, middle - style.line / 2, end - x + 0.3 * style.size, style.line)
    block.zones.append(Zone(area, None, (equation.result.slot,)))
    block.height = middle + style.line / 2
