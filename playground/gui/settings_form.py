"""A block of the inspector: a heading, captioned controls, and More for those that are seldom needed."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QToolButton, QWidget

from playground.gui.editor import Editor
from playground.gui.follower import Follower
from playground.gui.theme import px
from playground.gui.widgets.basics import STRETCH, column, heading, label, row, tip_text


class SettingsForm(Follower):
    def __init__(self, editor: Editor, title: str, more_option: str) -> None:
        super().__init__(editor)
        self._more_option = more_option
        self._captions: dict[QWidget, QWidget] = {}
        self._heading, self._more = heading(title), QToolButton()
        self._more.setAccessibleName(f"More {title.lower()} settings")
        self._more.clicked.connect(self._toggle_more)
        self.form = column(row(self._heading, STRETCH, self._more), spacing=6)
        self.setLayout(self.form)

    @property
    def more(self) -> bool:
        return self.editor.view.options.get(self._more_option) is True

    def add(self, control: QWidget, tip: str, unit: str = "") -> None:
        """A tick is its own caption. Any other control takes the room that its caption leaves."""
        control.setToolTip(tip_text(tip))
        if isinstance(control, QCheckBox):
            control.setAccessibleName(control.text())
            self.form.addWidget(control)
            return
        self._captions[control] = label(control.accessibleName() + unit)
        control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = row(self._captions[control], STRETCH, control, spacing=4)
        line.setStretchFactor(control, 1000)
        self.form.addLayout(line)

    def show_controls(self, shown: dict[QWidget, bool], has_more: bool = True) -> None:
        self._heading.setVisible(has_more or any(shown.values()))
        self._more.setVisible(has_more)
        self._more.setText("Less" if self.more else "More")
        for control, is_shown in shown.items():
            control.setVisible(is_shown)
            if caption := self._captions.get(control):
                caption.setVisible(is_shown)
                control.setMinimumWidth(px(96))
                control.setMaximumWidth(max(px(112), _room_for_words(control)))

    def _toggle_more(self) -> None:
        self.editor.set_option(self._more_option, not self.more or None)


def _room_for_words(control: QWidget) -> int:
    if not isinstance(control, QComboBox):
        return 0
    has_icon = not control.itemIcon(control.currentIndex()).isNull()
    return control.fontMetrics().horizontalAdvance(control.currentText()) + px(40 + 22 * has_icon)
