"""The app's own sentences as rich text: `E_in` gets its subscript, `**bold**` and `[links](to)` work.

Everything else is escaped, so nothing here can load a picture or a file. Users' text goes through `plain`.
"""

import html
import re
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QPainter, QStaticText, QTransform

from lfd_desktop.ui import theme

_SYMBOL = re.compile(r"(?<![\w])([A-Za-zΦνεα]|ŵ)_(\{[^}]*\}|t\+1|[A-Za-z0-9]+)")


def plain(text: str) -> str:
    return f"<span>{html.escape(text, quote=False)}</span>"


@lru_cache(1024)
def rich(text: str) -> str:
    text = _SYMBOL.sub(_subscript, html.escape(text))
    text = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", text)
    text = re.sub(r"\[([^\[\]]+)\]\(([\w:./=&;%-]+)\)", r'<a href="\2">\1</a>', text)
    return f"<span>{text.replace(chr(10), '<br>')}</span>"


def spoken(text: str) -> str:
    """For accessible names, and for places that take no rich text."""
    return _SYMBOL.sub(lambda symbol: f"{symbol[1]} {symbol[2].strip('{}')}", text)


def _subscript(symbol: re.Match[str]) -> str:
    low = symbol[2].strip("{}")
    return f"<i>{symbol[1]}</i><sub>{low.upper() if low == 'vc' else low}</sub>"


class Verbatim(str):
    """Users' text, such as a column's name, in a place that would otherwise read markup."""


def as_html(text: str) -> str:
    return plain(text) if isinstance(text, Verbatim) else rich(text)


def laid_out(text: str, font: QFont) -> QStaticText:
    return _laid_out(as_html(text), font.pixelSize(), font.bold())


@lru_cache(512)
def _laid_out(markup: str, pixels: int, bold: bool) -> QStaticText:
    font = QFont(theme.font(bold=bold))
    font.setPixelSize(pixels)
    static = QStaticText(f"<nobr>{markup}</nobr>")
    static.setTextFormat(Qt.TextFormat.RichText)
    static.prepare(QTransform(), font)
    return static


def write(
    painter: QPainter, x: float, y: float, text: str, role: str, font: QFont, anchor: tuple[float, float]
) -> None:
    """Draw one line so that the `anchor` part of it (0, 0 is top left; 1, 1 bottom right) is at x, y."""
    static = laid_out(text, font)
    painter.setFont(font)
    painter.setPen(theme.colour(role))
    size = static.size()
    painter.drawStaticText(QPointF(x - anchor[0] * size.width(), y - anchor[1] * size.height()), static)
