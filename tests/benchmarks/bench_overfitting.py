"""The Overfitting lab's studies beside plain loops, and how long the window goes unanswered."""

import numpy as np
from numpy.polynomial.legendre import legvander
from sklearn.linear_model import LinearRegression

from lfd_desktop.model.edits import change
from lfd_desktop.model.labs import catalogue
from lfd_desktop.model.runs import trials
from lfd_desktop.model.settings.experiment import Experiment
from tests.benchmarks.bench_repeat import longest_wait
from tests.benchmarks.timing import Row, median_seconds


def beside_a_loop(what, view, changes, places, orders):
    """Ours draws, fits and finds E_out. The loop only fits, to samples of the same sizes."""
    experiment = change(Experiment(), changes)
    study = catalogue.STUDIES["overfitting"][view](experiment)
    batches = [batch for setup, n in places(study) for batch in trials.batches(setup, n, study.runs)]

    def loop(_):
        for batch in batches:
            for z, y in zip(legvander(batch.sample.x[..., 0], max(orders)), batch.sample.y, strict=True):
                for order in orders:
                    LinearRegression(fit_intercept=False).fit(np.ascontiguousarray(z[:, : order + 1]), y)

    ours = median_seconds(lambda _: catalogue.STUDIES["overfitting"][view](experiment).finish(), 3)
    return Row(what, ours, median_seconds(loop, 1), "scikit-learn loop")


def measure():
    changes = {"overfitting.bias_runs": 10_000}
    yield beside_a_loop("Bias and variance, 10,000 runs", "bias", changes, lambda s: [(s.setup, s.n)], [1])
    changes = {"overfitting.map_runs": 30}
    yield beside_a_loop("Both overfitting maps, 30 runs a cell", "map", changes, lambda s: s.places, [2, 10])
    for view in ("curves", "map"):
        yield longest_wait(f"Overfitting, {view}", {"page": "overfitting", "overfitting.view": view})
    large = {"page": "overfitting", "overfitting.view": "message", "data.n": 10_000}
    yield longest_wait("Overfitting, every Q at N = 10,000", large)
