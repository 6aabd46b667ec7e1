"""The scene: it chooses the level of detail that fits, and keeps that drawing up to date."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from playground.gui.canvas.blocks import Blocks
from playground.gui.canvas.cards import Cards
from playground.gui.canvas.graph import Graph
from playground.gui.canvas.parts import TEXT
from playground.gui.canvas.thumbnails import Thumbnails
from playground.gui.canvas.tiles import Tiles
from playground.gui.editor import Change, Editor
from playground.gui.theme import look

type AnyDrawing = Cards | Tiles | Blocks

_SMALLEST_SCALE = 0.68  # Below this, text is too small to read and the next level takes over.
_SMALLEST_WITH_MAPS = 0.55  # Maps can be read when their names no longer can.
_LARGEST_SCALE = 1.8
_MOST_CARD_PARAMETERS, _MOST_TILE_WEIGHTS, _MOST_GRAPH_NODES = 450, 1500, 200
_MOST_CARD_WEIGHTS_WITH_MAPS = 8
_KEEP_PIXELS = QGraphicsItem.CacheMode.DeviceCoordinateCache
_MAP_CHOICES = Change.INPUTS | Change.START | Change.DATA | Change.VIEW | Change.COVER | Change.LOOK


class NetworkScene(QGraphicsScene):
    def __init__(self, editor: Editor, for_paper: bool = False) -> None:
        super().__init__()
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.editor, self.for_paper = editor, for_paper
        self.drawing: AnyDrawing
        self.scale = 1.0
        self.room, self.zoom = QSizeF(800, 400), 1.0
        self._maps: Thumbnails | None = None
        self._extras = (False, False)
        self._candidates: dict[str, AnyDrawing] = {}
        self._shown: AnyDrawing | None = None

    def refresh(self, change: Change) -> bool:
        """Gives whether things have moved."""
        if change & _MAP_CHOICES:
            few = len(self.editor.structure.nodes) <= _MOST_GRAPH_NODES
            self._maps = Thumbnails.wanted(self.editor) if few else None
        extras = (self._maps is not None, self._wants_targets())
        if change & (Change.STRUCTURE | Change.LOOK) or extras != self._extras or self.drawing.outgrown():
            self._extras, self._candidates = extras, {}
        if not self._candidates or change & Change.LAYOUT:
            self.fit(self.room, self.zoom)
            return True
        self.drawing.refresh(change)
        if change & (_MAP_CHOICES | Change.WEIGHTS):
            self._show_maps(afresh=False)
        return False

    def fit(self, room: QSizeF, zoom: float) -> None:
        """`room` is in pixels. Sets `scale`, the pixels that a scene unit should take."""
        self.room, self.zoom = room, zoom
        drawing = self._choose()
        fitting = self._fitting(drawing)
        if isinstance(drawing, Blocks):  # Zooming gives its cells more room, and leaves its text alone.
            self.scale = min(max(fitting, _SMALLEST_WITH_MAPS), look().zoom) * min(zoom, 1)
            drawing.arrange(room * zoom / self.scale)
        else:
            fitting = min(fitting, max(look().zoom, 0.75 * fitting))  # Spare room goes first to the gaps.
            self.scale = fitting * zoom
            drawing.arrange(room / fitting)
        self._show(drawing)
        area = QRectF(0, 0, drawing.size.width(), drawing.size.height())
        self.setSceneRect(area.united(self.itemsBoundingRect()) if self.editor.document.offsets else area)

    def _show(self, drawing: AnyDrawing) -> None:
        if drawing is not self._shown:
            for item in self._shown.items() if self._shown else ():
                self.removeItem(item)
            for item in drawing.items():
                # What has not changed is then copied to the screen, with no Python run. Paper needs vectors.
                if isinstance(drawing, Graph) and not self.for_paper:
                    item.setCacheMode(_KEEP_PIXELS)
                self.addItem(item)
            self.drawing = self._shown = drawing
        if isinstance(drawing, Graph) and not self.for_paper:
            # Where Qt keeps only the part of an item that is in view, it loses track of what is out of date.
            in_view = self.zoom <= 1 and not self.editor.document.offsets
            drawing.wires.setCacheMode(_KEEP_PIXELS if in_view else QGraphicsItem.CacheMode.NoCache)
        drawing.refresh(Change.ALL)
        self._show_maps(afresh=True)

    def _choose(self) -> AnyDrawing:
        """The most detail that can be read. A projector needs larger text, which some forms make room for."""
        editor, structure, (maps, targets) = self.editor, self.editor.structure, self._extras
        zoom = max(self.zoom, 1)
        few = len(structure.nodes) <= _MOST_GRAPH_NODES and not (
            structure.image_shape and len(structure.inputs) > 16
        )
        cards = partial(Cards, editor, with_maps=maps, with_targets=targets, for_paper=self.for_paper)
        tiles = partial(Tiles, editor, self, with_maps=maps, for_paper=self.for_paper)
        levels: list[dict[str, Callable[[], AnyDrawing]]] = []
        maps_need_room = maps and structure.weight_count > _MOST_CARD_WEIGHTS_WITH_MAPS and zoom < 2
        if few and not maps_need_room and len(structure.sources) <= _MOST_CARD_PARAMETERS * min(zoom / 4, 1):
            levels.append({"cards": cards, "tight": partial(cards, tight=True)})
        if few and structure.weight_count <= _MOST_TILE_WEIGHTS:
            levels.append(
                {f"tiles {size}": partial(tiles, magnified=size) for size in (1, 1.2, 1.45, 1.75, 2.1)}
            )
        readable = []
        for forms in levels:
            for name, make in forms.items():
                drawing = self._made(name, make)
                smallest = _SMALLEST_WITH_MAPS if maps and name == "tiles 1" else _SMALLEST_SCALE
                if self._fitting(drawing) * zoom < smallest:
                    break
                readable.append((self._fitting(drawing) * zoom * drawing.magnified * TEXT, drawing))
                if readable[-1][0] >= (look().smallest or _SMALLEST_SCALE * TEXT * look().zoom):
                    return drawing
        if readable:
            return max(readable, key=lambda pair: pair[0])[1]
        return self._made("blocks", partial(Blocks, editor, self, self.for_paper))

    def _made(self, name: str, make: Callable[[], AnyDrawing]) -> AnyDrawing:
        if name not in self._candidates:
            self._candidates[name] = make()
        return self._candidates[name]

    def _fitting(self, drawing: AnyDrawing) -> float:
        least = drawing.least_size()
        return min(
            self.room.width() / least.width(),
            self.room.height() / least.height(),
            _LARGEST_SCALE * look().zoom,
        )

    def _wants_targets(self) -> bool:
        editor = self.editor
        learning = editor.view.panel == "train" and not len(editor.document.data)
        return learning or (bool(editor.document.targets) and editor.view.panel != "sensitivity")

    def _show_maps(self, afresh: bool) -> None:
        if self._maps and isinstance(self.drawing, Graph):
            self._maps.show((item.thumbnail for item in self.drawing.nodes.values()), afresh)
