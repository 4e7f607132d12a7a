"""A strip with a sentence and a few buttons, for what would otherwise be a dialog."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.cards import button
from lfd_desktop.ui.widgets.labels import Text


class Banner(QWidget):
    def __init__(self, name: str, bar: int = 160) -> None:
        super().__init__()
        self._bar_width = bar
        self.setObjectName(name)
        self.text, self.bar = Text("", "muted", "small"), QProgressBar(textVisible=False, maximum=1000)
        self.buttons: list[QPushButton] = []
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(4, 0, 0, 0)
        self._row.addWidget(self.text, 1)
        self._row.addWidget(self.bar)
        self.bar.hide()
        self.restyle()

    def restyle(self) -> None:
        self.setFixedHeight(theme.px(30))  # two lines; it never grows, so a message never moves the canvas
        self.bar.setFixedWidth(theme.px(self._bar_width))

    def say(
        self, sentence: str, tone: str = "muted", choices: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        """The sentence is plain text: it often quotes a file."""
        self.text.say(markup.Verbatim(markup.spoken(sentence) if "E_" in sentence else sentence), tone)
        self.text.setToolTip(markup.plain(sentence) if len(sentence) > 200 else "")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop if len(sentence) > 300 else Qt.AlignmentFlag.AlignVCenter)
        self.bar.hide()
        while self.buttons:
            old = self.buttons.pop()
            old.hide()
            old.deleteLater()
        for title, action in (choices or {}).items():
            self.buttons.append(button(title, action))
            self._row.addWidget(self.buttons[-1])

    def progress(self, done: float | None) -> None:
        """None is for work of unknown length."""
        self.bar.setMaximum(0 if done is None else 1000)
        self.bar.setValue(round(1000 * (done or 0)))
        self.bar.show()
