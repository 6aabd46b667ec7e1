"""Three Python programs: with loops, with NumPy and with PyTorch."""

from collections.abc import Iterator, Sequence

from playground.formats.code.activations import NUMPY, PYTHON, TORCH
from playground.formats.code.listing import Line, quoted
from playground.formats.code.program import NOISE, WHY_NOISE, Program, indented
from playground.formats.layers import Layer


class _Script(Program):
    comment, assignment, brackets = "# ", "{} = {}", ("[", "]")
    matrix = vector = texts = ("{} = [", "]")
    imports: tuple[str, ...] = ()

    def parts(self) -> Iterator[list[Line]]:
        """The functions and classes."""
        raise NotImplementedError

    def lines(self) -> Iterator[Line]:
        # A string rather than a comment: on the first two lines, a comment can name the file's encoding.
        yield f'""{quoted(self.subject.title)}""'
        foreign = not all(self.structure.name(node.id).isascii() for node in self.structure.outputs)
        maths = any(
            "math." in "".join([recipe.call, *recipe.definitions]) for recipe in self.recipes.values()
        )
        maths |= "math." in self.sine and any(feature.kind == "sine" for feature in self.inputs)
        for group in (["import math"] * maths + ["import sys"] * foreign, list(self.imports)):
            if group:
                yield from ("", *group)
        yield ""
        yield from self.tables()
        parts: list[Sequence[Line]] = [*self.parts(), *self.definitions()]
        for part in parts:
            yield from ("", "")
            yield from part
        yield from ("", "", 'if __name__ == "__main__":')
        if foreign:
            yield '    if hasattr(sys.stdout, "reconfigure"):  # Not every console can show every letter.'
            yield '        sys.stdout.reconfigure(errors="replace")'
        yield "    for name, value in zip(OUTPUT_NAMES, predict(INPUTS)):"
        yield '        print(f"{name}: {value}")'

    def count_check(self, count: str) -> list[str]:
        return [
            f"    if {count} != len(INPUTS):",
            f'        raise ValueError(f"The network takes {{len(INPUTS)}} inputs, not {{{count}}}.")',
        ]


class Python(_Script):
    dialect = PYTHON
    item, gathered, each = "{}[{}]", ("[", "]"), "[{call} for total in {sums}]"
    picked = "[{}[i] for i in [{}]]"
    is_category, sine = "1.0 if {0} == {1} else 0.0", "math.sin({0})"
    scale = "[({0}[i] - INPUT_OFFSETS[i]) / INPUT_SCALES[i] for i in range(len({0}))]"
    unscale = "[{0}[i] * OUTPUT_SCALES[i] + OUTPUT_OFFSETS[i] for i in range(len({0}))]"

    def join(self, parts: list[str]) -> str:
        return "[" + ", ".join(f"*{part}" for part in parts) + "]"

    def sums(self, layer: Layer, sources: str) -> str:
        return f"weighted_sums({sources}, {self.parameters(layer)})"

    def parts(self) -> Iterator[list[Line]]:
        yield [
            "def predict(inputs):",
            *self.count_check("len(inputs)"),
            *indented(self._category_names()),
            *indented(self.forward()),
            "    return outputs",
        ]
        yield list(self._weighted_sums())

    def _category_names(self) -> Iterator[str]:
        named = [(at, own.categories) for at, own in enumerate(self.structure.fields) if own.categories]
        if named:
            yield "inputs = list(inputs)"
        for at, categories in named:
            yield f"if isinstance(inputs[{at}], str):  # A category's name will do for its number."
            numbers = ", ".join(f"{quoted(name)}: {number}" for number, name in enumerate(categories))
            yield f"    inputs[{at}] = {{{numbers}}}[inputs[{at}]]"

    def _weighted_sums(self) -> Iterator[str]:
        yield f"def weighted_sums(values, weights{', biases=None' * self.has_biases}):"
        yield '    """For each neuron: multiply each value by its weight, and add them up."""'
        yield "    sums = []"
        yield "    for neuron in range(len(weights)):"
        yield f"        total = {'biases[neuron] if biases else ' * self.has_biases}0.0"
        if self.careful:
            yield "        size = abs(total)"
        yield "        for i in range(len(values)):"
        yield "            total += values[i] * weights[neuron][i]"
        if self.careful:
            yield "            size += abs(values[i] * weights[neuron][i])"
            yield f"        # {WHY_NOISE}"
            yield f"        if abs(total) < {NOISE} * size:"
            yield "            total = 0.0"
        yield "        sums.append(total)"
        yield "    return sums"


class _Arrays(_Script):
    item, picked = "{}[..., {}]", "{}[..., [{}]]"
    summary = '    """Takes one row of inputs, or a table with many rows."""'


class NumPy(_Arrays):
    dialect, imports = NUMPY, ("import numpy as np",)
    matrix = vector = ("{} = np.array([", "])")
    gathered, joined = ("np.stack([", "], axis=-1)"), "np.concatenate([{}], axis=-1)"
    is_category, sine = "np.where({0} == {1}, 1.0, 0.0)", "np.sin({0})"
    scale, unscale = "({} - INPUT_OFFSETS) / INPUT_SCALES", "{} * OUTPUT_SCALES + OUTPUT_OFFSETS"

    def sums(self, layer: Layer, sources: str) -> str:
        if self.careful:
            return f"weighted_sums({sources}, {self.parameters(layer)})"
        biases = "" if layer.biases is None else f" + BIASES_{layer.number}"
        return f"{sources} @ WEIGHTS_{layer.number}.T{biases}"

    def parts(self) -> Iterator[list[Line]]:
        yield [
            "def predict(inputs):",
            self.summary,
            "    inputs = np.asarray(inputs, dtype=float)",
            *self.count_check("inputs.shape[-1]"),
            *indented(self.forward()),
            "    return outputs",
        ]
        if self.careful:
            yield [
                "def weighted_sums(values, weights, biases=0.0):",
                "    sums = values @ weights.T + biases",
                f"    # {WHY_NOISE}",
                "    sizes = abs(values) @ abs(weights.T) + abs(biases)",
                f"    return np.where(abs(sums) < {NOISE} * sizes, 0.0, sums)",
            ]


class Torch(_Arrays):
    dialect, imports = TORCH, ("import torch", "from torch import nn")
    gathered, joined = ("torch.stack([", "], dim=-1)"), "torch.cat([{}], dim=-1)"
    is_category, sine = "({0} == {1}).double()", "torch.sin({0})"
    scale = "({} - self.input_offsets) / self.input_scales"
    unscale = "{} * self.output_scales + self.output_offsets"

    def sums(self, layer: Layer, sources: str) -> str:
        name = f"self.layer_{layer.number}"
        return f"weighted_sums({name}, {sources})" if self.careful else f"{name}({sources})"

    def parts(self) -> Iterator[list[Line]]:
        sides = ["input"] * self.scales_inputs + ["output"] * self.scales_outputs
        buffers = [f"{side}_{kind}" for side in sides for kind in ("offsets", "scales")]
        yield [
            "class Network(nn.Module):",
            "    def __init__(self):",
            "        super().__init__()",
            *(
                f"        self.layer_{layer.number} = linear({self.parameters(layer)})"
                for layer in self.layers
            ),
            *(f'        self.register_buffer("{name}", tensor({name.upper()}))' for name in buffers),
            "",
            "    def forward(self, inputs):",
            *indented(self.forward(), 2),
            "        return outputs",
        ]
        yield ["def tensor(numbers):", "    return torch.as_tensor(numbers, dtype=torch.float64)"]
        yield [
            "def linear(weights, biases=None):",
            "    layer = nn.Linear(len(weights[0]), len(weights), bias=biases is not None)",
            "    layer.weight = nn.Parameter(tensor(weights))",
            "    if biases is not None:",
            "        layer.bias = nn.Parameter(tensor(biases))",
            "    return layer",
        ]
        if self.careful:
            yield [
                "def weighted_sums(layer, values):",
                "    sums = layer(values)",
                f"    # {WHY_NOISE}",
                "    sizes = values.abs() @ layer.weight.abs().T",
                "    if layer.bias is not None:",
                "        sizes = sizes + layer.bias.abs()",
                f"    return torch.where(sums.abs() < {NOISE} * sizes, 0.0, sums)",
            ]
        yield ["network = Network()"]
        yield [
            "def predict(inputs):",
            self.summary,
            "    inputs = tensor(inputs)",
            *self.count_check("inputs.shape[-1]"),
            "    return network(inputs).tolist()",
        ]
