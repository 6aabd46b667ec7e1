"""Finding and working controls as a user would."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

LEFT = Qt.MouseButton.LeftButton


def named(window, name):
    """The visible control with this accessible name."""
    found = [w for w in window.findChildren(QWidget) if w.accessibleName() == name and w.isVisible()]
    assert found, f"no visible control is named {name!r}"
    return found[-1]


def type_text(widget, text):
    for letter in text:  # QTest.keyClicks knows only ASCII.
        key = ord(letter.upper()) if letter.isascii() else 0
        QApplication.sendEvent(
            widget, QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, letter)
        )


def type_into(box, text, finish=True):
    box.setFocus()
    box.selectAll()
    type_text(box, text)
    if finish:
        QTest.keyClick(box, Qt.Key.Key_Return)


def press(window, keys):
    """Such as "Ctrl+Z". It goes to the focused control, through the window's shortcuts."""
    combination = QKeySequence(keys)[0]
    QTest.keyClick(QApplication.focusWidget() or window, combination.key(), combination.keyboardModifiers())


def node_id(window, name):
    structure = window.editor.structure
    return next(node.id for node in structure.nodes if structure.name(node.id) == name)


def spot(window, ref, part="body"):
    """Where on the canvas to point at a part of a node or weight."""
    canvas = window.canvas
    if part in ("in", "out"):
        return canvas.mapFromScene(canvas.drawing.nodes[ref].port(part))
    area = canvas.drawing.rect_of(ref, "value" if part in ("up", "down") else part)
    if part in ("up", "down"):
        return canvas.mapFromScene(QPointF(area.right() - 9, area.center().y() + (-5 if part == "up" else 5)))
    if part == "body" and isinstance(ref, int):
        return canvas.mapFromScene(QPointF(area.center().x(), area.top() + min(8, area.height() / 2)))
    return canvas.mapFromScene(area.center() - QPointF(min(6, area.width() / 4), 0))


def click(window, point, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(window.canvas.viewport(), LEFT, modifiers, point)


def drag(widget, start, end, release=True):
    QTest.mousePress(widget, LEFT, pos=start)
    for share in (0.25, 0.5, 0.75, 1):
        QTest.mouseMove(widget, start + QPoint(end - start) * share)
    if release:
        QTest.mouseRelease(widget, LEFT, pos=end)


def on_canvas(window, name):
    """The text of a node's value, as it is painted."""
    return window.canvas.drawing.nodes[node_id(window, name)].face.value


def notice(window):
    return window.notices.notice.text if window.notices.isVisible() else ""
