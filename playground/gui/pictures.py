"""Anything that can be painted, as PNG, SVG or PDF, in a file or on the clipboard."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QGraphicsView, QMenu, QWidget

from playground.core.errors import Refusal
from playground.formats.files import write_bytes
from playground.gui.dialogs import ask_save
from playground.gui.theme import colours
from playground.gui.widgets.hint import show_hint

PICTURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF page"}
_SHARPNESS = 3  # Pixels per point, so that a picture stays sharp on a slide.
_MOST_PIXELS = 6000


@dataclass(frozen=True)
class Picture:
    size: QSize
    paint: Callable[[QPainter], None]
    background: str

    @classmethod
    def of_widget(cls, widget: QWidget) -> "Picture":
        """A widget with a method `paint_picture(painter)` draws itself, with no hover or focus marks."""

        def paint(painter: QPainter) -> None:
            if own := getattr(widget, "paint_picture", None):
                own(painter)
            elif isinstance(widget, QGraphicsView):
                widget.scene().render(
                    painter, QRectF(widget.rect()), widget.mapToScene(widget.rect()).boundingRect()
                )
            else:
                widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

        return cls(widget.size(), paint, colours().surface)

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
        elif ending == ".pdf":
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


def save_picture_of(widget: QWidget) -> None:
    if path := ask_save(widget, "Save picture", widget.accessibleName(), PICTURE_KINDS):
        try:
            Picture.of_widget(widget).save(path)
        except Refusal as refusal:
            show_hint(widget, str(refusal))


def _show_menu(widget: QWidget, at: QPoint) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Copy picture", lambda: Picture.of_widget(widget).copy())
    menu.addAction("Save picture…", lambda: save_picture_of(widget))
    menu.popup(widget.mapToGlobal(at))
