"""Long work without a frozen window: a generator that a timer pulls for a few milliseconds at a time."""

import gc
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

T = TypeVar("T")
SLICE = 0.012
_BETWEEN_REPORTS = 0.06
_workers = ThreadPoolExecutor(2)
_on_workers: set["Future[bool]"] = set()


class Job(QObject):
    """Runs one generator at a time. Starting another, or cancelling, drops the old one.

    `heavy` work, whose single steps outlast a frame, is pulled on a thread. It must not touch Qt.
    """

    progressed = Signal()  # now and then, and at the end
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._work: Iterator[object] | None = None
        self._heavy = False
        self._slice: tuple[Iterator[object], Future[bool]] | None = None
        self._reported = 0.0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

    @property
    def running(self) -> bool:
        return self._work is not None

    def start(
        self, work: Iterator[object], heavy: bool = False, now: float = 0, until: Callable[[], bool] = lambda: False
    ) -> None:
        """Work for `now` seconds at once, or `until` enough is done. That part sends no signals."""
        self._work, self._heavy, self._reported = work, heavy, time.perf_counter()
        self._timer.start(5 if heavy else 0)
        if now:
            self.hurry(now, until)

    def hurry(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        work = self._work
        if work is None or until():
            return
        try:
            ended = self._pull_on_thread(work, seconds) if self._heavy else _pull(work, seconds, until)
        except BaseException:
            self.cancel()
            raise
        if ended and work is self._work:
            self.cancel()

    def finish(self) -> None:
        """Block until the work is done."""
        while self.running:
            self.hurry(0.05)

    def cancel(self) -> None:
        self._work = None
        if self._slice is None:
            self._timer.stop()

    def _tick(self) -> None:
        if self._slice and self._slice[0] is not self._work and self._slice[1].done():
            self._collect()
        if self._work is None:
            self.cancel()
            return
        self.hurry(0 if self._heavy else SLICE)
        ended = not self.running
        if ended or time.perf_counter() - self._reported > _BETWEEN_REPORTS:
            self.progressed.emit()
            self._reported = time.perf_counter()
        if ended and not self.running:
            self.finished.emit()

    def _pull_on_thread(self, work: Iterator[object], patience: float) -> bool:
        if self._slice and self._slice[1].done() and self._slice[0] is not work:
            self._collect()
        if self._slice is None:
            gc.disable()  # a collection on the worker could destroy a Qt object there
            self._slice = work, _workers.submit(_pull, work, 0.05, lambda: False)
            _on_workers.add(self._slice[1])
        if self._slice[0] is not work or not wait([self._slice[1]], patience).done:
            return False
        return self._collect().result()

    def _collect(self) -> "Future[bool]":
        assert self._slice
        future, self._slice = self._slice[1], None
        _on_workers.difference_update([other for other in _on_workers if other.done()])
        if not _on_workers:
            gc.enable()
        return future


def keeping(work: Generator[object, None, T], answers: list[T]) -> Iterator[object]:
    """The same work, with what it returns appended to `answers`."""
    answers.append((yield from work))


def _pull(work: Iterator[object], seconds: float, until: Callable[[], bool]) -> bool:
    """Whether the work came to its end."""
    deadline = time.perf_counter() + seconds
    return not any(time.perf_counter() > deadline or until() for _ in work)
