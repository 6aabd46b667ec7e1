"""Reading people's own tables: delimited text and spreadsheets."""

from playground.formats.tables.options import Options, Progress
from playground.formats.tables.reader import TABLE_SUFFIXES, clean_csv, read_table, table_from_text

__all__ = ["TABLE_SUFFIXES", "Options", "Progress", "clean_csv", "read_table", "table_from_text"]
