"""Which point a learner looks at next."""

import numpy as np

from lfd_desktop.core.arrays import Ints, Mask
from lfd_desktop.core.data.streams import Streams


class Picker:
    """`random` draws; `cyclic` goes round in row order; `shuffled` goes round in a shuffled order."""

    def __init__(self, rule: str, n: int, streams: Streams, runs: int) -> None:
        self._rule, self._draws = rule, streams.each_step("pick", runs)
        self._rng = streams("pick") if rule == "shuffled" else None
        self._places = np.arange(n)
        self._order = self._rng.permutation(n) if self._rng else self._places
        self._place_of = np.append(np.argsort(self._order), -1)  # row −1, "none yet", comes before the first

    def mistake(self, wrong: Mask, mistakes: Ints, last: Ints, runs: Ints) -> Ints:
        """For each of these runs, one of its mistakes: any of them, or the first after the row it corrected last."""
        if self._rule == "random":
            rows = wrong.ravel().nonzero()[0]
            if not len(rows):
                return mistakes
            chosen = mistakes.cumsum() - 1 - (next(self._draws)[runs] * mistakes).astype(np.int64)
            return rows[chosen] % wrong.shape[1]
        if self._rule == "shuffled":
            wrong = wrong[:, self._order]
        later = wrong & (self._places > self._place_of[last, None])
        return self._order[np.where(later.any(axis=1), later.argmax(axis=1), wrong.argmax(axis=1))]

    def example(self, t: int, runs: Ints) -> Ints:
        """For each run, the row that SGD sees at step t. `shuffled` deals a new order for each epoch."""
        n = len(self._order)
        if self._rule == "random":
            return (next(self._draws)[runs] * n).astype(np.int64)
        if self._rng and t and t % n == 0:
            self._order = self._rng.permutation(n)
        return np.full(len(runs), self._order[t % n])
