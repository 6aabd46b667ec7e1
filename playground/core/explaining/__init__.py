"""Arithmetic written out as plain data, for the panel, the walk-through and worksheets."""
