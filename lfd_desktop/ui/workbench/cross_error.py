"""E_cv of the workbench's run, made in the background when it is asked for."""

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.validation.cross import CrossValidation
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.widgets.cards import follow_link
from lfd_desktop.ui.widgets.labels import Text
from lfd_desktop.ui.widgets.markup import Verbatim


class CrossError(Text):
    def __init__(self, document: Document) -> None:
        super().__init__("", "e_cv", "small")
        self.setObjectName("e_cv")
        self.linkActivated.connect(lambda link: follow_link(document, link))
        self._job = Job(self)
        self._key: object = None
        self._study: CrossValidation | None = None
        self._job.progressed.connect(self._show)
        self._job.refused.connect(self._refuse)
        self._job.failed.connect(lambda: self._refuse(Refusal("E_cv could not be found.")))

    def follow(self, experiment: Experiment) -> None:
        key = experiment.view.cross and (experiment.setup, experiment.validation.folds)
        if key == self._key:
            return
        self._key = key
        self._job.cancel()
        if key:
            try:
                self._study = CrossValidation(experiment)
            except Refusal as refusal:
                self._refuse(refusal)
                return
            self._job.start(self._study.grow(), self._study.heavy, now=0.01)
            self._show()

    def _refuse(self, refusal: Refusal) -> None:
        self._study = None
        self.say(Verbatim(refusal), "warning")

    def _show(self) -> None:
        if self._job.running:
            self.say(f"E_cv … {self._job.time_left}", "e_cv")
        elif study := self._study:
            found, remarks = study.results(), " ".join(study.remarks())
            n = len(study.rows)
            if found["folds"] < n and study.family and study.family.has_loo_bound:  # type: ignore[operator]
                remarks = f"[Leave one out](set:validation.folds={n}) {remarks}"
            self.say(f"E_cv **{text.error(found['e_cv'])}** ({found['folds']:,} folds) {remarks}", "e_cv")
