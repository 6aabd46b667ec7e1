"""The Sensitivity panel: how much each number matters. One view shows at a time, chosen at the left."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QSizePolicy, QStackedLayout, QToolButton, QWidget

from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.icons import icon
from playground.gui.panels import Panel
from playground.gui.panels.sensitivity.aim import AimView
from playground.gui.panels.sensitivity.overview import Overview
from playground.gui.panels.sensitivity.plane import PlaneView
from playground.gui.panels.sensitivity.ranking import RankingView
from playground.gui.pictures import list_pictures
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import STRETCH, column, row, tool_button

SHOW = "sensitivity.show"


@dataclass(frozen=True)
class _Kind:
    name: str
    title: str
    caption: str
    icon: str
    create: Callable[[Editor], QWidget]


_KINDS = (
    _Kind("sweep", "Sweep, and where the result comes from", "Sweep", "chart-line-up", Overview),
    _Kind("ranking", "What matters most", "What matters", "chart-bar-horizontal", RankingView),
    _Kind("map", "Two at once", "Two at once", "grid-four", PlaneView),
    _Kind("aim", "Aim at a value", "Aim", "crosshair", AimView),
)


class SensitivityPanel(Panel):
    follows = Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._views = {_KINDS[0].name: _KINDS[0].create(editor)}  # The others are made when chosen.
        self._stack = QStackedLayout()
        self._group = QButtonGroup(self)
        self._buttons = [self._tool(kind.caption, kind.title) for kind in _KINDS]
        for place, button in enumerate(self._buttons):
            button.setCheckable(True)
            self._group.addButton(button, place)
        self._group.idClicked.connect(self._choose)
        self._picture, self._menu = self._tool("Picture", "Copy or save a plot"), QMenu(self)
        self._picture.clicked.connect(self._offer_pictures)
        tools = column(*self._buttons, STRETCH, self._picture, spacing=4)
        layout = row(tools, margins=(8, 8, 12, 4), spacing=14)
        layout.addLayout(self._stack, 1)
        self.setLayout(layout)
        self._stack.addWidget(self._views[_KINDS[0].name])

    def refresh(self, change: Change) -> None:
        chosen = self.editor.view.options.get(SHOW)
        kind = next((kind for kind in _KINDS if kind.name == chosen), _KINDS[0])
        if kind.name not in self._views:
            self._views[kind.name] = kind.create(self.editor)
            self._stack.addWidget(self._views[kind.name])
        self._stack.setCurrentWidget(self._views[kind.name])
        for own, button in zip(_KINDS, self._buttons, strict=True):
            button.setIcon(icon(own.icon, colours().accent if own is kind else colours().muted))
        self._picture.setIcon(icon("image", colours().muted))
        self._buttons[_KINDS.index(kind)].setChecked(True)
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 140)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        style = Qt.ToolButtonStyle
        for button in (*self._buttons, self._picture):
            button.setIconSize(QSize(px(18), px(18)))
            wide = self.width() >= px(760)
            button.setToolButtonStyle(style.ToolButtonTextBesideIcon if wide else style.ToolButtonIconOnly)

    def _tool(self, caption: str, title: str) -> QToolButton:
        button = tool_button(title)
        button.setText(f" {caption}")
        button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Maximum)
        return button

    def _offer_pictures(self) -> None:
        list_pictures(self._menu, self)
        self._menu.popup(self._picture.mapToGlobal(self._picture.rect().topRight()))

    def _choose(self, place: int) -> None:
        self.editor.set_option(SHOW, _KINDS[place].name)


def create(editor: Editor) -> Panel:
    return SensitivityPanel(editor)
