"""The canvas's own menu: what can be done with the selection, or added where nothing is selected."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from playground.core.activations import CURVES, Activation
from playground.core.structure import Node
from playground.gui import building
from playground.gui.editor import Editor
from playground.gui.widgets.basics import add_choice, menu_text

_ON_NOTHING = (
    "add_input",
    "add_neuron",
    "add_output",
    "add_layer",
    "tidy",
    "fit",
    "copy_picture",
    "export_picture",
)
_ON_SELECTION = ("rename", "duplicate", "delete", "off", "frozen", "matrix")
_ON_LAYER = ("add_layer", "remove_layer")
_LOOSE = {"Input": building.add_input, "Neuron": building.add_neuron, "Output": building.add_output}
_MOST_CONNECTABLE = 40


def canvas_menu(editor: Editor, commands: Mapping[str, QAction], parent: QWidget) -> QMenu:
    menu, view, nodes = QMenu(parent), editor.view, building.selected_nodes(editor)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    names = (
        _ON_SELECTION + _ON_LAYER * bool(building.selected_layer(editor)) if view.selection else _ON_NOTHING
    )
    menu.addActions([commands[name] for name in names if commands[name].isEnabled()])
    if view.can_build and not view.selection:
        loose = menu.addMenu("Add without connections")
        for text, add in _LOOSE.items():
            loose.addAction(text, partial(add, editor, wired=False))
    if neurons := [node for node in nodes if node.role != "input"]:
        _add_activations(menu.addMenu("Activation"), editor, neurons)
    if view.can_build and len(nodes) == 1 and nodes[0].role != "output":
        _add_connections(menu.addMenu("Connect to"), editor, nodes[0].id)
    return menu


def _add_activations(menu: QMenu, editor: Editor, neurons: list[Node]) -> None:
    for name, curve in CURVES.items():
        if not curve.joint or all(node.role == "output" for node in neurons):
            choose = partial(building.set_activation, editor, [node.id for node in neurons], Activation(name))
            add_choice(menu, curve.title, all(node.activation.name == name for node in neurons), choose)


def _add_connections(menu: QMenu, editor: Editor, source: int) -> None:
    structure = editor.structure
    barred = structure.leading_to([source])
    barred[structure.destination_places[structure.out_of(source)]] = True
    free = [node for node in structure.neurons if not barred[structure.place[node.id]]]
    for node in free[-_MOST_CONNECTABLE:]:
        menu.addAction(
            menu_text(structure.name(node.id)[:60]), partial(building.connect, editor, source, node.id)
        )
    menu.setEnabled(bool(free))
