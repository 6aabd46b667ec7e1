"""Matrices and vectors in type, with the row and the column of one dot product lit."""

from PySide6.QtCore import QLineF, QRectF

from playground.core.explaining.matrices import Grid, LayerProduct
from playground.gui.typeset.blocks import Block, Figure, Style, Zone, one_line, text_width


def set_product(product: LayerProduct, room: float, style: Style) -> Block:
    """As a last resort, the rows go without their names."""
    block = _set_product(product, [one_line(name) for name in product.row_names], room, style)
    return _set_product(product, [""], room, style) if style.ledger and block.width > room else block


def _set_product(product: LayerProduct, names: list[str], room: float, style: Style) -> Block:
    block = Block()
    tallest = max(len(grid.cells) for grid in product.grids)
    middle = style.small_line + 3 + tallest * style.line / 2
    x = max(text_width(name, style.small) for name in names)
    for at, name in enumerate(names):
        y = middle + (at - (len(names) - 1) / 2) * style.line
        block.write(x - text_width(name, style.small), y, name, style.small, "muted")
    x += 0.6 * style.size
    for grid in product.grids:
        if grid.sign:
            x = (
                block.write(x + 0.45 * style.size, middle, grid.sign, style.size, "text", True)
                + 0.45 * style.size
            )
        x = _set_grid(block, grid, x, middle, style, last=grid is product.grids[-1])
    block.width, block.height = x, middle + tallest * style.line / 2 + 0.3 * style.size
    block.write_wrapped(0, product.note, style.small, room, "muted")
    return block


def _set_grid(block: Block, grid: Grid, x: float, middle: float, style: Style, last: bool) -> float:
    pad, serif = 0.4 * style.size, 0.28 * style.size
    figures = [
        [
            cell
            if isinstance(cell, str)
            else Figure(
                cell,
                cell.text(style.digits),
                style,
                "result" if last else "signed" if isinstance(cell.ref, tuple) else "text",
            )
            for cell in row
        ]
        for row in grid.cells
    ]
    widths = [
        2 * pad + max(style.size if isinstance(cell, str) else cell.width for cell in column)
        for column in zip(*figures, strict=True)
    ]
    title = one_line(grid.title)
    width, height, title_width = sum(widths) + 6, len(figures) * style.line, text_width(title, style.small)
    whole = max(width, title_width - style.size)
    left, top = x + (whole - width) / 2, middle - height / 2
    block.write(x + (whole - title_width) / 2, top - 3 - style.small_line / 2, title, style.small, "muted")
    if grid.lit_row is not None:
        block.zones.append(
            Zone(
                QRectF(left + 3, top + grid.lit_row * style.line + 1, width - 6, style.line - 2), look="band"
            )
        )
    if grid.lit_column is not None:
        block.zones.append(Zone(QRectF(left + 3, top + 1, width - 6, height - 2), look="band"))
    for at, row in enumerate(figures):
        edge, y = left + 3, top + (at + 0.5) * style.line
        for cell, own in zip(row, widths, strict=True):
            if isinstance(cell, str):
                block.write(edge + (own - text_width(cell, style.size)) / 2, y, cell, style.size, "muted")
            else:
                cell.place(block, edge + own - pad - cell.width, y)
                block.zones.append(
                    Zone(QRectF(edge, y - style.line / 2 + 1, own, style.line - 2), cell.number.ref)
                )
            edge += own
    for side, inward in ((left, serif), (left + width, -serif)) if grid.bracketed else ():
        block.rules.append(QLineF(side, top - 1, side, top + height + 1))
        block.rules += [QLineF(side, y, side + inward, y) for y in (top - 1, top + height + 1)]
    return x + whole
