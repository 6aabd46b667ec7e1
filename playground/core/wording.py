"""Counts and lists, as they stand in a sentence."""

from collections.abc import Sequence


def counted(count: float, thing: str) -> str:
    """1 row, 2,000 rows."""
    return f"{count:,.12g} {thing}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """a, b and c."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else [*names]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
