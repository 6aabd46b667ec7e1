"""The Code panel: the network as a program, which follows every edit."""

import numpy as np

from playground.core.errors import Refusal
from playground.core.structure import Ref
from playground.formats.code import LANGUAGES, generate, listing_of
from playground.formats.files import write_bytes
from playground.gui.dialogs import ask_save
from playground.gui.editor import Change, Editor
from playground.gui.panels import Panel
from playground.gui.panels.code.view import CodeView
from playground.gui.widgets.basics import Choice, LiveLabel, button, column, row

_OPTION = "code.language"
_HINTS = {
    "python": "Needs only Python.",
    "numpy": "A matrix for each layer.",
    "torch": "An nn.Module.",
    "csharp": "For .NET or Mono.",
    "dot": "A diagram for Graphviz.",
}


class CodePanel(Panel):
    follows = Change.VALUES | Change.LESSON | Change.VIEW | Change.SELECTION | Change.HOVER | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._choice = Choice("Language", [(own.title, name) for name, own in LANGUAGES.items()])
        self._choice.chosen.connect(self._choose)
        self._hint = LiveLabel(role="muted")
        self.code = CodeView()
        self.code.picked.connect(self._pick)
        copy = button("Copy", self._copy, "Copy all the code, or the lines that you have dragged across")
        save = button("Save…", self._save, "Save the code as a file")
        copy.setAccessibleName("Copy code")
        save.setAccessibleName("Save code")
        self._jump = button("Calculation", self._show_calculation, "Scroll past the weights to the sums")
        top = row(self._choice, self._hint, self._jump, copy, save)
        top.setStretchFactor(self._hint, 1)
        self.setLayout(column(top, self.code, margins=(16, 8, 16, 8), spacing=6))

    @property
    def language(self) -> str:
        chosen = self.editor.view.options.get(_OPTION)
        return chosen if isinstance(chosen, str) and chosen in LANGUAGES else "python"

    def refresh(self, change: Change) -> None:
        editor, code, language = self.editor, self.code, self.language
        if change & Change.LOOK:
            code.restyle()
        afresh = bool(change & Change.OPENED) or language != code.language
        self._choice.set_value(language)
        self._hint.setText(_HINTS[language])
        self._jump.setVisible(bool(LANGUAGES[language].calculation))
        before, now = code.listing, listing_of(editor.document, language)
        code.show_listing(now, language, self._slots(editor.focus))
        if afresh:
            code.rewind()
        if afresh or change & Change.SELECTION:
            code.reveal(self._slots(next(reversed(editor.view.selection), None)))
        elif change & Change.VALUES and not change & (Change.TRAINING | Change.STRUCTURE):
            edited = np.flatnonzero(before.values != now.values).tolist()
            if len(edited) == 1 and not editor.structure.image_shape:
                code.reveal(edited)

    def _slots(self, ref: Ref | None) -> range:
        """The numbers that belong to a parameter, a neuron or an input."""
        structure = self.editor.structure
        if ref is None:
            return range(0)
        if isinstance(ref, tuple):
            first = structure.index(ref)
        elif structure.node(ref).role == "input" and (field := structure.field_of(ref)):
            first = len(structure.sources) + structure.column[field.id]
        else:
            return structure.into(ref)
        return range(first, first + 1)

    def _pick(self, slot: int) -> None:
        structure = self.editor.structure
        past = slot - len(structure.sources)
        self.editor.select([structure.key(slot) if past < 0 else structure.fields[past].id])

    def _choose(self, language: str) -> None:
        self.editor.set_option(_OPTION, language)

    def _show_calculation(self) -> None:
        self.code.verticalScrollBar().setValue(
            self.code.listing.form.find(LANGUAGES[self.language].calculation)
        )
        self.code.horizontalScrollBar().setValue(0)

    def _copy(self) -> None:
        marked = self.code.marked  # Any click marks one line, so that alone is no choice.
        lines = marked if len(marked) > 1 else range(len(self.code.listing))
        self.code.copy(lines)
        self._hint.setText(f"Copied {len(lines):,} lines.")

    def _save(self) -> None:
        language, name = LANGUAGES[self.language], self.editor.document.title
        path = ask_save(self, "Save code", name, {language.ending: language.title})
        if path is None:
            return
        try:
            write_bytes(path, generate(self.editor.document, self.language).encode())
        except Refusal as refusal:
            self.editor.notify(str(refusal))
        else:
            self._hint.setText(f"Saved {path.name}.")


def create(editor: Editor) -> Panel:
    return CodePanel(editor)
