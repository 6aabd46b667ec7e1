"""Least detail: each layer is a block, and its weights are a heat map with a row per neuron."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from playground.core.matrix import layer_matrix
from playground.core.numbers import DIGITS
from playground.core.structure import Key, Ref
from playground.core.wording import counted
from playground.gui.canvas import readings
from playground.gui.canvas.graph import MARGIN
from playground.gui.canvas.heat_items import READABLE_CELL, Block
from playground.gui.canvas.items import HeadingFace, HeadingItem, WeightItem
from playground.gui.canvas.parts import LINE, Hit, Part, fitted_number, width_of
from playground.gui.editor import Change, Editor
from playground.gui.theme import look

_JOINT, _GAP = 5, 26  # From a heat map to its layer, and from a layer to the next heat map.
_STRIP, _OUTPUT_STRIP = 20, 74
_TOP, _BOTTOM = MARGIN / 2 + HeadingItem.HEIGHT + 4, LINE + 10
_LEFT = 32  # Room for the inputs' caption.
_MOST_MARKED = 40
_LEGEND = "A row of weights per neuron. Blue: positive. Orange: negative."


class Blocks:
    magnified = 1.0

    def __init__(self, editor: Editor, scene: QGraphicsScene, for_paper: bool) -> None:
        self.editor, self.structure, self._scene, self._for_paper = editor, editor.structure, scene, for_paper
        structure = self.structure
        self.legend, self.size = _LEGEND, QSizeF()
        self.layers, self.matrices = [self._input_block()], list[Block]()
        for layer in structure.layers[1:]:
            cells = layer_matrix(structure, layer[0].layer).indices
            weights = int(np.count_nonzero(~structure.is_bias[structure.layer_spans[layer[0].layer]]))
            self.matrices.append(Block(cells, counted(weights, "weight"), self._weight_text))
            places = np.array([[structure.place[node.id]] for node in layer])
            self.layers.append(
                Block(
                    places,
                    counted(len(layer), "output")
                    if layer is structure.outputs and len(layer) > _MOST_MARKED
                    else "",
                    self._node_text,
                )
            )
        outputs = self.layers[-1]
        outputs.names = [structure.name(node.id)[:40] for node in structure.outputs]
        outputs.label_width = min(max(map(width_of, outputs.names[:200])), 220) + 10
        self.headings = {layer[-1].id: HeadingItem() for layer in structure.layers[1:-1]}
        self._label: WeightItem | None = None

    def items(self) -> list[QGraphicsItem]:
        return [*self.layers, *self.matrices, *self.headings.values(), *filter(None, [self._label])]

    def least_size(self) -> QSizeF:
        return QSizeF(
            self._fixed_width() + 44 * len(self.matrices) + (56 if self.structure.image_shape else 0), 170
        )

    def outgrown(self) -> bool:
        return False

    def arrange(self, room: QSizeF) -> None:
        """More room, as zooming gives, goes to the cells until their numbers can be read."""
        room = room.expandedTo(self.least_size())
        cell_width, cell_height = READABLE_CELL
        heights = [min(room.height() - _TOP - _BOTTOM, len(b.cells) * (cell_height + 8)) for b in self.layers]
        spare, widths = room.width() - self.least_size().width(), [float(_STRIP)] * len(self.layers)
        readable = [
            at for at, block in enumerate(self.layers[:-1]) if heights[at] >= cell_height * len(block.cells)
        ]
        if len(readable) * (cell_width + 8 - _STRIP) <= spare:
            for at in readable:
                widths[at] = cell_width + 8
        widths[-1] = _OUTPUT_STRIP
        spare = room.width() - self._fixed_width() - sum(width - _STRIP for width in widths[:-1])
        if shape := self.structure.image_shape:
            side = min(
                (_STRIP + 0.3 * spare) / shape[1], (room.height() - _TOP - _BOTTOM) / shape[0], cell_width
            )
            spare -= side * shape[1] - widths[0]
            widths[0], heights[0] = side * shape[1], side * shape[0]
        shares = np.sqrt([block.cells.shape[1] for block in self.matrices])
        x, middle = float(_LEFT), _TOP + max(heights) / 2
        for at, (block, width, height) in enumerate(zip(self.layers, widths, heights, strict=True)):
            if at:
                matrix = self.matrices[at - 1]
                span = max(min(spare * shares[at - 1] / shares.sum(), matrix.cells.shape[1] * cell_width), 30)
                matrix.put(QRectF(x + _GAP, middle - height / 2, span, height), _GAP / 2)
                x += _GAP + span + _JOINT
            block.put(QRectF(x, middle - height / 2, width, height), MARGIN if at else _LEFT - 4)
            if heading := self.headings.get(self.structure.layers[at][-1].id):
                span = min(
                    width_of(readings.layer_text(self.structure.layers[at])) + 48, span + width + _GAP - 4
                )
                heading.place(
                    QRectF(
                        x + width + 10 - span,
                        middle - height / 2 - HeadingItem.HEIGHT - 4,
                        span,
                        HeadingItem.HEIGHT,
                    )
                )
            x += width
        self.size = QSizeF(x + self.layers[-1].label_width + MARGIN, _TOP + max(heights) + _BOTTOM)

    def refresh(self, change: Change) -> None:
        editor, view = self.editor, self.editor.view
        if change & (Change.VALUES | Change.COVER | Change.LOOK):
            outputs = np.where(editor.cover.nodes, 0.0, editor.result.outputs)
            for block in self.layers:
                block.show_values(outputs, float(np.abs(np.nan_to_num(outputs[block.cells])).max()))
            for block in self.matrices:
                block.show_values(editor.network.effective)
        changes = [
            readings.change_since_start(editor, node) for node in self.structure.outputs[:_MOST_MARKED]
        ]
        self.layers[-1].show_changes(changes)
        self.legend = next((readings.description(editor, ref) for ref in view.selection[-1:]), _LEGEND)
        chosen = [*(editor.stage.lit if editor.stage else view.selection)[-_MOST_MARKED:], editor.hover]
        marks: dict[Block, list[QRectF]] = {block: [] for block in self.layers + self.matrices}
        for ref in chosen:
            if ref is not None and (cell := self._cell(ref)):
                marks[self._block(ref)].append(cell)
                if isinstance(ref, int) and (at := self.structure.node(ref).layer):
                    matrix = self.matrices[at - 1]
                    marks[matrix].append(
                        QRectF(matrix.body.left(), cell.top(), matrix.body.width(), cell.height())
                    )
        for block, areas in marks.items():
            block.mark(areas)
        self._show_label(next((ref for ref in view.selection[-1:] if isinstance(ref, tuple)), None))
        if change & Change.VIEW:
            buttons = view.can_build and not self._for_paper
            for layer, heading in zip(self.structure.layers[1:], self.headings.values(), strict=False):
                heading.show_face(HeadingFace(readings.layer_text(layer), buttons))

    def hit(self, point: QPointF) -> Hit | None:
        if self._label and (part := self._label.part_at(point)):
            return Hit(self._label.key, part)
        for node_id, heading in self.headings.items():
            if part := heading.part_at(point):
                return Hit(node_id, part)
        for block in self.layers:
            if (place := block.at(point)) is not None:
                return Hit(self.structure.nodes[place].id, "wire")
        for block in self.matrices:
            if (index := block.at(point)) is not None:
                return Hit(self.structure.key(index), "wire")
        return None

    def rect_of(self, ref: Ref, part: Part = "body") -> QRectF | None:
        return self._label.body if self._label and self._label.key == ref else self._cell(ref)

    def point_along(self, key: Key, share: float) -> QPointF | None:
        return None

    def within(self, area: QRectF) -> list[Ref]:
        found: list[Ref] = []
        for block in self.layers:
            if area.intersects(block.body):
                rows, columns = np.indices(block.cells.shape) + 0.5
                x = block.body.left() + columns * block.body.width() / block.cells.shape[1]
                y = block.body.top() + rows * block.body.height() / block.cells.shape[0]
                inside = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
                found += [
                    self.structure.nodes[place].id for place in block.cells[inside & (block.cells >= 0)]
                ]
        return found

    def _input_block(self) -> Block:
        structure = self.structure
        cells = np.arange(len(structure.inputs))[:, np.newaxis]
        if structure.image_shape:
            cells = np.full(structure.image_shape, -1)
            for place, node in reversed(list(enumerate(structure.inputs))):
                if (field := structure.field_of(node.id)) and field.pixel:
                    cells[field.pixel] = place
        return Block(cells, counted(len(structure.inputs), "input"), self._node_text)

    def _fixed_width(self) -> float:
        strips = _STRIP * len(self.matrices) + _OUTPUT_STRIP + self.layers[-1].label_width
        return _LEFT + MARGIN + strips + (_GAP + _JOINT) * len(self.matrices)

    def _block(self, ref: Ref) -> Block:
        if isinstance(ref, tuple):
            return self.matrices[self.structure.node(ref[1]).layer - 1]
        return self.layers[self.structure.node(ref).layer]

    def _cell(self, ref: Ref) -> QRectF | None:
        return self._block(ref).cell_of(
            self.structure.index(ref) if isinstance(ref, tuple) else self.structure.place[ref]
        )

    def _show_label(self, key: Key | None) -> None:
        if self._label and self._label.key != key:
            self._scene.removeItem(self._label)
            self._label = None
        if key and (cell := self._cell(key)):
            if self._label is None:
                self._label = WeightItem(key, self.structure.index(key))
                self._scene.addItem(self._label)
            left = min(max(cell.center().x() - 62, 2), self.size.width() - 126)
            self._label.put(QRectF(left, cell.top() - WeightItem.HEIGHT - 3, 124, WeightItem.HEIGHT))
            self._label.refresh(self.editor, dimmed=False, with_product=False, selected=True)

    def _node_text(self, place: int, width: float) -> str:
        return readings.value_text(
            self.editor, self.structure.nodes[place], 3 if look().digits <= DIGITS else None
        )

    def _weight_text(self, index: int, width: float) -> str:
        network = self.editor.network
        return (
            fitted_number(float(network.values[index]), width, bold=False) if network.active[index] else "off"
        )
