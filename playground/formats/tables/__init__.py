"""Reading people's own tables: delimited text and spreadsheets."""

from playground.formats.tables.options import Options, Progress
from playground.formats.tables.reader import (
    TABLE_SUFFIXES,
    cells_from_text,
    clean_csv,
    read_table,
    table_from_text,
)

__all__ = [
    "TABLE_SUFFIXES",
    "Options",
    "Progress",
    "cells_from_text",
    "clean_csv",
    "read_table",
    "table_from_text",
]
