"""Code on the clipboard, in colours for a white slide."""

import re
from collections.abc import Iterator
from typing import Any

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.formatters.rtf import RtfFormatter
from pygments.style import Style
from pygments.token import Token
from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QGuiApplication

from playground.gui import theme
from playground.gui.panels.code.colouring import coloured_runs

_LONGEST_COLOURED = 20_000
_HALF_POINTS = 24
_PARAGRAPH = re.compile(r"(?<!\\)((?:\\\\)*)\\par\b")


def copy_code(code: str, language: str, family: str) -> None:
    """Long code goes as plain text. Some slide programs take their colours from HTML, and some from RTF."""
    data = _empty_data()
    data.setText(code)
    if len(code) <= _LONGEST_COLOURED:
        with theme.using(theme.Look()):
            pieces = list(_pieces(code, language))
        tokens = [(getattr(Token, f"Colour{colour}"), text) for colour, text in pieces]
        styles = {token: colour for (token, _), (colour, _) in zip(tokens, pieces, strict=True)}
        style: Any = type("Slide", (Style,), {"styles": styles})
        html = pygments.format(tokens, HtmlFormatter(style=style, noclasses=True, nowrap=True))
        data.setHtml(f"<pre style=\"font-family: '{family}', monospace\">{html}</pre>")
        rtf = pygments.format(tokens, RtfFormatter(style=style, fontfamily=family, fontsize=_HALF_POINTS))
        data.setData("text/rtf", _PARAGRAPH.sub(r"\1\\line", rtf).encode())  # A slide spaces paragraphs out.
    QGuiApplication.clipboard().setMimeData(data)


def _pieces(code: str, language: str) -> Iterator[tuple[str, str]]:
    """All the code, as colours and texts."""
    ordinary = theme.colours().text
    for line in code.removesuffix("\n").split("\n"):
        done = 0
        for start, stop, colour in coloured_runs(line, language):
            yield from ((ordinary, line[done:start]), (colour, line[max(start, done) : stop]))
            done = stop
        yield ordinary, line[done:] + "\n"


def _empty_data() -> QMimeData:
    """Qt must make it: the clipboard outlives Python, and data made by PySide then crashes on exit."""
    model = QStringListModel([""])
    data = model.mimeData([model.index(0)])
    data.clear()
    return data
