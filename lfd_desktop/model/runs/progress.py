"""Work in small steps: generators that yield the share that is done, and return their answer."""

from collections.abc import Generator, Iterator
from typing import TypeVar

T = TypeVar("T")


def as_part(start: float, width: float, work: Generator[float | None, None, T]) -> Generator[float, None, T]:
    """The same work as one stretch of a longer progress bar."""
    while True:
        try:
            yield start + width * (next(work) or 0)
        except StopIteration as end:
            return end.value


def at_share(share: float, work: Generator[float | None, None, T]) -> Generator[float, None, T]:
    """Work that cannot tell its progress, while the bar stands at `share`."""
    return as_part(share, 0, work)


def portions(total: int, at_once: int) -> Iterator[int]:
    at_once = max(at_once, 1)
    return (min(at_once, total - start) for start in range(0, total, at_once))
