"""What many runs say about one quantity."""

import math
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask


class Summary(NamedTuple):
    """None stands for what too few runs, or an infinite one, leave undefined."""

    mean: float | None = None
    se: float | None = None  # the standard error of the mean
    median: float | None = None
    sd: float | None = None

    def named(self, name: str) -> dict[str, float | None]:
        return {name: self.mean, f"{name}_se": self.se, f"{name}_median": self.median, f"{name}_sd": self.sd}


@np.errstate(all="ignore")
def summarize(values: Floats) -> Summary:
    if not len(values):
        return Summary()
    size = float(np.abs(values).max()) or 1.0  # a diverged run would overflow when squared
    sd = float((values / size).std(ddof=1)) * size if len(values) > 1 else math.nan
    found = float(values.mean()), sd / math.sqrt(len(values)), median(values), sd
    return Summary(*(value if math.isfinite(value) else None for value in found))


def median(values: Floats) -> float:
    """numpy's own imports its masked arrays, which takes longer than most reports."""
    return (_ranked(values, (len(values) - 1) // 2) + _ranked(values, len(values) // 2)) / 2


def share_of(runs: Mask) -> float | None:
    """The share of the runs of which something is true."""
    return float(runs.mean()) if len(runs) else None


def all_but(values: Floats, share: float) -> float:
    """The least value that at most this share of the runs exceed."""
    return _ranked(values, len(values) - 1 - min(math.floor(share * len(values) + 1e-9), len(values) - 1))


def _ranked(values: Floats, rank: int) -> float:
    return float(np.partition(values, rank)[rank])


class Tally:
    """A few figures of each run, by name."""

    def __init__(self, runs: int) -> None:
        self.runs, self.count = runs, 0
        self._values: dict[str, Floats] = {}

    def add(self, **figures: np.typing.NDArray[np.number] | None) -> None:
        end = self.count
        for name, values in figures.items():
            if values is not None:
                if name not in self._values:
                    self._values[name] = np.empty(self.runs)
                end = self.count + len(values)
                self._values[name][self.count : end] = values
        self.count = end

    def __getitem__(self, name: str) -> Floats:
        """Empty for a figure that these runs do not have."""
        return self._values.get(name, np.empty(0))[: self.count]


class Moments:
    """The mean and the variance of each column, over rows that arrive in batches and are not kept."""

    def __init__(self) -> None:
        self.count, self.mean, self.variance = 0, np.zeros(1), np.zeros(1)

    @np.errstate(all="ignore")
    def add(self, rows: Floats) -> None:
        new, step = len(rows) / (self.count + len(rows)), rows.mean(axis=0) - self.mean
        self.variance = (1 - new) * self.variance + new * rows.var(axis=0) + new * (1 - new) * step**2
        self.count, self.mean = self.count + len(rows), self.mean + new * step
