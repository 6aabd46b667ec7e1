"""The tools for drawing on the map: a brush for each class, another class, and an eraser."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QToolButton

from playground.core.data import points
from playground.core.learning.samples import task_of
from playground.core.sensitivity.varying import output_in_focus
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.icons import icon
from playground.gui.panels.train.marks import class_colour, point_picture
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import STRETCH, row, tip_text, tool_button

ERASER = points.MOST_CLASSES


class DrawingTools(Follower):
    follows = Change.STRUCTURE | Change.DATA | Change.VIEW | Change.SELECTION | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._group = QButtonGroup(self)
        self._brushes = [QToolButton() for _ in range(points.MOST_CLASSES)]
        self._others = {
            name: tool_button(title)
            for name, title in (
                ("plus", "Add a class"),
                ("eraser", "Erase points"),
                ("trash", "Erase all points"),
                ("check", "Finish drawing"),
            )
        }
        add, eraser, clear, done = self._others.values()
        for number, tool in enumerate([*self._brushes, eraser]):
            tool.setCheckable(True)
            self._group.addButton(tool, number)
        self._brushes[1].setChecked(True)
        add.clicked.connect(self._add_class)
        clear.clicked.connect(self._clear)
        done.clicked.connect(self._finish)
        self.setLayout(row(*self._brushes, add, STRETCH, eraser, clear, done, spacing=0))

    def tool(self) -> int:
        """A brush's place, or ERASER."""
        return self._group.checkedId()

    def refresh(self, change: Change) -> None:
        document, view = self.editor.document, self.editor.view
        brushes = points.brushes(document, output_in_focus(document.structure, view))
        heights = len(document.structure.fields) == 1 and task_of(document).kind == "numbers"
        if self.tool() != ERASER and (heights or self.tool() >= len(brushes)):
            self._brushes[1].setChecked(True)
        for number, tool in enumerate(self._brushes):
            tool.setVisible(number == 1 if heights else number < len(brushes))
            name = "points" if heights or number >= len(brushes) else brushes[number].name
            tool.setAccessibleName(f"Draw {name}")
            tool.setToolTip(tip_text(f"Draw {name}"))
            tool.setIcon(QIcon(point_picture(number, class_colour(number), colours().surface, 16.0, 1.0)))
        for name, tool in self._others.items():
            tool.setIcon(icon(name))
        for tool in (*self._brushes, *self._others.values()):
            tool.setIconSize(QSize(px(16), px(16)))
        allowed = points.can_add_class(document) and "structure" not in view.locked
        self._others["plus"].setVisible(allowed and not heights)

    def _add_class(self) -> None:
        if self.editor.edit("Add a class", points.with_another_class):
            self._brushes[len(self.editor.structure.outputs) - 1].setChecked(True)

    def _clear(self) -> None:
        self.editor.edit("Erase points", lambda d: replace(d, data=d.data.without_rows(range(len(d.data)))))

    def _finish(self) -> None:
        self.editor.set_option("train.draw", None)
