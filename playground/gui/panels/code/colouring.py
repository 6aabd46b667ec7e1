"""One line of code, coloured. No generated string or comment spans lines, so each can be read alone."""

from collections.abc import Container, Iterator
from functools import cache

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption

from playground.gui import theme


@cache
def _lexer(language: str) -> Lexer:
    """Imported by name, so that a packaged app includes them, and late, because each takes a while."""
    if language == "csharp":
        from pygments.lexers.dotnet import CSharpLexer

        return CSharpLexer()  # type: ignore[no-untyped-call]
    if language == "dot":
        from pygments.lexers.graphviz import GraphvizLexer

        return GraphvizLexer()
    from pygments.lexers.python import PythonLexer

    return PythonLexer()


def coloured_runs(text: str, language: str) -> Iterator[tuple[int, int, str]]:
    """Start, stop and colour. Numbers have the colours of their signs. Violet is for the selection."""
    colours = theme.colours()
    green, pink, teal = colours.more_classes[:3]
    kinds = (
        (Comment, colours.muted),
        (String, green),
        (Keyword, pink),
        (Operator.Word, pink),
        (Name.Function, teal),
        (Name.Class, teal),
        (Name.Builtin, teal),
        (Name.Attribute, teal),
    )
    for start, token, word in _lexer(language).get_tokens_unprocessed(text + "\n"):
        stop = min(start + len(word), len(text))
        if _is_a(token, Number):
            negative = text[start - 1 : start] == "-"
            yield start - negative, stop, colours.negative if negative else colours.positive
        elif colour := next((colour for kind, colour in kinds if _is_a(token, kind)), None):
            yield start, stop, colour


def _is_a(token: object, kind: Container[object]) -> bool:
    """A kind of token holds its subkinds, though Pygments' stubs take it for a tuple of names."""
    return token in kind


def qt_place(text: str, place: int) -> int:
    """Qt counts UTF-16 units, of which an emoji takes two."""
    return place if text.isascii() else len(text[:place].encode("utf-16-le")) // 2


def laid_out(text: str, language: str, font: QFont) -> QTextLayout:
    layout, ranges = QTextLayout(text, font), []
    for start, stop, colour in coloured_runs(text, language):
        run = QTextLayout.FormatRange()
        run.start, run.length = qt_place(text, start), qt_place(text, stop) - qt_place(text, start)
        run.format = _format(colour)
        ranges.append(run)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    layout.setTextOption(option)
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout


@cache
def _format(colour: str) -> QTextCharFormat:
    result = QTextCharFormat()
    result.setForeground(QColor(colour))
    return result
