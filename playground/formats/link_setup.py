"""The data, network and settings that a TensorFlow Playground link describes after its #."""

import math
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from playground.core.assembly import from_sizes
from playground.core.data.dataset import LARGEST_TEST_SHARE, Dataset
from playground.core.data.derived import toggle_feature
from playground.core.data.patterns import Pattern, with_pattern
from playground.core.document import Document
from playground.core.editing import rebuild
from playground.core.errors import Refusal
from playground.core.fields import FeatureKind
from playground.core.learning.settings import MOST_EPOCHS, Settings
from playground.core.network import Network
from playground.core.view import View

_CLASSES = {"circle": "circle", "xor": "xor", "gauss": "blobs", "spiral": "spiral"}
_HEIGHTS = {"reg-plane": "plane", "reg-gauss": "bumps"}
_ACTIVATIONS = {name: name for name in ("tanh", "relu", "sigmoid", "linear")}
_PENALTIES = {"none": (0, 0), "L1": (1, 0), "L2": (0, 1)}
_INPUTS: dict[str, tuple[FeatureKind, tuple[int, ...]]] = {
    "x": ("value", (0,)),
    "y": ("value", (1,)),
    "xSquared": ("square", (0,)),
    "ySquared": ("square", (1,)),
    "xTimesY": ("product", (0, 1)),
    "sinX": ("sine", (0,)),
    "sinY": ("sine", (1,)),
}
_STORY = (
    "The set-up from a TensorFlow Playground link. A link holds no weights, and the random points and "
    "starting weights here differ from that site's. Press Play to train it."
)


def set_up(text: str) -> Document:
    link = _Link(text)
    regression = link.choice("problem", {"classification": False, "regression": True})
    name = link.choice("regDataset", _HEIGHTS) if regression else link.choice("dataset", _CLASSES)
    seed = zlib.crc32(link.pairs.get("seed", "").encode(errors="replace")) % 100_000
    pattern = Pattern(name, 1_200 if regression else 500, link.number("noise", 0, 0, 100) / 100, seed)
    trained_on = link.number("percTrainData", 50, round(100 * (1 - LARGEST_TEST_SHARE)), 100)
    document = Document.of(
        _network(link, pattern),
        data=Dataset(test_share=(100 - trained_on) / 100, seed=seed),
        settings=_settings(link),
        view=View(panel="train"),
        title=f"{pattern.shape.title}, from TensorFlow Playground",
        story=_STORY,
        seed=seed,
    )
    return with_pattern(document, pattern)


class _Link:
    """As on that site, the last of a repeated key counts, and an empty value leaves the default."""

    def __init__(self, text: str) -> None:
        unwrapped = "".join(text.split()).replace("&amp;", "&")  # As it may come out of an email or a page.
        pairs = (pair.partition("=") for pair in unwrapped.partition("#")[2].split("&"))
        self.pairs = {key: unquote(value).strip() for key, _, value in pairs}

    def choice[T](self, key: str, options: Mapping[str, T]) -> T:
        """The first option is the default."""
        chosen = self.pairs.get(key) or next(iter(options))
        if chosen not in options:
            raise self._wrong(key, f"one of {', '.join(options)}")
        return options[chosen]

    def number(self, key: str, default: float, low: float = 0, high: float = math.inf) -> float:
        try:
            value = float(self.pairs.get(key) or default)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and low <= value <= high):
            raise self._wrong(key, f"a number from {low} " + (f"to {high:,}" if high < math.inf else "up"))
        return value

    def switch(self, key: str, default: bool = False) -> bool:
        return self.pairs[key] != "false" if self.pairs.get(key) else default

    def sizes(self, key: str, default: str) -> list[int]:
        text = self.pairs.get(key, default)
        if not re.fullmatch(r"([1-9][0-9]{0,8}(,[1-9][0-9]{0,8})*)?", text):
            raise self._wrong(key, f"a list of layer sizes such as {default}")
        return [int(size) for size in text.split(",") if size]

    def _wrong(self, key: str, wanted: str) -> Refusal:
        return Refusal(f"The link's {key} must be {wanted}, not {self.pairs[key][:40]!r}.")


def _network(link: _Link, pattern: Pattern) -> Network:
    shape, sizes = pattern.shape, [2, *link.sizes("networkShape", "4,2"), 1]
    wanted = {key for key in _INPUTS if link.switch(key, default=key in shape.inputs)}
    if not wanted:
        raise Refusal("The link switches every input off, and a network needs at least one.")
    network = from_sizes(
        sizes, link.choice("activation", _ACTIVATIONS), "tanh" if shape.has_classes else "linear"
    )
    fields = [
        replace(own, name=name) for own, name in zip(network.structure.fields, shape.inputs, strict=True)
    ]
    network = rebuild(
        network, fields=fields, targets=[replace(network.structure.targets[0], name=shape.target)]
    )
    for key in reversed(_INPUTS):  # x and y last, so that the network always has an input.
        if (key in wanted) != (key in shape.inputs):
            kind, places = _INPUTS[key]
            network = toggle_feature(network, kind, [fields[place].id for place in places])
    weights = np.random.default_rng([pattern.seed, 1]).uniform(-0.5, 0.5, len(network.values))
    values = np.where(network.structure.is_bias, 0.1, weights)
    return network.with_values(np.zeros_like(values) if link.switch("initZero") else values)


def _settings(link: _Link) -> Settings:
    l1, l2 = link.choice("regularization", _PENALTIES)
    amount = link.number("regularizationRate", 0)
    return Settings(
        rate=link.number("learningRate", 0.03),
        batch=round(link.number("batchSize", 10, 1, MOST_EPOCHS)),
        shuffle=False,  # That site shuffles the points once, as a pattern does, and then keeps their order.
        l1=l1 * amount,
        l2=l2 * amount,
    )
