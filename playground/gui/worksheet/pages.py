"""A worksheet and its answer key on paper. Nothing on them depends on colour."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QLocale, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from playground.core.explaining.worksheet import Section, Worksheet
from playground.core.view import View
from playground.gui.canvas.picture import network_picture
from playground.gui.pictures import Picture
from playground.gui.theme import CONTRAST, Look, look, using
from playground.gui.typeset.blocks import Block, Style
from playground.gui.typeset.equations import set_equation
from playground.gui.typeset.page import Page
from playground.gui.typeset.text import face_of, one_line, text_width

_INK = replace(CONTRAST, positive="#000000", negative="#000000", muted="#444444", outline="#555555")
_MARGIN, _SIZE, _SMALL, _PICTURE_HEIGHT = 56, 15, 10, 560  # In pixels, at 96 to the inch.


def pages_pdf(sheet: Worksheet, key: bool = True) -> bytes:
    """The key starts on a page of its own, so that the worksheet can be printed without it."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    american = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if american else QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(sheet.document.title)
    sections = sheet.sections()
    with using(Look(_INK, digits=look().digits)), QPainter(writer) as painter:
        printer = _Printer(writer, painter, sheet)
        printer.print_part(sections, answered=False)
        if key:
            writer.newPage()
            printer.print_part(sections, answered=True)
    return bytes(buffer.data().data())


class _Printer:
    def __init__(self, writer: QPdfWriter, painter: QPainter, sheet: Worksheet) -> None:
        self._writer, self._painter, self._sheet = writer, painter, sheet
        self._area = QRectF(0, 0, writer.width(), writer.height()).marginsRemoved(QMarginsF(*[_MARGIN] * 4))
        self._y, self._number, self._part = 0.0, 0, ""

    def print_part(self, sections: list[Section], answered: bool) -> None:
        sheet, room = self._sheet, self._area.width()
        self._part, self._number = "Answer key" if answered else "Worksheet", 0
        self._begin_page()
        self._put(self._heading(answered))
        view = View(covered=frozenset() if answered else sheet.blanks)
        self._put_picture(network_picture(sheet.document.pinned(), view, spread=1.05))
        for number, (title, equations) in enumerate(sections, 1):
            answers = (each.answer.slot for equation in equations for each in equation.sums)
            boxed = frozenset(slot for slot in answers if slot and sheet.is_blank(slot))
            style = Style(_SIZE, _SMALL, look().digits, compact=True, boxed=boxed, paper=True)
            shown = equations if answered else [equation.behind(sheet.is_blank) for equation in equations]
            page = Page.of([set_equation(equation, room, style) for equation in shown], room, style)
            heading = Block(height=10, rules=[QLineF(0, 3, room, 3)])
            heading.write_wrapped(f"{number}. {title}", face_of(13, True), room, "text")
            lines = page.lines()
            self._make_room(heading.height + (page.height if page.height < 300 else lines[0].height) + 12)
            self._put(heading, 4)
            for line in lines:
                self._make_room(line.height)
                self._paint(line.paint, min(1.0, room / max(line.width, 1)))
                self._y += line.height + 6
            self._y += 6

    def _heading(self, answered: bool) -> Block:
        document, room, block = self._sheet.document, self._area.width(), Block()
        title = one_line(document.title or "A neural network by hand")
        block.write_wrapped(f"Answer key: {title}" if answered else title, face_of(22, True), room, "text")
        if not answered:
            y = block.height + 24
            for text, start, end in (("Name", 0, 0.62), ("Date", 0.66, 1)):
                left = block.write(start * room, y, text, face_of(12, False))
                block.rules.append(QLineF(left + 8, y + 7, end * room, y + 7))
            block.height = y + 22
        advice = (
            "Answers are in boxes. ≈ marks a line that comes out a little differently with the rounded "
            "numbers shown. Pupils who round sooner will differ a little more."
            if answered
            else "Fill in each box, and carry your answers to the dotted lines. Keep three digits or more."
        )
        block.write_wrapped(advice, face_of(12, False), room)
        return block

    def _begin_page(self) -> None:
        self._number += 1
        self._y = self._area.bottom() + 18
        foot, text, face = Block(), f"{self._part}, page {self._number}", face_of(_SMALL, False)
        foot.write((self._area.width() - text_width(text, face)) / 2, 0, text, face)
        self._put(foot)
        self._y = self._area.top()

    def _make_room(self, height: float) -> None:
        if self._y + height > self._area.bottom() and self._y > self._area.top():
            self._writer.newPage()
            self._begin_page()

    def _put(self, block: Block, gap: float = 10) -> None:
        self._paint(Page([(QPointF(), block)]).paint)
        self._y += block.height + gap

    def _put_picture(self, picture: Picture) -> None:
        size = picture.size
        scale = min(self._area.width() / size.width(), _PICTURE_HEIGHT / size.height(), 0.75)
        self._paint(picture.paint, scale, (self._area.width() - scale * size.width()) / 2)
        self._y += scale * size.height() + 10

    def _paint(self, paint: Callable[[QPainter], None], scale: float = 1.0, indent: float = 0.0) -> None:
        painter = self._painter
        painter.save()
        painter.translate(self._area.left() + indent, self._y)
        painter.scale(scale, scale)
        paint(painter)
        painter.restore()
