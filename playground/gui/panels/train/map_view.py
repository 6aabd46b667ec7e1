"""The map beside the canvas, with its choosers, its legend, and the tools for drawing on it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from playground.core.data import points
from playground.core.document import Document
from playground.core.learning import cuts
from playground.core.learning.losses import chunk_rows
from playground.core.learning.samples import task_of
from playground.core.numbers import as_shown
from playground.core.scales import snapped
from playground.core.sensitivity.varying import output_in_focus
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.faults import reporting
from playground.gui.follower import Follower
from playground.gui.icons import icon
from playground.gui.panels.train.legend import Legend
from playground.gui.panels.train.map_plot import MOST_POINTS, MapPlot
from playground.gui.panels.train.marks import is_dark, style_as_titles
from playground.gui.panels.train.tools import ERASER, DrawingTools
from playground.gui.theme import colours, px
from playground.gui.widgets.basics import Choice, column, row, tip_text, tool_button

_ERASER_REACH, _CLICK_REACH, _POINT_GAP = 14, 5, 14  # Pixels.
_FEW_ROWS = 500
_SETTLING_MS = 150  # The map is rough while things change, and sharp once they have rested this long.


def is_drawing(editor: Editor) -> bool:
    return editor.view.options.get("train.draw") is True and "data" not in editor.view.locked


def has_map(editor: Editor) -> bool:
    has_rows = len(editor.document.data) > 0 or is_drawing(editor)
    return has_rows and editor.structure.image_shape is None


class _Square(QWidget):
    """Keeps the plot square, so that a circle looks like one."""

    def __init__(self, plot: MapPlot) -> None:
        super().__init__()
        self._plot = plot
        plot.setParent(self)

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        labels = px(26)  # The upright axis takes this much more room than the other.
        side = min(self.width() - labels, self.height())
        left, top = (self.width() - side - labels) // 2, (self.height() - side) // 2
        self._plot.setGeometry(left, top, side + labels, side)


class MapView(Follower):
    """A click sets the inputs, or sends the row under it through. While drawing, it adds or erases points."""

    follows = Change.ALL & ~(Change.LAYOUT | Change.LESSON | Change.SETTINGS | Change.COVER)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.plot, self._legend, self._tools = MapPlot(), Legend(), DrawingTools(editor)
        self._across, self._up, self._output = Choice("Map across"), Choice("Map up"), Choice("Map output")
        tip = "Hold the other inputs at their present values, not at typical ones"
        self._hold = tool_button("Hold the other inputs", self._toggle_hold, tip)
        self._hold.setCheckable(True)
        self._axis_choosers = row(self._across, self._up, self._output, spacing=4)
        choosers = row(self._axis_choosers, self._hold, margins=(8, 0, 0, 0), spacing=4)
        self._across.setToolTip(tip_text("The input that runs across"))
        self._up.setToolTip(tip_text("The input that runs up"))
        self._frame = _Square(self.plot)
        layout = column(choosers, self._tools, self._frame, self._legend, margins=(0, 6, 8, 6), spacing=2)
        layout.setStretchFactor(self._frame, 1)
        self.setLayout(layout)
        self._mapped: tuple[cuts.MapAxis, ...] = ()
        self._cut: cuts.Cut | None = None
        self._node: int | None = None
        self._gesture = object()
        self._last_drawn: QPointF | None = None
        self._across.chosen.connect(self._choose_across)
        self._up.chosen.connect(self._choose_up)
        self._output.chosen.connect(self._choose_output)
        self.plot.pressed.connect(self._press)
        self.plot.dragged.connect(self._drag)
        self.plot.nudged.connect(self._move_inputs)
        self.plot.entered.connect(self._enter)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._sharpen)

    def sizeHint(self) -> QSize:
        return QSize(px(380), px(360))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(150), px(120))

    @reporting
    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow map leaves height to spare, so its choosers go one above another."""
        is_narrow = self.width() < min(px(300), self.height() - px(40))
        ways = QBoxLayout.Direction
        self._axis_choosers.setDirection(ways.TopToBottom if is_narrow else ways.LeftToRight)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours().canvas))

    def refresh(self, change: Change) -> None:
        editor, document = self.editor, self.editor.document
        node = self._node_in_focus()
        if (change == Change.HOVER and node == self._node) or not has_map(editor):
            return
        self._node, output = node, output_in_focus(editor.structure, editor.view)
        if change & Change.LOOK:
            self.plot.restyle()
            style_as_titles(self._across, self._up, self._output)
        if change & ~(Change.WEIGHTS | Change.TRAINING):
            self._cut = cuts.cut_for(document, editor.view)
            self._mapped = self._cut.axes if self._cut else ()
            self.plot.show_rows(document, self._mapped, output)
            self._show_choosers(output)
            self._show_legend(output)
            self._tools.setVisible(is_drawing(editor))
            self.plot.setCursor(
                Qt.CursorShape.CrossCursor if is_drawing(editor) else Qt.CursorShape.ArrowCursor
            )
        elif change & Change.TRAINING and chunk_rows(editor.structure) < _FEW_ROWS:
            if not self._settling.isActive():  # A large network's map is too slow to redraw for every frame.
                self._settling.start()
            return
        self._shade(rough=True)
        self._settling.start()

    def _sharpen(self) -> None:
        if self.isVisible() and has_map(self.editor):
            self._shade(rough=chunk_rows(self.editor.structure) < _FEW_ROWS)

    def _shade(self, rough: bool) -> None:
        if self._cut:
            output = output_in_focus(self.editor.structure, self.editor.view)
            self.plot.show_network(self.editor.document, self._cut, output, self._node, rough)

    def _node_in_focus(self) -> int | None:
        focus, structure = self.editor.focus, self.editor.structure
        if isinstance(focus, int) and focus in structure.place and structure.node(focus).role != "output":
            return structure.place[focus] if len(structure.fields) > 1 else None
        return None

    def _show_choosers(self, output: int) -> None:
        structure, task = self.editor.structure, task_of(self.editor.document)
        for choice, arrow, axis in zip((self._across, self._up), "→↑", self._mapped, strict=False):
            choice.set_options([(f"{arrow} {field.name}", field.id) for field in structure.fields])
            choice.set_value(axis.field.id)
        self._across.setVisible(len(structure.fields) > 2)
        self._up.setVisible(len(structure.fields) > 2)
        self._hold.setVisible(cuts.can_follow_data(self.editor.document))
        self._hold.setChecked(self.editor.view.options.get("map.hold") is True)
        self._hold.setIcon(icon("push-pin"))
        self._output.set_options([(structure.name(node.id), node.id) for node in structure.outputs])
        self._output.set_value(structure.outputs[output].id)
        self._output.setVisible(len(structure.outputs) > 1 and task.kind != "classes")

    def _show_legend(self, output: int) -> None:
        document, structure, task = self.editor.document, self.editor.structure, task_of(self.editor.document)
        names = [brush.name for brush in points.brushes(document, output)]
        notes = [f"{'light' if is_dark() else 'dark'} rim: test"] * bool(len(task.test))
        if len(structure.fields) == 2 and not self.plot.titled:
            notes.append("{} across, {} up".format(*(axis.field.name for axis in self._mapped)))
        if (rows := len(task.train) + len(task.test)) > MOST_POINTS:
            notes.append(f"{MOST_POINTS:,} of {rows:,} rows")
        if len(structure.fields) > 2:
            follows = self._cut and self._cut.follows_data
            notes.append(
                "other inputs: typical for each place" if follows else "other inputs: as they are now"
            )
        if self._node is not None:
            notes.insert(0, f"shading: {structure.name(structure.nodes[self._node].id)}")
        if task.kind == "numbers" and len(self._mapped) == 1:
            names, notes = [], ["line: prediction", "dots: targets", *notes]
        self._legend.show_entries(names, notes)

    def _choose_across(self, field_id: int) -> None:
        across, up = (axis.field.id for axis in self._mapped)
        self._choose_axes(field_id, across if field_id == up else up)

    def _choose_up(self, field_id: int) -> None:
        across, up = (axis.field.id for axis in self._mapped)
        self._choose_axes(up if field_id == across else across, field_id)

    def _choose_axes(self, across: int, up: int) -> None:
        self.editor.set_view(self.editor.view.with_option("map.x", across).with_option("map.y", up))

    def _toggle_hold(self) -> None:
        self.editor.set_option("map.hold", self._hold.isChecked() or None)

    def _choose_output(self, node_id: int) -> None:
        self.editor.set_view(replace(self.editor.view.with_option("output", node_id), selection=()))

    def _inputs_at(self, *place: float) -> dict[int, float]:
        values = {}
        for axis, value in zip(self._mapped, place, strict=False):
            step = 1 if axis.field.categories else axis.field.step
            values[axis.field.id] = float(axis.allowed(np.array(snapped(value, (axis.low, axis.high), step))))
        if self._cut and self._cut.follows_data:  # So that the outputs are those that the map shows here.
            typical = self._cut.rows(np.array([[value] for value in values.values()]))[0].tolist()
            now = self.editor.document.inputs
            for field_id, value in zip(self.editor.structure.column, typical, strict=True):
                values.setdefault(field_id, value if value == now[field_id] else as_shown(value, 4))
        return values

    def _press(self, x: float, y: float) -> None:
        self._gesture, self._last_drawn = object(), None

    def _enter(self, x: float, y: float) -> None:
        self._press(x, y)
        self._drag(x, y)

    def _drag(self, x: float, y: float) -> None:
        at = self.plot.pixel(x, y)
        if not self._mapped or not self.plot.area().contains(at):
            return
        if not is_drawing(self.editor):
            self._visit(x, y)
        elif self._tools.tool() == ERASER:
            if len(rows := self.plot.rows_near(x, y, px(_ERASER_REACH))):
                self.editor.edit(
                    "Erase points", lambda d: replace(d, data=d.data.without_rows(rows)), self._gesture
                )
        elif self._last_drawn is None or QLineF(at, self._last_drawn).length() >= px(_POINT_GAP):
            self._last_drawn = at
            self.editor.edit("Draw points", lambda document: self._with_point(document, x, y), self._gesture)

    def _with_point(self, document: Document, x: float, y: float) -> Document:
        output = output_in_focus(document.structure, self.editor.view)
        targets = points.brushes(document, output)[self._tools.tool()].targets
        if heights := len(self._mapped) == 1 and task_of(document).kind == "numbers":
            own = document.structure.field_of(document.structure.outputs[output].id)
            targets = (
                dict.fromkeys(targets, snapped(y, self.plot.ranges[1]))
                if own and not own.categories
                else targets
            )
        on_axes = [axis.field.id for axis in self._mapped] + list(targets) * heights
        document = points.with_ranges(document, dict(zip(on_axes, self.plot.ranges, strict=False)))
        return points.with_point(document, {**self._inputs_at(x, y), **targets})

    def _visit(self, x: float, y: float) -> None:
        first, self._last_drawn = self._last_drawn is None, self.plot.pixel(x, y)
        if first and len(rows := self.plot.rows_near(x, y, px(_CLICK_REACH))):
            self.editor.send_row(int(rows[0]), self._gesture)
        else:
            self._move_inputs(x, y)

    def _move_inputs(self, x: float, y: float) -> None:
        values: dict[Ref, float] = dict(self._inputs_at(x, y).items())
        self.editor.edit("Change inputs", lambda document: document.with_values(values), self._gesture)
