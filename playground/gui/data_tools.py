"""Choosing the data: a pattern or a table, derived inputs, and the share kept for testing."""

from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from playground.core.data.dataset import LARGEST_TEST_SHARE, SMALLEST_SPLIT, Dataset
from playground.core.data.derived import feature_node, toggle_feature
from playground.core.data.patterns import SHAPES, Pattern, with_pattern
from playground.core.data.scaling import with_split
from playground.core.data.shapes import MOST_POINTS, REACH
from playground.core.fields import Feature
from playground.core.wording import counted
from playground.gui.editor import Change, Editor
from playground.gui.settings_form import SettingsForm
from playground.gui.theme import Colours, colours
from playground.gui.widgets.basics import Choice, add_choice, button, label, menu_text, row
from playground.gui.widgets.number_box import NumberBox

_MOST_SEED = 999_999
_MOST_DERIVED_FIELDS = 8


class _PatternChoice(Choice):
    """Each pattern's picture is drawn when it first comes into view."""

    def __init__(self) -> None:
        super().__init__("Pattern", [(shape.title, name) for name, shape in SHAPES.items()])
        self.setPlaceholderText("Choose…")

    def show_pattern(self, pattern: Pattern | None) -> None:
        self.set_value(pattern.name if pattern else None)
        if pattern:
            self.setItemIcon(self.currentIndex(), _pattern_icon(pattern.name, colours()))

    def showPopup(self) -> None:
        for index, name in enumerate(SHAPES):
            self.setItemIcon(index, _pattern_icon(name, colours()))
        super().showPopup()


class DataTools(SettingsForm):
    follows = Change.DATA | Change.STRUCTURE | Change.VIEW | Change.LOOK

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Data", "data.more")
        self._pattern = _PatternChoice()
        self._size = NumberBox("Points", least=2, most=MOST_POINTS, whole=True, step=10)
        self._noise = NumberBox("Noise", least=0, most=1, step=0.05)
        self._seed = NumberBox("Pattern seed", least=0, most=_MOST_SEED, whole=True)
        self._share = NumberBox("Test share", least=0, most=100 * LARGEST_TEST_SHARE, step=5)
        self._split_seed = NumberBox("Split seed", least=0, most=_MOST_SEED, whole=True)
        self._derived, self._menu = QPushButton(), QMenu(self)
        self._derived.setAccessibleName("Derived inputs")
        self._derived.setMenu(self._menu)
        self._open = button("Open…", self._ask_for_table, "Open a table: a CSV file, text or a spreadsheet")
        self._open.setAccessibleName("Open a table…")
        self._draw = button("Draw", self._toggle_drawing, "Draw and erase rows of data on the map")
        self._draw.setAccessibleName("Draw points")
        self._draw.setCheckable(True)
        self._summary = label(role="muted", wrap=True)
        self.add(self._pattern, "Made-up points to learn from")
        self.add(self._noise, "From 0 to 1: how far points stray from the pattern")
        self.add(self._size, "How many points the pattern has")
        self.add(self._seed, "The same seed always gives the same points")
        self.add(self._derived, "Give the network squares, a product or sines of its inputs")
        self.add(self._share, "Test rows are never trained on, so they show what was learnt", ", %")
        self.add(self._split_seed, "Another seed picks other test rows")
        self.form.addWidget(self._summary)
        self.form.addLayout(row(self._draw, self._open, spacing=6))

        self._pattern.chosen.connect(self._choose_pattern)
        self._size.edited.connect(lambda size: self._change_pattern(self._size.gesture, size=int(size)))
        self._noise.edited.connect(lambda noise: self._change_pattern(self._noise.gesture, noise=noise))
        self._seed.edited.connect(lambda seed: self._change_pattern(self._seed.gesture, seed=int(seed)))
        self._share.edited.connect(
            lambda share: self._change_split(self._share.gesture, test_share=share / 100)
        )
        self._split_seed.edited.connect(
            lambda seed: self._change_split(self._split_seed.gesture, seed=int(seed))
        )
        self._menu.aboutToShow.connect(self._fill_menu)

    def refresh(self, change: Change) -> None:
        data, view = self.editor.document.data, self.editor.view
        self._pattern.show_pattern(data.pattern)
        if data.pattern:
            self._size.setValue(data.pattern.size)
            self._noise.setValue(data.pattern.noise)
            self._seed.setValue(data.pattern.seed)
        self._share.setValue(round(100 * data.test_share, 9))
        self._split_seed.setValue(data.seed)
        self._draw.setChecked(view.options.get("train.draw") is True)
        kinds = [node.feature.kind for node in self.editor.structure.inputs if node.feature]
        derived = sum(kind not in ("value", "category") for kind in kinds)
        self._derived.setText(f"{derived} in use" if derived else "None")
        self._summary.setText(_split_text(data))

        patterned = data.pattern is not None
        splits = len(data) - len(data.left_out) >= SMALLEST_SPLIT and "train.test_share" not in view.hidden
        shown: dict[QWidget, bool] = {
            self._pattern: True,
            self._noise: patterned,
            self._size: patterned and self.more,
            self._seed: patterned and self.more,
            self._share: splits,
            self._split_seed: splits and self.more,
            self._draw: view.panel == "train" and self.editor.structure.image_shape is None,
            self._open: True,
        }
        if "data" in view.locked:  # A lesson's page has no room for controls that do nothing.
            shown = dict.fromkeys(shown, False)
        may_derive = "structure" not in view.locked and bool(self._features())
        shown[self._derived] = may_derive and (patterned or derived > 0 or self.more)
        shown[self._summary] = splits or (len(data) > 0 and shown[self._open])
        self.show_controls(shown, has_more=may_derive or shown[self._open])

    def _toggle_drawing(self) -> None:
        self.editor.set_option("train.draw", self._draw.isChecked() or None)

    def _ask_for_table(self) -> None:
        self.editor.requested.emit("open_table")

    def _choose_pattern(self, name: str) -> None:
        data = self.editor.document.data
        if self._change_pattern(None, name=name) and len(data) and data.pattern is None:
            text = f"The pattern has taken the place of your {len(data):,} rows. Undo brings them back."
            self.editor.notify(text, problem=False)

    def _change_pattern(self, gesture: object, **changes: Any) -> bool:
        pattern = replace(self.editor.document.data.pattern or Pattern(), **changes)
        return self.editor.edit("Change pattern", lambda document: with_pattern(document, pattern), gesture)

    def _change_split(self, gesture: object, **changes: Any) -> None:
        self.editor.edit("Change split", lambda d: with_split(d, replace(d.data, **changes)), gesture)

    def _features(self) -> list[Feature]:
        ids = [field.id for field in self.editor.structure.fields if not field.categories]
        if len(ids) > _MOST_DERIVED_FIELDS:
            return []
        return [
            *(Feature((field_id,), kind) for kind in ("value", "square") for field_id in ids),
            *(Feature(pair, "product") for pair in combinations(ids, 2)),
            *(Feature((field_id,), "sine") for field_id in ids),
        ]

    def _fill_menu(self) -> None:
        structure = self.editor.structure
        self._menu.clear()
        for feature in self._features():
            name = menu_text(feature.name([*map(structure.field, feature.fields)]))
            in_use = feature_node(structure, feature.kind, feature.fields) is not None
            add_choice(self._menu, name, in_use, partial(self._toggle, feature))

    def _toggle(self, feature: Feature) -> None:
        seed = self.editor.document.seed
        self.editor.edit_network(
            "Change derived inputs",
            lambda network: toggle_feature(network, feature.kind, feature.fields, seed),
        )


def _split_text(data: Dataset) -> str:
    train, test = data.split()
    left_out = f", {len(data.left_out):,} left out" if data.left_out else ""
    if len(train) + len(test) < SMALLEST_SPLIT:
        rows = counted(len(train), "row") + left_out
        return f"{rows}. Test rows are kept back once there are {SMALLEST_SPLIT}."
    return f"{len(train):,} rows to train, {len(test):,} to test{left_out}"


@lru_cache(maxsize=len(SHAPES))
def _pattern_icon(name: str, theme: Colours) -> QIcon:
    size, (points, targets) = 48, Pattern(name, 160).points()
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for point, target in zip(points.tolist(), targets.tolist(), strict=True):
            x, y = point if len(point) == 2 else (point[0], 4 * target)
            painter.setBrush(QColor(theme.of_sign(target)))
            painter.drawEllipse(QPointF(1 + x / REACH, 1 - y / REACH) * (size / 2), 2, 2)
    return QIcon(picture)
