"""The Hoeffding lab's simulations beside plain numpy loops, and the longest that one of them holds the window."""

import time
from itertools import pairwise

import numpy as np

from lfd_desktop.model.edits import change
from lfd_desktop.model.labs.catalogue import study_type
from lfd_desktop.model.settings.experiment import Experiment
from tests.benchmarks.timing import Row, median_seconds, paint, window_with

LARGE = {
    "bin": {"n": 10_000, "samples": 1_000_000},
    "sizes": {"n": 10_000, "samples": 1_000_000},
    "fixed": {"n": 10_000, "samples": 3000},
    "coins": {"coins": 10_000, "flips": 1000, "games": 300},
    "lines": {"lines": 10_000, "points": 10_000, "runs": 3},
}


def changes(view, settings):
    return {"page": "hoeffding"} | {f"hoeffding.{name}": value for name, value in (settings | {"view": view}).items()}


def study(view, **settings):
    experiment = change(Experiment(), changes(view, settings))
    return median_seconds(lambda _: study_type(experiment)(experiment).finish().numbers(), 3)


def coin_loop(seed):
    rng = np.random.default_rng(seed)
    return np.mean([rng.binomial(10, 0.5, 1000).min() for _ in range(10_000)])


def longest_wait(view):
    """Between two turns of the event loop, from a change of the settings until the study is made."""
    with window_with(changes(view, {})) as window:
        times = [time.perf_counter()]
        window.document.set(changes(view, LARGE[view]))
        while len(times) < 3 or not window.page.view.finished:
            times.append(time.perf_counter())
            paint()
        return max(after - before for before, after in pairwise(times))


def measure():
    ours = study("coins", coins=1000, flips=10, games=10_000)
    yield Row("10,000 games of 1,000 coins", ours, median_seconds(coin_loop, 3), "numpy loop")
    yield Row("A million samples from the bin", study("bin", samples=1_000_000))
    yield Row("1,000 runs of the best of 1,000 lines", study("lines", lines=1000))
    for view in LARGE:
        yield Row(f"Longest wait for input, {view} at its large setting", longest_wait(view), 0.1, "the limit", 1)
