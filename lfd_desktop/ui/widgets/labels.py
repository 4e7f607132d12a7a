"""Text in the window: sentences, big figures, typeset formulas and small grids of numbers."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.typeset import typeset


class Text(QLabel):
    """A sentence in the app's markup, or `Verbatim`. `tone` is a colour role; `kind`: small, big, title, heading."""

    def __init__(self, text: str = "", tone: str = "", kind: str = "", wrap: bool = True) -> None:
        super().__init__()
        self.setProperty("tone", tone)
        self.setProperty("kind", kind)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # a long word must not widen its column
        self.say(text)

    def say(self, text: str, tone: str | None = None) -> None:
        marked_up = not isinstance(text, markup.Verbatim) and any(sign in text for sign in "_*[")
        self.setTextFormat(Qt.TextFormat.RichText if marked_up else Qt.TextFormat.PlainText)
        self.setText(markup.rich(text) if marked_up else str(text))
        if "](" in text:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse | _BY_KEYBOARD)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if tone is not None and tone != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().polish(self)

    def restyle(self) -> None:
        if "<a " in (shown := self.text()):  # a link keeps the colour that it was made in
            self.clear()
            self.setText(shown)

    def say_or_hide(self, text: str, tone: str | None = None) -> None:
        self.say(text, tone)
        self.setVisible(bool(text))


_BY_KEYBOARD = Qt.TextInteractionFlag.LinksAccessibleByKeyboard


@guarded
class Steady(QWidget):
    """Holds a label that changes on every frame, so that the column is laid out again only if its height changes."""

    def __init__(self, label: Text, lines: int = 1) -> None:
        super().__init__()
        self._label, self._lines = label, lines  # the least room to keep
        label.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            label = self._label
            needed = label.heightForWidth(self.width()) if label.wordWrap() else label.sizeHint().height()
            self.setFixedHeight(max(needed, self._lines * label.fontMetrics().lineSpacing()))
            label.resize(self.size())
        return super().event(event)


class Tile(QWidget):
    """A figure in large type, between its name and a remark."""

    def __init__(self, name: str, tone: str = "ink") -> None:
        super().__init__()
        self.name = Text(name, tone, wrap=False)
        self.value = Text("", tone, "big", wrap=False)
        self.remark = Text("", "muted", "small", wrap=False)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._under = Steady(self.remark)
        for widget in (self.name, Steady(self.value), self._under):
            column.addWidget(widget)
        self.value.setAccessibleDescription(markup.spoken(name))

    def drop_remark(self) -> None:
        self._under.hide()

    def say(self, value: str, remark: str = "") -> None:
        self.value.say(value)
        self.remark.say(remark)


@guarded
class Formula(QWidget):
    """Typeset LaTeX, shrunk if it must be. Typesetting takes 10 ms, so live numbers belong in a `Text`."""

    def __init__(self, latex: str = "", size: float = 1.15) -> None:
        super().__init__()
        self._latex, self._size = "", size
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.set(latex)

    def set(self, latex: str) -> None:
        if latex != self._latex:
            self._latex = latex
            self.setAccessibleName(latex)
            self.restyle()

    def restyle(self) -> None:
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return self._image().deviceIndependentSize().toSize() if self._latex else QSize(0, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._latex:
            image = self._image()
            if image.deviceIndependentSize().width() > self.width():
                image = self._image(self.width() / image.deviceIndependentSize().width())
            with QPainter(self) as painter:
                painter.drawImage(0, (self.height() - round(image.deviceIndependentSize().height())) // 2, image)

    def _image(self, shrink: float = 1) -> QImage:
        pixels = theme.font(self._size).pixelSize() * shrink
        return typeset(self._latex, pixels, theme.colour("ink").name(), self.devicePixelRatioF())


@guarded
class NumberGrid(QWidget):
    """Rows of short cells under a heading row, cheap enough to change on every frame."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Sequence[str]] = ()
        self._roles: Sequence[str] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set(self, rows: Sequence[Sequence[str]], roles: Sequence[str] = ()) -> None:
        """The first row and the first column take markup. `roles` colours the rows below the heading."""
        if (rows, roles) != (self.rows, self._roles):
            self.rows, self._roles = rows, roles
            self.setAccessibleName("; ".join(" ".join(row) for row in rows))
            self.restyle()

    def restyle(self) -> None:
        self.setFixedHeight(len(self.rows) * theme.px(17))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        font, height, columns = theme.font(0.92), theme.px(17), len(self.rows[0]) - 1
        first = min(max(markup.laid_out(row[0], font).size().width() for row in self.rows) + 4, self.width() / 2)
        width = (self.width() - first) / max(columns, 1)
        with QPainter(self) as painter:
            for i, row in enumerate(self.rows):
                role = "muted" if i == 0 else self._roles[i - 1] if self._roles else "ink"
                painter.setClipRect(QRectF(0, 0, first, self.height()))
                markup.write(painter, 0, (i + 0.5) * height, row[0], role if self._roles else "muted", font, (0, 0.5))
                painter.setClipping(False)
                painter.setPen(theme.colour(role))
                for j, cell in enumerate(row[1:]):
                    box = QRectF(first + j * width, i * height, width, height)
                    if i == 0:
                        markup.write(painter, box.right(), box.center().y(), cell, role, font, (1, 0.5))
                    else:
                        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, cell)
