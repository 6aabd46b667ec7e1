"""Why a network cannot be trained as it stands, and what would put that right."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from playground.core.activations import Activation
from playground.core.arrays import Flags
from playground.core.document import Document
from playground.core.editing import set_activation
from playground.core.learning.losses import uses_cross_entropy
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.network import Network
from playground.core.numbers import format_number
from playground.core.structure import Structure
from playground.core.view import View


@dataclass(frozen=True)
class Obstacle:
    reason: str
    remedy: tuple[str, Callable[[Document], Document]] | None = None  # What to call it, and the edit.


def movable(network: Network, view: View) -> Flags:
    """The parameters that training may change: not frozen, not off, and not locked by a lesson."""
    structure, free = network.structure, network.trainable.copy()
    for kind, flags in (("weights", ~structure.is_bias), ("biases", structure.is_bias)):
        if kind in view.locked:
            free &= ~flags
    keys = (ref for ref in view.locked if isinstance(ref, tuple) and structure.has(ref))
    free[[structure.index(key) for key in keys]] = False
    return free


def is_perceptron(network: Network, free: Flags) -> bool:
    """Whether step outputs learn by the perceptron rule: only the weights right before a step can."""
    structure = network.structure
    return any(node.activation.name == "step" for node in structure.outputs) and not _stuck(structure, free)


def obstacle(network: Network, settings: Settings, samples: Samples, free: Flags) -> Obstacle | None:
    structure = network.structure
    if not len(samples):
        return Obstacle(
            "There is nothing to learn from yet. Type a target on an output, or add rows of data."
        )
    if not free.any():
        return Obstacle("Nothing can learn: every weight and bias is frozen, locked or switched off.")
    if _stuck(structure, free):
        return Obstacle(
            "A step is flat, so its slope is 0 and no gradient gets back through it: the weights before it "
            "cannot learn. A sigmoid is a smooth step, which lets the gradient through.",
            ("Use sigmoids", _with_sigmoids),
        )
    if not samples.inputs_are_finite:
        return Obstacle("Some inputs are missing or too large to work with.")
    if uses_cross_entropy(structure, settings):
        for node, least, most in zip(structure.outputs, *samples.target_range, strict=True):
            low = -1 if node.activation.name == "tanh" else 0
            if least < low - 1e-9 or most > 1 + 1e-9:
                return Obstacle(
                    f"Cross-entropy needs targets that {structure.name(node.id)} can reach, "
                    f"from {'−1' if low else '0'} to 1, and some lie outside that.",
                    ("Use squared error", _with_squared_error),
                )
    return None


def safe_rate(samples: Samples) -> float:
    """A power of ten. Plain descent on one layer cannot overshoot below 1 / a row's mean squared length."""
    with np.errstate(over="ignore"):
        length = 1 + float(np.square(samples.features).sum()) / max(len(samples), 1)
    return float(f"1e{math.floor(-math.log10(min(length, 1e300)))}")


def divergence(structure: Structure, settings: Settings, samples: Samples, epoch: int) -> tuple[str, float]:
    """Why the weights overflowed, and a smaller rate to try."""
    rate, shown = settings.rate / 10, format_number(settings.rate)
    cause = f"With a learning rate of {shown}, each update overshoots further than the one before"
    if not any(node.activation.curve.bounds for node in structure.neurons):  # Nothing tames large inputs.
        rate = min(rate, safe_rate(samples))
    if settings.rate * settings.l2 > 2:
        rate = min(rate, 0.5 / settings.l2)
        cause = (
            f"An L2 penalty of {format_number(settings.l2)} at a rate of {shown} throws each weight past 0"
        )
    text = f"Training diverged in epoch {epoch:,}. {cause}, so it stopped at the last finite weights."
    return text, float(f"{rate:.1g}")


def _steps(structure: Structure) -> list[int]:
    return [node.id for node in structure.neurons if node.activation.name == "step"]


def _stuck(structure: Structure, free: Flags) -> bool:
    if not structure.has_steps:
        return False
    before_a_step = structure.leading_to(_steps(structure))
    before_a_step[-len(structure.outputs) :] = False
    return bool(np.any(free & before_a_step[structure.destination_places]))


def _with_sigmoids(document: Document) -> Document:
    steps = _steps(document.structure)
    return document.with_network(set_activation(document.network, steps, Activation("sigmoid")))


def _with_squared_error(document: Document) -> Document:
    return replace(document, settings=replace(document.settings, loss="squared"))
