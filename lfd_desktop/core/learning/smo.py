"""The dual of the support vector machine, and sequential minimal optimization (SMO) on it.

It works with βₙ = yₙαₙ. The constraint Σβₙ = 0 then holds as long as one β rises by as much as another falls.
"""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.learning.gram import Gram
from lfd_desktop.core.work import Work

_DAMPING = 1e5  # roundings of K, added to its diagonal so that it has an inverse
_MOST_FREE = 1200  # support vectors that Newton's method takes on at once


class Move(NamedTuple):
    """One step of SMO: βᵢ rises by `delta`, and βⱼ falls by as much."""

    i: int
    j: int
    curvature: float  # Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ
    wanted: float  # the best step if α had no bounds
    delta: float


class Dual:
    """Maximise Σα − ½‖w‖², with 0 ≤ αₙ ≤ C. Both classes must be present."""

    def __init__(self, gram: Gram, y: Floats, cost: float) -> None:
        self.gram, self.y, self.cost = gram, y, cost
        self._low, self._high = np.minimum(cost * y, 0), np.maximum(cost * y, 0)
        self._flat = max(1e-15 * float(gram.diagonal.max()), 1e-100)
        self._half_diagonal = gram.diagonal / 2
        self.start_from(np.zeros(len(y)), np.zeros(len(y)))

    def start_from(self, beta: Floats, sums: Floats) -> None:
        """`sums` is K·β."""
        self.beta, self.errors = beta, self.y - sums  # each error is the b that would put its point on the margin
        self._cannot_rise = np.where(beta < self._high, 0, -np.inf)
        self._cannot_fall = np.where(beta > self._low, 0, np.inf)
        self._look()

    def _look(self) -> None:
        """At the optimum, no point whose β can rise asks for a higher b than any whose β can fall."""
        self._i = i = int((self.errors + self._cannot_rise).argmax())
        self._asked = asked = self.errors + self._cannot_fall
        self.violation = float(self.errors[i] - asked[asked.argmin()])
        self.b = float(self.errors[i]) - self.violation / 2

    @property
    def objective(self) -> float:
        return float(self.beta @ (self.y + self.errors)) / 2

    @property
    def rounding(self) -> float:
        """How far the scores may be off."""
        return 4 * self._flat * float(np.linalg.norm(self.beta))

    def step(self) -> Move:
        """Take the worst violator, and the partner with which it gains the most (Fan, Chen and Lin's rule)."""
        i, beta, errors = self._i, self.beta, self.errors
        k_i = self.gram.row(i)
        apart = np.maximum(errors[i] - self._asked, 0)
        halves = np.maximum(self._half_diagonal - k_i + self._half_diagonal[i], self._flat)
        j = int((apart * apart / halves).argmax())
        curvature = 2 * float(halves[j])
        wanted, above, below = float(apart[j]) / curvature, self._high[i] - beta[i], beta[j] - self._low[j]
        delta = float(min(wanted, above, below))
        near = delta * (1 + 1e-12)
        beta[i] = self._high[i] if above <= near else beta[i] + delta
        beta[j] = self._low[j] if below <= near else beta[j] - delta
        errors -= delta * (k_i - self.gram.row(j))
        self._cannot_rise[i], self._cannot_fall[i] = -np.inf if above <= near else 0, 0
        self._cannot_rise[j], self._cannot_fall[j] = 0, np.inf if below <= near else 0
        self._look()
        return Move(i, j, curvature, wanted, delta)

    @property
    def free(self) -> Ints:
        return np.flatnonzero((self.beta > self._low) & (self.beta < self._high))

    def newton(self) -> Work[None]:
        """Move all the free α to their best at once. One that meets a bound stays there, and the rest go on."""
        if not 1 < len(free := self.free) <= _MOST_FREE:
            return
        x, beta, errors = self.gram.x[free], self.beta[free], self.errors[free] - self.b
        k, low, high = self.gram.kernel(x, x), self._low[free], self._high[free]
        system = np.ones((len(free) + 1,) * 2)  # the last row and column keep Σβ as it is
        system[:-1, :-1], system[-1, -1] = k + _DAMPING * self._flat * np.eye(len(free)), 0
        inverse, on = np.linalg.inv(system)[:-1, :-1].copy(), np.ones(len(free), dtype=bool)
        for _ in range(len(free) - 1):
            change = inverse @ errors
            change = np.where(on, change - change[on].mean(), 0)
            pushed = k @ change
            if not (gain := change @ errors) > 0:
                break
            best = gain / max(change @ pushed, gain * 1e-12)
            bounds = np.where(change > 0, high, low)
            room = np.divide(bounds - beta, change, out=np.full(len(free), np.inf), where=change != 0)
            length = min(room[first := int(room.argmin())], best)
            beta += length * change
            errors -= length * pushed
            if length == best or not inverse[first, first] > 0:
                break
            beta[first], on[first] = bounds[first], False
            inverse -= np.outer(inverse[first], inverse[first] / inverse[first, first])
            yield 0.0
        after, sums = self.beta.copy(), self.y - self.errors
        after[free] = beta = np.clip(beta, low, high)
        for n, moved in zip(free.tolist(), (beta - self.beta[free]).tolist(), strict=True):
            sums += moved * self.gram.row(n)
        self.start_from(after, sums)
