"""The version of the app."""

__version__ = "1.0.0"
