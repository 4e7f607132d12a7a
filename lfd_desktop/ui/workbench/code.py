"""The algorithm beside the canvas, as the textbook module has it."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QFontDatabase, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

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
            self.listing.setPlainText("\n\n".join(map(_plainly, functions)))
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


def _plainly(function: Callable[..., Any]) -> str:
    """Without types or defaults, and with its docstring as a comment."""
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    comment = textwrap.wrap(ast.get_docstring(definition) or "", _COMMENT_WIDTH, break_on_hyphens=False)
    definition.returns, definition.args.defaults, definition.body = None, [], definition.body[bool(comment) :]
    for argument in definition.args.args:
        argument.annotation = None
    return "\n".join([*(f"# {line}" for line in comment), ast.unparse(definition).replace("    ", "  ")])
