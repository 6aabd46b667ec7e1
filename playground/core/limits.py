"""How large things may be. Checked before memory is spent."""

from playground.core.errors import Refusal

MAX_NODES = 5_000
MAX_WEIGHTS = 500_000
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_FILE_BYTES = 200_000_000


def check_network_size(nodes: int, weights: int) -> None:
    _check("network", nodes, MAX_NODES, "nodes")
    _check("network", weights, MAX_WEIGHTS, "weights")


def check_table_size(rows: int, columns: int) -> None:
    _check("table", rows, MAX_ROWS, "rows")
    _check("table", columns, MAX_COLUMNS, "columns")
    _check("table", rows * columns, MAX_CELLS, "cells")


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file holds more than the limit of {MAX_FILE_BYTES // 1_000_000} MB.")


def _check(thing: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Refusal(f"A {thing} can have at most {limit:,} {what}, and this one has {count:,}.")
