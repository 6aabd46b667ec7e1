"""A network as it stands in a .playground file: neuron by neuron, so that people can read it."""

from msgspec import Struct

from playground.core.assembly import assemble
from playground.core.errors import Refusal
from playground.core.fields import Field
from playground.core.network import Network
from playground.core.structure import BIAS, Key, Node, Ref


class SumRecord(Struct):
    neuron: int
    sources: list[int] = []
    weights: list[float] = []
    bias: float | None = None


class NetworkRecord(Struct, kw_only=True):
    fields: tuple[Field, ...]
    targets: tuple[Field, ...]
    nodes: tuple[Node, ...]
    sums: tuple[SumRecord, ...] = ()
    frozen: frozenset[Key] = frozenset()
    off: frozenset[Ref] = frozenset()
    next_id: int = 1

    @classmethod
    def of(cls, network: Network) -> NetworkRecord:
        structure, sums = network.structure, []
        for neuron in structure.neurons:
            span = structure.into(neuron.id)
            sources = structure.sources[span.start : span.stop].tolist()
            values = network.values[span.start : span.stop].tolist()
            bias = values.pop() if sources and sources[-1] == BIAS else None
            sums.append(SumRecord(neuron.id, sources[: len(values)], values, bias))
        return cls(
            fields=structure.fields,
            targets=structure.targets,
            nodes=structure.nodes,
            sums=tuple(sums),
            frozen=network.frozen,
            off=network.off,
            next_id=structure.next_id,
        )

    def network(self) -> Network:
        sources, destinations, values = list[int](), list[int](), list[float]()
        for record in self.sums:
            if len(record.sources) != len(record.weights) or BIAS in record.sources:
                raise Refusal(f"Node {record.neuron} does not have one weight for each of its sources.")
            sources += record.sources if record.bias is None else [*record.sources, BIAS]
            values += record.weights if record.bias is None else [*record.weights, record.bias]
            destinations += [record.neuron] * (len(sources) - len(destinations))
        network = assemble(self.fields, self.targets, self.nodes, sources, destinations, values, self.next_id)
        structure = network.structure
        marks = self.frozen | self.off
        if not all(structure.has(ref) if isinstance(ref, tuple) else ref in structure.place for ref in marks):
            raise Refusal("Something that does not exist is marked as frozen or off.")
        return network.with_frozen(self.frozen).with_off(self.off)
