"""Training from end to end, and one update laid open."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from playground.core.arrays import Flags, Floats
from playground.core.assembly import short_weights
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.learning.learner import Learner
from playground.core.learning.losses import gives_chances, loss_on
from playground.core.learning.obstacles import obstacle
from playground.core.learning.run import Run
from playground.core.learning.samples import Samples, task_of
from playground.core.learning.settings import MOST_EPOCHS, LossName, Method, Settings
from playground.core.network import Network


@dataclass(frozen=True, eq=False)
class Update:
    """Node arrays are [node][row], and parameter arrays follow `network.values`. Outputs are scaled."""

    rule: Literal["squared", "cross_entropy", "perceptron"]
    loss: float
    terms: Floats  # [output][row]: what each adds to the loss, before any division by the rows.
    targets: Floats  # [output][row]. NaN where there is none.
    sums: Floats
    outputs: Floats
    blame: Floats  # The loss's slope by each node's output. Cross-entropy skips this at the outputs.
    slopes: Floats  # Of each activation. 1 at a perceptron's step; softmax has none of its own.
    deltas: Floats  # The loss's slope by each neuron's sum.
    loss_gradient: Floats  # Delta × source, added over the rows. Frozen parameters have one too.
    penalty: Floats
    gradient: Floats  # The two together.
    free: Flags  # Which parameters move.
    network: Network  # Afterwards: with momentum or Adam, as the first update of a run leaves it.
    values: Floats  # The same numbers, but these may have overflowed. `network` is then as before.


def one_update(
    network: Network, settings: Settings, inputs: Floats, targets: Floats, free: Flags | None = None
) -> Update:
    """On one row or several as one batch, in real units, by the code that training runs."""
    samples = Samples.of(network.structure, *np.atleast_2d(inputs, targets))
    if not len(samples):
        raise Refusal("An update needs a target. Type one on an output.")
    free = network.trainable if free is None else free
    learner = Learner(network, settings, samples, free)
    (sent, send), factor, plan = learner.pass_for(len(samples)), learner.factor(len(samples)), learner.plan
    with np.errstate(all="ignore"):
        send(samples.features.T, samples.targets.T)
        terms = learner.loss.terms(learner.loss.judged(sent), samples.targets.T)
        loss_gradient = np.where(network.active, factor * sent.gradient[plan.slot_of], 0.0)
        penalty = learner.penalty()[plan.slot_of]
        learner.move(sent.gradient, factor)
        values = np.where(free, learner.weights[plan.slot_of], network.values)
        rule: Any = "cross_entropy" if learner.loss.cross_entropy else "squared"
        return Update(
            rule="perceptron" if learner.perceptron else rule,
            loss=learner.loss.over(float(terms.sum()), len(samples)),
            terms=terms,
            targets=samples.targets.T,
            sums=sent.sums[plan.row_of],
            outputs=sent.outputs[plan.row_of],
            blame=factor * sent.blame[plan.row_of],
            slopes=sent.slopes[plan.row_of],
            deltas=factor * sent.deltas[plan.row_of],
            loss_gradient=loss_gradient,
            penalty=penalty,
            gradient=loss_gradient + penalty,
            free=free,
            network=network.with_values(values) if np.isfinite(values).all() else network,
            values=values,
        )


@dataclass(frozen=True)
class Trained:
    network: Network
    losses: list[float]  # One per epoch, with each row's loss taken just before its batch's update.
    diverged: bool = False  # If so, it stopped early, at the last finite weights.


def train(
    network: Network,
    x: ArrayLike,
    y: ArrayLike,
    *,
    loss: LossName = "squared",
    method: Method = "descent",
    rate: float = 0.03,
    batch: int | None = None,
    epochs: int = 100,
    shuffle: bool = True,
    l1: float = 0.0,
    l2: float = 0.0,
    halved: bool = True,
    over_rows: Literal["mean", "sum"] = "mean",
    seed: int = 0,
) -> Trained:
    """Trains a copy of `network` on rows of inputs `x` and targets `y`, in real units. NaN is no target."""
    settings = Settings(loss, halved, over_rows, method, rate, batch, shuffle, l1, l2)
    if not (0 <= epochs <= MOST_EPOCHS and epochs == int(epochs)):
        raise Refusal(f"The number of epochs must be a whole number from 0 to {MOST_EPOCHS:,}.")
    if loss == "cross_entropy" and not gives_chances(network.structure):
        raise Refusal("Cross-entropy needs outputs that are chances: sigmoid, tanh or softmax.")
    run = _started(network, settings, _samples(network, x, y), seed)
    losses = []
    for _ in range(int(epochs)):
        met = run.one_epoch()
        if run.diverged:
            break
        losses.append(met)
    return Trained(run.network, losses, run.diverged)


def _samples(network: Network, x: ArrayLike, y: ArrayLike) -> Samples:
    structure = network.structure
    if len(structure.fields) == 1 and np.ndim(x) == 1:
        x = np.array(x, object if structure.fields[0].categories else np.float64)[:, np.newaxis]
    inputs, outputs = np.atleast_2d(network.as_numbers(x)), len(structure.outputs)
    try:
        targets = np.array(y, np.float64, ndmin=1)
    except TypeError, ValueError:
        raise Refusal(
            "Targets are numbers: a row for each row of inputs, with one for each output."
        ) from None
    if targets.ndim == 1:
        targets = targets[np.newaxis] if len(inputs) == 1 else targets[:, np.newaxis]
    if len(targets) != len(inputs):
        raise Refusal(f"There are {len(inputs)} rows of inputs, but {len(targets)} rows of targets.")
    if targets.shape[1:] != (outputs,):
        raise Refusal(f"The network has {outputs} outputs, but each row has {targets[0].size} targets.")
    if np.isinf(targets).any():
        raise Refusal("A target cannot be infinite.")
    return Samples.of(structure, inputs, targets)


def _started(network: Network, settings: Settings, samples: Samples, seed: int) -> Run:
    if problem := obstacle(network, settings, samples, network.trainable):
        raise Refusal(problem.reason)
    return Run(network, settings, samples, seed)


_FIT_ROWS, _FIT_EPOCHS, _PATIENCE, _GAIN = 3_000_000, 2_000, 10, 0.99


def fit(document: Document, epochs: int | None = None) -> Document:
    """Trains by the document's settings: for `epochs`, for theirs, or until the training loss levels off.

    The test rows have no say in when to stop, so they remain a fair test.
    """
    settings, samples = document.settings, task_of(document).train
    run = _started(document.network, settings, samples, document.seed)
    if epochs := epochs or settings.epochs:
        run.advance(run.updates_for(epochs))
    else:
        best, waited = loss_on(run.network, settings, samples), 0
        most = max(_PATIENCE, min(_FIT_EPOCHS, _FIT_ROWS // len(samples)))
        while run.epoch < most and waited < _PATIENCE and not run.diverged:
            met = run.one_epoch()
            best, waited = (met, 0) if met < _GAIN * best else (best, waited + 1)
    if run.diverged:
        raise Refusal(f"Training diverged in epoch {run.epoch + 1:,}. It needs a smaller learning rate.")
    return document.with_network(run.network)


def randomised(document: Document, free: Flags) -> Document:
    """New random weights, from the next seed, as a new start. Biases go to 0, or just above it for a ReLU."""
    structure, seed = document.structure, (document.seed + 1) % 2**31
    generator, values = np.random.default_rng(seed), np.zeros(len(structure.sources))
    for node in structure.neurons:
        span = structure.into(node.id)
        if span:
            values[span.start : span.stop] = short_weights(generator, len(span), len(span))
            if structure.is_bias[span[-1]]:
                values[span[-1]] = 0.1 if node.activation.name == "relu" else 0.0
    network = document.network.with_values(np.where(free, values, document.network.values))
    return replace(document, network=network, start=network, seed=seed)
