"""What opening a file gives."""

from typing import Any, NamedTuple

from lfd_desktop.model.lessons.lesson import Lesson
from lfd_desktop.model.report import Report
from lfd_desktop.model.settings.experiment import Experiment


class Imported(NamedTuple):
    experiment: Experiment
    how: str  # a line that says how the table was read
    warning: str  # the rows that were left out, if any
    lesson: Lesson | None = None  # whose first step the experiment is

    def json_of(self, report: Report) -> dict[str, Any]:
        """The report's values, with what there is to say about the reading."""
        notes = [*filter(None, [self.warning]), *report.values["notes"]]
        return {**report.values, "notes": notes, "read_as": self.how or None}
