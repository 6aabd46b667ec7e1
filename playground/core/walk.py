"""Walking through the arithmetic."""
