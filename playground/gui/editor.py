"""The one object that holds the document and the view, changes them, and says what changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from playground.core.controls import broken_lock
from playground.core.cover import Cover
from playground.core.document import Document
from playground.core.engine import Result
from playground.core.errors import Refusal
from playground.core.explaining.stage import Stage
from playground.core.history import History
from playground.core.network import Network
from playground.core.structure import Ref, Structure
from playground.core.view import Option, View
from playground.gui.faults import resizes_held
from playground.gui.theme import look


class Change(Flag):
    OPENED = auto()  # Another document. Comes with all the others but LOOK and TRAINING.
    STRUCTURE = auto()  # Nodes, connections, names, activations. Comes with WEIGHTS and INPUTS.
    WEIGHTS = auto()
    MARKS = auto()  # What is frozen or off. Comes with WEIGHTS.
    INPUTS = auto()  # Also typed targets.
    START = auto()
    LAYOUT = auto()
    DATA = auto()
    SETTINGS = auto()
    LESSON = auto()  # Also progress, title and story.
    SELECTION = auto()
    HOVER = auto()
    VIEW = auto()  # Panel, options, and what is hidden or locked.
    COVER = auto()  # What is covered, and the walk-through.
    LOOK = auto()  # Theme, text size, digits, presenting.
    TRAINING = auto()  # Marks a change as made by training rather than by the user.

    NONE = 0
    VALUES = WEIGHTS | INPUTS
    ALL = (
        OPENED
        | STRUCTURE
        | VALUES
        | MARKS
        | START
        | LAYOUT
        | DATA
        | SETTINGS
        | LESSON
        | SELECTION
        | HOVER
        | VIEW
        | COVER
        | LOOK
    )

    if not TYPE_CHECKING:  # Every widget asks several of these on every edit, and Flag's own are slow.
        __hash__ = object.__hash__
        __and__, __or__ = (lru_cache(maxsize=4096)(operator) for operator in (Flag.__and__, Flag.__or__))


_DOCUMENT_PARTS = {
    Change.WEIGHTS: ("network",),
    Change.INPUTS: ("inputs", "targets"),
    Change.START: ("start", "start_inputs"),
    Change.LAYOUT: ("offsets",),
    Change.DATA: ("data",),
    Change.SETTINGS: ("settings", "seed"),
    Change.LESSON: ("lesson", "progress", "title", "story", "credit"),
}
_VIEW_PARTS = {
    Change.SELECTION: ("selection",),
    Change.VIEW: ("panel", "hidden", "locked", "options"),
    Change.COVER: ("covered", "walk"),
}


@dataclass(frozen=True)
class Notice:
    text: str
    problem: bool = True
    way_out: tuple[str, Callable[[], object]] | None = None  # A button's text, and what it does.
    brief: bool = False


class Editor(QObject):
    changed = Signal(object)  # Change
    noticed = Signal(object)  # Notice
    closed = Signal()  # The window has gone, so timers must stop.
    requested = Signal(str)  # A command's id, from a widget that offers a button for it.

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.view = document.view
        self.hover: Ref | None = None
        self.presenting = False
        self.history = History(document)
        self.changes_made = 0
        self._latest: dict[Change, int] = {}  # Each kind of change with its last number, the newest last.
        self.news: list[Change] = []  # Changes that some listener has yet to hear of.
        self._derived: dict[str, Any] = {}

    @property
    def network(self) -> Network:
        return self.document.network

    @property
    def structure(self) -> Structure:
        return self.document.network.structure

    @property
    def result(self) -> Result:
        """The forward pass, run once per change for all views."""
        return self._once("result", lambda: Result(self.network, self.document.row))

    @property
    def start_result(self) -> Result:
        return self._once("start", lambda: Result(self.document.start, self.document.start_row))

    @property
    def stage(self) -> Stage | None:
        return self._once("stage", self._stage) if self.view.walk else None

    @property
    def cover(self) -> Cover:
        chosen = self._once("cover", lambda: Cover.of(self.structure, self.view.covered))
        stage = self.stage
        return self._once("both covers", lambda: chosen | stage.cover) if stage else chosen

    @property
    def focus(self) -> Ref | None:
        """What every view lights up: the thing under the pointer, or else the selected one."""
        return self.hover if self.hover is not None else next(reversed(self.view.selection), None)

    @property
    def current_row(self) -> int | None:
        """The row of data that the inputs now hold, if any."""
        return self.document.data.find(self.structure, self.document.inputs, self.view.options.get("row"))

    def changed_since(self, changes_made: int) -> Change:
        missed = Change.NONE
        for change, number in reversed(self._latest.items()):
            if number <= changes_made:
                break
            missed |= change
        return missed

    def snapshot(self) -> Document:
        """The document as it should be saved: opening on the present view."""
        return replace(self.document, view=self.view)

    def open(self, document: Document) -> None:
        self.document, self.view, self.hover = document, document.view, None
        self.history = History(document)
        self._announce(Change.ALL & ~Change.LOOK)

    def apply(
        self,
        document: Document,
        label: str,
        gesture: object = None,
        *,
        view: View | None = None,
        locks: bool = True,
        training: bool = False,
    ) -> bool:
        """Makes `document` the present one, as an undo step. Calls in a row with one `gesture` share it."""
        if locks and self.view.locked and (name := broken_lock(self.view, self.document, document)):
            self.notify(f"This page has locked: {name}.")
            self._announce(Change.VALUES | Change.SETTINGS | Change.DATA)  # Puts back what a box may show.
            return False
        self.history.record(document, label, gesture, training)
        self._become(document, view or self.view, Change.TRAINING if training else Change.NONE)
        return True

    def edit(self, label: str, change: Callable[[Document], Document], gesture: object = None) -> bool:
        """Like `apply`, for a change that may be refused. The reason then appears as a notice."""
        try:
            document = change(self.document)
        except Refusal as refusal:
            self.notify(str(refusal))
            return False
        return self.apply(document, label, gesture)

    def edit_network(self, label: str, change: Callable[[Network], Network], gesture: object = None) -> bool:
        return self.edit(label, lambda document: document.with_network(change(document.network)), gesture)

    def set_value(self, quantity: Ref, value: float, gesture: object = None) -> bool:
        kind = "input" if isinstance(quantity, int) else "bias" if quantity[0] is None else "weight"
        return self.edit(f"Change {kind}", lambda document: document.with_values({quantity: value}), gesture)

    def send_row(self, index: int, gesture: object = "rows") -> None:
        self.apply(
            self.document.with_row(index), "Choose row", gesture, view=self.view.with_option("row", index)
        )

    def undo(self) -> None:
        self._become(replace(self.history.undo(), progress=self.document.progress), self.view)

    def redo(self) -> None:
        self._become(replace(self.history.redo(), progress=self.document.progress), self.view)

    def set_view(self, view: View) -> None:
        self._become(self.document, view)

    def change_view(self, **changes: Any) -> None:
        self.set_view(replace(self.view, **changes))

    def set_option(self, name: str, value: Option) -> None:
        self.set_view(self.view.with_option(name, value))

    def select(self, refs: Iterable[Ref]) -> None:
        """Nodes and parameters. A field stands for its first node."""
        self.change_view(selection=tuple(dict.fromkeys(map(self._selectable, refs))))

    def set_hover(self, ref: Ref | None) -> None:
        ref = self._selectable(ref) if ref is not None and self.structure.has(ref) else None
        if ref != self.hover:
            self.hover = ref
            self._announce(Change.HOVER)

    def restyle(self) -> None:
        self._announce(Change.LOOK)

    def notify(
        self, text: str, problem: bool = True, way_out: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        self.noticed.emit(Notice(text, problem, way_out))

    def confirm(self, text: str) -> None:
        """Says that something was done. That soon stops being news, so it goes away by itself."""
        self.noticed.emit(Notice(text, problem=False, brief=True))

    def _stage(self) -> Stage:
        from playground.core.explaining.walk import stage_at  # The first screen should not wait for it.

        view = self.view
        assert view.walk
        return stage_at(self.document, self.result, view.walk, look().digits, view.covered, view.locked)

    def _selectable(self, ref: Ref) -> Ref:
        if isinstance(ref, tuple) or ref in self.structure.place:
            return ref
        return next((n.id for n in self.structure.nodes if n.feature and ref in n.feature.fields), ref)

    def _become(self, document: Document, view: View, mark: Change = Change.NONE) -> None:
        change = Change.NONE
        if document.structure is not self.structure:
            change |= Change.STRUCTURE | Change.VALUES | Change.START
            self.hover = None
        if (document.network.frozen, document.network.off) != (self.network.frozen, self.network.off):
            change |= Change.MARKS
        if change or view is not self.view:
            view = view.within(document.structure)
        for flag, names in _DOCUMENT_PARTS.items():
            if any(getattr(document, name) is not getattr(self.document, name) for name in names):
                change |= flag
        for flag, names in _VIEW_PARTS.items():
            if any(getattr(view, name) != getattr(self.view, name) for name in names):
                change |= flag
        self.document, self.view = document, view
        if change:
            self._announce(change | mark)

    def _announce(self, change: Change) -> None:
        for name, causes in _DERIVED_FROM.items():
            if change & causes:
                self._derived.pop(name, None)
        self.changes_made += 1
        self._latest.pop(change, None)
        self._latest[change] = self.changes_made
        self.news.append(change)
        if len(self.news) > 1:
            return  # A listener made this change. The others must hear of the one before it first.
        with resizes_held():
            try:
                for each in self.news:
                    self.changed.emit(each)
            finally:
                self.news.clear()

    def _once[T](self, name: str, make: Callable[[], T]) -> T:
        if name not in self._derived:
            self._derived[name] = make()
        value: T = self._derived[name]
        return value


_WALK_CAUSES = Change.VALUES | Change.COVER | Change.SETTINGS | Change.DATA | Change.VIEW
_DERIVED_FROM = {
    "result": Change.VALUES,
    "start": Change.START,
    "stage": _WALK_CAUSES | Change.LOOK,
    "cover": Change.STRUCTURE | Change.COVER,
    "both covers": _WALK_CAUSES,
}
