"""Phosphor icons, in the colour of the text."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

from playground.gui.theme import colours

_SIZE = 64


def icon(name: str, colour: str | None = None) -> QIcon:
    return _icon(name, colour or colours().text)


@lru_cache(maxsize=256)
def _icon(name: str, colour: str) -> QIcon:
    glyphs, codes = _phosphor()
    picture = QPixmap(_SIZE, _SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setFont(glyphs)
        painter.setPen(QColor(colour))
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return QIcon(picture)


@lru_cache(maxsize=1)
def _phosphor() -> tuple[QFont, dict[str, str]]:
    # Importing QtAwesome takes 0.2 s, most of the time allowed for starting, so only its font is read.
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    folder = Path(package.submodule_search_locations[0]) / "fonts"
    loaded = QFontDatabase.addApplicationFont(str(next(folder.glob("phosphor-*.ttf"))))
    glyphs = QFont(QFontDatabase.applicationFontFamilies(loaded)[0])
    glyphs.setPixelSize(_SIZE)
    glyphs.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias | QFont.StyleStrategy.NoFontMerging)
    codes = msgspec.json.decode(
        next(folder.glob("phosphor-charmap-*.json")).read_bytes(), type=dict[str, str]
    )
    return glyphs, codes
