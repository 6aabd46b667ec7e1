"""The Arithmetic panel: every number of one neuron, forward and backward, to read or to work out."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QResizeEvent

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
from playground.gui.panels.arithmetic.toolbar import Toolbar
from playground.gui.pictures import add_picture_actions, offer_picture
from playground.gui.theme import look, px
from playground.gui.typeset.blocks import Zone
from playground.gui.widgets.basics import column, row, set_property

_REARRANGING = Change.STRUCTURE | Change.LOOK
_REWORKING = _REARRANGING | Change.VALUES | Change.SETTINGS | Change.SELECTION | Change.VIEW | Change.COVER


class ArithmeticPanel(Panel):
    follows = _REWORKING | Change.HOVER

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.sheet, self.curve = Sheet(), ActivationCurve()
        self.checker = Checker(self.sheet)
        self.content = Content(editor, following=True)
        self._following, self._walk, self._layout = True, editor.view.walk, object()
        self._tools = tools = Toolbar(editor)
        for mode, switch in tools.modes.items():
            switch.clicked.connect(lambda _, mode=mode: self._choose_mode(mode))
        tools.copy_menu.addAction("Copy as text", self.copy_text)
        tools.copy_menu.addAction("Copy as LaTeX", self.copy_latex)
        add_picture_actions(tools.copy_menu, self.sheet)
        tools.neurons.chosen.connect(self._choose_neuron)
        tools.check.clicked.connect(self._toggle_checking)
        self.sheet.picked.connect(self._pick)
        self.sheet.hovered.connect(editor.set_hover)
        self.sheet.copy_wanted.connect(self.copy_text)
        self.sheet.is_lit, self.sheet.rim = self._is_lit, self.checker.rim
        self.checker.marked.connect(self._show_working)
        self.checker.passed.connect(self._go_on)
        offer_picture(self.sheet)
        self.setLayout(column(tools, row(self.sheet, self.curve, spacing=0), spacing=0))

    def refresh(self, change: Change) -> None:
        editor = self.editor
        if not change & _REWORKING:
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
            self._tools.list_neurons()
        if change & ~(Change.VALUES | Change.TRAINING) or content.step:
            self._tools.show_for(content)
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

    def _size_curve(self) -> None:
        self.curve.setFixedWidth(min(px(210), round(0.22 * self.width())))
        if (layout := self.layout()) is not None:
            layout.activate()

    def _show_working(self, afresh: bool = False) -> None:
        content = self.content
        if content.checking and content.step and content.step.kind != "finish":
            parts = self.checker.parts()
            text, slipped = self.checker.status()
            self._tools.status.setText(text)
            set_property(self._tools.status, "role", "problem" if slipped else "strong")
            self.sheet.show_parts(lambda most: parts, False, afresh, frozenset(self.checker.asked))
        else:
            self._tools.status.setText("")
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
        route, structure = route_of(editor.document, walk), editor.structure
        chosen = content.node if editor.view.selection or content.following else None
        if content.mode != "backward":
            start = route.position("forward", (chosen or structure.neurons[0]).id)
        elif chosen and (chosen.role != "output" or content.following):
            start = route.position("backward", chosen.id)
        else:  # An output's view begins with the error too.
            start = route.position("error", structure.outputs[0].id)
        editor.change_view(walk=replace(walk, position=start or 1))

    def _go_on(self) -> None:
        if (walk := self.editor.view.walk) and (step := step_of(self.editor.stage)):
            self.editor.change_view(walk=replace(walk, position=step.position + 1))


def create(editor: Editor) -> Panel:
    return ArithmeticPanel(editor)
