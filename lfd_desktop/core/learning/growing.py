"""Growing decision trees by C&RT: every node at one depth is split at once, in all the runs of a batch.

For labels ±1 the Gini index is half their variance, so both tasks seek the split that leaves the least squared error.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import CONVERGED, Algorithm, Fit, Frame, Steps
from lfd_desktop.core.models.hypotheses import joined
from lfd_desktop.core.models.trees import LEAF, Nodes, Tree, midpoints

_TIE, _NOTHING = 1e-9, 1e-22  # gains that differ by this share, or by this much, are equal


class _Level(NamedTuple):
    """The nodes at one depth."""

    run: Ints
    i: Ints
    theta: Floats
    mean: Floats  # of y


class Growing(Algorithm):
    """Step t is the tree after t splits. A leaf answers its mean y, or its majority: −1 if there is none."""

    def __init__(self, depth: int | None, is_regression: bool, points: int = 0) -> None:
        """The number of `points` only tells how many steps to expect."""
        self._depth, self._is_regression = depth, is_regression
        self.limit = max(min(points, points if depth is None else 2**depth) - 1, 0)

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        fit = yield from self.fit(sample, streams)
        if isinstance(g := fit.g, Tree):
            for t in range(g.splits):
                yield Frame(Tree(g.nodes, t), 1.0)
        yield Frame(g, 1.0)
        return fit

    def fit(self, sample: Sample, streams: Streams) -> Generator[float, None, Fit]:
        levels = yield from _levels(sample, self._depth)
        run, i, theta, mean = (np.concatenate(each) for each in zip(*levels, strict=True))
        answer = mean if self._is_regression else np.where(mean > 0, 1.0, -1.0)
        sizes = np.bincount(run)
        own = np.split(run.argsort(kind="stable"), sizes.cumsum()[:-1])
        g = joined([Tree(Nodes(sample.x.shape[-1], i[each], theta[each], answer[each])) for each in own])
        return Fit(g, sizes // 2, np.full(sample.runs, CONVERGED))


class BestSplit(Growing):
    """The stump of a regression: a tree of depth 1, made in one go."""

    def __init__(self) -> None:
        super().__init__(1, is_regression=True)

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        fit = yield from self.fit(sample, streams)
        yield Frame(fit.g, 1.0)
        return Fit.converged(fit.g)


def _levels(sample: Sample, depth: int | None) -> Generator[float, None, list[_Level]]:
    """Row i of `order` lists the points of one node after another, each node's sorted by input i.

    Picking out first those that go left and then those that go right keeps that so, and nothing is sorted again.
    """
    (runs, n, d), y = sample.x.shape, sample.y.ravel()
    x = np.ascontiguousarray(sample.x.transpose(2, 0, 1))
    order = (x.argsort(axis=-1) + n * np.arange(runs)[:, None]).reshape(d, -1)
    x, levels = x.reshape(d, -1), list[_Level]()
    run, sizes = np.arange(runs), np.full(runs, n)
    place = np.arange(runs)  # of each node, from left to right
    while len(sizes):
        starts, own_y = sizes.cumsum() - sizes, y[order[0]]
        lowest, highest = np.minimum.reduceat(own_y, starts), np.maximum.reduceat(own_y, starts)
        mean = np.where(lowest == highest, lowest, np.add.reduceat(own_y, starts) / sizes)
        is_open = (lowest < highest) & (len(levels) != depth)
        order, sizes = order.compress(is_open.repeat(sizes), axis=1), sizes[is_open]
        i, theta, on_left = np.full(len(run), LEAF), np.zeros(len(run)), sizes
        if len(sizes):
            centred = (y[order] - mean[is_open].repeat(sizes)) / (highest - lowest)[is_open].repeat(sizes)
            rising = x.take(order + len(y) * np.arange(d)[:, None])
            i[is_open], theta[is_open], on_left = _best_splits(rising, centred, sizes)
        in_turn, splits = place.argsort(), i != LEAF
        levels.append(_Level(run[in_turn], i[in_turn], theta[in_turn], mean[in_turn]))

        side = np.empty(len(y), dtype=np.int8)  # 0 is left, 1 right, and 2 stays in a leaf
        beyond = x.take(order[0] + len(y) * i[is_open].repeat(sizes)) > theta[is_open].repeat(sizes)
        side[order[0]] = np.where(splits[is_open].repeat(sizes), beyond, 2)
        sides, flat = side[order].ravel(), order.ravel()
        order = np.hstack([flat.compress(sides == each).reshape(d, -1) for each in range(2)])
        rank = (splits[in_turn].cumsum() - 1)[place[splits]]
        run, place = np.tile(run[splits], 2), np.concatenate([2 * rank, 2 * rank + 1])
        sizes = np.concatenate([on_left[splits[is_open]], (sizes - on_left)[splits[is_open]]])
        yield max(1 - order.shape[1] / len(y), len(levels) / (1 + depth) if depth else 0.0)
    return levels


def _best_splits(rising: Floats, centred: Floats, sizes: Ints) -> tuple[Ints, Floats, Ints]:
    """For each node: i (LEAF if its points are on one spot), θ, and how many go left.

    With y centred in the node and L its sum on the left, a split lowers the squared error by N·L²/(N_left·N_right).
    Ties go to the first input, then the lowest θ.
    """
    starts, count = sizes.cumsum() - sizes, rising.shape[1]
    on_left = np.arange(1.0, count + 1) - starts.repeat(sizes)
    on_right = sizes.repeat(sizes) - on_left
    gain = centred.cumsum(axis=1)
    gain -= (gain[:, starts] - centred[:, starts]).repeat(sizes, axis=1)  # what rounding left of the nodes before
    gain *= gain
    gain /= on_left * np.maximum(on_right, 1)
    np.putmask(gain[:, :-1], rising[:, :-1] == rising[:, 1:], -1)
    gain[:, starts + sizes - 1] = -1
    by_input = np.maximum.reduceat(gain, starts, axis=1)
    best = by_input.max(axis=0)
    enough = best - _TIE * np.abs(best) - _NOTHING
    i = (by_input >= enough).argmax(axis=0)
    good = np.flatnonzero(gain.take(i.repeat(sizes) * count + np.arange(count)) >= enough.repeat(sizes))
    last = good[good.searchsorted(starts)]  # of the points that go left
    return np.where(best < 0, LEAF, i), midpoints(rising[i, last], rising[i, last + 1]), last + 1 - starts
