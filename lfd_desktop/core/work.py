"""Work in small steps: generators that yield the share that is done, and return their answer."""

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

T = TypeVar("T")
Work = Generator[float, None, T]
Watcher = Callable[[float], object]  # is told the share that is done


def as_part(start: float, width: float, work: Generator[float | None, None, T]) -> Work[T]:
    """The same work as one stretch of a longer progress bar. With no width, the bar stands still meanwhile."""
    while True:
        try:
            yield start + width * (next(work) or 0)
        except StopIteration as end:
            return end.value


def finish(work: Generator[float | None, None, T], watch: Watcher | None = None) -> T:
    """Block until the work is done."""
    while True:
        try:
            share = next(work)
        except StopIteration as end:
            return end.value
        if watch and share:
            watch(share)


def portions(total: int, at_once: int) -> Iterator[int]:
    at_once = max(at_once, 1)
    return (min(at_once, total - start) for start in range(0, total, at_once))
