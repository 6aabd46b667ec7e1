"""A block of numbers, as it comes from a spreadsheet or from code."""

import re
from collections.abc import Callable

from playground.core.errors import Refusal
from playground.core.limits import MAX_WEIGHTS


def read_matrix(text: str, read_number: Callable[[str], float]) -> list[list[float | None]]:
    """None stands for an empty cell. A row and a column of headings are passed over."""
    if len(text) > 40 * MAX_WEIGHTS:
        raise Refusal(f"That is more than the limit of {MAX_WEIGHTS:,} weights.")
    bracketed = "[" in text and "\t" not in text
    if bracketed:
        text = re.sub(r"[\[\]]", "", re.sub(r"\]\s*[,;]?\s*\[", "\n", text)).replace(",", " ")
    lines = [line for line in text.splitlines() if line.strip()]
    rows = [re.split(_separator(text), line if "\t" in text else line.strip()) for line in lines]

    def is_heading(cells: list[str]) -> bool:
        words = [cell.strip() for cell in cells if cell.strip()]
        return all(word[0].isalpha() for word in words)

    if len(rows) > 1 and is_heading(rows[0]):
        rows = rows[1:]
    if (
        rows
        and all(len(row) > 1 for row in rows)
        and is_heading([row[0] for row in rows])
        and any(r[0].strip() for r in rows)
    ):
        rows = [row[1:] for row in rows]
    if not rows:
        raise Refusal("There are no numbers to paste.")
    if len({len(row) for row in rows}) > 1:
        raise Refusal(
            f"The rows differ in length: from {min(map(len, rows))} to {max(map(len, rows))} numbers."
        )
    matrix: list[list[float | None]] = []
    for number, row in enumerate(rows, 1):
        matrix.append([])
        for column, cell in enumerate(row, 1):
            try:
                matrix[-1].append(read_number(cell) if cell.strip() else None)
            except Refusal as refusal:
                raise Refusal(f"Row {number}, column {column}: {refusal}") from refusal
    return matrix


def _separator(text: str) -> str:
    if "\t" in text or ";" in text:
        return "\t" if "\t" in text else ";"
    # A comma parts cells only where it cannot be a decimal mark.
    return r"\s*,\s*" if "," in text and re.search(r"\.|,\s|,[-−]|,\d+,", text) else r"\s+"
