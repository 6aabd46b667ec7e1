"""The column of boxes and sliders on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from playground.gui.editor import Editor
from playground.gui.inspector.changes import Changes
from playground.gui.inspector.details import Details
from playground.gui.inspector.numbers import Inputs, Weights
from playground.gui.widgets.basics import STRETCH, column


class Inspector(QScrollArea):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Inspector")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sidebar = column()  # For the open panel's settings.
        sections = (Inputs(editor), Weights(editor), Details(editor), Changes(editor))
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        content.setLayout(column(self.sidebar, *sections, STRETCH, margins=(16, 14, 14, 12), spacing=12))
        self.setWidget(content)
