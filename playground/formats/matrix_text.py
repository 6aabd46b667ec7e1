"""A block of numbers, as it comes from a spreadsheet or from code."""

import re

from playground.core.errors import Refusal
from playground.core.limits import MAX_WEIGHTS
from playground.core.numbers import parse_number


def read_matrix(text: str, decimal_comma: bool = False) -> list[list[float | None]]:
    """None stands for an empty cell. A row and a column of headings are passed over."""
    if len(text) > 40 * MAX_WEIGHTS:
        raise Refusal(f"That is more than the limit of {MAX_WEIGHTS:,} weights.")
    rows = _code_cells(text) if "[" in text and "\t" not in text else _sheet_cells(text, decimal_comma)
    if len(rows) > 1 and _are_headings(rows[0]):
        rows = rows[1:]
    if all(len(row) > 1 for row in rows) and _are_headings([row[0] for row in rows]):
        rows = [row[1:] for row in rows]
    if not any(cell.strip() for row in rows for cell in row):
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
                matrix[-1].append(parse_number(cell, decimal_comma) if cell.strip() else None)
            except Refusal as refusal:
                raise Refusal(f"Row {number}, column {column}: {refusal}") from refusal
    return matrix


def _code_cells(text: str) -> list[list[str]]:
    """From nested lists, a printed array, or MATLAB's [1 2; 3 4]."""
    text = re.sub(r"#.*", "", text)
    inner = text[text.find("[") + 1 : text.rfind("]")]
    lines = re.findall(r"\[([^\[\]]*)\]", inner) or re.split(r"[;\n]", inner)
    return [line.replace(",", " ").split() for line in lines if line.strip()]


def _sheet_cells(text: str, decimal_comma: bool) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.strip(" ")]  # A row of empty cells keeps its place.
    for separator in "\t;":
        if separator in text:
            return [line.split(separator) for line in lines]
    if "," in text and re.search(r"\.|,\s|,[-−]|,\d+,", text):  # These commas cannot be decimal marks.
        return [line.split(",") for line in lines]
    rows = [line.split() for line in lines]
    if len(rows) > 1 and not decimal_comma and all(len(row) == 1 and "," in row[0] for row in rows):
        raise Refusal(
            f"{rows[0][0][:20]} could be one number or two. Use decimal points, or a space after commas."
        )
    return rows


def _are_headings(cells: list[str]) -> bool:
    words = [cell.strip() for cell in cells if cell.strip()]
    return bool(words) and all(word[0].isalpha() for word in words)
