"""What a lesson can hide or lock, and the check that keeps a lock."""

from collections.abc import Callable

import numpy as np

from playground.core.document import Document
from playground.core.structure import Ref
from playground.core.view import View

HIDEABLE = {
    "library": "Library",
    "inspector": "Inspector",
    "building": "Building tools",
    "rows": "Row chooser",
    "changes": "Changes since the start",
    "train.loss": "Loss",
    "train.method": "Method",
    "train.rate": "Learning rate",
    "train.batch": "Batch",
    "train.penalty": "Penalty",
    "train.test_share": "Test share",
}

LOCKABLE = {
    "inputs": "Inputs",
    "weights": "Weights",
    "biases": "Biases",
    "structure": "Neurons and connections",
    "activations": "Activations",
    "data": "Data",
    "settings": "Training settings",
}


def is_locked(view: View, ref: Ref) -> bool:
    """For an input field or a parameter."""
    kind = "inputs" if isinstance(ref, int) else "biases" if ref[0] is None else "weights"
    return kind in view.locked or ref in view.locked


def broken_lock(view: View, old: Document, new: Document) -> str | None:
    """The name of something locked that differs between the documents."""
    before, after = old.structure, new.structure
    for ref in view.locked:
        if not isinstance(ref, str) and before.has(ref) and _state(old, ref) != _state(new, ref):
            return before.name(ref)
    carried = old.network.carried_to(new.network)
    moved = carried.effective != new.network.effective
    changed: dict[str, Callable[[], object]] = {
        "inputs": lambda: any(
            new.inputs.get(field_id, value) != value for field_id, value in old.inputs.items()
        ),
        "weights": lambda: (moved & ~after.is_bias).any(),
        "biases": lambda: (moved & after.is_bias).any(),
        "structure": lambda: (
            before.place.keys() != after.place.keys() or not np.array_equal(before.codes, after.codes)
        ),
        "activations": lambda: any(
            node.id in before.place and before.node(node.id).activation != node.activation
            for node in after.nodes
        ),
        "data": lambda: old.data != new.data,
        "settings": lambda: old.settings != new.settings,
    }
    return next((title for name, title in LOCKABLE.items() if name in view.locked and changed[name]()), None)


def _state(document: Document, ref: Ref) -> tuple[float | None, bool] | None:
    if not document.structure.has(ref):
        return None
    value = document.network.value(ref) if isinstance(ref, tuple) else document.inputs.get(ref)
    return value, ref in document.network.off
