"""The panels under the canvas. Each is the module of its name here, with a function `create(editor)`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from PySide6.QtWidgets import QWidget

from playground.core.structure import Structure
from playground.gui.editor import Editor
from playground.gui.follower import Follower


class Panel(Follower):
    """A panel may also show one widget beside the canvas, and one at the top of the inspector."""

    beside: QWidget | None = None
    sidebar: QWidget | None = None

    def shows_beside(self) -> bool:
        return self.beside is not None


@dataclass(frozen=True)
class PanelKind:
    name: str
    title: str
    gives_away: bool  # It cannot help showing results, so it waits while any is covered.
    suits: Callable[[Structure], bool] = lambda structure: True

    def create(self, editor: Editor) -> Panel:
        """Imported on first use, so that the first screen does not wait for pyqtgraph."""
        panel: Panel = import_module(f"{__name__}.{self.name}").create(editor)
        return panel


PANELS = (
    PanelKind("arithmetic", "Arithmetic", gives_away=False),
    PanelKind("sensitivity", "Sensitivity", gives_away=True),
    PanelKind("data", "Data", gives_away=False),
    PanelKind("train", "Train", gives_away=True),
    PanelKind("pixels", "Pixels", gives_away=True, suits=lambda structure: structure.image_shape is not None),
    PanelKind("code", "Code", gives_away=False),
)
