"""Anything that can be painted, as PNG, SVG or PDF, in a file or on the clipboard."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QMenu, QWidget

from playground.core.errors import Refusal
from playground.formats.files import write_bytes
from playground.gui.dialogs import ask_save
from playground.gui.theme import colours
from playground.gui.widgets.hint import show_hint

PICTURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF page"}
_SHARPNESS = 3  # Pixels per point, so that a picture stays sharp on a slide.
_MOST_PIXELS = 6000
_MARGIN = 14  # Also takes up the slack where an SVG is shown in a wider font.


@dataclass(frozen=True)
class Picture:
    size: QSize
    paint: Callable[[QPainter], None]
    background: str

    @classmethod
    def of_widget(cls, widget: QWidget) -> Picture:
        """The widget draws itself in a method `paint_picture(painter)`, with no hover or focus marks."""

        def paint(painter: QPainter) -> None:
            painter.translate(_MARGIN, _MARGIN)
            widget.paint_picture(painter)  # type: ignore[attr-defined]

        return cls(widget.size() + QSize(2 * _MARGIN, 2 * _MARGIN), paint, colours().surface)

    def image(self) -> QImage:
        scale = min(_SHARPNESS, _MOST_PIXELS / max(self.size.width(), self.size.height()))
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.fill(QColor(self.background))
        self._paint_on(image, scale)
        return image

    def encode(self, ending: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        if ending == ".svg":
            from PySide6.QtSvg import QSvgGenerator

            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setSize(self.size)
            drawing.setViewBox(QRect(QPoint(), self.size))
            drawing.setResolution(96)
            self._paint_on(drawing)
            # Without a generic family, a viewer that lacks the font falls back on one with serifs.
            return re.sub(rb'(font-family="[^"]*)', rb"\1,sans-serif", bytes(buffer.data().data()))
        if ending == ".pdf":
            page = QPdfWriter(buffer)
            page.setResolution(96)
            points = QSizeF(self.size) * 72 / 96
            page.setPageSize(
                QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
            )
            page.setPageMargins(QMarginsF())
            self._paint_on(page)
        else:
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def save(self, path: Path) -> None:
        write_bytes(path, self.encode(path.suffix.lower()))

    def copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.image())

    def _paint_on(self, device: QPaintDevice, scale: float = 1.0) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.fillRect(QRect(QPoint(), self.size), QColor(self.background))
            self.paint(painter)


def offer_picture(widget: QWidget) -> None:
    """Gives a plot or drawing a menu with Copy picture and Save picture. Its accessible name names files."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.setProperty("picture", True)
    widget.customContextMenuRequested.connect(lambda at: _show_menu(widget, at))


def add_picture_actions(menu: QMenu, widget: QWidget) -> None:
    menu.addAction("Copy picture", lambda: Picture.of_widget(widget).copy())
    menu.addAction("Save picture…", lambda: _save_picture_of(widget))


def list_pictures(menu: QMenu, owner: QWidget) -> None:
    """Fills a menu afresh, for each plot that is showing within `owner`."""
    menu.clear()
    shown = [each for each in owner.findChildren(QWidget) if each.property("picture") and each.isVisible()]
    for widget in sorted(shown, key=lambda each: each.mapTo(owner, QPoint()).x()):
        if len(shown) > 1:
            menu.addSeparator()
            menu.addAction(widget.accessibleName()).setEnabled(False)
        add_picture_actions(menu, widget)


def _save_picture_of(widget: QWidget) -> None:
    if path := ask_save(widget, "Save picture", widget.accessibleName(), PICTURE_KINDS):
        try:
            Picture.of_widget(widget).save(path)
        except Refusal as refusal:
            show_hint(widget, str(refusal))


def _show_menu(widget: QWidget, at: QPoint) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    add_picture_actions(menu, widget)
    menu.popup(widget.mapToGlobal(at))
