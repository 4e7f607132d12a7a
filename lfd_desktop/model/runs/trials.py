"""Trials: fresh samples from the data's target, a batch at a time, each fitted and measured.

    for batch in batches(setup, n, runs):
        trial = yield from fit(setup, batch)

Sample r depends on the data's settings and r alone, so any two models meet the same samples.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES, are_lines
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import Target, UniformTarget, draw
from lfd_desktop.core.learning.learner import Fit
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.families import family_of
from lfd_desktop.model.runs import measuring
from lfd_desktop.model.runs.cost import BATCH_ENTRIES, check_seconds
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import resampled, target_of, targets_of
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data, Setup, validation_share

FINE_FROM = 2000  # points; the gap is then so small that E_out needs the workbench's own quadrature


class Batch(NamedTuple):
    target: Target  # one for all the runs, or an f for each
    sample: Sample
    streams: Streams


class Trial(NamedTuple):
    """The answers of a batch, with a row for each run."""

    fit: Fit
    train: Sample
    e_in: Floats
    e_val: Floats | None
    e_out: Floats


def known_target(data: Data) -> Target:
    target = target_of(data)
    if target is None:
        raise Refusal(
            "Fresh samples and E_out both come from the target f, and the f behind these points is unknown.",
            "data.target",
        )
    return target


def is_random(data: Data) -> bool:
    """Whether each run can have an f of its own."""
    target = targets_of(data, Streams(0), 2) if data.known and not data.boundary else None
    return isinstance(target, UniformTarget) and len(target.f) > 1


def without_points(setup: Setup) -> Setup:
    """What trials depend on, for a study's key: moving a point on the canvas changes none of them."""
    return put(setup, {"data.points": Points.none(), "data.test": None})


def held_out(data: Data) -> int:
    """The K of the N points in a fresh sample that the workbench would keep for validation."""
    return int(resampled(data).points.held.sum()) if validation_share(data.validate, 1) else 0


def seconds(setup: Setup, n: int, runs: float) -> float:
    """For so many trials on n points. Refuses if a single one is past a limit."""
    if n < 1:
        raise Refusal("There are no points to train on. Raise N.", "data.n")
    family = family_of(setup)
    family.check(n)
    return family.cost(n).seconds(runs, n + measuring.COARSE_NODES) + 2e-8 * runs * n


def check_work(total: float, path: str) -> None:
    check_seconds(total, "Lower the runs, N or the steps.", path)


def is_heavy(setup: Setup, n: int) -> bool:
    cost = family_of(setup).cost(n)
    return cost.heavy or cost.score * measuring.COARSE_NODES > 0.005 or _labelling(setup.data, n) > 3


def batches(
    setup: Setup, n: int, runs: int, fresh_targets: bool = False, series: int = 0, growth: int = 16, most: int = 0
) -> Iterator[Batch]:
    """Samples of n points. The first batch is small, to be seen soon, and each is `growth` times the one before.

    Another `series` gives independent samples. `fresh_targets` gives each run its own f, where f is random.
    """
    data, family, first = setup.data, family_of(setup), 0
    most = max(min(most or family.cost(n).batch, int(1 / _labelling(data, n))), 1)
    target, size = known_target(data), min(max(most // 16, 1), 4 * growth)
    while first < runs:
        streams, size = Streams(data.seed, (data.sample + 1) * 2**20 + series, first), min(size, most, runs - first)
        own = targets_of(data, streams, size) if fresh_targets and not data.boundary else target
        with np.errstate(all="ignore"):
            x, y = draw(own, streams, size, n, data.noise)
        if not (np.abs(y) <= limits.VALUE).all():
            raise Refusal("The target is undefined or too large at a fresh point. Choose another.", "data.target")
        family.check_inputs(x.reshape(-1, x.shape[-1]))
        yield Batch(own, Sample(x, y), streams)
        first, size = first + size, size * growth


def in_turns(series: Sequence[Iterator[Batch]], runs: int) -> Iterator[tuple[int, Batch, float, float]]:
    """Batches of several series of `runs` runs, in rounds that double, so that all of them sharpen together.

    Each comes with the place of its series, and with the start and the width of its stretch of the progress bar.
    """
    counts, done, total = [0] * len(series), 0, runs * len(series)
    for doubling in range(runs.bit_length() + 1):
        for i, each in enumerate(series):
            while counts[i] < min(2**doubling, runs):
                batch = next(each)
                yield i, batch, done / total, batch.sample.runs / total
                counts[i], done = counts[i] + batch.sample.runs, done + batch.sample.runs


def fit(setup: Setup, batch: Batch, held: int = 0) -> Work[Trial]:
    """Train on all but the last `held` points of each sample."""
    yield 0.0
    fitted = yield from as_part(0, 0.8, family_of(setup).algorithm.fit(batch.sample.split(held)[0], batch.streams))
    e_out = yield from as_part(0.8, 0.2, true_errors(setup.data, batch, fitted.g))
    return measured(setup.data, batch, fitted, e_out, held)


def measured(data: Data, batch: Batch, fitted: Fit, e_out: Floats, held: int) -> Trial:
    train, validation = batch.sample.split(held)
    e_val = measuring.errors(fitted.g, validation, data.is_regression) if held else None
    return Trial(fitted, train, measuring.errors(fitted.g, train, data.is_regression), e_val, e_out)


def true_errors(data: Data, batch: Batch, g: Hypotheses) -> Work[Floats]:
    """Of one hypothesis for each run of the batch; or of any number, if the runs share their f."""
    return measuring.true_errors(data, g, NODES * (batch.sample.n >= FINE_FROM), batch.target)


def is_estimated(setup: Setup, n: int) -> bool:
    """Whether E_out of fits to n points is less exact than on the workbench."""
    family, target = family_of(setup), known_target(setup.data)
    exact = family.linear and (setup.data.is_regression or are_lines(target, family.untrained()))
    return n < FINE_FROM and not exact


def _labelling(data: Data, n: int) -> float:
    """The part of a batch that labelling one sample takes up."""
    target = known_target(data)
    if not isinstance(target, UniformTarget):
        return 3 * n / BATCH_ENTRIES
    return n * (50 if target.f.weights is None else target.f.weights.shape[-1]) / BATCH_ENTRIES
