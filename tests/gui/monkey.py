"""A seeded user who does random things to the real window, and checks the screen after each."""

import math
import random
from dataclasses import fields
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QPushButton,
    QTableView,
    QWidget,
)

import playground
from playground.core.assembly import from_sizes
from playground.core.numbers import format_number, parse_number
from playground.formats.examples import example_ids
from playground.gui import appearance
from playground.gui.actions import COMMANDS
from playground.gui.canvas.graph import Graph
from playground.gui.editor import Change
from playground.gui.panels import PANELS
from playground.gui.panels.sensitivity.waterfall import Waterfall
from playground.gui.theme import font, look
from playground.gui.trainer import trainer_for
from playground.gui.widgets.number_box import NumberBox, finish_typing
from playground.gui.widgets.quantity_box import QuantityBox
from tests import oracle
from tests.gui.driving import LEFT, drag, press, type_into
from tests.gui.pixels import stale_area

TEXTS = [*"0 1 -1 0,5 2.25 1/3 −0.04 7 30 1e3 1e200 1e-200 abc 1,234".split(), ""]  # noqa: SIM905
KEYS = "Left Right Up Down Shift+Up Ctrl+Down Return Esc Del Tab 3 F2 Space".split()  # noqa: SIM905
_SHARE_REPAINTED = 0.1
LEAVING = {"close", "quit", "new_window"}
LINK = "https://playground.tensorflow.org/#dataset=xor&networkShape=3,2&activation=relu&xTimesY=true"


class Monkey:
    def __init__(self, window, seed, folder):
        self.window, self.editor, self.folder = window, window.editor, Path(folder)
        self.rng = random.Random(seed)
        self.log = []
        self._opened = self.editor.document
        self.editor.changed.connect(self._note)
        actions = {
            self.type_number: 14,
            self.click_control: 14,
            self.choose: 6,
            self.slide: 3,
            self.point_at_canvas: 12,
            self.point_at_panel: 5,
            self.key: 8,
            self.command: 16,
            self.undo_or_redo: 6,
            self.panel: 5,
            self.train: 4,
            self.turn_page: 3,
            self.open_something: 2,
            self.save_and_reopen: 1,
            self.undo_everything: 1,
            self.restyle: 0.15,
            self.resize: 0.5,
        }
        self._actions, self._weights = list(actions), list(actions.values())

    def act(self):
        (action,) = self.rng.choices(self._actions, self._weights)
        self.log = [*self.log[-11:], action.__name__]
        action()
        QApplication.processEvents()
        self._tidy_up()
        try:
            self.check()
            if self.rng.random() < _SHARE_REPAINTED:
                area = stale_area(self.window, self.folder)
                assert area is None, f"Stale pixels at {area}, in {self.window.childAt(*area[:2])}"
        except AssertionError as error:
            raise AssertionError(f"{error} in {self.window.files.name!r} after {self.log}") from error

    def type_number(self):
        if box := self._any(NumberBox):
            type_into(box, self._say(self.rng.choice(TEXTS)), finish=self.rng.random() < 0.8)

    def click_control(self):
        button = self._any(QAbstractButton)
        waits = getattr(button, "menu", lambda: None)()  # For its menu to close.
        if button and not waits:
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def choose(self):
        if (choice := self._any(QComboBox)) and choice.count():
            choice.setCurrentIndex(index := self.rng.randrange(choice.count()))
            choice.activated.emit(self._say(index))

    def slide(self):
        if slider := self._any(QAbstractSlider):
            drag(slider, self._point(slider), self._point(slider))

    def point_at_canvas(self):
        canvas, structure = self.window.canvas, self.editor.structure
        points = [self._point(canvas)]
        for _ in range(3):
            refs = [self.rng.choice(structure.nodes).id]
            refs += (
                [structure.key(self.rng.randrange(len(structure.sources)))] if len(structure.sources) else []
            )
            if area := canvas.drawing.rect_of(self.rng.choice(refs)):
                box = canvas.mapFromScene(area).boundingRect()
                x = self.rng.choice([box.left(), box.center().x(), box.right() - 8, box.right()])
                points.append(QPoint(x, box.center().y() + self.rng.randint(-5, 5)))
        self._mouse(canvas.viewport(), self.rng.choice(points), self.rng.choice(points))

    def point_at_panel(self):
        panel = self.window.panels.current
        holder = self.rng.choice([panel, panel.beside or panel]) if panel else None
        widget = holder.childAt(self._point(holder)) if holder and holder.isVisible() else None
        if widget and not isinstance(widget, QAbstractButton | QComboBox):
            self._mouse(widget, self._point(widget), self._point(widget))

    def key(self):
        if self.rng.random() < 0.6:
            self.window.canvas.setFocus()
        if not isinstance(QApplication.focusWidget(), QAbstractButton):
            press(self.window, self._say(self.rng.choice(KEYS)))

    def command(self):
        name = self._say(self.rng.choice(sorted(set(COMMANDS) - LEAVING)))
        if name != "present" or self.rng.random() < 0.3:  # Restyling the whole window takes a while.
            self.window.commands[name].trigger()

    def undo_or_redo(self):
        self.window.commands[self.rng.choice(["undo", "undo", "redo"])].trigger()

    def panel(self):
        self.window.commands[self._say(f"panel.{self.rng.choice(PANELS).name}")].trigger()

    def train(self):
        self.window.commands["train"].trigger()
        if self.rng.random() < 0.5:
            trainer_for(self.editor).one_update()

    def turn_page(self):
        self.window.commands[self.rng.choice(["next_page", "next_page", "previous_page"])].trigger()

    def open_something(self):
        kind = self._say(
            self.rng.choice(["example"] * 6 + ["random", "random", "large", "link", "onnx", "table"])
        )
        files, network = self.window.files, oracle.random_network(self.rng.randrange(10_000))
        if kind == "example":
            files.open_source(self._say(self.rng.choice(example_ids())))
            if self.rng.random() < 0.5:
                files.restore_example()
        elif kind == "link":
            files.open_source(LINK)
        elif kind == "onnx":
            playground.save(network, self.folder / "model.onnx")
            files.open_source(self.folder / "model.onnx")
        elif kind == "table":
            rows = [
                f"{self.rng.random():.2f};{self.rng.choice(['a', 'b', ''])};{self.rng.choice('xyz')}"
                for _ in range(30)
            ]
            (self.folder / "table.csv").write_text("\n".join(["size;kind;class", *rows]))
            files.open_source(self.folder / "table.csv")
            QTest.qWait(30)
            for dialog in self.window.findChildren(QDialog):
                for button in dialog.findChildren(QAbstractButton):
                    if button.property("primary") and button.isVisible():
                        button.click()
        else:
            files.open_document(
                playground.Document.of(from_sizes([40, 30, 3]) if kind == "large" else network)
            )

    def save_and_reopen(self):
        playground.save(self.window.document, self.folder / "saved.playground")
        assert playground.load(self.folder / "saved.playground") == self.window.document

    def undo_everything(self):
        finish_typing()
        trainer_for(self.editor).pause()
        latest, steps = self.editor.document, 0
        while self.editor.history.undo_label is not None:
            self.editor.undo()
            steps += 1
        if self.editor.history.reaches_the_start:
            assert not _differences(self.editor.document, self._opened), (
                _differences(self.editor.document, self._opened),
                self.log,
            )
        for _ in range(steps):
            self.editor.redo()
        assert not _differences(self.editor.document, latest), (
            _differences(self.editor.document, latest),
            self.log,
        )

    def restyle(self):
        setting = self.rng.choice(list(appearance.CHOICES))
        self.window.appearance.choose(setting, self._say(self.rng.choice(list(appearance.CHOICES[setting]))))

    def resize(self):
        self.window.resize(*self.rng.choice([(1024, 768), (1366, 768), (1500, 950)]))

    def check(self):
        editor, document = self.editor, self.editor.document
        for box in self.window.findChildren(QuantityBox):
            if box.isVisible() and box.quantity is not None:
                assert box.value() == document.value(box.quantity), box.accessibleName()
                unread = box.hasFocus() or (box.text() == "…" and not _has_room(box, 2))
                assert unread or _reads_as(box.text(), box.value(), _digits_due(box)), box.text()
        for button in self.window.findChildren(QPushButton):
            assert not button.isVisible() or button.font().pixelSize() == font().pixelSize(), button.text()
        if not (values := _evaluated(document.network, document.row.tolist())):
            return
        if isinstance(drawing := self.window.canvas.drawing, Graph):
            assert drawing.nodes.keys() == document.structure.place.keys()
            for node_id, item in drawing.nodes.items():
                text = item.face.value
                if editor.cover.hides(node_id):
                    assert text in ("?", ""), text
                elif text and node_id not in document.network.off:
                    expected = document.inputs[item.node.feature.fields[0]] if item.typed else values[node_id]
                    assert _reads_as(text, expected, 3 if item.node.role == "hidden" else look().digits), (
                        text,
                        expected,
                    )
            for key, item in drawing.weights.items():
                assert item.face.value == document.network.value(key)
                if not isinstance(item.face.product, str):
                    assert math.isclose(
                        item.face.product, item.face.value * values[key[0]], rel_tol=1e-6, abs_tol=1e-8
                    )
        self._check_panel(values)

    def _check_panel(self, values):
        panel, document = self.window.panels.current, self.editor.document
        if panel is None or self.editor.cover.any:
            return
        for waterfall in panel.findChildren(Waterfall):
            if waterfall.isVisible() and waterfall.heading.endswith("comes from"):
                text = waterfall.heading.split()[-3]
                assert any(_reads_as(text, value, look().digits) for value in values.values()), (
                    waterfall.heading
                )
        for table in panel.findChildren(QTableView):
            columns = [n for n, heading in enumerate(table.model().headings) if heading.kind == "prediction"]
            plain = not any(target.categories for target in document.structure.targets)
            if (
                table.isVisible()
                and len(document.data)
                and plain
                and len(columns) == len(document.structure.outputs)
            ):
                row = document.data.inputs(document.structure, document.inputs)[0].tolist()
                first = _evaluated(document.network, row)
                for column in columns if first else ():
                    output = document.structure.outputs[table.model().headings[column].outputs[0]]
                    text = table.model().index(0, column).data()
                    assert _reads_as(text, first[output.id], look().digits), (text, first[output.id], row)
        if (
            self.editor.view.panel == "arithmetic"
            and panel.content.mode == "terms"
            and not panel.content.checking
        ):
            words = panel.content.as_text().replace("(", " ").replace(")", " ").split()
            if (node := panel.content.node).role != "input" and node.id not in document.network.off:
                assert any(_reads_as(word, values[node.id], look().digits) for word in words), words

    def _note(self, change):
        if change & Change.OPENED:
            self._opened = self.editor.document

    def _say(self, detail):
        self.log[-1] += f" {detail}"
        return detail

    def _any(self, kind):
        found = [
            widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()
        ]
        widget = self.rng.choice(found) if found else None
        self._say(widget and widget.accessibleName())
        if widget and not widget.isActiveWindow():  # As a click on it would do.
            widget.activateWindow()
            QApplication.processEvents()
        return widget

    def _point(self, widget):
        return QPoint(
            self.rng.randint(1, max(widget.width() - 1, 1)), self.rng.randint(1, max(widget.height() - 1, 1))
        )

    def _mouse(self, widget, start, end):
        how = self._say(self.rng.choice(["click", "click", "drag", "drag", "double", "hover", "shift"]))
        if how == "drag":
            drag(widget, start, end)
        elif how == "hover":
            QTest.mouseMove(widget, start)
        elif how == "double":
            QTest.mouseDClick(widget, LEFT, pos=start)
            QTest.mouseRelease(widget, LEFT, pos=start)
        else:
            shift = Qt.KeyboardModifier.ShiftModifier if how == "shift" else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(widget, LEFT, shift, start)

    def _tidy_up(self):
        """Menus close at once, and other windows soon, so that most of the time goes to the main one."""
        if popup := QApplication.activePopupWidget():
            popup.close()
        for other in self.window.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if other.isWindow() and other.isVisible() and self.rng.random() < 0.3:
                other.close()
        if QApplication.activeWindow() is None:
            self.window.activateWindow()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()


def _has_room(box, digits):
    return (
        box.fontMetrics().horizontalAdvance(format_number(box.value(), digits)) + 4 <= box.lineEdit().width()
    )


def _digits_due(box):
    """The chosen number of digits, or as few as two where the box has no room for them."""
    shown = len(box.text().split("e")[0].replace(".", "").lstrip("−0"))
    return look().digits if _has_room(box, max(look().digits, 8)) else max(min(shown, look().digits), 2)


def _differences(first, second):
    """A learner's progress is kept through undo, so it does not count."""
    names = [part.name for part in fields(first) if part.name != "progress"]
    return [name for name in names if getattr(first, name) != getattr(second, name)]


def _evaluated(network, row):
    """None where numbers are so large that the order of adding them matters."""
    if len(network.values) and np.abs(network.values).max() > 1e5:
        return None
    try:
        values = oracle.evaluate(network, row)
    except OverflowError, ValueError:
        return None
    return values if all(abs(value) < 1e7 for value in values.values()) else None


def _reads_as(text, value, digits):
    if text.startswith(">"):
        return parse_number(text[1:]) < value < 1 + 1e-12
    if text.startswith("<"):
        return 0 <= value < parse_number(text[1:])
    try:
        return math.isclose(parse_number(text), value, rel_tol=max(5.1 * 10.0**-digits, 1e-7), abs_tol=1e-8)
    except ValueError:
        return False
