"""The modal questions: for a file or folder, starting where the user last was, and about losing work."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from playground.gui.preferences import remember, remembered


def ask_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, str(_folder())))


def ask_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps endings to their descriptions. The result always has one of those endings."""
    filters = {f"{description} (*{ending})": ending for ending, description in kinds.items()}
    suggestion = _folder() / (file_stem(name) + next(iter(kinds)))
    while True:
        text, kind = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters))
        path = _chosen(text)
        if path is None or path.suffix.lower() in kinds:
            return path
        suggestion = path.with_name(path.name + filters.get(kind, next(iter(kinds))))
        if not suggestion.exists():  # Otherwise ask again: nobody has agreed to replace that file.
            return suggestion


def ask_to_save(parent: QWidget, name: str) -> bool | None:
    """None if the user would rather stay."""
    button = QMessageBox.StandardButton
    box = QMessageBox(parent)
    box.setWindowTitle("Unsaved work")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"Save the changes to {name[:80]}?")
    box.setStandardButtons(button.Save | button.Discard | button.Cancel)
    box.setDefaultButton(button.Save)
    box.button(button.Discard).setText("&Don’t save")
    answer = box.exec()
    box.deleteLater()
    return answer == button.Save if answer in (button.Save, button.Discard) else None


def file_stem(name: str) -> str:
    """A name that every system accepts for a file."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f\s]+', " ", name)[:80].strip(" .") or "Network"


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(
        (folder for text in (remembered("folder"), documents) if text and (folder := Path(text)).is_dir()),
        Path.home(),
    )


def _chosen(text: str) -> Path | None:
    if text:
        remember("folder", str(Path(text).parent))
    return Path(text) if text else None
