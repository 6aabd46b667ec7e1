"""Help that works offline: the keys, a glossary and About. Each opens beside the work, and blocks nothing."""

import tomllib
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser

from playground.formats.resources import resource
from playground.gui.actions import MENUS, Command
from playground.gui.canvas import keys as canvas_keys
from playground.gui.editor import Change
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import STRETCH, button, column, row
from playground.version import __version__

if TYPE_CHECKING:
    from playground.gui.window import Window

type Sections = dict[str, list[tuple[str, str]]]  # Under each heading, terms with what they mean.

_NUMBER_KEYS = (
    ("Up, Down", "Step the number"),
    ("Enter", "Keep what was typed, such as 0.5, 0,5, 1e-3 or 1/3"),
    ("Escape", "Take back what was typed"),
)
_WALK_KEYS = (
    ("Left, Right", "Go back or on"),
    ("Space", "Play or pause"),
    ("Home, End", "Go to the beginning or the end"),
    ("Escape", "Stop walking through"),
)


class HelpPage(QDialog):
    """A list of terms that can be searched, or a plain text."""

    def __init__(self, window: Window, title: str, sections: Sections, text: str = "") -> None:
        super().__init__(window)
        self._sections, self._text = sections, text
        self.setObjectName(title)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self._search.setAccessibleName("Search help")
        self._page = QTextBrowser(openLinks=False)
        self._page.setAccessibleName(title)
        self._page.document().setDocumentMargin(px(14))
        close = button("Close", self.close)
        close.setAutoDefault(False)  # Enter in the search box must not close the page.
        self.setLayout(column(self._search, self._page, row(STRETCH, close), margins=(12, 12, 12, 12)))
        self._search.setVisible(bool(sections))
        self._search.textChanged.connect(self._fill)
        window.editor.changed.connect(self._follow)
        self.resize(min(px(600), window.width()), min(px(600), window.height() - 60))
        self._fill()

    def _follow(self, change: Change) -> None:
        if change & Change.LOOK:
            self._fill()

    def _fill(self) -> None:
        if not self._sections:
            self._page.setHtml(self._text)
            return
        wanted, rows = self._search.text().strip().casefold(), []
        for heading, entries in self._sections.items():
            found = [entry for entry in entries if wanted in " ".join((heading, *entry)).casefold()]
            rows += _rows(heading, found) if found else []
        table = f'<table width="100%" cellspacing="0" cellpadding="{px(4)}">{"".join(rows)}</table>'
        self._page.setHtml(table if rows else "Nothing here has those words.")


def show_shortcuts(window: Window) -> None:
    # Imported here, so that the glossary does not wait for the plots.
    from playground.gui.panels.sensitivity import bars, handle

    sections: Sections = {}
    for menu, entries in MENUS.items():
        actions = [(e.title, window.commands[e.id].shortcuts()) for e in entries if isinstance(e, Command)]
        sections[menu.replace("&", "")] = [
            (_spelt(keys), title.rstrip("…")) for title, keys in actions if keys
        ]
    sections["In the network"] = list(canvas_keys.KEYS)
    sections["In a number box"] = list(_NUMBER_KEYS)
    sections["While walking through"] = list(_WALK_KEYS)
    sections["In a Sensitivity plot"] = [*handle.KEYS, *bars.KEYS]
    _show(window, "Keyboard shortcuts", sections)


def show_glossary(window: Window) -> None:
    words = tomllib.loads(resource("help", "glossary.toml").read_text(encoding="utf-8"))
    _show(window, "Glossary", {heading: list(entries.items()) for heading, entries in words.items()})


def show_about(window: Window) -> None:
    notice = resource("licences", "NOTICE.txt").read_text(encoding="utf-8")
    text = (
        f"<h2>Network Playground {__version__}</h2>"
        "<p>See how a neural network works: edit a weight and watch every number follow.</p>"
        "<p>It works without the internet, and sends nothing anywhere.</p><hr>"
        f'<p style="white-space: pre-wrap">{escape(notice)}</p>'
    )
    _show(window, "About Network Playground", {}, text)


def _show(window: Window, title: str, sections: Sections, text: str = "") -> None:
    page = window.findChild(HelpPage, title) or HelpPage(window, title, sections, text)
    page.show()
    page.raise_()
    page.activateWindow()


def _rows(heading: str, entries: Iterable[tuple[str, str]]) -> list[str]:
    style = f"color: {colours().accent}; padding-top: {px(12)}px"
    top = f'<tr><td colspan="2" style="{style}"><b>{escape(heading.upper())}</b></td></tr>'
    return [
        top,
        *(f'<tr><td width="32%"><b>{escape(a)}</b></td><td>{escape(b)}</td></tr>' for a, b in entries),
    ]


def _spelt(keys: list[QKeySequence]) -> str:
    """As this system writes them. Keys that few keyboards have, such as Undo and F14, are left out."""
    usual = [key for key in keys if key[0].key().value <= Qt.Key.Key_F12.value] or keys  # type: ignore[index]
    return ", or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in usual[:2])
