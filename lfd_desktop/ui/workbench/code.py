"""The algorithm beside the canvas, as the textbook module has it."""

import ast
import inspect
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit

from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.workbench.beside import Beside
from lfd_desktop.ui.workbench.selection import Selection


class Code(Beside):
    def __init__(self, player: Player, selection: Selection) -> None:
        super().__init__(player, selection)
        self._shown: object = None
        self.listing = QPlainTextEdit()
        self.listing.setReadOnly(True)
        self.listing.setAccessibleName("The algorithm in Python")
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.listing.setStyleSheet(f'border: none; font-family: "{family}"')
        self.stack.addWidget(self.listing, 1)
        self.stack.addWidget(Text("The plain form, in Python. It takes points in row order.", "muted", "small"))

    def refresh(self) -> None:
        functions = list(self.player.run.family.textbook)
        if functions != self._shown:
            self._shown = functions
            self.listing.setPlainText("\n\n".join(map(_without_types, functions)))


def _without_types(function: Callable[..., Any]) -> str:
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    definition.returns = None
    for argument in definition.args.args:
        argument.annotation = None
    return ast.unparse(definition).replace("    ", "  ")
