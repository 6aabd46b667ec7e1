"""The Train panel: its controls and curves, the map beside the canvas, and the settings in the inspector."""

from playground.gui.editor import Editor
from playground.gui.panels import Panel
from playground.gui.panels.train.panel import TrainPanel


def create(editor: Editor) -> Panel:
    return TrainPanel(editor)
