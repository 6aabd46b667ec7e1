"""Network Playground from Python. Importing this does not import Qt. See docs/python.md."""

from pathlib import Path
from typing import TYPE_CHECKING

from playground.core.assembly import dense
from playground.core.document import Document
from playground.core.network import Network
from playground.formats import sources
from playground.formats.sources import load

if TYPE_CHECKING:
    from playground.core.learning.training import train
    from playground.gui.window import Window

__all__ = ["Document", "Network", "dense", "load", "save", "show", "train"]


def save(work: Network | Document, path: str | Path) -> None:
    """Writes a .playground file, or by its ending .onnx, .py, .cs or .dot."""
    sources.save(Document.of(work) if isinstance(work, Network) else work, Path(path))


def show(work: str | Path | Network | Document | None = None, block: bool = True) -> Window:
    """Opens the window on a source, network or document. With `block`, returns once it is closed."""
    from playground.gui.app import show_window

    return show_window(Document.of(work) if isinstance(work, Network) else work, block)


def __getattr__(name: str) -> object:
    """Training is imported on first use, so that the window and the commands do not wait for it."""
    if name != "train":
        raise AttributeError(f"module 'playground' has no attribute {name!r}")
    from playground.core.learning.training import train

    return train
