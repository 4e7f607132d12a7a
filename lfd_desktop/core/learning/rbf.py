"""RBF networks: Lloyd's algorithm places the centres, and a linear learner then weighs their bumps."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.sample import Sample, ZSample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import Algorithm, Fit, Frame, Steps, without_frames
from lfd_desktop.core.learning.training import Training
from lfd_desktop.core.learning.updates import Recipe
from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.core.models.kernels import Bumps, Gaussian, squared_distances
from lfd_desktop.core.work import Work, as_part

ITERATIONS, _ATTEMPTS = 300, 20
_AT_ONCE = 100_000  # distances


class Clustering(NamedTuple):
    centres: Floats  # in the data's units
    sizes: Ints  # of the clusters
    error: float  # the mean squared distance from a point to its nearest centre


@dataclass(slots=True)
class RbfFrame(Frame):
    """All the frames of a run share its two lists."""

    clusterings: list[Clustering] = field(default_factory=list)  # at each of Lloyd's iterations
    top: list[Frame] = field(default_factory=list)  # the linear learner's own, from the last iteration on


def nearest_centre(u: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """For each point, its cluster and the squared distance. Equal distances go to the earlier centre."""
    clusters, least, step = [], [], 1 + _AT_ONCE // len(centres)
    for n in range(0, len(u), step):
        distances = squared_distances(u[n : n + step], centres)
        clusters.append(distances.argmin(axis=1))
        least.append(distances[np.arange(len(distances)), clusters[-1]])
    return np.concatenate(clusters), np.concatenate(least)


def lloyd(kernel: Gaussian, x: Floats, k: int, draw: Callable[[int], Floats]) -> Work[list[Clustering]]:
    """From k distinct points, or from all if there are fewer. `draw(attempt)` is a random number for each point.

    It starts again if a cluster empties. In the last attempt, such a centre stays where it is.
    """
    u = kernel.seen(x)
    for attempt in range(_ATTEMPTS):
        order = np.argsort(draw(attempt))
        firsts = np.sort(np.unique(u[order[:k]], axis=0, return_index=True)[1])
        if len(firsts) < k:
            firsts = np.sort(np.unique(u[order], axis=0, return_index=True)[1])[:k]
        centres, steps = x[order[firsts]], list[Clustering]()
        while True:
            clusters, distances = nearest_centre(u, kernel.seen(centres))
            sizes = np.bincount(clusters, minlength=len(centres))
            steps.append(Clustering(centres, sizes, float(distances.mean())))
            if not sizes.all() and attempt < _ATTEMPTS - 1:
                break
            sums = np.column_stack([np.bincount(clusters, column, len(centres)) for column in x.T])
            means = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)
            if len(steps) > ITERATIONS or np.array_equal(means, centres):
                return steps
            centres = means
            yield 0.0
    raise AssertionError("The last attempt always returns.")


class RbfLearning(Algorithm):
    """g is 0 while the centres move. Their last place is also step 0 of the linear learner."""

    def __init__(self, kernel: Gaussian, k: int, recipe: Recipe) -> None:
        self.kernel, self.k, self.recipe = kernel, k, recipe
        self.limit = 30 + Training(Bumps(kernel, np.empty((0, 0))), recipe).limit

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        draws = cache(lambda attempt: streams.uniform(f"centres {attempt}", sample.runs, sample.n))
        found = []
        for run, x in enumerate(sample.x):
            work = lloyd(self.kernel, x, self.k, lambda attempt, run=run: draws(attempt)[run])  # type: ignore[misc]
            found.append((yield from as_part(0.3 * run / sample.runs, 0, work)))
        bumps = [Bumps(self.kernel, steps[-1].centres) for steps in found]
        z = np.zeros((sample.runs, min(self.k, sample.n) + 1, sample.n)).swapaxes(1, 2)
        for run, features in enumerate(bumps):  # a run with fewer centres keeps some columns of 0
            z[run, :, : len(features.names)] = features(sample.x[run])
        z = z[..., : max(len(features.names) for features in bumps)]
        steps = Training(bumps[0], self.recipe).steps_in_z(ZSample(z, sample.y), streams)
        fit = yield from (self._shown(steps, bumps[0], found[0]) if sample.runs == 1 else without_frames(steps))
        g = joined([features.weighted(h.numbers()) for features, h in zip(bumps, fit.g.each(), strict=True)])
        return Fit(g, fit.steps + np.array([len(each) - 1 for each in found], dtype=np.int64), fit.stopped, fit.eta)

    def _shown(self, steps: Steps, bumps: Bumps, clusterings: list[Clustering]) -> Steps:
        top: list[Frame] = []
        network = cache(lambda h: h and bumps.weighted(h.numbers()))
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                return end.value
            assert isinstance(step, Frame)
            top.append(step)
            for clustering in clusterings[:-1] if len(top) == 1 else ():
                blank: Hypotheses = Bumps(self.kernel, clustering.centres).weighted(np.zeros(len(bumps.names)))
                yield RbfFrame(blank, 0.3, step.current and blank, None, step.eta, clusterings, top)
            share = 0.3 + 0.7 * step.share
            yield RbfFrame(network(step.g), share, network(step.current), step.picked, step.eta, clusterings, top)
