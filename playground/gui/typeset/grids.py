"""Matrices and vectors in type, with the row and the column of one dot product lit."""

from PySide6.QtCore import QLineF, QRectF

from playground.core.explaining.matrices import Grid, LayerProduct
from playground.gui.typeset.blocks import Block, Style, Zone
from playground.gui.typeset.cells import figure, sign
from playground.gui.typeset.text import one_line, text_width


def set_product(product: LayerProduct, room: float, style: Style) -> Block:
    """It has its line to itself. As a last resort, the rows go without their names."""
    block = _set_product(product, [one_line(name) for name in product.row_names], room, style)
    if style.ledger and block.width > room:
        block = _set_product(product, [""], room, style)
    block.width = max(block.width, room)
    return block


def _set_product(product: LayerProduct, names: list[str], room: float, style: Style) -> Block:
    block, gap = Block(), 0.45 * style.size
    half = max(len(grid.cells) for grid in product.grids) * style.line / 2
    middle = style.small_line + 3 + half
    x = max(text_width(name, style.names) for name in names)
    for at, name in enumerate(names):
        y = middle + (at - (len(names) - 1) / 2) * style.line
        block.write(x - text_width(name, style.names), y, name, style.names)
    x += 0.6 * style.size
    for grid in product.grids:
        if grid.sign:
            x = block.write(x + gap, middle, grid.sign, style.bold, "text") + gap
        x = _set_grid(block, grid, x, middle, style, "result" if grid is product.grids[-1] else "")
    block.width, block.height = x, middle + half + 0.3 * style.size
    block.write_wrapped(product.note, style.names, room)
    return block


def _set_grid(block: Block, grid: Grid, x: float, middle: float, style: Style, role: str) -> float:
    pad, serif, line = 0.4 * style.size, 0.28 * style.size, style.line
    rows = [
        [
            sign(each, style, "muted")
            if isinstance(each, str)
            else figure(each, each.text(style.digits), style, role)
            for each in row
        ]
        for row in grid.cells
    ]
    widths = [
        2 * pad + max([cell.inner if cell.number else style.size for cell in column])
        for column in zip(*rows, strict=True)
    ]
    title = one_line(grid.title)
    width, height, title_width = sum(widths) + 6, len(rows) * line, text_width(title, style.names)
    whole = max(width, title_width - style.size)
    left, top = x + (whole - width) / 2, middle - height / 2
    block.write(x + (whole - title_width) / 2, top - 3 - style.small_line / 2, title, style.names)
    start, tall = (top, height) if grid.lit_row is None else (top + grid.lit_row * line, line)
    block.zones.append(Zone(QRectF(left + 3, start + 1, width - 6, tall - 2), look="band"))
    for at, row in enumerate(rows):
        edge, y = left + 3, top + (at + 0.5) * line
        for cell, own in zip(row, widths, strict=True):
            cell.place(block, edge + (own - pad - cell.inner if cell.number else (own - cell.inner) / 2), y)
            if cell.number:
                block.zones.append(Zone(QRectF(edge, y - line / 2 + 1, own, line - 2), cell.number.ref))
            edge += own
    for side, inward in ((left, serif), (left + width, -serif)) if grid.bracketed else ():
        block.rules.append(QLineF(side, top - 1, side, top + height + 1))
        block.rules += [QLineF(side, y, side + inward, y) for y in (top - 1, top + height + 1)]
    return x + whole
