"""Reading and writing files in the background, each behind a progress bar of its own in the status line."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtWidgets import QSizePolicy

from lfd_desktop.ui.document import Document
from lfd_desktop.ui.jobs import Job
from lfd_desktop.ui.widgets.banner import Banner
from lfd_desktop.ui.widgets.markup import Verbatim


class Task(Banner):
    """`then` gets what the steps return. The task deletes itself when it ends."""

    def __init__(
        self, document: Document, doing: str, steps: Iterator[object], then: Callable[[Any], object], heavy: bool
    ) -> None:
        super().__init__("task", bar=90)
        self._doing, self.job = doing, Job(self)
        self.text.setWordWrap(False)
        self.text.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.say(doing, choices={"Cancel": self.cancel})
        self.progress(None)
        for end in (self.job.returned, self.job.refused, self.job.failed):
            end.connect(self.hide)
        self.job.progressed.connect(self._follow)
        self.job.returned.connect(then)
        self.job.refused.connect(document.refused)
        self.job.start(steps, heavy)

    def cancel(self) -> None:
        self.job.cancel()
        self._follow()

    def _follow(self) -> None:
        if self.job.running:
            self.text.say(Verbatim(f"{self._doing} {self.job.time_left}"))
            self.progress(self.job.share or None)
        else:
            self.hide()
            self.deleteLater()
