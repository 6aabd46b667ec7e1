"""The part of the lesson editor that chooses what a page locks and hides."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from playground.core.controls import HIDEABLE, LOCKABLE
from playground.core.lessons.lesson import Page
from playground.core.structure import Ref, Structure
from playground.gui.panels import PANELS
from playground.gui.theme import font
from playground.gui.widgets.basics import tip_text

_MOST_NUMBERS = 100  # Beyond this, only the selected and the locked ones are listed.


class Restrictions(QListWidget):
    edited = Signal(object, object)  # The changed page, and the gesture that it belongs to.

    def __init__(self) -> None:
        super().__init__()
        self._page = Page(0)
        self._rows: list[tuple[str, str, str | Ref]] = []  # A text, a part of the view, and a member of it.
        self.setAccessibleName("Locks and hidden controls")
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(True)
        self.setSpacing(2)
        self.itemChanged.connect(self._toggle)

    def show_page(self, page: Page, structure: Structure) -> None:
        self._page = page
        rows: list[tuple[str, str, str | Ref]] = [("LOCK", "", "")]
        rows += [(title, "locked", name) for name, title in LOCKABLE.items()]
        hideable = HIDEABLE | {f"panel.{kind.name}": f"{kind.title} panel" for kind in PANELS}
        rows += [("HIDE", "", ""), *((title, "hidden", name) for name, title in hideable.items())]
        if numbers := _numbers(page, structure):
            rows += [("LOCK ONE NUMBER", "", ""), *((structure.name(ref), "locked", ref) for ref in numbers)]
        self.blockSignals(True)
        if rows != self._rows:
            self._rows = rows
            self.clear()
            self.addItems([text for text, _, _ in rows])
        for place, (text, part, member) in enumerate(rows):
            item = self.item(place)
            if part:
                on = member in getattr(page.view, part)
                item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
                item.setToolTip(tip_text(text))
            else:
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setFont(font(11, bold=True))
        self.blockSignals(False)

    def _toggle(self, item: QListWidgetItem) -> None:
        _, part, member = self._rows[self.row(item)]
        view = self._page.view
        self.edited.emit(
            replace(self._page, view=replace(view, **{part: getattr(view, part) ^ {member}})), None
        )


def _numbers(page: Page, structure: Structure) -> list[Ref]:
    if len(structure.fields) + len(structure.sources) <= _MOST_NUMBERS:
        return [*structure.column, *map(structure.key, range(len(structure.sources)))]
    selected = [ref for ref in page.view.selection if isinstance(ref, tuple)]
    locked = sorted((ref for ref in page.view.locked if not isinstance(ref, str)), key=repr)
    return [ref for ref in dict.fromkeys([*selected, *locked]) if structure.has(ref)][:_MOST_NUMBERS]
