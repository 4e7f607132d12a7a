"""Cards, and the scrolling columns that hold them."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar
from urllib.parse import parse_qsl

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QToolButton, QVBoxLayout, QWidget

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets.controls import Control, control
from lfd_desktop.ui.widgets.labels import Text

W = TypeVar("W", bound=QWidget)
When = Callable[[Experiment], object]
_LESSON_WIDTH = 320


def button(title: str, action: Callable[[], object], main: bool = False) -> QPushButton:
    """A click leaves the focus alone, so that Space still plays."""
    made = QPushButton(title)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    made.setProperty("kind", "main" if main else "")
    made.clicked.connect(lambda: action())
    return made


def row(*widgets: QWidget | None, even: bool = False) -> QWidget:
    """Side by side; None is a stretch."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget, int(even))
    return holder


def follow_link(document: Document, link: str) -> None:
    """`set:path=value&…` changes settings; the window handles any other link."""
    if link.startswith("set:"):
        document.set({path: SETTINGS[path].read(value) for path, value in parse_qsl(link[4:])})
    else:
        document.asked.emit(link)


class _Row(NamedTuple):
    widget: QWidget
    when: When | None
    key: str  # the setting that it belongs to, by which a lesson step shows or hides it


class Card(QFrame):
    """A titled stack of rows, each shown only `when` it applies. One that is `folded` opens by its title."""

    toggled = Signal()

    def __init__(self, document: Document, title: str = "", folded: bool | None = None, flat: bool = False) -> None:
        super().__init__()
        self.document = document
        self._rows: list[_Row] = []
        self._sentences: list[tuple[Text, Callable[[Experiment], str]]] = []
        self._fold: QToolButton | None = None
        self._title = title
        self.panel = ""  # the name by which a lesson step shows the whole card
        self.heading = Text(title, kind="heading")
        self.setProperty("kind", "" if flat else "card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(*((0, 0, 0, 0) if flat else (9, 7, 9, 8)))
        self.body.setSpacing(5)
        if folded is not None:
            self._fold = QToolButton()
            self._fold.setCheckable(True)
            self._fold.setChecked(not folded)
            self._fold.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._fold.setProperty("kind", "heading")
            self._fold.setAccessibleName(title)
            self._fold.toggled.connect(lambda: self.refresh(document.experiment))
            self._fold.toggled.connect(self.toggled)
            self.body.addWidget(self._fold)
        elif title:
            self.body.addWidget(self.heading)

    @property
    def unfolded(self) -> bool:
        asked_for = self.panel in (self.document.only or ())
        return self._fold is None or self._fold.isChecked() or asked_for

    def add(self, widget: W, when: When | None = None, key: str = "", stretch: int = 0) -> W:
        self._rows.append(_Row(widget, when, widget.path if isinstance(widget, Control) else key))
        self.body.addWidget(widget, stretch)
        if isinstance(widget, Text):
            widget.linkActivated.connect(lambda link: follow_link(self.document, link))
        return widget

    def setting(self, path: str, when: When | None = None, title: str | None = None) -> Control:
        return self.add(control(self.document, path, title), when)

    def sentence(self, say: Callable[[Experiment], str], tone: str = "muted", key: str = "") -> Text:
        """Small text that follows the experiment, and hides when there is none."""
        label = self.add(Text("", tone, "small"), say, key)
        self._sentences.append((label, say))
        return label

    def fold(self, title: str, when: When | None = None) -> "Card":
        """A folded part of this card, for what is rarely needed."""
        return self.add(Card(self.document, title, folded=True, flat=True), when)

    def explain(self, words: str) -> None:
        """Offer "what is this?" beside the title, to show these words under it."""
        title, answer = self._fold or self.heading, Text(words, "muted", "small")
        ask = button("?", lambda: answer.setVisible(answer.isHidden()))
        ask.setProperty("kind", "ask")
        ask.setToolTip("What is this?")
        ask.setAccessibleName(f"What is this? {self._title}")
        answer.linkActivated.connect(lambda link: follow_link(self.document, link))
        self.heading.setWordWrap(False)
        self.body.insertWidget(0, row(title, None, ask))
        self.body.insertWidget(1, answer)
        answer.hide()

    def wanted(self, experiment: Experiment) -> bool:
        """False when a lesson step hides every control here."""
        keys = self._keys(experiment)
        only = self.document.only
        if only is not None and self.panel in only:
            return True
        return only is None or not (self.panel or self._keys(None)) or not only.isdisjoint(keys)

    def refresh(self, experiment: Experiment) -> None:
        only = self.document.only
        opened = self.unfolded or (only is not None and bool(self.panel or self._keys(None)))
        if self._title[:1].isdigit():  # alone in a lesson, a card's place in the order means nothing
            self.heading.say(self._title if only is None else self._title[1:].strip())
        if self._fold:
            self._fold.setText(f"{'▾' if opened else '▸'} {self._title}")
            self._fold.setVisible(self.property("kind") == "card" or self.unfolded or not opened)
        for widget, when, key in self._rows:
            shown = opened and (only is None or not key or key in only) and (when is None or bool(when(experiment)))
            shown = shown and (not isinstance(widget, Card) or widget.wanted(experiment))
            if shown and isinstance(widget, Card | Control):
                widget.refresh(experiment)
            if widget.isHidden() == shown or not shown:
                widget.setVisible(shown)
        for label, say in self._sentences:
            if not label.isHidden():
                label.say(say(experiment))

    def _keys(self, experiment: Experiment | None) -> set[str]:
        keys = set[str]()
        for widget, when, key in self._rows:
            if experiment is None or when is None or when(experiment):
                keys |= widget._keys(experiment) if isinstance(widget, Card) else {key} - {""}
        return keys


@guarded
class Column(QScrollArea):
    """A side column of cards, which scrolls when it must."""

    def __init__(self, document: Document, width: int) -> None:
        super().__init__()
        self.document, self._width = document, width
        self._cards: list[tuple[Card, When | None]] = []
        self._leader: QWidget | None = None
        inside = QWidget()
        inside.setMinimumWidth(1)  # a wide row is squeezed, not slid under the scroll bar
        self._stack = QVBoxLayout(inside)
        self._stack.setContentsMargins(0, 0, 0, 0)
        self._stack.setSpacing(6)
        self._stack.addStretch(1)
        self.setWidget(inside)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._fit_width()

    @property
    def empty(self) -> bool:
        return all(card.isHidden() for card, _ in self._cards)

    def lead(self, lesson: QWidget | None) -> None:
        """Put a lesson's card at the top, or take it away."""
        if self._leader:
            self._stack.removeWidget(self._leader)
            self._leader.hide()
        if lesson:
            self._stack.insertWidget(0, lesson)
            lesson.show()
        self._leader = lesson
        self._fit_width()

    def set_width(self, width: int) -> None:
        self._width = width
        self._fit_width()

    def card(self, title: str = "", when: When | None = None, folded: bool | None = None) -> Card:
        return self.add(Card(self.document, title, folded), when)

    def add(self, card: Card, when: When | None = None) -> Card:
        self._cards.append((card, when))
        self._stack.insertWidget(self._stack.count() - 1, card)
        return card

    def refresh(self, experiment: Experiment) -> None:
        shown = [card.wanted(experiment) and (when is None or bool(when(experiment))) for card, when in self._cards]
        for (card, _), wanted in zip(self._cards, shown, strict=True):
            card.setVisible(wanted)
            if wanted:
                card.refresh(experiment)

    def restyle(self) -> None:
        self._fit_width()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(self._width), 200)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _fit_width(self) -> None:
        self.setFixedWidth(theme.px(_LESSON_WIDTH if self._leader else self._width))
