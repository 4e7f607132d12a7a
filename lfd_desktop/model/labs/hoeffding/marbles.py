"""One bin: many samples of N, with how often ν misses μ by more than ε. A fixed h is such a bin too."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import UniformTarget
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.core.theory import binomial, bounds
from lfd_desktop.core.theory.summary import share_of
from lfd_desktop.core.work import Work, portions
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment

LINES = Polynomial.full(1, 2)
F = UniformTarget(Linear(LINES, np.array([[0.1, -0.5, 1.0]])))  # the target wherever this lab has one
_SAMPLES_AT_ONCE, _POINTS_AT_ONCE = 50_000, 60_000
_MOST_POINTS = 1_000_000_000


def streams_of(experiment: Experiment) -> Streams:
    return Streams(experiment.data.seed, experiment.hoeffding.draw)


def reds(streams: Streams, n: int, mu: float, samples: int) -> Iterator[Ints]:
    """The number of red marbles in each sample. More samples keep the earlier ones."""
    return binomial.draw_counts(streams(f"marbles {n}"), n, mu, portions(samples, _SAMPLES_AT_ONCE))


class Sampled(Study):
    """Keeps only how many samples had each count of red. ε is applied afterwards, so moving it draws nothing."""

    mu: float

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.n = experiment.hoeffding.n
        self.tally: Ints = np.zeros(self.n + 1, dtype=np.int64)
        self.latest: int | None = None  # red marbles in the sample on show

    def samples(self) -> Iterator[Ints]:
        raise NotImplementedError

    def grow(self) -> Work[None]:
        for red in self.samples():
            self.tally += np.bincount(red, minlength=self.n + 1)
            self.latest = int(red[-1])
            yield self.drawn / self.experiment.hoeffding.samples

    @property
    def drawn(self) -> int:
        return int(self.tally.sum())

    @property
    def epsilon(self) -> float:
        return self.experiment.bounds.epsilon

    @property
    def bad(self) -> Mask:
        return binomial.bad_counts(self.n, self.mu, self.epsilon)

    @property
    def bad_samples(self) -> int:
        return int(self.tally[self.bad].sum())

    @cached_property
    def chances(self) -> Floats:
        return np.exp(binomial.log_chances(self.n, self.mu))

    @property
    def log_exact(self) -> float:
        return binomial.log_tail(self.n, self.mu, self.epsilon)

    @property
    def log_bound(self) -> float:
        return bounds.hoeffding_log_probability(self.n, self.epsilon)

    def results(self) -> Numbers:
        drawn = self.drawn
        return {
            "mu": self.mu,
            "n": self.n,
            "epsilon": self.epsilon,
            "samples": drawn,
            "nu": None if self.latest is None else self.latest / self.n,
            "mean_nu": float(self.tally @ np.arange(self.n + 1)) / self.n / drawn if drawn else None,
            "bad_samples": self.bad_samples,
            "measured": self.bad_samples / drawn if drawn else None,
            "exact": math.exp(self.log_exact),
            "hoeffding": math.exp(self.log_bound),
        }


class Bin(Sampled):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.mu = experiment.hoeffding.mu

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings = experiment.hoeffding
        return streams_of(experiment), settings.mu, settings.n, settings.samples

    def samples(self) -> Iterator[Ints]:
        return reds(streams_of(self.experiment), self.n, self.mu, self.experiment.hoeffding.samples)

    def marbles(self, most: int) -> Mask:
        """The first marbles of the latest sample: given their number, the red ones are equally likely anywhere."""
        rng = streams_of(self.experiment)(f"order of sample {self.drawn}")
        return rng.permutation(self.n)[:most] < (self.latest or 0)


class BinSizes(Bin):
    """The same bin at sample sizes from 1 up, as far as the bound is worth plotting."""

    FLOOR = 1e-7
    EXPECTED = 5  # bad samples; with fewer to expect, a measured share is mostly luck

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        reach = math.ceil(math.log(2 / self.FLOOR) / (2 * self.epsilon**2))
        self.largest = max(min(reach, limits.ROWS), self.n, 20)
        self.exact: dict[int, float] = {}
        self.measured: dict[int, float] = {}

    @staticmethod
    def key(experiment: Experiment) -> object:
        return Bin.key(experiment), experiment.bounds.epsilon

    def grow(self) -> Work[None]:
        streams, samples = streams_of(self.experiment), self.experiment.hoeffding.samples
        for _ in super().grow():
            yield 0
        self.measured[self.n] = self.bad_samples / samples
        sampled = self._sizes(20)
        sizes = sorted(self._sizes(160) | sampled | {self.n})
        for done, n in enumerate(sizes):
            self.exact[n] = math.exp(binomial.log_tail(n, self.mu, self.epsilon))
            if n in sampled and n != self.n and self.exact[n] * samples >= self.EXPECTED:
                bad, found = binomial.bad_counts(n, self.mu, self.epsilon), 0
                for red in reds(streams, n, self.mu, samples):
                    found += int(bad[red].sum())
                    yield done / len(sizes)
                self.measured[n] = found / samples
            yield done / len(sizes)

    @property
    def n_needed(self) -> int:
        """Where the bound falls to δ."""
        return bounds.hoeffding_size(self.epsilon, self.experiment.bounds.delta)

    @property
    def n_for_one(self) -> int:
        """Where the bound falls to 1, and begins to say something."""
        return bounds.hoeffding_size(self.epsilon, 1)

    def results(self) -> Numbers:
        return super().results() | {"n_for_one": self.n_for_one, "n_needed": self.n_needed}

    def _sizes(self, count: int) -> set[int]:
        return set(np.geomspace(1, self.largest, count).round().astype(int).tolist())


class Fixed(Sampled):
    """Points are really drawn and labelled here, so that their agreement with the binomial is a finding."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        settings = experiment.hoeffding
        limits.within(settings.n * settings.samples, _MOST_POINTS, "points (N times the samples)", "hoeffding.samples")
        angle = math.radians(settings.angle)
        self.h = Linear(LINES, np.array([[-settings.offset, math.cos(angle), math.sin(angle)]]))
        self.mu = round(float(e_out(F, 0, self.h)[0]), 12)  # so that a round area is exactly round
        self.x: Floats = np.empty((0, 2))
        self.wrong: Mask = np.empty(0, dtype=bool)

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings = experiment.hoeffding
        return streams_of(experiment), settings.angle, settings.offset, settings.n, settings.samples

    def samples(self) -> Iterator[Ints]:
        rng, w = streams_of(self.experiment)("inputs"), np.array([F.f.numbers(), self.h.numbers()])
        for size in portions(self.experiment.hoeffding.samples, _POINTS_AT_ONCE // self.n):
            x = rng.uniform(-1, 1, (size * self.n, 2))
            f_plus, h_plus = w[:, 1:] @ x.T > -w[:, :1]
            wrong = (f_plus != h_plus).reshape(size, self.n)
            if not len(self.x):
                self.x, self.wrong = x[: self.n].copy(), wrong[0].copy()
            yield wrong.sum(axis=1)

    def results(self) -> Numbers:
        """The sample on show is the first, which holds still while h is dragged."""
        e_in = share_of(self.wrong)
        return super().results() | {"nu": e_in, "e_in": e_in, "e_out": self.mu}
