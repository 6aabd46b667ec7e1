"""The inputs, and the weights into one neuron. Of many, the largest are shown and the rest can be found."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit

from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.follower import Follower
from playground.gui.inspector.rows import QuantityRow
from playground.gui.widgets.basics import breakable, column, heading, label

_MOST_ROWS, _FEW_ROWS = 12, 4
_MANY_NODES = 24


class Finder(QLineEdit):
    """Type part of a name, and choose from the matches to select it."""

    def __init__(self, editor: Editor, name: str) -> None:
        super().__init__(placeholderText=name)
        self._editor, self._refs = editor, dict[str, Ref]()
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        after_it_fills_the_box = Qt.ConnectionType.QueuedConnection
        completer.activated.connect(self._choose, after_it_fills_the_box)
        self.setCompleter(completer)
        self.setAccessibleName(name)
        self.returnPressed.connect(self._choose_typed)

    def offer(self, refs: dict[str, Ref]) -> None:
        self._refs = refs
        self._names.setStringList(list(refs))
        self.setVisible(bool(refs))

    def _choose_typed(self) -> None:
        typed = self.text().strip().casefold()
        matches = [name for name in self._refs if typed and typed in name.casefold()]
        self._choose(min(matches, key=len, default=""))

    def _choose(self, name: str) -> None:
        if name in self._refs:
            self.clear()
            self._editor.select([self._refs[name]])


class _Section(Follower):
    follows = Change.VALUES | Change.START | Change.SELECTION | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor, title: str, finder: str) -> None:
        super().__init__(editor)
        self.rows: list[QuantityRow] = []
        self._shown: Sequence[Ref] = []
        self._title, self._note = heading(title), label(role="muted", wrap=True)
        self._finder = Finder(editor, finder)
        self._list = column(spacing=3)
        self.setLayout(column(self._title, self._finder, self._note, self._list, spacing=6))

    def _selected(self) -> Ref | None:
        view, structure = self.editor.view, self.editor.structure
        is_number = any(
            isinstance(ref, tuple) or structure.node(ref).role == "input" for ref in view.selection[-1:]
        )
        return view.quantity(structure) if is_number else None

    def _bind(self, quantities: Sequence[Ref], texts: Sequence[str], note: str) -> None:
        self._shown = quantities
        while len(self.rows) < len(quantities):
            self.rows.append(QuantityRow(self.editor))
            self._list.addWidget(self.rows[-1])
        for number, each in enumerate(self.rows):
            each.bind(*((quantities[number], texts[number]) if number < len(quantities) else (None, "")))
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _refresh_rows(self, change: Change) -> None:
        selected = self._selected()
        for each in self.rows:
            each.refresh(change, each.quantity == selected)


class Inputs(_Section):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Inputs", "Find an input or neuron")

    def refresh(self, change: Change) -> None:
        structure, selected = self.editor.structure, self._selected()
        if change & Change.STRUCTURE:
            many = len(structure.nodes) > _MANY_NODES or len(structure.fields) > _MOST_ROWS
            self._finder.offer({structure.name(node.id): node.id for node in structure.nodes} if many else {})
        if change & Change.STRUCTURE or (isinstance(selected, int) and selected not in self._shown):
            ids, note = list(structure.column), ""
            if len(ids) > _MOST_ROWS:
                first = ids[: 0 if structure.image_shape else _FEW_ROWS]
                ids = list(dict.fromkeys([selected, *first] if isinstance(selected, int) else first))
                note = f"Select or find any of the {len(structure.fields):,} inputs."
            units = [f" ({unit})" if (unit := structure.unit(field_id)) else "" for field_id in ids]
            self._bind(ids, [structure.name(i) + unit for i, unit in zip(ids, units, strict=True)], note)
            change = Change.ALL
        self._refresh_rows(change)


class Weights(_Section):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "", "Find a weight by its source")
        self._neuron = 0

    def refresh(self, change: Change) -> None:
        structure, view, selected = self.editor.structure, self.editor.view, self._selected()
        neuron = view.neuron(structure).id
        if isinstance(selected, int) and not change & Change.OPENED and self._neuron in structure.place:
            neuron = self._neuron  # Changing an input leaves the same weights in reach.
        new = bool(change & Change.STRUCTURE) or neuron != self._neuron
        many = len(structure.into(neuron)) > _MOST_ROWS
        reordered = many and change & (Change.INPUTS | Change.COVER) and not change & Change.TRAINING
        if new or reordered or (isinstance(selected, tuple) and selected not in self._shown):
            self._neuron = neuron
            self._choose_rows(selected, new)
            change = Change.ALL
        self._refresh_rows(change)

    def _choose_rows(self, selected: Ref | None, new: bool) -> None:
        editor, structure = self.editor, self.editor.structure
        span = structure.into(self._neuron)
        indices, note = (
            list(span),
            "" if span else "Nothing leads here yet. Drag from another node’s port to this one.",
        )
        if len(span) > _MOST_ROWS:
            sizes = np.abs(
                (editor.network.values if editor.cover.any else editor.result.products)[
                    span.start : span.stop
                ]
            )
            sizes[structure.is_bias[span.start : span.stop]] = -1
            indices = (span.start + np.argsort(-sizes, kind="stable")[:_FEW_ROWS]).tolist()
            indices += [span[-1]] if structure.is_bias[span[-1]] else []
            if isinstance(selected, tuple) and structure.index(selected) not in indices:
                indices.insert(0, structure.index(selected))
            note = f"The largest terms of {len(span):,}."
        if new:
            self._title.setText(breakable(f"Weights into {structure.name(self._neuron)[:60]}".upper()))
            all_keys = map(structure.key, span if len(span) > _MOST_ROWS else ())
            self._finder.offer({structure.name(key[0]): key for key in all_keys if key[0] is not None})
        keys = [structure.key(index) for index in indices]
        if new or keys != self._shown:
            self._bind(
                keys, ["Bias" if key[0] is None else f"from {structure.name(key[0])}" for key in keys], note
            )
