"""What every lab shares: a row of views, a study that grows on screen, progress, Cancel, and refusals in place."""

from collections.abc import Iterator
from importlib import import_module
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.labs.study import Numbers, Study, study_type, view_of
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import faults, theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.page import LEFT_WIDTH, Page, panel
from lfd_desktop.ui.widgets.banner import Banner
from lfd_desktop.ui.widgets.cards import Column, follow_link
from lfd_desktop.ui.widgets.controls import Tabs
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.markup import Verbatim

S = TypeVar("S", bound=Study)
RIGHT_WIDTH = 280
_AT_ONCE = 0.02  # seconds of work before a change is drawn


class LabView(QWidget, Generic[S]):
    """One view of a lab. A subclass fills `left` with controls, `centre` with plots and `right` with figures."""

    look_for = ""  # one sentence
    drawn = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.left, self.right = Column(document, LEFT_WIDTH), Column(document, RIGHT_WIDTH)
        self.study: S | None = None
        self._key: object = None
        self._work: Iterator[None] = iter(())
        self._done: list[float | Refusal] = [1.0]
        self._cancelled, self._state = False, "done"
        self.progress = Banner("progress", bar=70)
        self._job = Job(self)
        self._job.progressed.connect(self.redraw)
        self._lay_out()

    def draw(self, study: S) -> None:
        """Called on every change of the experiment, and now and then while the study grows: perhaps before it has."""
        raise NotImplementedError

    def stack(self, *parts: tuple[QWidget, int]) -> None:
        """Fill the centre from the top, each with its share of the height."""
        for widget, stretch in parts:
            self.centre.addWidget(widget, stretch)

    def remedy(self, refusal: Refusal) -> str:
        """Links, in markup, to stand under a refusal."""
        if refusal.path != "data.target":
            return ""
        data = self.document.experiment.data
        links = [f"[Sample a known target](set:data.target={'sine' if data.is_regression else 'circle'})"]
        if data.inputs == 2 - data.is_regression and len(data.points):
            links.insert(0, "[Use this boundary as the target](action:use_as_target)")
        return "\u2003".join(links)

    @property
    def finished(self) -> bool:
        return self._done[0] == 1 or isinstance(self._done[0], Refusal)

    def finish(self) -> None:
        """Block until the study is made."""
        self._resume()
        self._job.finish()
        self.redraw()

    def refresh(self, experiment: Experiment) -> None:
        kind = study_type(experiment)
        key = kind, kind.key(experiment)
        if key != self._key:
            self._job.cancel()
            self._key, self._cancelled, self.study = key, False, None
            try:
                self.study = study = kind(experiment)  # type: ignore[assignment]
                self._done = [0.0]
                self._work = _watched(study, self._done)
            except Refusal as refusal:
                self._done = [refusal]
        if self.study:
            self.study.experiment = experiment
        if not self._cancelled:
            self._resume()
        for part in (self.left, self.right, self._tabs):
            part.refresh(experiment)
        self.redraw()

    def redraw(self) -> None:
        done = self._done[0]
        refused = isinstance(done, Refusal)
        self._stack.setCurrentIndex(int(refused))
        self.right.setVisible(not refused and not self.right.empty and self.document.shows("figures"))
        self._look_for.setVisible(not refused and self.document.only is None)
        self._look_for.say(self.look_for)
        if isinstance(done, Refusal):
            self._refusal.say(Verbatim(done))
            self._remedy.say(self.remedy(done))
        elif self.study:
            self.draw(self.study)
        self._show_progress()
        self.drawn.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        """Work waits while another page is on top."""
        if not event.spontaneous():
            self._job.cancel()

    def _resume(self) -> None:
        self._cancelled = False
        if self.study and not self.finished and not self._job.running:
            self._job.start(self._work, self.study.heavy, now=_AT_ONCE)

    def _cancel(self) -> None:
        self._cancelled = True
        self._job.cancel()
        self.redraw()

    def _go_on(self) -> None:
        self._resume()
        self.redraw()

    def _show_progress(self) -> None:
        state = "done" if self.finished else "cancelled" if self._cancelled else "working"
        if state != self._state:
            self._state = state
            choices = {"working": {"Cancel": self._cancel}, "cancelled": {"Go on": self._go_on}}
            self.progress.say("Stopped early." * (state == "cancelled"), choices=choices.get(state))
        if state == "working" and not isinstance(self._done[0], Refusal):
            self.progress.progress(self._done[0])

    def _lay_out(self) -> None:
        self._tabs = Tabs(self.document, f"{self.document.experiment.page}.view")
        self._look_for = Text("", "muted")
        self._refusal, self._remedy = Text("", "warning"), Text()
        self._refusal.setObjectName("refusal")
        self._remedy.linkActivated.connect(lambda link: follow_link(self.document, link))
        self._stack = QStackedWidget()
        self.progress.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        results, trouble, top = QWidget(), QWidget(), QWidget()
        self.centre, message, heading = QVBoxLayout(results), QVBoxLayout(trouble), QHBoxLayout(top)
        message.addStretch(2)
        for label in (self._refusal, self._remedy):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            message.addWidget(label)
        message.addStretch(3)
        message.setContentsMargins(theme.px(40), 0, theme.px(40), 0)
        heading.addWidget(self._tabs)
        heading.addWidget(self.progress, 1)
        top.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._stack.addWidget(results)
        self._stack.addWidget(trouble)
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        columns = QHBoxLayout(self)
        for layout in (columns, heading, self.centre):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(6)
        columns.addWidget(self.left)
        columns.addWidget(panel(top, self._look_for, self._stack), 1)
        columns.addWidget(self.right)


class Lab(Page):
    """Each view is built on first use."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._name = document.experiment.page
        self._types: dict[str, type[LabView[Study]]] = import_module(f"lfd_desktop.ui.labs.{self._name}").VIEWS
        faults.guard_handlers()
        assert self._types.keys() == SETTINGS[f"{self._name}.view"].choices.keys()
        self._views: dict[str, LabView[Study]] = {}
        self._stack = QStackedWidget()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._stack)
        document.changed.connect(self.follow)

    @property
    def view(self) -> LabView[Study]:
        name = view_of(self.document.experiment)
        if name not in self._views:
            self._views[name] = self._types[name](self.document)
            self._views[name].drawn.connect(self.drawn)
            self._stack.addWidget(self._views[name])
        return self._views[name]

    @property
    def left(self) -> Column:
        return self.view.left

    def numbers(self) -> Numbers | None:
        return self.view.study.numbers() if self.view.study and self.view.finished else None

    def refresh(self) -> None:
        if self.document.experiment.page == self._name:
            if self._stack.currentWidget() is not self.view and self.isAncestorOf(self.window().focusWidget() or self):
                self.window().setFocus()
            self._stack.setCurrentWidget(self.view)
            self.view.refresh(self.document.experiment)


def _watched(study: Study, done: list[float | Refusal]) -> Iterator[None]:
    try:
        for share in study.grow():
            done[0] = min(share, 0.999)
            yield
        done[0] = 1.0
    except Refusal as refusal:
        done[0] = refusal
