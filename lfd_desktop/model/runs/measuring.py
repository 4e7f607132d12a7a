"""The errors of any hypotheses, on samples and against the target. The workbench and every lab measure through here."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES, are_lines, e_out, quadrature_for
from lfd_desktop.core.data.lattice import COARSE, Estimator, lattice_of
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.targets import Target, UniformTarget
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Work
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Data

COARSE_NODES = COARSE[0]
_ROUNDING = 1e-20  # of the mean y²: a fit through every point leaves this much, which is given as 0


def sample_of(points: Points) -> Sample:
    return Sample(points.x[None], points.y[None])


def finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


@np.errstate(all="ignore")
def point_errors(scores: Floats, y: Floats, is_regression: bool) -> Floats:
    """Squared, or 0/1 as booleans."""
    return (scores - y) ** 2 if is_regression else ~(y * scores > 0)  # type: ignore[return-value]


@np.errstate(all="ignore")
def mean_errors(scores: Floats, y: Floats, is_regression: bool) -> Floats:
    """Of rows of scores, which go round the rows of y. An error that overflowed is infinite, never NaN."""
    each = point_errors(scores.reshape(-1, *y.shape), y, is_regression)
    if not is_regression:
        return each.view(np.uint8).sum(axis=-1, dtype=np.int32).ravel() / y.shape[-1]
    return _tidied(each.mean(axis=-1), np.einsum("bn,bn->b", y, y) / y.shape[-1]).ravel()


@np.errstate(all="ignore")
def errors(g: Hypotheses, sample: Sample, is_regression: bool) -> Floats:
    return mean_errors(g.on(sample), sample.y, is_regression)


def baselines(sample: Sample, is_regression: bool) -> Floats:
    """E_in of always answering the mean, or the majority class."""
    plus = (sample.y > 0).mean(axis=-1)
    return sample.y.var(axis=-1) if is_regression else np.minimum(plus, 1 - plus)


@np.errstate(invalid="ignore")
def gap(more: Floats, less: Floats) -> Floats:
    """The difference of two errors; infinite where both overflowed."""
    return np.fmin(more - less, np.inf)


def true_errors(data: Data, g: Hypotheses, nodes: int = NODES, target: Target | None = None) -> Work[Floats]:
    """E_out of each hypothesis against the data's f, or against its own f in `target`.

    With no `nodes`, a boundary's is estimated on the coarse lattice.
    """
    usual = target_of(data)
    assert usual is not None
    target = target or usual
    if nodes or data.is_regression or are_lines(target, g):
        at_once = len(g) if are_lines(target, g) else 1
        if isinstance(target, UniformTarget) and data.is_regression and g.weights is not None:
            at_once = 1 + 300_000 // len(quadrature_for(target, g, nodes).x)
        found = yield from in_parts(lambda rows: e_out(target.only(rows), data.noise, g[rows], nodes), len(g), at_once)
        return _tidied(found, np.mean(data.points.y[:100] ** 2) if len(data.points) else 1)
    estimate = _estimator(usual)

    def estimated(rows: slice) -> Floats:
        return estimate(g[rows], data.noise, None if target is usual else target.only(rows).f)  # type: ignore[union-attr]

    return (yield from in_parts(estimated, len(g), lattice_rows(g)))


def lattice_rows(g: Hypotheses) -> int:
    """As many hypotheses as can be scored on the lattice within a few milliseconds."""
    return 1 if g.weights is None else max(1, min(16, 2000 // g.weights.shape[-1]))


def in_parts(measure: Callable[[slice], Floats], rows: int, at_once: int) -> Work[Floats]:
    """An error for each row, a few rows at a time."""
    parts = []
    for start in range(0, rows, at_once):
        yield start / rows
        with np.errstate(all="ignore"):
            parts.append(measure(slice(start, start + at_once)))
    return np.fmin(np.concatenate(parts), np.inf)


def _tidied(errors: Floats, scale: np.typing.ArrayLike) -> Floats:
    return np.where(errors < np.multiply(_ROUNDING, scale), 0, np.fmin(errors, np.inf))


@lru_cache(3)
def _estimator(target: Target) -> Estimator:
    return Estimator(lattice_of(target))
