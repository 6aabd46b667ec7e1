"""Tab follows the screen, and not the order in which widgets happened to be made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget

OWN_ORDER = "own_tab_order"  # A property for widgets that order their own controls.


def order_tabs(root: QWidget) -> None:
    for before, after in pairwise(list(_stops(root))):
        QWidget.setTabOrder(before, after)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    inner: list[QWidget | QLayout | None] = []
    if isinstance(part, QLayout):
        inner = [item.widget() or item.layout() for item in map(part.itemAt, range(part.count())) if item]
    elif part is not None and part.isVisible() and not part.isWindow():
        if _is_stop(part):
            yield part
        if part.property(OWN_ORDER):
            yield from _chain_within(part)
        elif isinstance(part, QSplitter):
            inner = [part.widget(place) for place in range(part.count())]
        elif isinstance(part, QScrollArea):
            inner = [part.widget()]
        else:
            inner = (
                [layout]
                if (layout := part.layout())
                else [c for c in part.children() if isinstance(c, QWidget)]
            )
    for each in inner:
        yield from _stops(each)


def _chain_within(holder: QWidget) -> list[QWidget]:
    found, widget = [], holder.window().nextInFocusChain()
    while widget and widget is not holder.window():
        if holder.isAncestorOf(widget) and _is_stop(widget):
            found.append(widget)
        widget = widget.nextInFocusChain()
    return found


def _is_stop(widget: QWidget) -> bool:
    return bool(
        widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    )
