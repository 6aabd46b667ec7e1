"""The tabs under the canvas, and the one panel that is open."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QToolButton, QWidget

from playground.core.lessons.lesson import current_page
from playground.core.lessons.pages import awaits_guess
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.panels import PANELS, Panel, PanelKind
from playground.gui.theme import px
from playground.gui.widgets.basics import STRETCH, button, column, frame, label, row, tool_button

_ANY_HEIGHT = 16_777_215


class PanelHost(Follower):
    """`beside` and `sidebar` are where a panel's other two widgets go."""

    follows = Change.VIEW | Change.COVER | Change.STRUCTURE | Change.DATA | Change.LOOK
    rearranged = Signal()

    def __init__(self, editor: Editor, beside: QBoxLayout, sidebar: QBoxLayout) -> None:
        super().__init__(editor)
        self.current: Panel | None = None
        self._made: dict[str, Panel] = {}
        self._beside, self._sidebar = beside, sidebar
        self._tabs = {kind.name: self._tab(kind) for kind in PANELS}
        self._strip = QWidget()
        self._strip.setLayout(
            column(
                row(*self._tabs.values(), STRETCH, margins=(10, 0, 8, 0), spacing=4), frame("rule"), spacing=0
            )
        )
        self._strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._covered = QWidget()
        waiting = label("This panel would give away the covered results.", "muted", wrap=True)
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._reveal = button("Reveal them", partial(editor.change_view, covered=frozenset(), walk=None))
        self._covered.setLayout(column(STRETCH, waiting, row(STRETCH, self._reveal, STRETCH), STRETCH))
        self._layout = column(self._strip, self._covered, spacing=0)
        self.setLayout(self._layout)

    def toggle(self, name: str) -> None:
        self.editor.change_view(panel="" if self.editor.view.panel == name else name)

    def refresh(self, change: Change) -> None:
        editor = self.editor
        offered = [
            k for k in PANELS if k.suits(editor.structure) and f"panel.{k.name}" not in editor.view.hidden
        ]
        kind = next((kind for kind in offered if kind.name == editor.view.panel), None)
        for each in PANELS:
            self._tabs[each.name].setVisible(each in offered)
            self._tabs[each.name].setChecked(each is kind)
        self._strip.setVisible(not editor.presenting)
        waits = kind is not None and kind.gives_away and editor.cover.any
        self._covered.setVisible(waits)
        page = current_page(editor.document)
        self._reveal.setVisible(not (page and awaits_guess(page, editor.document.progress.on(page))))
        self._show(self.panel(kind) if kind and not waits else None)
        is_open = kind is not None
        closed_height = 0 if editor.presenting else self._strip.sizeHint().height()
        self.setMaximumHeight(_ANY_HEIGHT if is_open else closed_height)
        self.setMinimumHeight(px(120) if is_open else closed_height)
        self.rearranged.emit()

    def panel(self, kind: PanelKind) -> Panel:
        """Made, hidden, when it is first asked for."""
        if kind.name not in self._made:
            panel = self._made[kind.name] = kind.create(self.editor)
            for widget, layout in (
                (panel, self._layout),
                (panel.beside, self._beside),
                (panel.sidebar, self._sidebar),
            ):
                if widget:
                    layout.addWidget(widget, 0 if layout is self._sidebar else 1)
                    widget.hide()
                    widget.ensurePolished()
        return self._made[kind.name]

    def _show(self, panel: Panel | None) -> None:
        before, self.current = self.current, panel
        for each, visible in ((before, False), (panel, True)) if panel is not before else ():
            for widget in (each, each.beside, each.sidebar) if each else ():
                if widget and not visible and widget.isAncestorOf(self.window().focusWidget()):
                    self.setFocus()  # Qt would pass it on to the library's search box.
                if widget:
                    widget.setVisible(visible)
        if holder := self._beside.parentWidget():
            holder.setVisible(bool(panel and panel.shows_beside()))

    def _tab(self, kind: PanelKind) -> QToolButton:
        tab = tool_button(
            f"{kind.title} panel", partial(self.toggle, kind.name), "Click again to close the panel"
        )
        tab.setText(kind.title)
        tab.setProperty("role", "tab")
        tab.setCheckable(True)
        return tab
