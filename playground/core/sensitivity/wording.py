"""Quantities, outputs and the results of aiming, as people say them."""

from playground.core.document import Document
from playground.core.numbers import DIGITS, format_number
from playground.core.sensitivity.aiming import Aim
from playground.core.sensitivity.varying import categories_of, output_bounds
from playground.core.structure import Ref, Structure


def kind_of(quantity: Ref) -> str:
    return "input" if isinstance(quantity, int) else "bias" if quantity[0] is None else "weight"


def output_name(structure: Structure, place: int) -> str:
    """For sentences, where a class called 7 would read as a number."""
    node = structure.outputs[place]
    name, field = structure.name(node.id), structure.field_of(node.id)
    is_number = name.lstrip("−-").replace(".", "", 1).isdigit()
    return f"{field.name} {name}" if is_number and field and field.name != name else name


def titled(structure: Structure, ref: Ref) -> str:
    name, unit = structure.name(ref), structure.unit(ref)
    if isinstance(ref, int) and ref in structure.place and structure.node(ref).role == "output":
        name = output_name(structure, structure.place[ref] - structure.place[structure.outputs[0].id])
    return f"{name} ({unit})" if unit else name


def with_unit(text: str, unit: str) -> str:
    return f"{text} {unit}" if unit else text


def value_text(document: Document, quantity: Ref, value: float, digits: int = DIGITS) -> str:
    """A quantity's value as people say it: 30 min, or the name of a category."""
    if categories := categories_of(document.structure, quantity):
        return categories[int(value)]
    return with_unit(format_number(value, digits), document.structure.unit(quantity))


def aim_text(document: Document, quantity: Ref, output: int, wanted: float, found: Aim, digits: int) -> str:
    """What came of aiming, from the document as it was before."""
    structure, node = document.structure, document.structure.outputs[output]
    name, moved = output_name(structure, output), structure.name(quantity)

    def amount(value: float) -> str:
        return with_unit(format_number(value, digits), structure.unit(node.id))

    before, after = (
        value_text(document, quantity, v, digits) for v in (document.value(quantity), found.value)
    )
    if found.outcome == "reached":
        if found.value == document.value(quantity):
            return f"{name} is already {amount(wanted)}."
        return f"{moved} went from {before} to {after}, and {name} is now {amount(found.output)}."
    cannot = f"It cannot reach {amount(wanted)}"
    if found.outcome == "bounded" and (bounds := output_bounds(node)):
        ends = f"{format_number(bounds[0], digits)} and {amount(bounds[1])}"
        return f"{cannot}: a {node.activation.name} stays between {ends}, and never quite gets to either."
    if found.outcome == "flat":
        return f"{cannot}: moving this {kind_of(quantity)} alone leaves {name} at {amount(found.output)}."
    if found.outcome == "jumps":
        return f"{cannot}: {name} jumps straight over it when this {kind_of(quantity)} passes {after}."
    return f"{cannot} with this {kind_of(quantity)} alone. The nearest found is {amount(found.output)}."
