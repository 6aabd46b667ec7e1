"""The network as a picture or a model file, from the window or with none."""

from typing import TYPE_CHECKING

from playground.core.document import Document
from playground.formats import sources
from playground.gui.canvas.picture import network_picture
from playground.gui.dialogs import ask_save
from playground.gui.pictures import PICTURE_KINDS

if TYPE_CHECKING:
    from playground.gui.window import Window


def copy_picture(window: Window) -> None:
    network_picture(window.document, window.editor.view).copy()
    window.editor.confirm("The picture is on the clipboard. Paste it into a slide.")


def export_picture(window: Window) -> None:
    if path := ask_save(window, "Export picture", window.files.name, PICTURE_KINDS):
        network_picture(window.document, window.editor.view).save(path)
        window.editor.confirm(f"Saved {path.name}.")


def export_onnx(window: Window) -> None:
    if path := ask_save(window, "Export ONNX", window.files.name, {sources.ONNX_SUFFIX: "ONNX model"}):
        sources.save(window.document, path)
        window.editor.confirm(f"Saved {path.name}.")


def offscreen_bytes(document: Document, ending: str, worksheet: bool) -> bytes:
    from playground.gui.app import application

    application(offscreen=True)
    if worksheet:
        from playground.gui.worksheet.dialog import worksheet_pdf

        return worksheet_pdf(document)
    return network_picture(document, document.view).encode(ending)
