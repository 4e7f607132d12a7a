"""Which point a learner looks at next."""

import numpy as np

from lfd_desktop.core.arrays import Ints, Mask


class Picker:
    """`random` draws; `cyclic` goes round in row order; `shuffled` goes round in a shuffled order."""

    def __init__(self, rule: str, n: int, rng: np.random.Generator) -> None:
        self._rule, self._rng = rule, rng
        self._places = np.arange(n)
        self._order = rng.permutation(n) if rule == "shuffled" else self._places
        self._place_of = np.append(np.argsort(self._order), -1)  # row −1, "none yet", comes before the first

    def mistake(self, wrong: Mask, mistakes: Ints, last: Ints) -> Ints:
        """For each run, one of its mistakes: any of them, or the first after the row it corrected last."""
        if self._rule == "random":
            rows = wrong.ravel().nonzero()[0]
            if not len(rows):
                return mistakes
            chosen = mistakes.cumsum() - 1 - (self._rng.random(len(wrong)) * mistakes).astype(np.int64)
            return rows[chosen] % wrong.shape[1]
        if self._rule == "shuffled":
            wrong = wrong[:, self._order]
        later = wrong & (self._places > self._place_of[last, None])
        return self._order[np.where(later.any(axis=1), later.argmax(axis=1), wrong.argmax(axis=1))]

    def example(self, t: int, runs: int) -> Ints:
        """For each run, the row that SGD sees at step t. `shuffled` deals a new order for each epoch."""
        n = len(self._order)
        if self._rule == "random":
            return (self._rng.random(runs) * n).astype(np.int64)
        if self._rule == "shuffled" and t and t % n == 0:
            self._order = self._rng.permutation(n)
        return np.full(runs, self._order[t % n])
