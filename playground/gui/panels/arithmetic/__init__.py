"""The Arithmetic panel: every number of one neuron, forward and backward, to read or to work out."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton

from playground.core.document import Document
from playground.core.explaining.walk import route_of, step_of
from playground.core.structure import Ref
from playground.core.view import Walk
from playground.formats.latex import latex
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.panels import Panel
from playground.gui.panels.arithmetic.checker import Checker
from playground.gui.panels.arithmetic.content import SHOW, Content
from playground.gui.panels.arithmetic.curve import ActivationCurve
from playground.gui.panels.arithmetic.sheet import Sheet
from playground.gui.pictures import add_picture_actions, offer_picture
from playground.gui.theme import look, px
from playground.gui.typeset.blocks import Zone
from playground.gui.typeset.text import one_line
from playground.gui.widgets.basics import (
    STRETCH,
    Choice,
    LiveLabel,
    column,
    label,
    row,
    set_property,
    tip_text,
    tool_button,
)
from playground.gui.widgets.number_box import NumberBox

_MODES = {
    "terms": ("Terms", "The sum, term by term"),
    "matrix": ("Matrix", "The same sum as vectors and matrices"),
    "backward": ("Backward", "The error, the gradients and the new weights"),
}
_REARRANGING = Change.STRUCTURE | Change.LOOK


class ArithmeticPanel(Panel):
    follows = (
        _REARRANGING
        | Change.VALUES
        | Change.SETTINGS
        | Change.SELECTION
        | Change.HOVER
        | Change.VIEW
        | Change.COVER
    )

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.sheet, self.curve = Sheet(), ActivationCurve()
        self.checker = Checker(self.sheet)
        self.content = Content(editor, following=True)
        self._following, self._walk, self._layout = True, editor.view.walk, object()
        self._modes = {mode: _tool(title, tip) for mode, (title, tip) in _MODES.items()}
        for mode, tool in self._modes.items():
            tool.clicked.connect(lambda _, mode=mode: self._choose_mode(mode))
        self._neurons, self._status = Choice("Neuron to explain"), LiveLabel()
        self._status.setAccessibleName("How your working stands")
        self._rate, self._rate_name = NumberBox("Rate of this update", least=0), label("Rate", "muted")
        self._rate.setToolTip(tip_text("The learning rate: how far an update moves each weight"))
        self._rate.edited.connect(self._set_rate)
        self._check = _tool(
            "Check my working", "Type your own products, sums and outputs, and have them marked"
        )
        self._copy = QPushButton("Copy")
        self._copy.setAccessibleName("Copy the arithmetic")
        self._copy.setMenu(menu := QMenu(self))
        menu.addAction("Copy as text", self.copy_text)
        menu.addAction("Copy as LaTeX", self.copy_latex)
        add_picture_actions(menu, self.sheet)

        self._neurons.chosen.connect(self._choose_neuron)
        self._check.clicked.connect(self._toggle_checking)
        self.sheet.picked.connect(self._pick)
        self.sheet.hovered.connect(editor.set_hover)
        self.sheet.copy_wanted.connect(self.copy_text)
        self.sheet.is_lit, self.sheet.rim = self._is_lit, self.checker.rim
        self.checker.marked.connect(self._show_working)
        self.checker.passed.connect(self._go_on)
        offer_picture(self.sheet)
        rate = self._rate_name, self._rate
        tools = row(
            *self._modes.values(),
            self._neurons,
            *rate,
            self._status,
            STRETCH,
            self._check,
            self._copy,
            spacing=4,
        )
        tools.setContentsMargins(10, 5, 12, 2)
        tools.setStretchFactor(self._status, 100)
        self.setLayout(column(tools, row(self.sheet, self.curve, spacing=0), spacing=0))

    def refresh(self, change: Change) -> None:
        editor = self.editor
        if not change & self.follows & ~Change.HOVER:
            self.sheet.redraw()
            return
        stepped, self._walk = editor.view.walk != self._walk, editor.view.walk
        if stepped or change & Change.SELECTION:
            self._following = stepped or bool(change & Change.OPENED)
        self.content = content = Content(editor, self._following)
        if change & Change.OPENED or (change & Change.VALUES and not self.checker.asked):
            self.checker.pose(None)  # A new sum, as after an update, starts with empty boxes.
        self.checker.pose(content.step if content.checking else None)
        if change & Change.STRUCTURE:
            self._neurons.set_options(
                (one_line(editor.structure.name(n.id)), n.id) for n in editor.structure.neurons
            )
        if change & ~(Change.VALUES | Change.TRAINING) or content.step:
            self._show_tools()
        if content.has_curve:
            slot = content.forward.value(content.node).slot
            self.curve.show_neuron(content.forward, content.node, bool(slot and content.hides(slot)))
        if content.has_curve == self.curve.isHidden() or change & Change.LOOK:
            self.curve.setVisible(content.has_curve)
            self._size_curve()
        step = content.step if content.following else None
        leg = step and (step.kind, step.is_backward and step.stop and step.stop.ref)
        layout, self._layout = self._layout, (content.node.id, content.mode, content.checking, leg)
        self._show_working(afresh=layout != self._layout or bool(change & _REARRANGING))
        if layout != self._layout:
            self.sheet.verticalScrollBar().setValue(0)
        if content.checking and stepped:
            self.checker.focus()
        elif stepped or change & Change.SELECTION:
            self.sheet.bring_into_view(self._is_lit)

    def copy_text(self) -> None:
        QGuiApplication.clipboard().setText(Content(self.editor, self._following, whole=True).as_text())

    def copy_latex(self) -> None:
        whole = Content(self.editor, self._following, whole=True)
        parts = [part for part in whole.parts() if not isinstance(part, str)]
        QGuiApplication.clipboard().setText(latex(parts, look().digits))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 90)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_curve()
        self._offer_neurons()

    def _size_curve(self) -> None:
        self.curve.setFixedWidth(min(px(210), round(0.22 * self.width())))
        if (layout := self.layout()) is not None:
            layout.activate()

    def _show_tools(self) -> None:
        content = self.content
        for mode, tool in self._modes.items():
            tool.setChecked(mode == content.mode)
            tool.setHidden(content.checking)
        self._neurons.set_value(content.node.id)
        self._check.setChecked(content.checking)
        self._copy.setHidden(content.checking)
        self._status.setVisible(content.checking)
        self._show_rate()
        self._offer_neurons()

    def _show_rate(self) -> None:
        """An exercise comes with its own rate, which can be typed here without a visit to Train."""
        content, view = self.content, self.editor.view
        settable = "train.rate" not in view.hidden and "settings" not in view.locked
        for widget in (self._rate_name, self._rate):
            widget.setVisible(content.mode == "backward" and settable and not content.checking)
        self._rate.setValue(self.editor.document.settings.rate)
        self._rate.setFixedWidth(px(70))

    def _set_rate(self, rate: float) -> None:
        def change(document: Document) -> Document:
            return replace(document, settings=replace(document.settings, rate=rate))

        self.editor.edit("Change training settings", change, self._rate.gesture)

    def _offer_neurons(self) -> None:
        """The canvas chooses a neuron too, so this list gives way where its names would be cut off."""
        rate = () if self._rate.isHidden() else (self._rate_name, self._rate)
        tools = (*self._modes.values(), self._neurons, *rate, self._check, self._copy)
        cramped = (
            sum(min(each.sizeHint().width(), each.maximumWidth()) + 4 for each in tools) + 22 > self.width()
        )
        self._neurons.setHidden(cramped or self.content.checking or self._neurons.count() == 1)

    def _show_working(self, afresh: bool = False) -> None:
        content = self.content
        if content.checking and content.step and content.step.kind != "finish":
            parts = self.checker.parts()
            text, slipped = self.checker.status()
            self._status.setText(text)
            set_property(self._status, "role", "problem" if slipped else "strong")
            self.sheet.show_parts(lambda most: parts, False, afresh, frozenset(self.checker.asked))
        else:
            self._status.setText("")
            self.sheet.show_parts(content.parts, content.mode == "matrix", afresh)
        self.sheet.setAccessibleDescription(content.as_text())

    def _is_lit(self, zone: Zone) -> bool:
        content = self.content
        if content.checking:
            return False
        focus: Ref | None = self.editor.focus
        if content.following and content.step and self.editor.hover is None:
            return content.step.stop is not None and content.step.stop in zone.slots
        if focus is None or (focus == content.node.id and content.mode != "matrix"):
            return False
        return zone.ref == focus or (isinstance(zone.ref, tuple) and zone.ref[0] == focus != content.node.id)

    def _pick(self, zone: Zone) -> None:
        if zone.look == "box":
            self.checker.go_to(zone.slots[0])
        elif zone.ref:
            self.editor.select([zone.ref])

    def _choose_mode(self, mode: str) -> None:
        step = self.content.step
        self._following = self._following and step is not None and step.is_backward == (mode == "backward")
        self.editor.set_option(SHOW, None if mode == "terms" else mode)
        self.refresh(Change.VIEW)

    def _choose_neuron(self, node_id: int) -> None:
        self.editor.select([node_id])
        self.refresh(Change.SELECTION)

    def _toggle_checking(self) -> None:
        """Checking is a walk, so that every view covers what the learner has yet to work out."""
        content, editor = self.content, self.editor
        if content.checking:
            editor.change_view(walk=None)
            return
        walk = Walk("neuron", checking=True)
        route, backward = route_of(editor.document, walk), content.mode == "backward"
        structure = editor.structure
        kind, first = ("error", structure.outputs[0]) if backward else ("forward", structure.neurons[0])
        start = route.position(kind, first.id)
        if editor.view.selection or content.following:
            start = route.position("backward" if backward else "forward", content.node.id)
        editor.change_view(walk=replace(walk, position=start or 1))

    def _go_on(self) -> None:
        if (walk := self.editor.view.walk) and (step := step_of(self.editor.stage)):
            self.editor.change_view(walk=replace(walk, position=step.position + 1))


def _tool(text: str, tip: str) -> QToolButton:
    tool = tool_button(text, tip=tip)
    tool.setText(text)
    tool.setCheckable(True)
    tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return tool


def create(editor: Editor) -> Panel:
    return ArithmeticPanel(editor)
