"""Rows of data: tables, patterns, and the networks that are built for them."""
