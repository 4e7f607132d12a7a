"""Votes: G(x) = Σ α_m·g_m(x), or its sign."""

from collections.abc import Callable

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.geometry.boxes import Boxes, stacked
from lfd_desktop.core.learning.losses import sign
from lfd_desktop.core.models.hypotheses import Hypotheses, Several, joined

_REMEMBERED = 8  # samples and grids
_MOST_BOXES = 300_000  # more would hold up a frame


def answers(s: Floats, is_regression: bool) -> Floats:
    """g(x) from its score. A classifier whose score is 0, or undefined, abstains."""
    return s if is_regression else sign(s).astype(float)


class Members:
    """Single hypotheses, to which more may be added. The last sums are kept, so one more member costs only one."""

    def __init__(self, each: list[Hypotheses], is_regression: bool) -> None:
        self.each, self.is_regression = list[Hypotheses](), is_regression
        self.has_jumps, self.effort, self.transforms = not is_regression, 0.0, dict[Features, None]()
        self._sums: dict[object, tuple[Floats, Floats]] = {}  # by place: the α, and Σ α_m·g_m there
        self._boxes: tuple[Boxes | None, Ints] = None, np.empty(0, dtype=np.int64)  # and how many each member has
        self.add(each)

    def add(self, more: list[Hypotheses]) -> None:
        self.has_jumps |= any(g.has_jumps for g in more)
        self.effort = max([self.effort, *(g.effort for g in more)])
        self.transforms = self.transforms | dict.fromkeys(Several(more).transforms)
        self.each += more

    def boxes(self, alphas: Floats) -> Boxes | None:
        """Of Σ α_m·g_m, if every member has them and they are not too many."""
        known, counts = self._boxes
        if len(counts) < len(alphas):
            parts, room = [], _MOST_BOXES - counts.sum()
            for g in self.each[len(counts) :]:
                if (own := self._answers_of(g)) is None or (room := room - len(own.values)) < 0:
                    break
                parts.append(own)
            if parts:
                counts = np.r_[counts, [len(each.values) for each in parts]]
                known = stacked([known, *parts] if known else parts)
                self._boxes = known, counts
        if known is None or not 0 < len(alphas) <= len(counts):
            return None
        weights = alphas.repeat(counts[: len(alphas)])
        low, high, values = (each[: len(weights)] for each in (known.low, known.high, known.values))
        return Boxes(low, high, weights * values, overlap=True)

    def _answers_of(self, g: Hypotheses) -> Boxes | None:
        boxes = g.boxes
        return boxes.signs() if boxes and not self.is_regression else boxes

    @np.errstate(all="ignore")
    def total(
        self, alphas: Floats, place: object, shape: tuple[int, ...], ask: Callable[[Hypotheses], Floats]
    ) -> Floats:
        """Σ α_m·g_m at a sample or a grid, where `ask` gives a member's scores."""
        before, total = self._sums.get(place) or (np.empty(0), np.zeros(shape))
        change = np.zeros(max(len(alphas), len(before)))
        change[: len(alphas)] = alphas
        change[: len(before)] -= before
        if (change < 0).any() and (self.is_regression or np.count_nonzero(change) > len(alphas)):
            change, total = alphas, np.zeros(shape)  # whole votes can be taken back exactly, and real numbers cannot
        for m in np.flatnonzero(change):
            total = total + change[m] * answers(ask(self.each[m]), self.is_regression)
        if place is not None:
            others = [item for item in self._sums.items() if item[0] != place]
            self._sums = dict([*others[1 - _REMEMBERED :], (place, (alphas, total))])
        return total


class Vote(Hypotheses):
    """Of the first members, one for each α. A classifier's score runs from −1 to +1, which it is where all agree."""

    def __init__(self, members: Members, alphas: Floats, divisor: float | None = None) -> None:
        """By default the sum is divided by Σα."""
        self.members, self.alphas = members, alphas
        self.divisor = divisor or float(alphas.sum()) or 1.0
        self.has_jumps = members.has_jumps

    @property
    def voters(self) -> list[Hypotheses]:
        return self.members.each[: len(self.alphas)]

    def scores(self, x: Floats) -> Floats:
        sample = Sample(x[None], np.zeros((1, len(x))))  # so that members with one Φ compute it once
        return self.members.total(self.alphas, None, (1, len(x)), lambda g: g.on(sample)) / self.divisor

    def numbers(self) -> Floats:
        """M, the divisor, each α, each member's count of numbers, and then those numbers."""
        parts = [g.numbers() for g in self.voters]
        return np.concatenate([[len(parts), self.divisor], self.alphas, list(map(len, parts)), *parts])

    def on(self, sample: Sample) -> Floats:
        return self.members.total(self.alphas, sample, (1, sample.n), lambda g: g.on(sample)) / self.divisor

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        grid, shape = (x1.tobytes(), x2.tobytes()), (len(x2), len(x1))
        return self.members.total(self.alphas, grid, shape, lambda g: g.on_grid(x1, x2)) / self.divisor

    @property
    def transforms(self) -> tuple[Features, ...]:
        return tuple(self.members.transforms)

    @property
    def effort(self) -> float:
        return len(self.alphas) * (self.members.effort + 2e-9)

    @property
    def weights(self) -> Floats | None:
        """An average of linear models on the same features is one of them."""
        w = joined(self.voters).weights if self.members.is_regression else None
        return None if w is None else self.alphas[None] @ w / self.divisor

    @property
    def boxes(self) -> Boxes | None:
        boxes = self.members.boxes(self.alphas)
        return boxes and boxes._replace(divisor=self.divisor)

    @property
    def is_blank(self) -> bool:
        return not self.alphas.any()


def linear_alphas(g: Floats, y: Floats) -> Floats:
    """The α ≥ 0 that minimises Σₙ (Σ_m α_m·g_m(xₙ) − yₙ)². (K, M), (K,) → (M,)."""
    from scipy.optimize import nnls  # slow to import

    sizes = np.maximum(np.abs(g).max(axis=0), 1e-300)
    alphas = nnls(g / sizes, y, maxiter=1000)[0]
    # On a binary grid, equal weights cancel exactly: a tie stays a tie, and rounding casts no vote.
    grain = 2.0 ** (np.frexp(alphas.max())[1] - 40)
    return np.round(alphas / grain) * grain / sizes
