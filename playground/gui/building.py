"""Changes to the network's shape, as the user asks for them: on the selection, and selecting what is new."""

from collections.abc import Callable, Collection
from dataclasses import replace

from playground.core import editing
from playground.core.activations import Activation
from playground.core.document import Document
from playground.core.network import Network
from playground.core.structure import Key, Node, Ref
from playground.gui.editor import Editor

_NEW_LAYER_SIZE = 3


def selected_nodes(editor: Editor) -> list[Node]:
    return [editor.structure.node(ref) for ref in editor.view.selection if isinstance(ref, int)]


def selected_parameters(editor: Editor) -> list[Key]:
    """Those selected, or else all that lead into the selected neurons."""
    structure = editor.structure
    keys = [ref for ref in editor.view.selection if isinstance(ref, tuple)]
    return keys or [
        structure.key(index) for node in selected_nodes(editor) for index in structure.into(node.id)
    ]


def switchable(editor: Editor) -> list[Ref]:
    structure = editor.structure
    return [
        ref for ref in editor.view.selection if isinstance(ref, tuple) or structure.node(ref).role == "hidden"
    ]


def selected_layer(editor: Editor) -> int | None:
    """The hidden layer of the selection, if it has one."""
    return next((node.layer for node in reversed(selected_nodes(editor)) if node.role == "hidden"), None)


def add_input(editor: Editor, wired: bool = True) -> None:
    _grow(editor, "Add input", lambda network: editing.add_input(network, editor.document.seed, wired))


def add_output(editor: Editor, wired: bool = True) -> None:
    _grow(editor, "Add output", lambda network: editing.add_output(network, editor.document.seed, wired))


def add_neuron(editor: Editor, wired: bool = True) -> None:
    layer = selected_layer(editor)
    _grow(
        editor, "Add neuron", lambda network: editing.add_neuron(network, layer, editor.document.seed, wired)
    )


def add_layer(editor: Editor) -> None:
    after, seed = selected_layer(editor) or len(editor.structure.layers) - 2, editor.document.seed
    if editor.edit_network(
        "Add layer", lambda network: editing.add_layer(network, after, _NEW_LAYER_SIZE, seed)
    ):
        _tell_of_new_weights(editor)


def remove_layer(editor: Editor, layer: int | None = None) -> None:
    at = layer or selected_layer(editor) or len(editor.structure.layers) - 2
    if _shrink(
        editor, "Remove layer", lambda network: editing.remove_layer(network, at, editor.document.seed)
    ):
        _tell_of_new_weights(editor)


def _tell_of_new_weights(editor: Editor) -> None:
    if editor.view.panel != "train":  # There, random weights are what one expects.
        editor.notify(
            "The old weights there have given way to new, random ones.", False, ("Undo", editor.undo)
        )


def resize_layer(editor: Editor, layer: int, by: int) -> None:
    neurons = editor.structure.layers[layer]
    if by > 0:
        editor.edit_network(
            "Add neuron", lambda network: editing.add_neuron(network, layer, editor.document.seed)
        )
    elif len(neurons) > 1:
        _shrink(editor, "Remove neuron", lambda network: editing.remove(network, [neurons[-1].id]))
    else:
        remove_layer(editor, layer)


def delete(editor: Editor, refs: Collection[Ref] | None = None) -> None:
    gone = editor.view.selection if refs is None else refs
    _shrink(editor, "Delete", lambda network: editing.remove(network, gone))


def duplicate(editor: Editor) -> None:
    chosen = {node.id for node in selected_nodes(editor)}
    _grow(editor, "Duplicate", lambda network: editing.duplicate(network, chosen))


def connect(editor: Editor, source: int, destination: int) -> None:
    if editor.edit_network("Connect", lambda network: editing.connect(network, source, destination)):
        editor.select([(source, destination)])


def add_biases(editor: Editor, node_ids: Collection[int]) -> None:
    editor.edit_network("Add bias", lambda network: editing.add_biases(network, node_ids))


def set_activation(
    editor: Editor, node_ids: Collection[int], activation: Activation, gesture: object = None
) -> None:
    editor.edit_network(
        "Change activation", lambda network: editing.set_activation(network, node_ids, activation), gesture
    )


def is_off(editor: Editor) -> bool:
    refs = switchable(editor)
    return bool(refs) and editor.network.off.issuperset(refs)


def is_frozen(editor: Editor) -> bool:
    return bool(
        editor.network.frozen and (keys := selected_parameters(editor))
    ) and editor.network.frozen.issuperset(keys)


def toggle_off(editor: Editor) -> None:
    refs, off = switchable(editor), not is_off(editor)
    editor.edit_network("Switch off" if off else "Switch on", lambda network: network.with_off(refs, off))


def toggle_frozen(editor: Editor) -> None:
    keys, frozen = selected_parameters(editor), not is_frozen(editor)
    editor.edit_network("Freeze" if frozen else "Unfreeze", lambda network: network.with_frozen(keys, frozen))


def tidy(editor: Editor) -> None:
    editor.apply(replace(editor.document, offsets={}), "Tidy")


def _grow(editor: Editor, label: str, change: Callable[[Network], Network]) -> None:
    before = editor.structure.place
    if editor.edit_network(label, change):
        editor.select(node.id for node in editor.structure.nodes if node.id not in before)


def _shrink(editor: Editor, label: str, change: Callable[[Network], Network]) -> bool:
    def shrunk(document: Document) -> Document:
        return document.with_network(change(document.network)).pruned()

    return editor.edit(label, shrunk)
