"""How wrong a network is, as one number.

Errors are taken where the network works: on scaled outputs. A missing target adds nothing, and a row
without any is not counted. Penalties are no part of the loss that is shown.
"""

from collections.abc import Iterator

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import SMALLEST_SPLIT
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.network import Network
from playground.core.passes import Pass
from playground.core.plan import plan_for
from playground.core.structure import Structure

_CHANCES = {"sigmoid", "tanh", "softmax", "log_softmax"}


def gives_chances(structure: Structure) -> bool:
    return all(node.activation.name in _CHANCES for node in structure.outputs)


def uses_cross_entropy(structure: Structure, settings: Settings) -> bool:
    """Cross-entropy means nothing unless the outputs are chances, so squared error then stands in."""
    return settings.loss == "cross_entropy" and gives_chances(structure)


class Loss:
    """One setting's loss on one structure. Arrays are [output][row] and scaled."""

    def __init__(self, structure: Structure, settings: Settings) -> None:
        self.cross_entropy = uses_cross_entropy(structure, settings)
        self.mean = settings.over_rows == "mean"
        self.squares = 0.5 if settings.halved else 1.0
        names = [node.activation.name for node in structure.outputs]
        self._joint = structure.outputs[0].activation.curve.joint
        self._logarithms = names[0] == "log_softmax"
        self._tanh = np.array([[name == "tanh"] for name in names])

    def judged(self, sent: Pass) -> Floats:
        """The outputs; but cross-entropy works from their sums, so that it never meets ln 0."""
        return sent.sums[sent.plan.outputs] if self.cross_entropy else sent.results

    def terms(self, judged: Floats, targets: Floats) -> Floats:
        """What each output of each row adds."""
        if not self.cross_entropy:
            terms = self.squares * np.square(judged - targets)
        elif self._joint:
            lowered = judged - judged.max(axis=0)
            terms = targets * (np.log(np.exp(lowered).sum(axis=0)) - lowered)
        else:  # (1 + tanh(sum)) / 2 is sigmoid(2 × sum).
            odds, yes = (
                np.where(self._tanh, 2 * judged, judged),
                np.where(self._tanh, (targets + 1) / 2, targets),
            )
            terms = np.maximum(odds, 0) - yes * odds + np.log1p(np.exp(-np.abs(odds)))
        return np.where(np.isnan(targets), 0.0, terms)

    def total(self, sent: Pass, rows: Samples) -> float:
        with np.errstate(all="ignore"):
            return float(self.terms(self.judged(sent), rows.targets.T).sum())

    def errors(self, outputs: Floats, targets: Floats, out: Floats) -> None:
        """Output − target: half the squared error's slope by each output, or cross-entropy's by each sum."""
        if self.cross_entropy and self._joint:
            known = np.where(np.isnan(targets), 0, targets)
            np.subtract((np.exp(outputs) if self._logarithms else outputs) * known.sum(axis=0), known, out)
        else:
            np.subtract(outputs, targets, out)
            np.copyto(out, 0, where=np.isnan(targets))

    def is_plain_difference(self, samples: Samples) -> bool:
        """Whether `errors` comes to one subtraction on these rows."""
        if samples.has_gaps:
            return False
        if self.cross_entropy and self._joint:
            return not self._logarithms and bool((samples.targets.sum(axis=1) == 1).all())
        return True

    def over(self, total: float, rows: int) -> float:
        return total / rows if self.mean and rows else total


def chunk_rows(structure: Structure) -> int:
    """As many rows as go forward and back in a few milliseconds."""
    nanoseconds = plan_for(structure).size // 5 + 25 * len(structure.neurons) + 5 * len(structure.inputs)
    return min(max(16, 3_000_000 // nanoseconds), 8_000)


def forward(network: Network, samples: Samples) -> Iterator[tuple[Samples, Pass]]:
    """Each chunk of the rows, with its finished pass. The next chunk overwrites that."""
    plan = plan_for(network.structure)
    weights, sent = plan.flat(network.effective), None
    careful = len(samples) < SMALLEST_SPLIT or network.structure.has_steps  # A few rows get checked by hand.
    for chunk in samples.chunks(chunk_rows(network.structure)):
        if sent is None or sent.inputs.shape[1] != len(chunk):
            sent = Pass(plan, weights, len(chunk))
        sent.inputs[...] = chunk.features.T
        with np.errstate(all="ignore"):
            if careful:
                sent.forward_carefully(network.active)
            else:
                sent.forward()
        yield chunk, sent


def loss_on(network: Network, settings: Settings, samples: Samples) -> float:
    measure = Loss(network.structure, settings)
    total = sum((measure.total(sent, rows) for rows, sent in forward(network, samples)), 0.0)
    return measure.over(total, len(samples))


def loss(network: Network, settings: Settings, inputs: Floats, targets: Floats) -> float:
    """On [row][field] inputs and [row][output] targets, both in real units."""
    return loss_on(network, settings, Samples.of(network.structure, *np.atleast_2d(inputs, targets)))


def is_scaled(structure: Structure) -> bool:
    return any(node.feature and node.feature.scaled for node in structure.outputs)


def loss_title(structure: Structure, settings: Settings) -> str:
    if uses_cross_entropy(structure, settings):
        return "Cross-entropy" if settings.over_rows == "mean" else "Total cross-entropy"
    if settings.over_rows == "sum":
        return "Half the sum of squared errors" if settings.halved else "Sum of squared errors"
    return "Half squared error" if settings.halved else "Mean squared error"


def loss_formula(structure: Structure, settings: Settings) -> str:
    """The loss in words that can be followed by hand."""
    names = {node.activation.name for node in structure.outputs}
    if not uses_cross_entropy(structure, settings):
        error = "((prediction − target) / scale)²" if is_scaled(structure) else "(prediction − target)²"
        formula = f"½ × Σ {error}" if settings.halved else f"Σ {error}"
    elif names == {"log_softmax"}:
        formula = "−Σ target × output"
    elif names == {"softmax"}:
        formula = "−Σ target × ln(output)"
    elif names == {"sigmoid"}:
        formula = "−Σ (target × ln(output) + (1 − target) × ln(1 − output))"
    else:
        formula = "−Σ (t × ln(p) + (1 − t) × ln(1 − p))"
    formula += " / rows" if settings.over_rows == "mean" else ""
    if "tanh" in names and uses_cross_entropy(structure, settings):
        formula += ", where for tanh p = (1 + output) / 2 and t = (1 + target) / 2"
    return formula
