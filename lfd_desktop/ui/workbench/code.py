"""The algorithm beside the canvas, as the textbook module has it."""

from PySide6.QtGui import QFontDatabase, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from lfd_desktop.model.explain.listing import plainly
from lfd_desktop.ui import theme
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.beside import Beside
from lfd_desktop.ui.workbench.selection import Selection

_COMMENT_WIDTH, _LETTER_WIDTH = 42, 0.61  # in letters; and of a fixed font's letter, as a share of its height


@guarded
class Code(Beside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection)
        self._shown: object = None
        self.listing, self._caption = QPlainTextEdit(), Text("", "muted", "small")
        self.listing.setReadOnly(True)
        self.listing.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.listing.setAccessibleName("The algorithm in Python")
        self.stack.addWidget(self.listing, 1)
        self.stack.addWidget(self._caption)

    def refresh(self) -> None:
        family = self.player.run.family
        if (functions := list(family.textbook)) != self._shown:
            self._shown = functions
            self.listing.setPlainText(
                "\n\n".join(plainly(each, _COMMENT_WIDTH) for each in functions).replace("    ", "  ")
            )
            self._caption.say(
                "The plain form, in Python." + " It picks in row order." * ("learner.pick" in family.uses)
            )
            self.restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        """The letters are as large as lets the longest line fit."""
        longest = max(map(len, self.listing.toPlainText().splitlines()), default=1)
        size = max(min(int((self.width() - 20) / longest / _LETTER_WIDTH), theme.px(16)), 10)
        name = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.listing.setStyleSheet(f'border: none; font-family: "{name}"; font-size: {size}px')
