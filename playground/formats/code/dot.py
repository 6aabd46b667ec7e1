"""The network as a Graphviz diagram."""

from collections.abc import Iterator

from playground.core.numbers import format_number
from playground.core.structure import BIAS, Node
from playground.formats.code.listing import Form, Line, Numbers, Subject, plain


def _escaped(text: str) -> str:
    """Graphviz reads backslash codes and HTML entities even in a quoted label."""
    return plain(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _label_end(value: float) -> str:
    """A long number would crowd the picture, so its exact value goes into the tooltip."""
    exact = repr(value).removesuffix(".0")
    return f'{exact}"' if len(exact) <= 9 else f'≈ {format_number(value, 4)}", tooltip="{exact}"'


def _weight(value: float) -> str:
    return f'label="{_label_end(value)}' + ", color=darkorange3, style=dashed" * (value < 0)


def _weight_off(value: float) -> str:
    return f'label="off: {_label_end(value)}, color=gray60, style=dotted'


class Dot:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.structure = subject, subject.structure

    @classmethod
    def write(cls, subject: Subject) -> Form:
        return Form(list(cls(subject).lines()))

    def lines(self) -> Iterator[Line]:
        structure = self.structure
        yield "// To draw it: dot -Tsvg -O FILE"
        yield "digraph network {"
        yield f'    graph [label="{_escaped(self.subject.title)}", labelloc=t, fontname=Helvetica];'
        yield "    graph [rankdir=LR, ranksep=1];"
        yield "    node [shape=box, style=rounded, fontname=Helvetica];"
        yield "    edge [color=dodgerblue3, fontname=Helvetica, fontsize=11];"
        for layer in structure.layers:
            yield from ("", "    {", "        rank=same;", *map(self._node, layer), "    }")
        yield ""
        names = {node.id: plain(structure.name(node.id)) for node in structure.nodes}
        parameters = structure.sources.tolist(), structure.destinations.tolist(), self.subject.active.tolist()
        for index, (start, end, active) in enumerate(zip(*parameters, strict=True)):
            if start != BIAS:
                after = f"];  // {names[start]} to {names[end]}"
                yield Numbers(
                    f"    n{start} -> n{end} [", (index,), after, _weight if active else _weight_off
                )
        yield "}"

    def _node(self, node: Node) -> Line:
        parts, is_off = [self.subject.name(node.id)], node.id in self.subject.off
        activation, feature = node.activation, node.feature
        if activation.name != "linear":
            own = "" if activation.parameter is None else f" ({format_number(activation.parameter)})"
            parts.append(
                activation.curve.title + (own.replace(")", " at 0)") if activation.name == "step" else own)
            )
        if feature and feature.scaled:
            offset, scale = format_number(feature.offset), format_number(feature.scale)
            parts.append(
                f"minus {offset}, ÷ {scale}" if node.role == "input" else f"then × {scale}, plus {offset}"
            )
        label = "\\n".join(map(_escaped, parts + ["off"] * is_off))
        before, after = f'        n{node.id} [label="{label}', ", style=dotted" * is_off + "];"
        own_parameters = self.structure.into(node.id)
        if not own_parameters or not self.structure.is_bias[bias := own_parameters[-1]]:
            return f'{before}"{after}'
        return Numbers(
            f"{before}\\nbias {'' if self.subject.active[bias] else 'off: '}", (bias,), after, _label_end
        )
