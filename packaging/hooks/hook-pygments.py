"""Replaces PyInstaller's hook, which ships hundreds of lexers. The app imports its three directly."""
