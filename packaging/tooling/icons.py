"""Draw resources/icon.svg in the formats that each system wants.

After changing the drawing, run `python -m tooling.icons` in packaging/ to renew resources/icon.png.
"""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from tooling.project import RESOURCES

_ICO_SIZES = (16, 24, 32, 48, 64, 256)
_ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(RESOURCES / "icon.svg")).render(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def write_ico(path: Path) -> Path:
    """Qt writes an .ico of one size only, which Windows would blur into all the others."""
    images = [png(size) for size in _ICO_SIZES]
    header = struct.pack("<3H", 0, 1, len(images))
    offset = len(header) + 16 * len(images)
    for size, image in zip(_ICO_SIZES, images, strict=True):
        header += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    path.write_bytes(header + b"".join(images))
    return path


def write_icns(path: Path) -> Path:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(body)) + body

    path.write_bytes(chunk(b"icns", b"".join(chunk(kind, png(size)) for kind, size in _ICNS_SIZES.items())))
    return path


if __name__ == "__main__":
    (RESOURCES / "icon.png").write_bytes(png(256))
