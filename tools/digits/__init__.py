"""Makes the digits example: `python -m tools.digits`."""
