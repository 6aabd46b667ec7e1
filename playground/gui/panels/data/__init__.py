"""The Data panel: rows with live predictions and errors, a look at the columns, and notes on the table."""

from playground.gui.editor import Editor
from playground.gui.panels.data.panel import DataPanel


def create(editor: Editor) -> DataPanel:
    return DataPanel(editor)
