"""The strip under the canvas that drives a walk through the arithmetic."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QAbstractSlider, QApplication, QToolButton, QWidget

from playground.core.explaining.walk import Step, route_of, same_place, step_of
from playground.core.view import Walk
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.icons import icon
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import STRETCH, Choice, button, column, label, row, tool_button
from playground.gui.widgets.caption import Caption

PLAY_MILLISECONDS = 1600
_GRAINS = (("By product", "product"), ("By neuron", "neuron"), ("By layer", "layer"))


class WalkBar(Follower):
    follows = Change.VALUES | Change.COVER | Change.SETTINGS | Change.LOOK | Change.VIEW

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setAccessibleName("Walk-through bar")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._step: Step | None = None
        self._walk: Walk | None = None
        self._moved = Walk(), Walk()  # Where an edit has put the present step, and where it was.
        self._icons: dict[QToolButton, str] = {}
        self._timer = QTimer(self, interval=PLAY_MILLISECONDS)
        self._timer.timeout.connect(self._play_on)
        self._first = self._tool("Walk from the start", "skip-back", "Home", self._restart)
        self._back = self._tool("Walk back", "caret-left", "Left arrow", self.go_back)
        self._play = self._tool("Play the walk", "play", "Space", self.toggle_play)
        self._next = button("Walk on", self.go_on, "Right arrow", primary=True)
        self._update = button(
            "Update", self._make_update, "Put the new weights in, and walk again", primary=True
        )
        self._update.setAccessibleName("Make this update")
        self._close = self._tool("End the walk", "x", "Escape", self._end)
        self._caption, self._count = Caption("Working in hand", strong=True), label(role="muted")
        self._count.setAccessibleName("Place in the walk")
        self._grain = Choice("How much at a time", _GRAINS)
        self._grain.chosen.connect(self._choose_grain)
        parts = self._first, self._back, self._play, self._next, self._update
        self._controls = row(*parts, STRETCH, self._count, self._grain, self._close, spacing=4)
        self._controls.insertSpacing(len(parts), 6)
        self._rows = column(self._controls, self._caption, margins=(8, 2, 8, 2), spacing=0)
        self.setLayout(self._rows)
        # The arrows work wherever the focus is, unless the control that has it needs them itself.
        self._arrows = [QShortcut(QKeySequence(key), self) for key in (Qt.Key.Key_Left, Qt.Key.Key_Right)]
        self._arrows[0].activated.connect(self.go_back)
        self._arrows[1].activated.connect(self.go_on)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._share_arrows)

    def refresh(self, change: Change) -> None:
        walk, step, stage = self.editor.view.walk, step_of(self.editor.stage), self.editor.stage
        before, same_walk = self._step, walk == self._walk and not change & Change.OPENED
        self._step, self._walk = step, walk
        if change & Change.OPENED or not step:
            self._set_playing(False)
        if change & Change.LOOK:
            self._draw_icons()
            self._caption.updateGeometry()
        if not (walk and step and stage):
            return
        if before and same_walk and before.route is not step.route:  # An edit has moved the steps about.
            position = same_place(before, step.route, step.position)
            if position != step.position:
                self._moved = replace(walk, position=position), walk
                QTimer.singleShot(0, self, self._keep_place)  # Not from within the editor's announcement.
        last = stage.position == stage.length - 1
        self._caption.say(" ".join(stage.caption.split()))
        self._count.setText(f"{stage.position} / {stage.length - 1}")
        self._count.setMinimumWidth(
            self._count.fontMetrics().horizontalAdvance(" / " + "00" * len(str(stage.length)))
        )
        self._grain.set_value(walk.grain)
        for widget in (self._grain, self._play):
            widget.setHidden(step.checking)
        can_update = last and step.is_backward
        if (self._next if can_update else self._update).hasFocus() or (last and self._next.hasFocus()):
            self.setFocus()
        self._update.setVisible(can_update)
        self._next.setHidden(can_update)
        self._next.setEnabled(not last)
        if last:
            self._set_playing(False)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def go_on(self) -> None:
        self._set_playing(False)
        self._go(1)

    def go_back(self) -> None:
        self._set_playing(False)
        self._go(-1)

    def toggle_play(self) -> None:
        stage, playing = self.editor.stage, self.playing
        if stage and self._step and not self._step.checking:
            if not playing:
                self._go(-stage.length if stage.position == stage.length - 1 else 1)
            stage = self.editor.stage
            self._set_playing(not playing and stage is not None and stage.position < stage.length - 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, super().minimumSizeHint().height())

    @reporting
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous() and self._step and not self._step.checking:
            self.setFocus()

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the caption would be cut short beside the buttons, it goes under them."""
        beside = self.width() >= px(680)
        if beside != (self._controls.indexOf(self._caption) >= 0):
            (self._rows if beside else self._controls).removeWidget(self._caption)
            if beside:
                self._controls.insertWidget(self._controls.indexOf(self._count) - 1, self._caption, 100)
            else:
                self._rows.addWidget(self._caption)

    @reporting
    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)
        self._step = self._walk = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Left: self.go_back,
            Qt.Key.Key_Right: self.go_on,
            Qt.Key.Key_Space: self.toggle_play,
            Qt.Key.Key_Home: self._restart,
            Qt.Key.Key_End: self._skip,
            Qt.Key.Key_Escape: self._end,
        }
        if event.key() in keys:
            keys[event.key()]()
        else:
            super().keyPressEvent(event)

    def _tool(self, name: str, glyph: str, key: str, clicked: Callable[[], None]) -> QToolButton:
        tool = tool_button(name, clicked, f"{name} ({key})")
        tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._icons[tool] = glyph
        return tool

    def _draw_icons(self) -> None:
        for tool, glyph in self._icons.items():
            tool.setIcon(icon(glyph, colours().text))
            tool.setIconSize(QSize(px(16), px(16)))

    def _share_arrows(self, old: QWidget | None, new: QWidget | None) -> None:
        for arrow in self._arrows:
            arrow.setEnabled(not isinstance(new, QAbstractSlider | QAbstractItemView))

    def _go(self, by: int) -> None:
        if (walk := self.editor.view.walk) and (stage := self.editor.stage):
            position = min(max(stage.position + by, 0), stage.length - 1)
            self.editor.change_view(walk=replace(walk, position=position))

    def _keep_place(self) -> None:
        moved, was = self._moved
        if self.editor.view.walk == was:
            self.editor.change_view(walk=moved)

    def _play_on(self) -> None:
        self._go(1)

    def _restart(self) -> None:
        self._set_playing(False)
        self._go(-len(self._step.route) if self._step else 0)

    def _skip(self) -> None:
        self._go(len(self._step.route) if self._step else 0)

    def _end(self) -> None:
        self.editor.change_view(walk=None)

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self._timer.start() if playing else self._timer.stop()
            self._icons[self._play] = "pause" if playing else "play"
            self._draw_icons()

    def _choose_grain(self, grain: str) -> None:
        editor = self.editor
        if editor.view.walk and self._step:
            walk = replace(editor.view.walk, grain=self._grain.value())
            walk = replace(walk, position=same_place(self._step, route_of(editor.document, walk)))
            view = editor.view.with_option("arithmetic.show", "matrix" if grain == "layer" else None)
            editor.set_view(replace(view, walk=walk))  # A whole layer at once is a matrix times a vector.
            self.setFocus()

    def _make_update(self) -> None:
        if self._step and self._step.is_backward:
            update = self._step.backward.update
            if update.network is self.editor.network:
                self.editor.notify("A new weight would overflow. Try a smaller learning rate.")
            elif self.editor.edit_network("Make an update", lambda network: update.network):
                self._restart()
