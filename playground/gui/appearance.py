"""The user's choice of theme, text size and digits, and the larger text of presenting."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from playground.core.numbers import DIGITS
from playground.gui.editor import Editor
from playground.gui.faults import collection_paused
from playground.gui.preferences import remember, remembered
from playground.gui.theme import DARK, LIGHT, TEXT_PIXELS, THEMES, Look, apply_look, look

CHOICES = {
    "theme": {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"},
    "text_size": {"100": "Normal", "115": "Large", "130": "Larger", "150": "Largest"},
    "digits": {
        str(DIGITS): f"{DIGITS} digits",
        "3": "3 digits",
        "4": "4 digits",
        "9": "9 digits",
        "12": "12 digits",
        "16": "16 digits",
    },
}
_PROJECTOR_PIXELS = 20


def chosen(setting: str) -> str:
    """The first of a setting's choices is its default."""
    value = remembered(setting)
    return value if value in CHOICES[setting] else next(iter(CHOICES[setting]))


class Appearance(QObject):
    """The look is the whole app's, so a change in one window restyles them all."""

    def __init__(self, window: QWidget, editor: Editor) -> None:
        super().__init__(window)
        self._window, self.editor = window, editor
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def choose(self, setting: str, value: str) -> None:
        remember(setting, value)
        self.apply()

    @collection_paused()
    def apply(self) -> None:
        app, before = QApplication.instance(), look()
        assert isinstance(app, QApplication)
        everyone = [
            own
            for top in app.topLevelWidgets()
            for own in top.findChildren(Appearance, options=Qt.FindChildOption.FindDirectChildrenOnly)
        ]
        system = DARK if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        zoom, smallest = int(chosen("text_size")) / 100, 0
        if any(own.editor.presenting for own in everyone):
            screen = self._window.screen().size()
            zoom = max(
                zoom, _PROJECTOR_PIXELS / TEXT_PIXELS + 0.01, min(screen.height() / 540, screen.width() / 900)
            )
            smallest = _PROJECTOR_PIXELS
        apply_look(app, Look(THEMES.get(chosen("theme"), system), zoom, int(chosen("digits")), smallest))
        for own in everyone:
            if own is self or look() != before:
                own.editor.restyle()
