"""A C# program with loops, which needs no package and compiles with Mono as well as .NET."""

from collections.abc import Iterator

from playground.formats.code.activations import CSHARP
from playground.formats.code.listing import Line, plain
from playground.formats.code.program import NOISE, WHY_NOISE, Program, indented
from playground.formats.layers import Layer


class CSharp(Program):
    dialect = CSHARP
    comment, assignment, item, brackets = "// ", "{} = {};", "{}[{}]", ("{ ", " }")
    matrix = ("static readonly double[,] {} = {{", "};")
    vector = ("static readonly double[] {} = {{", "};")
    texts = ("static readonly string[] {} = {{", "};")
    gathered, each = ("{", "};"), "Array.ConvertAll({sums}, total => {call})"
    picked = "Array.ConvertAll(new[] {{ {1} }}, i => {0}[i])"
    is_category, sine = "{0} == {1} ? 1 : 0", "Math.Sin({0})"
    scale = "{}.Select((x, i) => (x - InputOffsets[i]) / InputScales[i]).ToArray()"
    unscale = "{}.Select((y, i) => y * OutputScales[i] + OutputOffsets[i]).ToArray()"

    def constant(self, *words: object) -> str:
        return "".join(str(word).title() for word in words)

    def variable(self, *words: object) -> str:
        return "".join(map(str, words))

    def declare(self, name: str, value: str) -> str:
        return f"double[] {name} = {value};"

    def join(self, parts: list[str]) -> str:
        return parts[0] + "".join(f".Concat({part})" for part in parts[1:]) + ".ToArray()"

    def sums(self, layer: Layer, sources: str) -> str:
        return f"WeightedSums({sources}, {self.parameters(layer)})"

    def lines(self) -> Iterator[Line]:
        yield f"// {plain(self.subject.title)}"
        yield from ("using System;", "using System.Linq;", "", "public static class Network", "{")
        yield from indented(self.tables())
        for part in (self._predict(), self._weighted_sums(), *self.definitions(), self._main()):
            yield from indented(["", *part])
        yield "}"

    def _predict(self) -> Iterator[Line]:
        yield from ("public static double[] Predict(double[] inputs)", "{")
        yield "    if (inputs.Length != Inputs.Length)"
        yield '        throw new ArgumentException($"Give {Inputs.Length} inputs, not {inputs.Length}.");'
        yield from indented(self.forward())
        yield from ("    return outputs;", "}")

    def _weighted_sums(self) -> Iterator[str]:
        yield "// For each neuron: multiply each value by its weight, and add them up."
        biases = ", double[] biases = null" * self.has_biases
        yield from (f"static double[] WeightedSums(double[] values, double[,] weights{biases})", "{")
        yield "    double[] sums = new double[weights.GetLength(0)];"
        yield from ("    for (int neuron = 0; neuron < sums.Length; neuron++)", "    {")
        yield f"        double total = {'biases != null ? biases[neuron] : ' * self.has_biases}0;"
        if self.careful:
            yield "        double size = Math.Abs(total);"
        yield from ("        for (int i = 0; i < values.Length; i++)", "        {")
        yield "            total += values[i] * weights[neuron, i];"
        if self.careful:
            yield "            size += Math.Abs(values[i] * weights[neuron, i]);"
        yield "        }"
        if self.careful:
            yield f"        // {WHY_NOISE}"
            yield f"        if (Math.Abs(total) < {NOISE} * size) total = 0;"
        yield from ("        sums[neuron] = total;", "    }", "    return sums;", "}")

    def _main(self) -> Iterator[str]:
        yield from ("public static void Main()", "{")
        yield "    double[] outputs = Predict(Inputs);"
        yield "    for (int i = 0; i < outputs.Length; i++)"
        yield '        Console.WriteLine(FormattableString.Invariant($"{OutputNames[i]}: {outputs[i]:R}"));'
        yield "}"
