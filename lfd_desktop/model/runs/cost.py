"""The one estimate of work. It sizes batches, sends work to a thread and refuses what is too long; never a result."""

from typing import NamedTuple

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

BATCH_SECONDS, BATCH_ENTRIES, BATCH_RUNS = 0.008, 300_000, 4096
_FRAME = 0.012
_OVERHEAD = 2.5e-5  # what Python adds to each step of a batch


class Cost(NamedTuple):
    """Of one fit, in seconds on an ordinary laptop."""

    longest: float  # of its steps
    total: float
    steps: int = 1
    entries: int = 0  # numbers that it holds at once
    score: float = 0.0  # of its answer, at one point
    imports: bool = False  # its first use imports scipy

    @property
    def heavy(self) -> bool:
        """Whether one step may outlast a frame."""
        return self.longest > _FRAME or self.entries > 2e6 or self.imports

    @property
    def batch(self) -> int:
        """As many runs as keep one step within a few milliseconds, and memory small."""
        return max(1, int(min(BATCH_SECONDS / (self.longest or 1e-9), BATCH_ENTRIES / (self.entries or 1), BATCH_RUNS)))

    def seconds(self, runs: float, scored: int = 0) -> float:
        """For this many fits, each then scored at so many points."""
        return runs * (self.total + scored * self.score) + -(-runs // self.batch) * self.steps * _OVERHEAD


def check_seconds(seconds: float, advice: str, path: str | None = None) -> None:
    if seconds > limits.SECONDS:
        long, limit = text.duration(seconds), text.duration(limits.SECONDS)
        raise Refusal(f"This could take about {long}, which is over the limit of {limit}. {advice}", path)
