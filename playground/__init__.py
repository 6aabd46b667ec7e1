"""The public Python calls."""
