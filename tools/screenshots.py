"""Makes the pictures in docs/images from the real window: python3 packaging/bootstrap.py tool screenshots"""

import io
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtTest import QTest

import playground
from playground.core.view import Walk
from playground.gui.trainer import trainer_for
from playground.gui.window import Window

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"
_LEFT = Qt.MouseButton.LeftButton
_POINTER = [(0, 0), (0, 17), (4.5, 13), (7.5, 20), (10.5, 18.5), (7.5, 12), (13, 12)]


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as home:
        os.environ["NETWORK_PLAYGROUND_HOME"] = home
        window = playground.show("jogging", block=False)
        window.showNormal()
        window.resize(1366, 768)
        for scene in (dragging, training, backpropagation, drawing):
            scene(window)
        window.close()


def dragging(window: Window) -> None:
    window.editor.change_view(panel="sensitivity")
    QTest.qWait(100)
    canvas = window.canvas
    weight = canvas.drawing.rect_of(window.editor.structure.key(0))
    assert weight
    start = canvas.mapFromScene(weight.center())
    frames = [_grab(window, canvas.mapTo(window, start))]
    QTest.mousePress(canvas.viewport(), _LEFT, pos=start)
    for steps in (*range(2, 32, 2), *range(30, -42, -3), *range(-39, 1, 3)):
        point = start + QPoint(4 * steps, 0)
        QTest.mouseMove(canvas.viewport(), point)
        frames.append(_grab(window, canvas.mapTo(window, point)))
    QTest.mouseRelease(canvas.viewport(), _LEFT, pos=start)
    palette = frames[8].quantize(200, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times = [900] + [90] * len(rest)
    first.save(FOLDER / "dragging.gif", save_all=True, append_images=rest, duration=times, loop=0)


def training(window: Window) -> None:
    window.files.open_source("circle")
    editor, trainer = window.editor, trainer_for(window.editor)
    editor.edit(
        "", lambda document: replace(document, settings=replace(document.settings, epochs=90, speed=20_000))
    )
    trainer.toggle()
    while trainer.playing:
        QTest.qWait(20)
    editor.edit("", lambda document: replace(document, settings=playground.load("circle").settings))
    _grab(window).save(FOLDER / "training.png", optimize=True)


def backpropagation(window: Window) -> None:
    window.files.open_source("backprop")
    window.editor.change_view(panel="arithmetic", walk=Walk("neuron", 7))
    QTest.qWait(1000)
    _grab(window).save(FOLDER / "backpropagation.png", optimize=True)


def drawing(window: Window) -> None:
    window.appearance.choose("theme", "dark")
    window.files.open_source("digits")
    QTest.qWait(100)
    beside = window.panels.current and window.panels.current.beside
    pad = beside.childAt(beside.rect().center()) if beside else None
    assert pad
    stroke = [(36, 26), (48, 17), (62, 21), (64, 34), (50, 47), (64, 55), (67, 70), (55, 83), (35, 78)]
    points = [QPoint(pad.width() * x // 100, pad.height() * y // 100) for x, y in stroke]
    QTest.mousePress(pad, _LEFT, pos=points[0])
    for point in points:
        QTest.mouseMove(pad, point)
    QTest.mouseRelease(pad, _LEFT, pos=points[-1])
    _grab(window).save(FOLDER / "digits.png", optimize=True)


def _grab(window: Window, pointer: QPoint | None = None) -> Image.Image:
    QTest.qWait(40)
    picture: QPixmap = window.grab()
    if pointer is not None:
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor("white"), 1.5))
            painter.setBrush(QColor("black"))
            painter.drawPolygon([QPointF(pointer.x() + x, pointer.y() + y + 6) for x, y in _POINTER])
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    picture.save(buffer, "BMP")
    return Image.open(io.BytesIO(buffer.data().data())).convert("RGB")


if __name__ == "__main__":
    main()
