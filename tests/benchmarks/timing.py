"""What the benchmarks share. Each module has `measure()`, which yields a `Row` for each figure."""

import statistics
import time
from contextlib import contextmanager
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    ours: float  # seconds, unless `unit` says otherwise
    theirs: float | None = None  # the peer's or the baseline's, measured in the same run
    peer: str = ""
    goal: float | None = None  # the least that theirs / ours should be
    unit: str = "s"


def median_seconds(work, repeats=5):
    """Of `work(i)`, after one call to warm up."""
    times = []
    for i in range(repeats + 1):
        start = time.perf_counter()
        work(i)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def forked(*command):
    """Through a shell that forks, since a child's peak memory would otherwise start at this process's."""
    return ["sh", "-c", '"$@"; exit $?', "sh", *command]


def paint():
    from PySide6.QtWidgets import QApplication

    QApplication.processEvents()
    QApplication.processEvents()


@contextmanager
def window_with(changes):
    """The whole window at 1400x900, on a blank experiment with these settings, once it is at rest."""
    from PySide6.QtCore import QEvent
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from lfd_desktop.model.edits import change
    from lfd_desktop.model.settings.experiment import Experiment
    from lfd_desktop.ui.window import MainWindow

    app = QApplication.instance() or QApplication([])
    window = MainWindow(change(Experiment(), changes))
    window.resize(1400, 900)
    window.show()
    QTest.qWaitForWindowExposed(window)
    settle(window)
    yield window
    window.document.open(Experiment())
    window.close()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def settle(window):
    from lfd_desktop.ui.jobs import Job

    paint()
    while any(job.running for job in window.findChildren(Job)):
        paint()
