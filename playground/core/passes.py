"""The forward and backward pass: one matrix product per layer, over buffers that are [node][row]."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

import numpy as np

from playground.core.activations import Curve, Linear, Step
from playground.core.arrays import Flags, Floats, Ints
from playground.core.plan import Level, Plan

_ROUNDING = 4 * np.finfo(np.float64).eps
type _Step = Callable[[], object]


class Pass:
    """Sends `rows` rows through the matrices in `weights` (see `Plan.flat`), which may change between passes.

    Fill `inputs`, go forward and read `results`. Then fill `seed` and go backward.
    Overflow is expected here, so callers silence numpy's warnings.
    `through_steps` gives a step a slope of 1, which is the perceptron rule.
    """

    def __init__(self, plan: Plan, weights: Floats, rows: int, through_steps: bool = False) -> None:
        self.plan = plan
        shape = (plan.height, rows)
        self.sums: Floats = np.zeros(shape, weights.dtype)
        self.outputs: Floats = np.ones(shape, weights.dtype)
        self.inputs, self.results = self.outputs[plan.inputs], self.outputs[plan.outputs]
        self._layers = [_Layer(self, level, weights) for level in plan.levels]
        self._through_steps = through_steps

    # Most passes only go forward, so the buffers for the way back are made when first asked for.

    @cached_property
    def slopes(self) -> Floats:
        """Of each activation, at its sum."""
        return np.zeros_like(self.sums)

    @cached_property
    def blame(self) -> Floats:
        """The slope of what is seeded, by each node's output."""
        return np.zeros_like(self.sums)

    @cached_property
    def deltas(self) -> Floats:
        """The same, by each sum."""
        return np.zeros_like(self.sums)

    @cached_property
    def gradient(self) -> Floats:
        """The same, by each weight, over all rows."""
        return np.zeros(self.plan.size, self.sums.dtype)

    @property
    def seed(self) -> Floats:
        return self.blame[self.plan.outputs]

    @property
    def output_deltas(self) -> Floats:
        return self.deltas[self.plan.outputs]

    def forward(self) -> None:
        for step in self.forward_steps:
            step()

    def forward_carefully(self, active: Flags, swept: Mapping[int, Floats] | None = None) -> None:
        """The same pass for numbers that people read: see `_Layer.add_up_carefully`.

        `swept` gives some parameters, by index, a value per row. Their place in the matrices must hold 0.
        """
        plan = self.plan
        for layer, level in zip(self._layers, plan.levels, strict=True):
            if layer.gathered is not None:
                self.outputs.take(layer.gathered, axis=0, out=layer.sources)
            terms = [
                (
                    plan.destination_row[index] - level.rows.start,
                    values * self.outputs[plan.source_row[index]],
                )
                for index, values in (swept or {}).items()
                if active[index] and level.rows.start <= plan.destination_row[index] < level.rows.stop
            ]
            layer.add_up_carefully(plan, active, terms)
            for apply, sums, outputs in layer.curves:
                apply(sums, outputs)

    def backward(self, *, from_sums: bool = False, to_inputs: bool = False) -> None:
        """Start from `seed`, or with `from_sums` from `output_deltas`, as cross-entropy does."""
        for step in self.backward_steps(from_sums, to_inputs):
            step()

    # Training lists the steps once, because on a small network deciding what to do takes as long as doing it.

    @cached_property
    def forward_steps(self) -> list[_Step]:
        steps: list[_Step] = []
        for layer in self._layers:
            if layer.gathered is not None:
                steps.append(partial(self.outputs.take, layer.gathered, 0, layer.sources))
            steps.append(partial(layer.matrix.dot, layer.sources, layer.sums))
            steps += [partial(apply, sums, outputs) for apply, sums, outputs in layer.curves]
        return steps

    def backward_steps(self, from_sums: bool, to_inputs: bool = False) -> Iterator[_Step]:
        plan, last_curve = self.plan, self.plan.curves[-1][0]
        for curve, run in plan.curves:
            if isinstance(curve, Linear) or (self._through_steps and isinstance(curve, Step)):
                self.slopes[run] = 1
            elif not curve.joint:
                yield partial(curve.slope, self.sums[run], self.outputs[run], self.slopes[run])
        if last_curve.joint and not from_sums:
            yield partial(_back_through, last_curve, self.results, self.seed, self.output_deltas)
        # Where each layer feeds only the next, blame can be overwritten instead of cleared and added up.
        ends = [plan.inputs.start - 1, *(level.rows.start - 1 for level in plan.levels)]
        layered = all(
            isinstance(level.sources, slice) and level.sources.start == end
            for level, end in zip(plan.levels, ends, strict=False)
        )
        if not layered:
            yield partial(self.blame[: plan.outputs.start].fill, 0)
        for layer in reversed(self._layers):
            rows, sources = layer.level.rows, layer.level.sources
            deltas, gradient = (
                self.deltas[rows],
                self.gradient[layer.level.weights].reshape(layer.level.shape),
            )
            if layer is not self._layers[-1] or not (from_sums or last_curve.joint):
                yield partial(np.multiply, self.blame[rows], self.slopes[rows], deltas)
            yield partial(deltas.dot, layer.sources.T, gradient)
            if layer is self._layers[0] and not to_inputs:
                break
            if layered:
                yield partial(layer.matrix.T.dot, deltas, self.blame[sources])
            else:
                yield partial(_add_blame, self.blame, sources, layer.matrix.T, deltas)


def _back_through(curve: Curve, outputs: Floats, blame: Floats, deltas: Floats) -> None:
    deltas[...] = curve.back(outputs, blame)


def _add_blame(blame: Floats, sources: slice | Ints, transposed: Floats, deltas: Floats) -> None:
    blame[sources] += transposed.dot(deltas)


class _Layer:
    """One level's views of the buffers. On small networks, slicing each time would outweigh the sums."""

    def __init__(self, whole: Pass, level: Level, weights: Floats) -> None:
        self.level = level
        self.gathered = None if isinstance(level.sources, slice) else level.sources
        self.matrix = weights[level.weights].reshape(level.shape)
        self.sources, self.sums = whole.outputs[level.sources], whole.sums[level.rows]
        self.curves = [(curve.apply, whole.sums[run], whole.outputs[run]) for curve, run in level.curves]

    def add_up_carefully(self, plan: Plan, active: Flags, terms: list[tuple[int, Floats]]) -> None:
        """Overflow travels only along real connections, and a sum that is 0 by hand is exactly 0."""
        finite = np.isfinite(self.sources)
        sources = self.sources if finite.all() else np.where(finite, self.sources, 0)
        self.matrix.dot(sources, self.sums)
        noise = (_ROUNDING * np.abs(self.matrix)).dot(np.abs(sources))
        for neuron, term in terms:
            self.sums[neuron] += term
            noise[neuron] += _ROUNDING * np.abs(term)
        # 0.7 + 0.1 − 0.8 is −1e-16 in binary, which would flip a step.
        self.sums[np.abs(self.sums) < noise] = 0
        if sources is not self.sources:
            # 0 × inf is NaN, so the zeros that stand for absent connections must be passed over.
            connected = plan.flat(active.astype(np.float64))[self.level.weights].reshape(self.level.shape) > 0
            for source in np.flatnonzero(~finite.all(axis=1)):
                fed, overflow = connected[:, source], np.where(finite[source], 0, self.sources[source])
                self.sums[fed] += np.outer(self.matrix[fed, source], overflow)
