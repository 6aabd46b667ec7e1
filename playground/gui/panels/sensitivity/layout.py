"""How the views share out their room."""

from collections.abc import Iterable

from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QSizePolicy,
    QWidget,
)

from playground.gui.theme import px
from playground.gui.typeset.text import face
from playground.gui.widgets.basics import column, row
from playground.gui.widgets.caption import Caption


def beside_form(
    plot: QWidget, names: Iterable[QWidget], controls: Iterable[QWidget], caption: Caption
) -> QBoxLayout:
    """A plot, and to its right some named controls above a caption."""
    form = QGridLayout()
    form.setSpacing(6)
    form.setColumnStretch(1, 1)
    for place, (name, control) in enumerate(zip(names, controls, strict=True)):
        form.addWidget(name, place, 0)
        form.addWidget(control, place, 1)
    side = column(form, caption)
    side.setStretch(1, 1)
    layout = row(plot, side, spacing=14)
    layout.setStretch(0, 4)
    layout.setStretch(1, 3)
    return layout


def heading_height() -> int:
    return round(face(13, bold=True).height) + px(6)


def share_room(*widgets: QWidget) -> None:
    """These share the room by their stretch alone, whatever they hold."""
    for widget in widgets:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
