"""Replaces PyInstaller's hook, which ships hundreds of lexers. The app imports its three directly."""

# Tables that Pygments imports by name, and would otherwise work out when a lexer is first used.
hiddenimports = [f"pygments.lexers._firstchars.{name}" for name in ("python", "dotnet", "graphviz")]
