"""One input, weight or bias in the inspector: its name, a box and a slider."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.core.controls import is_locked
from playground.core.numbers import step_for, stepped
from playground.core.structure import Ref
from playground.gui.editor import Change, Editor
from playground.gui.theme import colours
from playground.gui.widgets.basics import Choice, breakable, column, label, row, set_property
from playground.gui.widgets.quantity_box import QuantityBox, quantity_name
from playground.gui.widgets.slider import Slider


class QuantityRow(QWidget):
    """Rows are kept and pointed at other quantities, since making widgets is slow."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.quantity: Ref | None = None
        self._span, self._origin, self._notch, self._gesture = (0.0, 0.0), 0.0, 1.0, object()
        self._shown: tuple[float, bool] | None = None
        self._name = label(wrap=True)
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._name.setWordWrap(True)
        self.box, self.choice, self.slider = QuantityBox(editor), Choice(""), Slider("")
        self.choice.chosen.connect(self._choose)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(self._begin)
        self.slider.sliderReleased.connect(self._settle)
        top = row(self._name, self.box, self.choice, spacing=6)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.slider, spacing=1))
        self.box.touched.connect(self._select)

    def bind(self, quantity: Ref | None, text: str = "") -> None:
        structure = self.editor.structure
        field = structure.field(quantity) if isinstance(quantity, int) else None
        categories = field.categories if field else ()
        name = "" if quantity is None else quantity_name(structure, quantity)
        self.quantity, self._span = quantity, (0.0, 0.0)
        self._name.setText(breakable(text))
        self.box.bind(None if categories else quantity)
        self.slider.setAccessibleName(f"{name} slider" if name and not categories else "")
        self.choice.setAccessibleName(name if categories else "")
        self.choice.set_options((category, place) for place, category in enumerate(categories))
        for control in (self.box, self.slider, self.choice):
            control.setVisible(bool(categories) == (control is self.choice))
        self.setVisible(quantity is not None)

    def refresh(self, change: Change, selected: bool) -> None:
        if self.quantity is None:
            return
        value, theme = self.editor.document.value(self.quantity), colours()
        if (
            (value, selected) == self._shown
            and not change & (Change.START | Change.VIEW | Change.LOOK)
            and value == self.box.value()
        ):
            return
        self._shown = (value, selected)
        self.box.refresh(change)
        if self.choice.count():
            self.choice.set_value(int(value))
        elif not self.slider.isSliderDown():  # Its range must hold still under the pointer.
            self._place_slider(value)
        is_input = isinstance(self.quantity, int)
        self.slider.set_fill(theme.accent if selected else theme.muted if is_input else theme.of_sign(value))
        set_property(self._name, "role", "selected" if selected else "")
        if change & Change.VIEW:
            for control in (self.slider, self.choice):
                control.setEnabled(not is_locked(self.editor.view, self.quantity))

    def _select(self) -> None:
        if self.quantity is not None:
            self.editor.select([self.quantity])

    def _place_slider(self, value: float) -> None:
        assert self.quantity is not None
        span = self.editor.document.span(self.quantity)
        with QSignalBlocker(self.slider):
            if span != self._span:
                self._span, (low, high) = span, span
                self._notch = max(self.box.step or 0, step_for(high / 3 - low / 3))  # 30 to 300 round values.
                self._origin = low if max(abs(low), abs(high)) / self._notch > 1e6 else 0.0
                self.slider.setRange(*(round((end - self._origin) / self._notch) for end in span))
                self.slider.setPageStep(max((self.slider.maximum() - self.slider.minimum()) // 10, 1))
            self.slider.setValue(min(max(round((value - self._origin) / self._notch), -(2**30)), 2**30))

    def _begin(self) -> None:
        self._gesture = object()
        self._select()

    def _settle(self) -> None:
        self._gesture = object()
        self.refresh(Change.ALL, selected=True)

    def _slide(self, notches: int) -> None:
        if self.quantity is not None:
            self.editor.set_value(self.quantity, stepped(self._origin, self._notch, notches), self._gesture)
            self._select()

    def _choose(self, place: int) -> None:
        if self.quantity is not None:
            self.editor.set_value(self.quantity, place)
