"""Long work without a frozen window: a generator that a timer pulls for a few milliseconds at a time."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, QTimer, Signal

from lfd_desktop.model.explain.text import time_left
from lfd_desktop.model.settings.limits import Refusal

_SLICE, _SLICE_ON_THREAD, _BETWEEN_REPORTS = 0.012, 0.05, 0.06  # seconds
_workers = ThreadPoolExecutor(2)


def timer(parent: QObject, milliseconds: int, action: Callable[[], object], once: bool = False) -> QTimer:
    """Not yet started. PySide's `interval=` keyword fails in a Turkish locale, where a capital i is not I."""
    made = QTimer(parent)
    made.setInterval(milliseconds)
    made.setSingleShot(once)
    made.timeout.connect(action)
    return made


def in_one_step(action: Callable[..., Any], *arguments: object) -> Iterator[None]:
    """A plain call as work for a job."""
    yield from ()
    return action(*arguments)


class _Work:
    """A generator, and what has come of it so far."""

    def __init__(self, steps: Iterator[object], heavy: bool) -> None:
        self._steps, self.heavy = steps, heavy
        self.share = self.seconds = 0.0
        self.end: Exception | None = None  # StopIteration, once it has returned

    def pull(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        deadline = time.perf_counter() + seconds
        try:
            while True:
                if isinstance(share := next(self._steps), float):
                    self.share = share
                if time.perf_counter() > deadline or until():
                    return
        except Exception as end:
            self.end = end


class Job(QObject):
    """Runs one generator at a time, which may yield the share that is done. It returns, is refused or fails.

    Starting another, or cancelling, drops the old one without a signal. `heavy` work, whose single steps outlast a
    frame, is pulled on a thread and must not touch Qt. No signal is sent while that thread is in the work.
    """

    progressed = Signal()  # now and then, and after the end; never from within `start` or `hurry`
    returned = Signal(object)
    refused = Signal(object)  # a Refusal
    failed = Signal()  # the exception goes to `sys.excepthook`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        _collect_garbage_on_this_thread()
        self.running = False
        self._work: _Work | None = None
        self._slice: tuple[_Work, Future[None]] | None = None  # on a thread, and perhaps of dropped work
        self._ticked = self._reported = 0.0
        self._timer = timer(self, 0, self._tick)

    @property
    def share(self) -> float:
        return self._work.share if self._work else 0.0

    @property
    def time_left(self) -> str:
        return time_left(self._work.seconds, self._work.share) if self._work else ""

    @property
    def on_thread(self) -> bool:
        """Whether another thread may be changing what the work makes."""
        return self._slice is not None and self._slice[0] is self._work and not self._slice[1].done()

    def start(self, steps: Iterator[object], heavy: bool = False, now: float = 0) -> None:
        """Work for `now` seconds at once, and the rest in the background."""
        self._work = _Work(steps, heavy)
        self.resume(now)

    def pause(self) -> None:
        self.running = False
        self._timer.stop()

    def resume(self, now: float = 0) -> None:
        if self._work:
            self.running = True
            self._ticked = self._reported = time.perf_counter()
            self._timer.start(5 if self._work.heavy else 0)
            if now:
                self.hurry(now)

    def cancel(self) -> None:
        self.pause()
        self._work = None

    def hurry(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        work = self._work
        if work is None or not self.running or until():
            return
        if not work.heavy:
            work.pull(seconds, until)
        elif not self._pulled_on_thread(work, seconds):
            return
        if work.end is not None and work is self._work:
            self.cancel()
            if isinstance(work.end, StopIteration):
                self.returned.emit(work.end.value)
            elif isinstance(work.end, Refusal):
                self.refused.emit(work.end)
            else:
                self.failed.emit()
                sys.excepthook(type(work.end), work.end, work.end.__traceback__)

    def finish(self) -> None:
        """Block until the work is done."""
        while self.running:
            self.hurry(0.05)

    def _tick(self) -> None:
        if work := self._work:
            self.hurry(0 if work.heavy else _SLICE)
            now = time.perf_counter()
            work.seconds, self._ticked = work.seconds + now - self._ticked, now
            if not self.running or (
                (not work.heavy or self._slice is None) and now - self._reported > _BETWEEN_REPORTS
            ):
                self.progressed.emit()
                self._reported = time.perf_counter()

    def _pulled_on_thread(self, work: _Work, patience: float) -> bool:
        """Whether a slice of this work has come back. One of dropped work is waited out first."""
        if self._slice and self._slice[0] is not work and wait([self._slice[1]], patience).done:
            self._slice = None
        if self._slice is None:
            self._slice = work, _workers.submit(work.pull, _SLICE_ON_THREAD)
        if self._slice[0] is not work or not wait([self._slice[1]], patience).done:
            return False
        self._slice = None
        return True


@cache
def _collect_garbage_on_this_thread() -> GarbageCollector:
    """A collection that fell on a worker could destroy a Qt object there."""
    return GarbageCollector()
