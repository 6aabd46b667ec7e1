"""The one table of commands. Menus, the toolbar, shortcuts and help are all made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence as Keys
from PySide6.QtWidgets import QApplication

from playground.core.document import Document
from playground.gui import building, handlers
from playground.gui.lesson.turning import clear_answers
from playground.gui.panels import PANELS, PanelKind

if TYPE_CHECKING:
    from playground.gui.window import Window

type Handler = Callable[[Window], object]
type Test = Callable[[Window], object]
Standard = Keys.StandardKey


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Handler
    keys: tuple[str | Keys.StandardKey, ...] = ()
    icon: str = ""
    enabled: Test | None = None
    checked: Test | None = None
    on_canvas: bool = False  # Its keys mean something else in a table or a text box.


def later(module: str, function: str) -> Handler:
    """For commands whose modules the first screen should not wait for."""
    return lambda window: getattr(import_module(f"playground.gui.{module}"), function)(window)


def _panel_command(number: int, kind: PanelKind) -> Command:
    return Command(
        f"panel.{kind.name}",
        f"{kind.title} panel",
        lambda w: w.panels.toggle(kind.name),
        (f"Ctrl+{number}",),
        enabled=lambda w: kind.suits(w.editor.structure) and f"panel.{kind.name}" not in w.editor.view.hidden,
        checked=lambda w: w.editor.view.panel == kind.name,
    )


# A text names a submenu that `menus` fills, and None is a dividing line.
MENUS: dict[str, tuple[Command | str | None, ...]] = {
    "&File": (
        Command("new", "New network…", later("new_network", "new_network"), (Standard.New,)),
        Command("new_window", "New window", lambda w: w.opened(), ("Ctrl+Shift+N",)),
        Command("open", "Open…", lambda w: w.files.choose_and_open(), (Standard.Open,)),
        "Open recent",
        Command("open_table", "Open a table of data…", later("table_import", "open_table")),
        Command("paste_link", "Paste a link or a number", handlers.paste, (Standard.Paste,)),
        None,
        Command("save", "Save", lambda w: w.files.save(), (Standard.Save,)),
        Command("save_as", "Save as…", lambda w: w.files.save_as(), ("Ctrl+Shift+S",)),
        Command(
            "restore",
            "Restore example",
            lambda w: w.files.restore_example(),
            enabled=lambda w: w.files.example,
        ),
        None,
        Command("export_picture", "Export picture…", later("exporting", "export_picture"), ("Ctrl+E",)),
        Command(
            "export_worksheet",
            "Export worksheet…",
            later("worksheet.dialog", "export_worksheet"),
            enabled=handlers.is_teacher,
        ),
        Command("export_onnx", "Export ONNX…", later("exporting", "export_onnx")),
        None,
        Command("close", "Close window", lambda w: w.close(), ("Ctrl+W",)),
        Command("quit", "Quit", lambda w: QApplication.closeAllWindows(), ("Ctrl+Q",)),
    ),
    "&Edit": (
        Command(
            "undo",
            "Undo",
            lambda w: w.editor.undo(),
            (Standard.Undo,),
            "arrow-u-up-left",
            lambda w: w.editor.history.undo_label is not None,
        ),
        Command(
            "redo",
            "Redo",
            lambda w: w.editor.redo(),
            (Standard.Redo, "Ctrl+Y", "Ctrl+Shift+Z"),
            "arrow-u-up-right",
            lambda w: w.editor.history.redo_label is not None,
        ),
        None,
        Command("copy_picture", "Copy picture", later("exporting", "copy_picture"), ("Ctrl+Shift+C",)),
        Command(
            "select_all",
            "Select all",
            lambda w: w.editor.select(w.editor.structure.place),
            (Standard.SelectAll,),
            on_canvas=True,
        ),
        Command("rename", "Rename", handlers.rename, ("F2",), enabled=handlers.has_nodes, on_canvas=True),
        Command(
            "duplicate",
            "Duplicate",
            lambda w: building.duplicate(w.editor),
            ("Ctrl+D",),
            enabled=handlers.has_nodes,
        ),
        Command(
            "delete",
            "Delete",
            lambda w: building.delete(w.editor),
            ("Del", "Backspace"),
            enabled=handlers.has_selection,
            on_canvas=True,
        ),
        None,
        Command(
            "off",
            "Switched off",
            lambda w: building.toggle_off(w.editor),
            ("Ctrl+K",),
            enabled=lambda w: building.switchable(w.editor),
            checked=lambda w: building.is_off(w.editor),
        ),
        Command(
            "frozen",
            "Frozen in training",
            lambda w: building.toggle_frozen(w.editor),
            enabled=handlers.can_freeze,
            checked=lambda w: building.is_frozen(w.editor),
        ),
        None,
        Command("reset", "Reset to the start", lambda w: w.editor.edit("Reset", Document.reset), ("Ctrl+R",)),
        Command(
            "pin", "Pin as start", lambda w: w.editor.edit("Pin as start", Document.pinned), ("Ctrl+Shift+R",)
        ),
    ),
    "&Network": (
        Command(
            "add_input",
            "Add input",
            lambda w: building.add_input(w.editor),
            ("Ctrl+I",),
            "plus",
            handlers.can_build,
        ),
        Command(
            "add_neuron",
            "Add neuron",
            lambda w: building.add_neuron(w.editor),
            ("Ctrl+J",),
            "plus",
            handlers.can_build,
        ),
        Command(
            "add_output",
            "Add output",
            lambda w: building.add_output(w.editor),
            ("Ctrl+U",),
            "plus",
            handlers.can_build,
        ),
        Command(
            "add_layer",
            "Add layer",
            lambda w: building.add_layer(w.editor),
            ("Ctrl+L",),
            "plus",
            handlers.can_build,
        ),
        Command(
            "remove_layer",
            "Remove layer",
            lambda w: building.remove_layer(w.editor),
            ("Ctrl+Shift+L",),
            enabled=lambda w: handlers.can_build(w) and len(w.editor.structure.layers) > 2,
        ),
        None,
        Command(
            "matrix", "Edit weights as a matrix", later("matrix_editor", "edit_matrix"), ("Ctrl+Shift+M",)
        ),
        Command(
            "image_grid",
            "Inputs as a picture",
            later("image_grid", "toggle_image_grid"),
            enabled=handlers.can_build,
            checked=lambda w: w.editor.structure.image_shape,
        ),
        Command("tidy", "Tidy", lambda w: w.tidy(), ("Ctrl+T",), "magic-wand"),
        None,
        Command(
            "next_row",
            "Next row",
            lambda w: handlers.turn_row(w, 1),
            ("Alt+Down",),
            enabled=handlers.has_rows,
        ),
        Command(
            "previous_row",
            "Previous row",
            lambda w: handlers.turn_row(w, -1),
            ("Alt+Up",),
            enabled=handlers.has_rows,
        ),
        Command(
            "walk",
            "Walk through",
            handlers.toggle_walk,
            ("F8",),
            "path",
            checked=lambda w: w.editor.view.walk,
        ),
        Command(
            "train",
            "Train or pause",
            later("trainer", "toggle_training"),
            ("F9",),
            enabled=lambda w: "panel.train" not in w.editor.view.hidden,
        ),
    ),
    "&View": (
        *(_panel_command(number, kind) for number, kind in enumerate(PANELS, 1)),
        None,
        Command(
            "library",
            "Library",
            lambda w: w.toggle_side("library"),
            checked=lambda w: w.shows_side("library"),
        ),
        Command(
            "inspector",
            "Inspector",
            lambda w: w.toggle_side("inspector"),
            checked=lambda w: w.shows_side("inspector"),
        ),
        Command("focus_canvas", "Go to the network", lambda w: w.focus_canvas(), ("F6",)),
        None,
        Command("zoom_in", "Zoom in", lambda w: w.canvas.zoom_by(1.4), (Standard.ZoomIn, "Ctrl+=")),
        Command("zoom_out", "Zoom out", lambda w: w.canvas.zoom_by(1 / 1.4), (Standard.ZoomOut,)),
        Command("fit", "Fit", lambda w: w.canvas.fit(), ("Ctrl+0",)),
        None,
        "Line width shows",
        "Digits",
        "Text size",
        "Theme",
    ),
    "&Lesson": (
        Command("next_page", "Next page", lambda w: handlers.turn(w, 1), ("PgDown",)),
        Command("previous_page", "Previous page", lambda w: handlers.turn(w, -1), ("PgUp",)),
        Command("next_example", "Next example", lambda w: w.library.step(1), ("Ctrl+PgDown",)),
        Command("previous_example", "Previous example", lambda w: w.library.step(-1), ("Ctrl+PgUp",)),
        Command("search", "Search examples", lambda w: w.search_examples(), (Standard.Find,)),
        None,
        Command("present", "Present", later("lesson.present", "toggle_present"), ("F5",), "projector-screen"),
        Command(
            "cover",
            "Cover the outputs",
            handlers.toggle_cover,
            ("Ctrl+B",),
            checked=lambda w: w.editor.view.covered,
        ),
        None,
        Command(
            "clear_answers",
            "Clear the answers",
            lambda w: clear_answers(w.editor),
            enabled=lambda w: handlers.is_teacher(w) and w.editor.document.lesson.pages,
        ),
        Command(
            "edit_lesson",
            "Write a lesson",
            later("lesson.authoring", "edit_lesson"),
            enabled=handlers.is_teacher,
        ),
        Command(
            "hand_out", "Hand out…", later("lesson.handing_out", "hand_out"), enabled=handlers.is_teacher
        ),
        Command("review", "Review a folder…", later("lesson.review", "review_folder")),
        Command("add_folder", "Add a folder to the library…", lambda w: w.library.add_folder()),
    ),
    "&Help": (
        Command("shortcuts", "Keyboard shortcuts", later("help", "show_shortcuts"), ("F1",)),
        Command("glossary", "Glossary", later("help", "show_glossary")),
        Command("about", "About Network Playground", later("help", "show_about")),
    ),
}

COMMANDS = {entry.id: entry for entries in MENUS.values() for entry in entries if isinstance(entry, Command)}
