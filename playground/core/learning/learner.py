"""One update: rows go forward, their errors come back as a gradient, and the weights move against it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from playground.core.arrays import Flags, Floats
from playground.core.data.dataset import SMALLEST_SPLIT
from playground.core.learning.losses import Loss
from playground.core.learning.obstacles import is_perceptron
from playground.core.learning.optimizers import OPTIMIZERS
from playground.core.learning.samples import Samples
from playground.core.learning.settings import Settings
from playground.core.network import Network
from playground.core.passes import Pass
from playground.core.plan import plan_for

type Step = Callable[[], object]
type Send = Callable[[Floats, Floats], None]


class Learner:
    """Holds the changing weights, laid out as the plan's matrices. Callers silence numpy's warnings."""

    def __init__(
        self,
        network: Network,
        settings: Settings,
        samples: Samples,
        free: Flags,
        dtype: DTypeLike = np.float64,
    ) -> None:
        structure = network.structure
        self.start, self.settings, self.free = network, settings, free
        self.plan = plan = plan_for(structure)
        self.weights = plan.flat(network.effective, dtype)
        self.optimizer = OPTIMIZERS[settings.method](self.weights)
        self.loss = Loss(structure, settings)
        self.perceptron = is_perceptron(network, free)
        self._errors = np.subtract if self.loss.is_plain_difference(samples) else self.loss.errors
        mask = plan.flat(free.astype(np.float64), dtype)
        self._mask = None if mask.all() else mask  # Also keeps absent connections at 0.
        self._penalised = plan.flat((free & ~structure.is_bias).astype(np.float64), dtype)
        self._spare = np.empty_like(self.weights)
        self._passes: dict[int, tuple[Pass, Send]] = {}
        # At a step, or at a ReLU that someone may check by hand, a sum of 0 must not pass for 1e-17.
        kinked = any(node.activation.name.endswith("relu") for node in structure.neurons)
        self._careful = structure.has_steps or (kinked and len(samples) < SMALLEST_SPLIT)

    def network(self) -> Network:
        return self.start.with_values(np.where(self.free, self.weights[self.plan.slot_of], self.start.values))

    def factor(self, rows: int) -> float:
        """What turns the slopes that `send` adds up into the slopes of the loss."""
        doubled = not (self.loss.cross_entropy or self.perceptron or self.settings.halved)
        return self.loss.over(2.0 if doubled else 1.0, rows)

    def pass_for(self, rows: int) -> tuple[Pass, Send]:
        """And a function that sends it [node][row] features and targets, which fills its gradient."""
        if rows not in self._passes:
            sent = Pass(self.plan, self.weights, rows, through_steps=self.perceptron)
            self._passes[rows] = sent, self._sender(sent)
        return self._passes[rows]

    def _sender(self, sent: Pass) -> Send:
        from_sums, find_errors = self.loss.cross_entropy, self._errors
        forward = (
            [partial(sent.forward_carefully, self.start.active)] if self._careful else sent.forward_steps
        )
        backward = list(sent.backward_steps(from_sums))
        inputs, results, errors = sent.inputs, sent.results, sent.output_deltas if from_sums else sent.seed

        def send(features: Floats, targets: Floats) -> None:
            inputs[...] = features
            for step in forward:
                step()
            find_errors(results, targets, errors)
            for step in backward:
                step()

        return send

    def penalty(self) -> Floats:
        """What the penalties add to the gradient. They leave biases alone."""
        pull = np.multiply(self.weights, self.settings.l2, self._spare)
        if self.settings.l1:
            pull += self.settings.l1 * np.sign(self.weights)
        pull *= self._penalised
        return pull

    def mover(self, gradient: Floats, factor: float) -> list[Step]:
        """The steps that make an update, and use `gradient` up. They are listed once, like a pass's."""
        rate, penalised = self.settings.rate, self.settings.l1 or self.settings.l2
        steps: list[Step] = (
            [] if self._mask is None else [partial(np.multiply, gradient, self._mask, gradient)]
        )
        if penalised or self.optimizer.memories:
            steps.append(partial(np.multiply, gradient, np.array(factor, gradient.dtype), gradient))
        else:
            rate *= factor  # Plain descent can do both multiplications at once.
        if penalised:
            steps.append(lambda: np.add(gradient, self.penalty(), gradient))
        return [
            *steps,
            self.optimizer.changer(gradient, rate),
            partial(np.subtract, self.weights, gradient, self.weights),
        ]

    def move(self, gradient: Floats, factor: float) -> None:
        for step in self.mover(gradient, factor):
            step()
