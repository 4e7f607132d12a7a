"""Every command of the window, in one table: its menu, its words and its keys."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu


class Command(NamedTuple):
    title: str
    keys: str = ""  # several are split by " or "
    checkable: bool = False
    soft: bool = False  # the keys act only when the focused control has no use for them


MENUS: dict[str, dict[str, Command | None]] = {
    "&File": {
        "new": Command("&New blank canvas", "Ctrl+N"),
        "open": Command("&Open…", "Ctrl+O"),
        "recent": Command("Open &recent"),
        "recover": Command("Recover &unsaved work"),
        "samples": Command("Sa&mples"),
        "open_test": Command("Open a &test set…"),
        "paste": Command("&Paste a table", "Ctrl+V"),
        "my_learner": Command("Run my &learner…"),
        "stop_my_learner": Command("Stop my learner"),
        "1": None,
        "save": Command("&Save", "Ctrl+S"),
        "save_as": Command("Save &as…", "Ctrl+Shift+S"),
        "2": None,
        "export_picture": Command("&Export a plot…", "Ctrl+E"),
        "copy_picture": Command("&Copy the plot", "Ctrl+Shift+C"),
        "copy_command": Command("Copy as comman&d"),
        "copy_python": Command("Copy as P&ython"),
        "export_gif": Command("Export the run as a &GIF…"),
        "export_points": Command("Export the points as CSV…"),
        "export_trace": Command("Export the trace as CSV…"),
        "3": None,
        "quit": Command("&Quit", "Ctrl+Q"),
    },
    "&Edit": {
        "undo": Command("&Undo", "Ctrl+Z"),
        "redo": Command("&Redo", "Ctrl+Shift+Z or Ctrl+Y"),
        "1": None,
        "select_all": Command("Select &all points", "Ctrl+A", soft=True),
        "flip_selected": Command("&Flip the selected points", "F", soft=True),
        "delete_selected": Command("&Delete the selected points", "Del or Backspace", soft=True),
        "validate_selected": Command("&Validate on the selected points", "V", soft=True),
        "clear_points": Command("&Clear the canvas"),
        "2": None,
        "new_sample": Command("&New sample", "R", soft=True),
        "use_as_target": Command("Use this &boundary as the target"),
    },
    "&Run": {
        "play": Command("&Play or pause", "Space", soft=True),
        "step_forward": Command("Step &forward", "Right", soft=True),
        "step_back": Command("Step &back", "Left", soft=True),
        "rewind": Command("&Rewind", "Home", soft=True),
        "run_to_end": Command("Run to the &end", "End", soft=True),
        "faster": Command("F&aster", "Up", soft=True),
        "slower": Command("&Slower", "Down", soft=True),
        "1": None,
        "pin": Command("P&in this run", "P", soft=True),
        "unpin": Command("&Unpin all"),
    },
    "&View": {
        "reveal": Command("Show the &target and the true error", "T", checkable=True, soft=True),
        "fit_view": Command("&Fit the view to the data", "0", soft=True),
        "zoom_in": Command("Zoom &in", "+ or =", soft=True),
        "zoom_out": Command("Zoom &out", "-", soft=True),
        "1": None,
        "present": Command("&Present", "F5", checkable=True),
        "theme": Command("T&heme"),
        "larger_text": Command("&Larger text", "Ctrl++ or Ctrl+="),
        "smaller_text": Command("&Smaller text", "Ctrl+-"),
    },
    "&Lessons": {
        "course": Command("&Open a lesson"),
        "lesson_next": Command("&Next step", "PgDown"),
        "lesson_previous": Command("&Previous step", "PgUp"),
        "lesson_reset": Command("&Reset this step", "F6"),
        "lesson_free": Command("Show &all controls", "F7", checkable=True),
        "lesson_close": Command("&Close the lesson"),
        "lesson_forget": Command("&Forget my progress"),
        "1": None,
        "lesson_add": Command("Add this &scene as a step…"),
        "lesson_edit": Command("&Write a lesson…"),
    },
    "&Help": {
        "shortcuts": Command("&Keys and mouse", "F1"),
        "about": Command("&About LFD Desktop"),
    },
}
COMMANDS = {name: command for menu in MENUS.values() for name, command in menu.items() if command}
_SUBMENUS = ("recent", "samples", "theme", "course")


class Actions(dict[str, QAction]):
    """The window's actions by `objectName`."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        self.submenus: dict[str, QMenu] = {}
        self.soft_keys: dict[str, QAction] = {}
        self._window = window
        for title, commands in MENUS.items():
            menu = self.menus[title] = window.menuBar().addMenu(title)
            for name, command in commands.items():
                if command is None:
                    menu.addSeparator()
                elif name in _SUBMENUS:
                    self.submenus[name] = menu.addMenu(command.title)
                else:
                    menu.addAction(self.add(name, command))

    def connect(self, commands: Mapping[str, Callable[[], object]], unless: Callable[[], bool] = lambda: False) -> None:
        for name, command in commands.items():
            self[name].triggered.connect(lambda _, command=command: unless() or command())

    def add(self, name: str, command: Command) -> QAction:
        keys = [key for key in command.keys.split(" or ") if key]
        words = command.title.replace("&", "")
        action = self[name] = QAction(command.title, self._window)
        action.setObjectName(name)
        action.setCheckable(command.checkable)
        action.setIconText(words)
        action.setToolTip(f"{words} ({keys[0]})" if keys else words)
        if command.soft:
            action.setText(f"{command.title}\t{keys[0]}")
            self.soft_keys |= dict.fromkeys(keys, action)
        else:
            action.setShortcuts([QKeySequence(key) for key in keys])
        self._window.addAction(action)  # so that keys work while the menu bar is hidden
        return action
