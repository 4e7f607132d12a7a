"""The main window: it owns the document and the player, and connects commands to them."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from lfd_desktop.files import copying
from lfd_desktop.files.disk import RESOURCES
from lfd_desktop.files.opening import Request
from lfd_desktop.model.edits import OPENING_SCENE, change
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import PAGES, Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui import help
from lfd_desktop.ui.actions import Actions, Command
from lfd_desktop.ui.appearance import Appearance
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.export_menu import ExportMenu
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.file_menu import FileMenu
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.lessons.diagram import DiagramPage
from lfd_desktop.ui.lessons.guide import Guide
from lfd_desktop.ui.lessons.menu import LessonMenu
from lfd_desktop.ui.own_learner import OwnLearnerMenu
from lfd_desktop.ui.page import Page
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.playhead import MOVES, Playhead
from lfd_desktop.ui.recovery import Recovery
from lfd_desktop.ui.widgets.banner import Banner
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.workbench.data_card import new_sample
from lfd_desktop.ui.workbench.page import Workbench

HINT = (
    "Press Play to watch it learn. Click to add a +1 point, right-click for −1, or Clear to start from a blank canvas."
)


@guarded
class MainWindow(QMainWindow):
    def __init__(self, experiment: Experiment | None = None) -> None:
        super().__init__()
        self.resize(1400, 900)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        self.setAcceptDrops(True)
        self.commands = Actions(self)
        self.appearance = Appearance(self, self.commands)
        self.document = Document(experiment or change(Experiment(), OPENING_SCENE), self)
        self.player = Player(self.document)
        self.status = Banner("status")
        self.files = FileMenu(self, self.document, self.status)
        self.exports = ExportMenu(self.files, lambda: self.page.plots())
        self.own_learner = OwnLearnerMenu(self.files, self.player)
        self.guide = Guide(self.player)
        self.lessons = LessonMenu(self.guide, self.files, self.commands, lambda: self.page)
        self.recovery = Recovery(self.document, self.files.may_discard, self.guide.unsaved)
        self.workbench = Workbench(self.player, self.commands)
        self._pages: dict[str, Page] = {"workbench": self.workbench}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.workbench)
        self._complaining = self._quitting = False
        self._lay_out()
        self._connect()
        self.appearance.apply()  # last, or Qt would restyle each widget whenever it changes parent
        self.status.say(HINT)
        self.recovery.offer()
        self._follow()
        self.page.refresh()
        (self.workbench.canvas if self.page is self.workbench else self).setFocus()

    @property
    def page(self) -> Page:
        """The page on top. Labs are built on first use."""
        name = (
            "diagram" if self.guide.diagram else "workbench" if self.document.experiment.page == "workbench" else "labs"
        )
        if name not in self._pages:
            from lfd_desktop.ui.labs.page import Labs  # the labs would slow the start

            self._pages[name] = DiagramPage(self.guide) if self.guide.diagram else Labs(self.document)
            self._pages[name].drawn.connect(self.lessons.show_card)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def open(self, path: str | PathLike[str]) -> None:
        """Open a table, an experiment or a lesson. It never blocks: a problem is shown in the window."""
        self.files.open(Request(Path(path)))

    def report_fault(self, log: Path) -> None:
        """After an unexpected exception: stop whatever might raise it again."""
        for playhead in self.findChildren(Playhead):
            playhead.pause()
        said = f"Something went wrong, and is recorded in {log}. Your work is still here."
        self.status.say(said, "warning", {"Save": self.files.save, "Undo": self.document.undo})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys arrive here only if the focused control had no use for them."""
        kept = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        key = QKeySequence(event.key() | kept.value).toString()
        if action := self.commands.soft_keys.get(key):
            action.trigger()
        elif key == "Esc":
            self.workbench.selection.select()
            self.commands["present"].setChecked(False)
            self.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        mime = event.mimeData()
        event.setAccepted(any(url.isLocalFile() for url in mime.urls()) if mime.hasUrls() else mime.hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        self.files.ask_and_open(Request(paths[0]) if paths else Request(pasted=event.mimeData().text()))

    def showEvent(self, event: QShowEvent) -> None:
        if handle := self.windowHandle():
            handle.screenChanged.connect(self.appearance.apply, Qt.ConnectionType.UniqueConnection)

    def closeEvent(self, event: QCloseEvent) -> None:
        """A person is asked about unsaved work. Closed by a program, the window keeps it for the next start."""
        asks = event.spontaneous() or self._quitting
        self._quitting = False
        if asks and not self.files.may_discard():
            event.ignore()
            return
        self.player.stop()
        self.lessons.release_draft()
        self.recovery.close(keep=not asks)
        for job in self.findChildren(Job):
            job.cancel()
        self.appearance.remember_window()

    def _lay_out(self) -> None:
        self._tabs = {}
        self.commands.menus["&View"].addSeparator()
        for key, (name, title) in enumerate(PAGES.items(), 1):
            action = self.commands.add(f"page_{name}", Command(title, f"Ctrl+{key}"))
            action.triggered.connect(lambda _, name=name: self.document.turn_to(name))
            self.commands.menus["&View"].addAction(action)
            self._tabs[name] = button(title, action.trigger)
            self._tabs[name].setCheckable(True)
            self._tabs[name].setToolTip(action.toolTip())
        present = button("Present", self.commands["present"].trigger)
        self.commands["present"].toggled.connect(lambda on: present.setText("Exit" if on else "Present"))
        self.setCentralWidget(centre := QWidget())
        stack = QVBoxLayout(centre)
        stack.setContentsMargins(6, 4, 6, 0)
        stack.setSpacing(4)
        course = button("Lessons", lambda: self.lessons.pop_up(course))
        self._tab_bar = row(*self._tabs.values(), None)
        top = QHBoxLayout()
        top.setSpacing(5)
        for widget in (self._tab_bar, self.lessons.bar, course, present):
            top.addWidget(widget, int(not isinstance(widget, QPushButton)))
        stack.addLayout(top)
        stack.addWidget(self.recovery.banner)
        stack.addWidget(self._stack, 1)
        stack.addLayout(bottom := QHBoxLayout())
        bottom.addWidget(self.status, 1)
        bottom.addLayout(self.files.tasks)

    def _connect(self) -> None:
        document, files, exports = self.document, self.files, self.exports
        commands: dict[str, Callable[[], object]] = {
            "new": files.new,
            "open": files.ask_and_open,
            "recover": lambda: self.status.say(
                "" if self.recovery.offer() else "No unsaved work has been left behind."
            ),
            "open_test": files.ask_for_test,
            "paste": files.paste,
            "my_learner": self.own_learner.offer,
            "stop_my_learner": self.own_learner.stop,
            "copy_command": lambda: files.copy_as(copying.as_command),
            "copy_python": lambda: files.copy_as(copying.as_python),
            "save": files.save,
            "save_as": files.save_as,
            "export_picture": exports.export_picture,
            "copy_picture": exports.copy_picture,
            "export_gif": exports.export_gif,
            "export_points": exports.export_points,
            "export_trace": exports.export_trace,
            "quit": self._quit,
            "undo": document.undo,
            "redo": document.redo,
            "clear_points": lambda: document.edit(gestures.clear),
            "new_sample": lambda: new_sample(document),
            "use_as_target": lambda: self._with_measurements(lambda e, measured: gestures.as_target(e, measured.g)),
            **{name: partial(self._move_playhead, move) for name, move in MOVES.items()},
            "pin": lambda: self._with_measurements(pins.pin),
            "unpin": lambda: document.edit(lambda experiment: put(experiment, {"pins": ()})),
            "reveal": lambda: document.set({"view.target": not document.experiment.view.target}),
            "shortcuts": lambda: help.show_shortcuts(self),
            "about": lambda: help.show_about(self),
        }
        self.commands.connect(commands)
        files.leave_lesson = self.guide.close
        files.lesson_read.connect(lambda lesson, file: self.guide.open(lesson, 0, file))
        self.guide.left.connect(self.recovery.leave)
        self.guide.changed.connect(self._offer_work)
        self.commands["present"].toggled.connect(self._offer_work)
        self.guide.changed.connect(self._follow)
        self.workbench.drawn.connect(self.lessons.show_card)
        recent = self.commands.submenus["recent"]
        recent.aboutToShow.connect(lambda: files.fill_recent(recent))
        files.fill_samples(self.commands.submenus["samples"])
        document.changed.connect(self._follow)
        document.replaced.connect(lambda: self.status.say(""))
        document.refused.connect(self._complain)
        document.said.connect(self.status.say)
        self.appearance.said.connect(self.status.say)
        document.asked.connect(self._follow_link)

    def _follow(self) -> None:
        document, experiment = self.document, self.document.experiment
        name = document.path.name if document.path else experiment.data.source or "Untitled"
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – LFD Desktop")
        if document.modified != self.isWindowModified():  # a round trip to the display
            self.setWindowModified(document.modified)
        for page, tab in self._tabs.items():
            tab.setChecked(page == experiment.page)
        self.commands["pin"].setEnabled(experiment.page == "workbench")
        for command, enabled in (
            ("undo", bool(document.work.past)),
            ("redo", bool(document.work.future)),
            ("unpin", bool(experiment.pins)),
        ):
            self.commands[command].setEnabled(enabled)
        self.commands["reveal"].setChecked(experiment.view.target)
        self._tab_bar.setVisible(self.guide.lesson is None)
        if self._stack.currentWidget() is not self.page:
            self.setFocus()  # left to Qt, it would land on a button, which keeps Space and the arrows
            self._stack.setCurrentWidget(self.page)
        for command in MOVES:
            self.commands[command].setEnabled(self.page.playhead is not None)
        self.lessons.show_card()
        if self._complaining or (experiment.page != "workbench" and self.status.text.text() == HINT):
            self._complaining = False
            self.status.say("")

    def _complain(self, refusal: Refusal) -> None:
        self._complaining = True
        self.status.say(str(refusal), "warning")

    def _follow_link(self, link: str) -> None:
        kind, _, name = link.partition(":")
        if kind == "action":
            self.commands[name].trigger()
        elif kind == "page":
            self.document.turn_to(name)
        elif kind == "lesson":
            self.lessons.start_named(name)
        elif kind == "reread":
            self.files.reread()

    def _with_measurements(self, make: Callable[[Experiment, Measurements], Experiment]) -> None:
        """Of the step that is asked for. On the workbench, that is whatever step is on screen."""
        arrived = self.player.hurry(0.09) or self.page is self.workbench
        if arrived and (measured := self.player.measured):
            self.document.edit(lambda experiment: make(experiment, measured))
        else:
            self.status.say("The workbench is still learning. Try again in a moment.")

    def _move_playhead(self, move: Callable[[Playhead], None]) -> None:
        if playhead := self.page.playhead:
            move(playhead)

    def _offer_work(self) -> None:
        """Work from a lesson's steps is offered as the lesson ends, but never in front of a class."""
        if self.guide.lesson or self.appearance.presenting:
            self.recovery.banner.hide()
        else:
            self.recovery.offer()

    def _quit(self) -> None:
        self._quitting = True
        self.close()
