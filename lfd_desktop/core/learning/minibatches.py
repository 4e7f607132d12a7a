"""The points that each step of SGD sees. Any step can be asked for at any time, so a run can be replayed."""

import numpy as np

from lfd_desktop.core.arrays import Ints
from lfd_desktop.core.data.streams import Streams

_BLOCK = 4096  # draws from one generator. Changing it changes every run


class Minibatches:
    """Step t sees `size` places of one endless list of rows: `random` draws, `cyclic`, or epochs `shuffled` anew."""

    def __init__(self, rule: str, n: int, size: int, streams: Streams, runs: int) -> None:
        self.n, self.size = n, min(size, n)
        self._rule, self._streams, self._runs = rule, streams, 1 if streams.alike else runs
        self._last: tuple[int, Ints] | None = None

    @property
    def are_whole(self) -> bool:
        """Whether each step sees every point once."""
        return self.size == self.n

    def rows(self, start: int, stop: int) -> Ints:
        """Of these steps: (B, steps, size), or (1, steps, size) where the runs see the same rows."""
        first, end = start * self.size, stop * self.size
        if self.are_whole or self._rule == "cyclic":
            return (np.arange(first, end) % self.n).reshape(1, -1, self.size)
        length = _BLOCK if self._rule == "random" else self.n
        rows = np.hstack([self._block(block) for block in range(first // length, -(-end // length))])
        return rows[:, first % length :][:, : end - first].reshape(len(rows), -1, self.size)

    def _block(self, block: int) -> Ints:
        last = self._last
        if last is None or last[0] != block:
            if self._rule == "random":
                rows = (self._streams.uniform(f"minibatch {block}", self._runs, _BLOCK) * self.n).astype(np.int64)
            else:
                rows = self._streams("epoch", block).random((1, self.n)).argsort()
            last = self._last = block, rows
        return last[1]
