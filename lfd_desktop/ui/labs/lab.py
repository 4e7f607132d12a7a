"""What every lab shares: a row of views, a study that grows on screen, progress, Cancel, and refusals in place."""

from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from lfd_desktop.model.labs.catalogue import made, study_type
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.page import LEFT_WIDTH, panel
from lfd_desktop.ui.playhead import Playhead
from lfd_desktop.ui.widgets.banner import Banner
from lfd_desktop.ui.widgets.cards import Column, follow_link
from lfd_desktop.ui.widgets.controls import Tabs
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.transport import Transport

S = TypeVar("S", bound=Study)
RIGHT_WIDTH = 280
_AT_ONCE = 0.02  # seconds of work before a change is drawn


class Made(NamedTuple):
    """A finished study, with what it was made from."""

    key: object
    study: Study


@guarded
class LabView(QWidget, Generic[S]):
    """One view of a lab. A subclass fills `left` with controls, `centre` with plots and `right` with figures."""

    look_for = ""  # one sentence
    drawn = Signal()
    playhead: Playhead | None = None

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.left, self.right = Column(document, LEFT_WIDTH), Column(document, RIGHT_WIDTH)
        self.study: S | None = None  # the latest snapshot, as it may be shown
        self.made: Made | None = None
        self._key: tuple[type[Study], object] | None = None
        self._growing: S | None = None
        self._snapshot: S | None = None
        self._refused: Refusal | None = None
        self._cancelled, self._state = False, "done"
        self.progress = Banner("progress", bar=70)
        self._job = Job(self)
        self._job.progressed.connect(self._take_snapshot)
        self._job.returned.connect(self._keep)
        self._job.refused.connect(self._refuse)
        self._job.failed.connect(lambda: self._refuse(Refusal("Something went wrong here. Try other settings.")))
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
        if refusal.path == "learner.own":
            return "[Stop running it](action:stop_my_learner)"
        if refusal.path != "data.target":
            return ""
        data = self.document.experiment.data
        links = [f"[Sample a known target](set:data.target={'sine' if data.is_regression else 'circle'})"]
        if data.inputs == 2 - data.is_regression and len(data.points):
            links.insert(0, "[Use this boundary as the target](action:use_as_target)")
        return "\u2003".join(links)

    @property
    def finished(self) -> bool:
        return self._growing is None

    def results(self) -> Numbers | None:
        """With nothing hidden; None until the study is made."""
        done = self._snapshot if self.finished else None
        return done.shown(self.document.experiment, revealed=True).results() if done else None

    def add_transport(self, path: str, noun: str) -> Transport:
        self.playhead = Playhead(self.document, path, self)
        self.playhead.changed.connect(self.redraw)
        return Transport(self.playhead, noun)

    def finish(self) -> None:
        """Block until the study is made."""
        self._cancelled = False
        self._job.resume()
        self._job.finish()
        self.redraw()

    def refresh(self, experiment: Experiment) -> None:
        kind = study_type(experiment)
        key = kind, kind.key(experiment)
        if key != self._key:
            self._job.cancel()
            self._key, self._cancelled, self._refused, self._growing = key, False, None, None
            self._snapshot = self.made.study if self.made and self.made.key == key else self._start(kind, experiment)  # type: ignore[assignment]
        if self._growing and not (self._cancelled or self._job.running):
            self._job.resume(_AT_ONCE)
        for part in (self.left, self.right, self._tabs):
            part.refresh(experiment)
        self._take_snapshot()

    def redraw(self) -> None:
        experiment = self.document.experiment
        kind = None if experiment.page == "workbench" else study_type(experiment)
        if kind is None or self._key != (kind, kind.key(experiment)):
            return  # it has been left, or a refresh is on its way, and work that was under way has only now reported
        self.study = study = self._snapshot and self._snapshot.shown(experiment, experiment.view.target)
        veiled = study is not None and study.is_about_f and not study.revealed
        self._stack.setCurrentIndex(int(veiled or not study))
        drawn = study is not None and not veiled
        self.right.setVisible(drawn and not self.right.empty and self.document.shows("figures"))
        self._look_for.setVisible(drawn and self.document.only is None)
        self._look_for.say(self.look_for)
        self._remarks.say_or_hide(" ".join(study.remarks()) if study and drawn else "")
        if self._refused:
            self._refusal.say(Verbatim(self._refused), "warning")
            self._remedy.say(self.remedy(self._refused))
        elif veiled:
            self._refusal.say("This view is about E_out, which is hidden with the target.", "muted")
            self._remedy.say("[Reveal it](action:reveal), or press T.")
        elif study:
            self.draw(study)
        self._show_progress()
        self.drawn.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        """Work waits while another page is on top."""
        if not event.spontaneous():
            self._job.pause()

    def _start(self, kind: type[Any], experiment: Experiment) -> S | None:
        try:
            self._growing = study = made(kind, experiment)
        except Refusal as refusal:
            self._refused = refusal
            return None
        self._job.start(study.grow(), study.heavy)
        self._job.pause()
        return study.snapshot()

    def _take_snapshot(self) -> None:
        if self._growing and not self._job.on_thread:
            self._snapshot = self._growing.snapshot()
        self.redraw()

    def _keep(self) -> None:
        assert self._growing
        self.made, self._snapshot, self._growing = Made(self._key, self._growing), self._growing, None

    def _refuse(self, refusal: Refusal) -> None:
        self._refused, self._snapshot, self._growing = refusal, None, None

    def _set_cancelled(self, cancelled: bool) -> None:
        self._cancelled = cancelled
        self._job.pause() if cancelled else self._job.resume(_AT_ONCE)
        self._take_snapshot()

    def _show_progress(self) -> None:
        state = "done" if self.finished else "cancelled" if self._cancelled else "working"
        if state != self._state:
            self._state, choice = state, {"working": "Cancel", "cancelled": "Go on"}.get(state)
            choices = {choice: lambda: self._set_cancelled(state == "working")} if choice else None
            self.progress.say("Stopped early." * (state == "cancelled"), choices=choices)
        if state == "working":
            self.progress.text.say(self._job.time_left)
            self.progress.progress(self._job.share)

    def _lay_out(self) -> None:
        self._tabs = Tabs(self.document, f"{self.document.experiment.page}.view")
        self._look_for, self._remarks = Text("", "muted"), Text("", "muted", "small")
        self._remarks.setObjectName("remark")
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
        columns.addWidget(middle := panel(top, self._look_for, self._stack), 1)
        middle.layout().addWidget(self._remarks)  # type: ignore[union-attr]
        columns.addWidget(self.right)
