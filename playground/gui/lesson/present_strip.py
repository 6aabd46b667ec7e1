"""The one row of controls under the canvas while presenting."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QBoxLayout, QMenu, QPushButton, QWidget

from playground.core.activations import CURVES, Activation
from playground.core.controls import is_locked
from playground.core.lessons.lesson import current_page
from playground.core.structure import Node, Ref
from playground.gui import building
from playground.gui.editor import Change
from playground.gui.follower import Follower
from playground.gui.inspector.rows import QuantityRow
from playground.gui.lesson.parts import short_name
from playground.gui.panels import PANELS
from playground.gui.widgets.basics import STRETCH, Choice, button, label, row
from playground.gui.widgets.number_box import NumberBox

if TYPE_CHECKING:
    from playground.gui.window import Window

_MORE = (
    *("undo", "reset", "walk", None),
    *("add_input", "add_neuron", "add_layer", "add_output", None),
    *(f"panel.{kind.name}" for kind in PANELS),
    *(None, "inspector", "clear_answers"),
)
_MOST_SEARCHED = 100
# Each with its title, and the name that hides it.
_SETTINGS = {"rate": ("Learning rate", "train.rate"), "l2": ("L2 strength", "train.penalty")}


class PresentStrip(Follower):
    """Shows the selected neuron's activation, or a setting while training, or else one number."""

    follows = Change.ALL & ~Change.HOVER

    def __init__(self, window: Window) -> None:
        super().__init__(window.editor)
        editor = self.editor
        self.setAccessibleName("Presenting controls")
        self._number = QuantityRow(editor)
        if isinstance(layout := self._number.layout(), QBoxLayout):
            layout.setDirection(QBoxLayout.Direction.LeftToRight)
            layout.setStretch(0, 5)
            layout.setStretch(1, 2)
        self._setting, self._setting_title = "rate", label()
        self._amount, self._activation = NumberBox("Learning rate", least=0), Choice("Activation")
        self._amount.edited.connect(self._set_amount)
        self._activation.chosen.connect(self._set_activation)
        self._setting_row, self._activation_row = QWidget(), QWidget()
        self._setting_row.setLayout(row(self._setting_title, self._amount, STRETCH))
        self._activation_row.setLayout(row(label("Activation"), self._activation, STRETCH))
        self._cover = button("Cover", partial(editor.requested.emit, "cover"), "Cover or reveal the outputs")
        self._folded = ""
        self._panel = button("Panel", self._toggle_panel, "There is no room for both at full size")
        self._panel.setCheckable(True)
        more, menu = QPushButton("More  "), QMenu(self)
        more.setAccessibleName("More commands")
        more.setMenu(menu)
        for name in _MORE:
            menu.addAction(window.commands[name]) if name else menu.addSeparator()
        menu.aboutToShow.connect(window.menus.update_all)
        leave = button("Exit", partial(editor.requested.emit, "present"), "Stop presenting (Escape)")
        needed = row(self._number, self._setting_row, self._activation_row)
        needed.addStretch(0)
        for place in range(3):
            needed.setStretch(place, 1)
        whole = row(needed, self._panel, self._cover, more, leave, margins=(20, 4, 16, 4))
        whole.setStretch(0, 1)
        self.setLayout(whole)

    def fold(self) -> None:
        """Closes the panel, and offers a button that brings it back."""
        self._folded = self.editor.view.panel
        self._panel.setText(self._folded.capitalize())
        self.editor.change_view(panel="")

    def unfold(self) -> None:
        folded, self._folded = self._folded, ""
        self.editor.change_view(panel=self.editor.view.panel or folded)

    def refresh(self, change: Change) -> None:
        editor, view = self.editor, self.editor.view
        if change & Change.OPENED:
            self._folded = ""
        self._panel.setVisible(bool(self._folded))
        self._panel.setChecked(view.panel == self._folded)
        if change & (Change.STRUCTURE | Change.SELECTION | Change.VIEW):
            self._choose_controls()
            change = Change.ALL
        self._number.refresh(change, selected=self._number.quantity in view.selection)
        self._amount.setValue(getattr(editor.document.settings, self._setting))
        if change & Change.COVER:
            self._cover.setText("Uncover" if view.covered else "Cover")
            self._cover.setAccessibleName(self._cover.text())

    def _toggle_panel(self) -> None:
        self.editor.change_view(panel="" if self.editor.view.panel == self._folded else self._folded)

    def _choose_controls(self) -> None:
        view, structure = self.editor.view, self.editor.structure
        neurons = self._selected_neurons()
        curves = bool(neurons) and "activations" not in view.locked
        training = view.panel == "train" and not any(isinstance(ref, tuple) for ref in view.selection)
        free = [name for name, (_, hider) in _SETTINGS.items() if hider not in view.hidden]
        quantity = None if curves or training else self._free_quantity()
        self._setting_row.setVisible(training and not curves and bool(free) and "settings" not in view.locked)
        if free:
            self._setting = free[0]
            self._setting_title.setText(title := _SETTINGS[self._setting][0])
            self._amount.setAccessibleName(title)
        self._activation_row.setVisible(curves)
        self._number.bind(quantity, "" if quantity is None else self._short_name(quantity))
        if curves:
            neuron = neurons[-1]
            self._activation.set_options(
                (curve.title, name)
                for name, curve in CURVES.items()
                if name == neuron.activation.name
                or (curve.common and (neuron in structure.outputs or not curve.joint))
            )
            self._activation.set_value(neuron.activation.name)

    def _selected_neurons(self) -> list[Node]:
        return [node for node in building.selected_nodes(self.editor) if node.role != "input"]

    def _free_quantity(self) -> Ref | None:
        """The number in focus, or one that feeds the page's goal, unless the page has locked it."""
        view, structure = self.editor.view, self.editor.structure
        if structure.image_shape and not view.selection:
            return None
        page = current_page(self.editor.document)
        if page and page.goal and page.goal.about_output and not view.selection:
            view = replace(view, selection=(page.goal.output,)).within(structure)
        parameters = map(structure.key, range(min(len(structure.sources), _MOST_SEARCHED)))
        candidates: list[Ref] = [view.quantity(structure), *parameters, *structure.column]
        return next((ref for ref in candidates if not is_locked(view, ref)), None)

    def _short_name(self, quantity: Ref) -> str:
        short = partial(short_name, self.editor.structure)
        if isinstance(quantity, int):
            return short(quantity)
        source, destination = quantity
        return (
            f"Bias of {short(destination)}" if source is None else f"{short(source)} → {short(destination)}"
        )

    def _set_amount(self, amount: float) -> None:
        changes: dict[str, Any] = {self._setting: amount}
        self.editor.edit(
            "Change training settings",
            lambda d: replace(d, settings=replace(d.settings, **changes)),
            self._amount.gesture,
        )

    def _set_activation(self, name: str) -> None:
        building.set_activation(self.editor, [node.id for node in self._selected_neurons()], Activation(name))
        self._choose_controls()
