"""Running a table's rows through a network that already exists."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.core.arrays import Floats
from playground.core.data.dataset import Dataset
from playground.core.data.roles import ANSWERS, Role, advise, as_categories
from playground.core.data.table import Column, Table
from playground.core.document import Document
from playground.core.errors import Refusal
from playground.core.fields import Field
from playground.core.structure import Structure
from playground.core.wording import counted, listed


def table_inputs(structure: Structure, table: Table) -> Floats:
    """[row][field]. Gaps stay NaN."""
    columns = match_columns(structure, table)
    return np.column_stack([values_for(field, columns[field.id]) for field in structure.fields])


def match_columns(
    structure: Structure, table: Table, roles: Sequence[Role] | None = None
) -> dict[int, Column]:
    """By field id: a column for every input, and for the targets that have one.

    Names decide. If no input's name is found, position does, provided that the counts agree.
    With `roles` the user sees the matches first, so position may also settle what the names leave over.
    """
    fields, targets = structure.fields, structure.targets
    matched = _by_name(fields + targets, table)
    open_fields = [field for field in fields if field.id not in matched]
    if not open_fields:
        return matched
    spare = [column for column in table.columns if column not in matched.values()]
    choices = [spare]
    if roles is not None:
        role_of = dict(zip(table.columns, roles, strict=True))
        inputs = [column for column in spare if role_of[column] == "input"]
        choices = [inputs + [column for column in spare if role_of[column] in ANSWERS], spare]
        if len(open_fields) < len(fields) and len(inputs) != len(open_fields):
            choices = []
        elif len(inputs) == len(open_fields):
            choices.append(inputs)
    everything = [*open_fields, *(target for target in targets if target.id not in matched)]
    counts = [len(open_fields), len(everything)]
    if roles is None:
        counts = [len(fields)] if len(open_fields) == len(fields) else []
    for columns in choices:
        if len(columns) in counts:
            return matched | {field.id: column for field, column in zip(everything, columns, strict=False)}
    missing = listed([field.name for field in open_fields])
    if len(open_fields) < len(fields):
        raise Refusal(f"The table has no column for {missing}. Its columns are {listed(table.names)}.")
    raise Refusal(
        f"The network takes {counted(len(fields), 'input')} ({missing}), but the table "
        f"has {counted(len(spare), 'column')} and none of those names."
    )


def _by_name(fields: Sequence[Field], table: Table) -> dict[int, Column]:
    """Exact names go first, so that x and X never share a column."""
    matched: dict[int, Column] = {}
    names = set(table.names)
    for field in sorted(fields, key=lambda field: field.name not in names):
        index = table.find(field.name)
        for spelling in f"{field.name} {field.unit}", f"Target {field.name}":
            index = table.find(spelling) if index is None else index
        if index is not None and table.columns[index] not in matched.values():
            matched[field.id] = table.columns[index]
    return matched


def values_for(field: Field, column: Column) -> Floats:
    """A column's cells as values of a field: numbers, or places among its categories."""
    if field.categories:
        labels, codes = as_categories(column)
        places = np.array([*map(field.category_value, labels), np.nan])
        return np.asarray(places[np.nan_to_num(codes, nan=-1).astype(np.int64)])
    if column.labels:
        word = next((label for label in column.labels if not label[-1].isdigit()), column.labels[0])
        row = column.cells().index(word) + 1
        raise Refusal(
            f"{field.name} takes numbers, but data row {row:,} of “{column.name}” holds “{word[:40]}”."
        )
    return column.values


def with_table(document: Document, table: Table, roles: Sequence[Role] | None = None) -> Document:
    """The network stays as it is, and the table's rows take the place of its data."""
    structure = document.structure
    roles = roles or [advice.role for advice in advise(table)]
    matched = match_columns(structure, table, roles)
    columns = {key: values_for(structure.field(key), column) for key, column in matched.items()}
    spare = [column for column in table.columns if column not in matched.values()]
    label = next(
        (c for c, role in zip(table.columns, roles, strict=True) if role == "label" and c in spare), None
    )
    notes = [*table.notes]
    if renamed := [
        f"{c.name} as {structure.name(k)}" for k, c in matched.items() if c.name != structure.name(k)
    ]:
        notes.append(f"Used {listed(renamed)}.")
    if unused := [column.name for column in spare if column is not label]:
        notes.append(f"The network has no use for {listed(unused)}.")
    old = document.data
    data = Dataset(columns, row_labels(label), test_share=old.test_share, seed=old.seed, notes=tuple(notes))
    return replace(document, data=data).with_row(0)


def row_labels(column: Column | None) -> tuple[str, ...]:
    if column is None:
        return ()
    labels, codes = as_categories(column)
    places = np.nan_to_num(codes, nan=-1).astype(int).tolist()
    return tuple("" if place < 0 else labels[place] for place in places)
