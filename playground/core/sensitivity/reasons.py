"""A slope in plain words that are true, and the reason where it is zero or there is none."""

import math
from dataclasses import dataclass

import numpy as np

from playground.core import engine
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.numbers import DIGITS, format_number, format_signed
from playground.core.sensitivity.aiming import Edge, nearest_edge
from playground.core.sensitivity.paths import Paths
from playground.core.sensitivity.varying import categories_of, sweep, varied
from playground.core.sensitivity.wording import kind_of, output_name, value_text, with_unit
from playground.core.slopes import Slopes
from playground.core.structure import Node, Ref

_ROUGH = 3  # Digits, for a slope that holds only nearby.


@dataclass(frozen=True)
class Verdict:
    short: str  # Stands beside the point on a plot.
    full: str
    slope: float | None = None  # None where there is no tangent.
    straight: bool = False  # The whole line is its own tangent.
    flip: float | None = None  # The nearest value at which a step changes the output.


def verdict(document: Document, result: Result, quantity: Ref, output: int, digits: int = DIGITS) -> Verdict:
    with np.errstate(all="ignore"):
        return _Judge(document, result, quantity, output, digits).verdict()


def slope_of(document: Document, quantity: Ref, output: int) -> float:
    slopes, structure = Slopes(document.network, document.row, [output]), document.structure
    if isinstance(quantity, tuple):
        return float(slopes.parameters[0, structure.index(quantity)])
    return float(slopes.inputs[0, structure.column[quantity]])


class _Judge:
    def __init__(self, document: Document, result: Result, quantity: Ref, output: int, digits: int) -> None:
        self.document, self.result, self.quantity, self.output = document, result, quantity, output
        self.digits, self.structure = digits, document.structure
        self.paths = Paths(result, quantity, output)
        self.value, self.now = document.value(quantity), float(result.predictions[output])
        self.name, self.unit = output_name(self.structure, output), self.structure.unit(self.paths.end.id)
        self.this = (
            f"this {kind_of(quantity)}" if isinstance(quantity, tuple) else self.structure.name(quantity)
        )

    def verdict(self) -> Verdict:
        if not math.isfinite(self.now):
            return Verdict(
                "Overflow", f"{self.name} is too large for the computer to hold, so it has no slope."
            )
        if cut := self._cut():
            return Verdict("No effect", cut, 0.0, straight=True)
        if categories_of(self.structure, self.quantity):
            return self._category()
        slope = slope_of(self.document, self.quantity, self.output)
        if not math.isfinite(slope):
            return Verdict("Overflow", "The slope cannot be worked out: a number on the way is too large.")
        if (edges := self.paths.on_edge) and (corner := self._corner(edges)):
            return corner
        if slope == 0 and (blockers := self.paths.blockers(saturated=False)):
            return self._blocked(blockers)
        if blockers := self.paths.blockers(saturated=True):
            return self._saturated(blockers, slope)
        return self._sloping(slope) if slope else self._level()

    def _amount(self, value: float, digits: int | None = None) -> str:
        return with_unit(format_number(value, digits or self.digits), self.unit)

    def _own(self, value: float) -> str:
        return value_text(self.document, self.quantity, value, self.digits)

    def _does(self, change: float, digits: int | None = None) -> str:
        return f"{'takes off' if change < 0 else 'adds'} {self._amount(abs(change), digits)}"

    def _cut(self) -> str:
        """Why no value of the quantity could change the output."""
        network, name, quantity = self.document.network, self.structure.name, self.quantity
        if isinstance(quantity, tuple):
            if quantity in network.off:
                return f"This {kind_of(quantity)} is switched off, so its value makes no difference."
            for node_id in quantity:
                if node_id is not None and node_id in network.off:
                    return f"{name(node_id)} is switched off, so {self.this} makes no difference."
        if not self.paths.nodes:
            if not self.paths.wired:
                return f"No connection leads from {self.this} to {self.name}."
            cause = "has a weight of 0 on it" if self.paths.switched_on else "is switched off somewhere"
            return f"Every way from {self.this} to {self.name} {cause}, so nothing gets through."
        if isinstance(quantity, tuple) and quantity[0] is not None and self.result.output(quantity[0]) == 0:
            source = self.structure.node(quantity[0])
            why = " once it is scaled" if source.feature and source.feature.scaled else ""
            if source.activation.name == "relu":
                why = " because its ReLU is off"
            return f"This weight multiplies {name(source.id)}, which is 0 now{why}. Anything times 0 is 0."
        return ""

    def _category(self) -> Verdict:
        names = categories_of(self.structure, self.quantity)
        outputs = sweep(self.document.network, self.document.row, self.quantity, np.arange(len(names)))
        changes = outputs[:, self.output] - outputs[int(self.value), self.output]
        most = int(np.argmax(np.abs(changes)))
        start = f"{self.this} is a category: it cannot move a little, so it has no slope."
        if changes[most] == 0:
            return Verdict("No effect", f"{start} {self.name} is the same for every choice.")
        does = self._does(float(changes[most]))
        return Verdict(f"{names[most]} {does}", f"{start} Choosing {names[most]} matters most, and {does}.")

    def _corner(self, edges: list[Node]) -> Verdict | None:
        nudge = 1e-8 * (abs(self.value) or 1)
        sides = [self.value - nudge, self.value + nudge]
        if not all(map(math.isfinite, sides)):
            return None
        nearby = [self.document.with_values({self.quantity: side}) for side in sides]
        results = [Result(near.network, near.row) for near in nearby]
        slopes = [slope_of(near, self.quantity, self.output) for near in nearby]
        for step in (node for node in edges if node.activation.name == "step"):
            for near, slope, way in zip(results, slopes, ("lower", "higher"), strict=True):
                beyond = float(near.predictions[self.output])
                smooth = 10 * nudge * abs(slope) + 1e-12 * abs(self.now)
                if near.output(step.id) != self.result.output(step.id) and abs(beyond - self.now) > smooth:
                    full = (
                        f"The sum of {self.structure.name(step.id)} is exactly 0, the edge of its step, "
                        f"so there is no slope: any {way} and {self.name} jumps to {self._amount(beyond)}."
                    )
                    return Verdict("On the edge", full, flip=self.value)
        if math.isclose(*slopes, rel_tol=1e-4, abs_tol=1e-6 * abs(self.now)):
            return None
        left, right = (format_number(slope, _ROUGH) for slope in slopes)
        corner = next((node for node in edges if node.activation.name != "step"), edges[0])
        full = (
            f"The sum of {self.structure.name(corner.id)} is exactly 0, the corner of its ReLU, so there "
            f"is no single slope: it is {left} to the left and {right} to the right."
        )
        return Verdict("A corner: no single slope", full)

    def _blocked(self, blockers: list[Node]) -> Verdict:
        edge = nearest_edge(self.document, self.quantity, self.output)
        steps = [node for node in blockers if node.activation.name == "step"]
        if not steps:
            first = blockers[0]
            total = format_number(self.result.sum(first.id), self.digits)
            cause = f"the ReLU of {self.structure.name(first.id)} is off (its sum is {total}, not above 0)"
            if len(blockers) > 1:
                cause = f"every way meets a ReLU that is off, as at {self.structure.name(first.id)}"
            wakes = f" {self.name} starts to move {self._past(edge)}." if edge else ""
            return Verdict("Slope 0: a ReLU is off", f"The slope is 0: {cause}.{wakes}", 0.0)
        start = "The slope is 0: a step is flat until it flips."
        if edge is None:
            return Verdict(
                "Slope 0", f"{start} No value of {self.this} was found that changes {self.name}.", 0.0
            )
        gap = float(f"{edge.value - self.value:.9g}")
        distance = with_unit(format_number(abs(gap), self.digits), self.structure.unit(self.quantity))
        if abs(edge.beyond - self.now) <= 1e-6 * abs(self.now):  # A ReLU wakes before any step flips.
            return Verdict("Slope 0", f"{start} {self.name} starts to move {self._past(edge)}.", 0.0)
        when = f"reaches {self._own(edge.value)}" if edge.included else f"goes {self._past(edge)}"
        full = (
            f"{start} {self.name} flips from {self._amount(self.now)} to {self._amount(edge.beyond)} "
            f"when {self.this} {when}. That is {distance} away."
        )
        return Verdict(f"{distance} from flipping", full, 0.0, flip=edge.value)

    def _past(self, edge: Edge) -> str:
        return f"{'above' if edge.value > self.value else 'below'} {self._own(edge.value)}"

    def _saturated(self, blockers: list[Node], slope: float) -> Verdict:
        node = next(n for n in reversed(blockers) if n.activation.name in ("sigmoid", "tanh", "softmax"))
        name = self.name if node is self.paths.end else self.structure.name(node.id)
        curve = node.activation.name
        limit = format_number(round(self.result.output(node.id)))
        size = f"only about {format_number(slope, 2)}" if abs(slope) > 1e-12 else "too small to measure"
        total = format_number(self.result.sum(node.id), _ROUGH)
        where = (
            "so close to"
            if curve == "softmax"
            else f"far out on its {curve} (its sum is {total}), so close to"
        )
        full = f"{name} is saturated: {where} {limit} that it hardly moves. The slope is {size}."
        return Verdict("Almost flat: saturated", full, slope)

    def _level(self) -> Verdict:
        if self.paths.is_straight():
            full = f"The slope is 0: what {self.this} passes on is multiplied by 0, or cancels out."
            return Verdict("No effect", full, 0.0, straight=True)
        return Verdict(
            "Slope 0", f"The line is level just here, so a tiny change does nothing to {self.name}.", 0.0
        )

    def _sloping(self, slope: float) -> Verdict:
        unit = self.structure.unit(self.quantity)
        one, to = with_unit("+1", unit), "from" if slope < 0 else "to"
        exact = f"{one} here {self._does(slope)}"
        if self.paths.is_straight():
            full = f"Every {one} on {self.this} {self._does(slope)} {to} {self.name}{self._why()}."
            return Verdict(exact, full, slope, straight=True)
        ahead = {self.quantity: np.array([self.value + 1])}
        sent = engine.run(self.document.network, *varied(self.document.row, self.structure, ahead))
        if self.paths.is_straight(sent.sums[sent.plan.row_of, 0]):
            full = f"The line is straight here: {one} on {self.this} {self._does(slope)} {to} {self.name}."
            return Verdict(exact, f"{full} Further off it may bend.", slope)
        whole = float(sent.plan.predictions(sent.results)[0, self.output]) - self.now
        rate = with_unit(format_signed(slope, _ROUGH), self.unit) + (f" per {unit}" if unit else "")
        full = (
            f"A tiny rise in {self.this} {'lowers' if slope < 0 else 'raises'} {self.name} by about "
            f"{format_number(abs(slope), _ROUGH)} times as much."
        )
        if math.isfinite(whole) and format_number(whole, _ROUGH) != format_number(slope, _ROUGH):
            effect = self._does(whole, _ROUGH) if whole else "changes nothing"
            full += f" The line bends, so a whole {one} {effect}."
        return Verdict(f"Slope here: {rate}", full, slope)

    def _why(self) -> str:
        """Where one multiplication explains the slope."""
        quantity, end = self.quantity, self.paths.end
        if not isinstance(quantity, tuple) or quantity[0] is None or quantity[1] != end.id:
            return ""
        source = self.structure.node(quantity[0])
        if any(node.feature and node.feature.scaled for node in (source, end)):
            return ""
        value = format_number(self.result.output(source.id), self.digits)
        return f", because {self.structure.name(source.id)} is {value}"
