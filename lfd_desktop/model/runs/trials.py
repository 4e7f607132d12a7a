"""Trials: fresh samples from the data's target, a batch at a time, fitted by the workbench's learner.

    for batch in batches(setup, n, runs):
        fits = yield from fit(setup, batch)

The size of each batch follows from the settings alone, so the numbers never depend on timing.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.e_out import e_out, has_closed_form
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.lattice import Estimator, lattice_of
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import Target, UniformTarget, draw
from lfd_desktop.core.learning.losses import SQUARED, squared
from lfd_desktop.core.learning.training import Training, step_limit
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.model.runs.progress import at_share
from lfd_desktop.model.runs.recipe import recipe_of, subsets
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import resampled, target_of, targets_of
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data, Setup, validation_share
from lfd_desktop.model.settings.transform import check_values, features_of

WORK = 10**10  # entries of Z over all the runs of one study
FINE_FROM = 2000  # points; the gap is then so small that E_out needs the workbench's own quadrature
_BATCH_ENTRIES, _BATCH_RUNS = 300_000, 4096


class Batch(NamedTuple):
    target: Target  # one for all runs, or a row of weights for each
    x: Floats  # (B, N, d)
    y: Floats  # (B, N)
    streams: Streams


class Fits(NamedTuple):
    """The answers of a batch, with a row for each run."""

    train: Sample
    w: Floats
    e_in: Floats
    e_val: Floats | None
    e_out: Floats
    steps: Ints
    stopped: Ints  # places in `training.REASONS`
    eta: Floats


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
    target = targets_of(data, Streams(0), 2) if data.known else None
    return isinstance(target, UniformTarget) and len(target.w) > 1


def without_points(setup: Setup) -> Setup:
    """What trials depend on, for a study's key: moving a point on the canvas changes none of them."""
    return put(setup, {"data.points": Points.none(), "data.test": None})


def held_out(data: Data) -> int:
    """The K of the N points in a fresh sample that the workbench would keep for validation."""
    return int(resampled(data).points.held.sum()) if validation_share(data.validate, 1) else 0


def check_work(setup: Setup, n: int, runs: float, path: str | None = None) -> None:
    """Refuse `runs` samples of n points if one of them, or all together, is over a limit."""
    if n < 1:
        raise Refusal("There are no points to train on. Raise N.", "data.n")
    limits.within(n * _width(setup), limits.ENTRIES, "entries in Z", "model.order")
    if recipe_of(setup).at_most:
        limits.within(subsets(setup), limits.SUBSETS, "subsets to search", "learner.at_most")
    if (entries := round(runs * n * _width(setup))) > WORK:
        said = f"These runs have {entries:,} entries of Z in all, over the limit of {WORK:,}. Lower the runs or N."
        raise Refusal(said, path)


def is_heavy(setup: Setup, n: int) -> bool:
    """Whether one step of a single run may outlast a frame. Lasso's first step imports scipy."""
    return _load(setup, n) > 3 or _uses_lasso(setup)


def batch_size(setup: Setup, n: int) -> int:
    """As many runs as keep one step within a few milliseconds."""
    return max(1, min(int(1 / _load(setup, n)), _BATCH_RUNS))


def batches(
    setup: Setup, n: int, runs: int, fresh_targets: bool = False, series: int = 0, growth: int = 16
) -> Iterator[Batch]:
    """Samples of n points. The first batch is small, to be seen soon, and each is `growth` times the one before.

    Another `series` gives independent samples. `fresh_targets` gives each run its own f, where f is random.
    """
    data, most = setup.data, batch_size(setup, n)
    target, size, index = known_target(data), min(max(most // 16, 1), 4 * growth), 0
    while runs > 0:
        streams = Streams(data.seed, ((data.sample + 1) * 2**20 + series) * 2**20 + index)
        size = min(size, most, runs)
        yield _drawn(targets_of(data, streams, size) if fresh_targets else target, streams, size, n, data.noise)
        runs, size, index = runs - size, size * growth, index + 1


def in_turns(series: Sequence[Iterator[Batch]], runs: int) -> Iterator[tuple[int, Batch, float, float]]:
    """Batches of several series of `runs` runs, in rounds that double, so that all of them sharpen together.

    Each comes with the place of its series, and with the start and the width of its stretch of the progress bar.
    """
    counts, done, total = [0] * len(series), 0, runs * len(series)
    for doubling in range(runs.bit_length() + 1):
        for i, each in enumerate(series):
            while counts[i] < min(2**doubling, runs):
                batch = next(each)
                yield i, batch, done / total, len(batch.y) / total
                counts[i], done = counts[i] + len(batch.y), done + len(batch.y)


def sample_of(setup: Setup, batch: Batch) -> Sample:
    features = features_of(setup.data, setup.model)
    check_values(features, batch.x.reshape(-1, batch.x.shape[-1]))
    return Sample(features(batch.x), batch.y)


def fit(setup: Setup, batch: Batch, held: int = 0) -> Generator[float, None, Fits]:
    """Train on all but the last `held` points of each sample. Yields the share of the steps that is made."""
    train, validation = split(sample_of(setup, batch), held)
    recipe = recipe_of(setup)
    yield 0.0
    training, limit = Training(train, recipe, batch.streams), step_limit(recipe) + 1
    for frame in training:
        yield frame.t / limit
    w = training.g
    true = yield from at_share(1.0, true_errors(setup, batch, w))
    e_in, e_val = errors(setup, train, w), errors(setup, validation, w) if held else None
    return Fits(train, w, e_in, e_val, true, training.steps, training.stopped, training.eta)


def split(sample: Sample, held: int) -> tuple[Sample, Sample]:
    """The points that train, and the last `held` that validate."""
    n = sample.n - held
    return Sample(sample.z[:, :n], sample.y[:, :n]), Sample(sample.z[:, n:], sample.y[:, n:])


@np.errstate(all="ignore")
def errors(setup: Setup, sample: Sample, w: Floats) -> Floats:
    """Each run's 0/1 error on its sample, or its squared error when regressing."""
    return _defined(
        (squared(sample.scores(w), sample.y) if setup.data.is_regression else sample.wrong(w)).mean(axis=-1)
    )


@np.errstate(invalid="ignore")
def gap(more: Floats, less: Floats) -> Floats:
    """The difference of two errors; infinite where both overflowed."""
    return _defined(more - less)


def is_estimated(setup: Setup, n: int) -> bool:
    """Whether E_out of fits to n points comes from the coarse lattice."""
    return n < FINE_FROM and not has_closed_form(known_target(setup.data), features_of(setup.data, setup.model))


def true_errors(setup: Setup, batch: Batch, w: Floats) -> Generator[None, None, Floats]:
    """E_out of one w for each run of the batch; or of any number, if the runs share their f."""
    features, noise, target = features_of(setup.data, setup.model), setup.data.noise, batch.target
    if not is_estimated(setup, batch.y.shape[1]):
        at_once = len(w) if has_closed_form(target, features) else 4
        return in_parts(lambda rows: e_out(target.only(rows), noise, features, w[rows]), len(w), at_once)
    usual = known_target(setup.data)
    estimate = _estimator(usual, features)  # type: ignore[arg-type]
    own = target if isinstance(target, UniformTarget) and target is not usual else None
    return in_parts(lambda rows: estimate(w[rows], noise, own and own.only(rows)), len(w), estimate.at_once)


def in_parts(measure: Callable[[slice], Floats], rows: int, at_once: int) -> Generator[None, None, Floats]:
    """An error for each row, a few rows at a time."""
    parts = []
    for start in range(0, rows, at_once):
        yield
        with np.errstate(all="ignore"):
            parts.append(measure(slice(start, start + at_once)))
    return _defined(np.concatenate(parts))


@np.errstate(all="ignore")
def _drawn(target: Target, streams: Streams, runs: int, n: int, noise: float) -> Batch:
    x, y = draw(target, streams, runs, n, noise)
    if not (np.abs(y) <= limits.VALUE).all():
        raise Refusal("The target is undefined or too large at a fresh point. Choose another.", "data.target")
    return Batch(target, x, y, streams)


def _defined(errors: Floats) -> Floats:
    """An error that overflowed is infinite, so that the median still has its place."""
    return np.where(np.isnan(errors), np.inf, errors)


@lru_cache(3)
def _estimator(target: Target, features: Features) -> Estimator:
    return Estimator(lattice_of(target), features)


def _width(setup: Setup) -> int:
    return len(features_of(setup.data, setup.model).names)


def _uses_lasso(setup: Setup) -> bool:
    recipe = recipe_of(setup)
    return recipe.learner == "solve" and recipe.objective.l1 and recipe.objective.lam > 0


def _load(setup: Setup, n: int) -> float:
    """The part of a batch that one run takes up."""
    recipe, width = recipe_of(setup), _width(setup)
    target = target_of(setup.data)
    labelling = len(target.features.names) if isinstance(target, UniformTarget) else 1
    loads = [n * max(width, labelling, 3) / _BATCH_ENTRIES]
    if RULES[recipe.learner].has_loss or recipe.start == "ridge":
        loads.append((n + 10 * width) * width**2 / 2e7)
    if recipe.learner == "solve" and recipe.objective.loss is not SQUARED:
        loads.append(n / 30_000)  # the whole batch waits while one run halves its step
    if _uses_lasso(setup):
        loads.append(0.01)
    if recipe.at_most:
        loads.append(0.02 + subsets(setup) * width * recipe.at_most**2 / 1e6)
    return max(loads)
