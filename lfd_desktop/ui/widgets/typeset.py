"""LaTeX as an image."""

import hashlib
from contextlib import suppress
from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from lfd_desktop.files import disk, formulas
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import preferences


@lru_cache(256)
def typeset(latex: str, pixels: float, colour: str, ratio: float) -> QImage:
    renderer = QSvgRenderer(QByteArray(_svg_of(latex).replace(b'"black"', f'"{colour}"'.encode())))
    size = renderer.viewBoxF().size() * (pixels / formulas.SIZE * ratio)
    image = QImage(int(size.width()) + 1, int(size.height()) + 1, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, size.width(), size.height()))
    image.setDevicePixelRatio(ratio)
    return image


@lru_cache(256)
def _svg_of(latex: str) -> bytes:
    """Kept on disk, since loading the typesetter takes a quarter of the window's start."""
    kept = preferences.folder() / "formulas" / f"{hashlib.sha256(latex.encode()).hexdigest()[:32]}.svg"
    with suppress(OSError):
        return kept.read_bytes()
    svg = formulas.svg_of(latex)
    with suppress(OSError, Refusal):
        kept.parent.mkdir(parents=True, exist_ok=True)
        disk.write(kept, [svg])
    return svg
