"""Fitting candidates to every fold of one sample."""

from collections.abc import Generator

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.folds import Folds
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.ridge_path import leave_one_out
from lfd_desktop.core.lockstep import Lockstep
from lfd_desktop.model.labs.parts import training_points
from lfd_desktop.model.runs.candidates import Candidates, Fits
from lfd_desktop.model.runs.progress import as_part
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.setup import Data

FOLDS = "validation.folds"
_TELLING = 8  # points; a smaller fold is often of one class by chance, which does no harm


def shared_out(data: Data) -> Points:
    """Points that the workbench holds out stay out of the folds too, so that E_val remains clean."""
    if len(data.points) < 2:
        raise Refusal("Validation needs at least two points. Add some on the workbench, or choose a target.", "data.n")
    return training_points(data)


def deal(data: Data, folds: int | None) -> Folds:
    """V folds of the training points, whatever their labels; None leaves one out."""
    n = len(shared_out(data))
    if n < (folds or 2):
        need = f"{folds:,} folds need at least {folds:,}" if folds else "Leaving one out needs at least 2"
        raise Refusal(
            f"{need} training points, and there {'is' if n == 1 else 'are'} {n:,}. Use fewer folds or more points.",
            FOLDS,
        )
    order = np.arange(n) if data.in_order else Streams(data.seed)("folds").permutation(n)
    return Folds.equal(order, folds or n)


def one_class(folds: Folds, y: Floats) -> str:
    """A sentence on the first fold whose labels make its error hard to read."""
    sizes, edges = folds.sizes, folds.edges
    if y.min() == y.max():
        return f"Every point is {_label(y[0])}, so no error here says anything about the other class."
    held = np.diff(np.r_[0, np.cumsum(y[folds.order] > 0)][edges])
    rest = np.count_nonzero(y > 0) - held
    name = "the validation set" if len(sizes) == 1 else "fold {:,}"
    for v in np.flatnonzero((rest == 0) | (rest == len(y) - sizes))[:1]:
        seen = _label(rest[v])
        return f"Without {name.format(v + 1)} every point is {seen}, so that g⁻ never saw the other class."
    alike = np.flatnonzero(((held == 0) | (held == sizes)) & (sizes >= _TELLING))
    if len(alike):
        others = f" In all, {len(alike):,} folds hold a single class." * (len(alike) > 1)
        said = f"Every point in {name.format(alike[0] + 1)} is {_label(held[alike[0]])}"
        return f"{said}: its error tests only one class.{others}"
    return ""


def _label(y: float) -> str:
    return "+1" if y > 0 else "−1"


def check_work(candidates: Candidates, folds: Folds, advice: str, path: str) -> None:
    fits = candidates.shape[1] if _has_formula(candidates, folds) else len(folds.sizes)
    candidates.check_work(len(folds.order) - int(folds.sizes[-1]), fits, advice, path)


def _has_formula(candidates: Candidates, folds: Folds) -> bool:
    return candidates.is_ridge and len(folds.sizes) == len(folds.order)


class Folding:
    """E_cv = (1/V)·Σ E_val(g_v⁻) of every candidate. Each g⁻ is what the workbench would learn without fold v."""

    def __init__(self, candidates: Candidates, folds: Folds) -> None:
        self._candidates, self._folds, self._count = candidates, folds, len(folds.sizes)
        self.e_cv = np.full(candidates.shape, np.nan)
        self._total = np.zeros(candidates.shape)
        self.diverged = 0
        # Each fold is kept only for a lone candidate: a grid's would not fit in memory.
        self._keeps = candidates.shape == (1, 1)
        self.errors = np.full(self._count * self._keeps, np.nan)
        self.w = np.zeros((self._count * self._keeps, candidates.sizes[0]))

    def grow(self, sample: Sample) -> Generator[float, None, None]:
        """`sample` is a batch of one, with the rows that the folds name."""
        candidates, left = self._candidates, np.arange(self._count)
        if _has_formula(candidates, self._folds):
            left = yield from self._by_formula(sample)
        if len(left):
            candidates.check_work(sample.n, len(left), "Raise λ above 0, or use fewer folds.", FOLDS)
        done = 0
        for folds, train, held in self._folds.batches(left, candidates.batch(sample.n)):
            fits = Fits(candidates, sample.take(train), Lockstep(candidates.setup.data.seed))
            yield from as_part(done / len(left), len(folds) / len(left), fits.grow())
            errors = fits.errors(sample.take(held))
            self._total += errors.sum(axis=0)
            self._keep(folds, fits.w[0][:, 0], errors[:, 0, 0])
            self.diverged += fits.diverged
            done += len(folds)
        self.e_cv = self._total / self._count

    def _by_formula(self, sample: Sample) -> Generator[float, None, Ints]:
        """Leave-one-out ridge needs no refitting, except at the folds that this returns."""
        candidates, order, (z, y) = self._candidates, self._folds.order, (sample.z[0], sample.y[0])
        solved, counted = np.ones(len(y), dtype=bool), None
        while counted is None or (counted != solved).any():  # a point that fails one candidate is refitted for all
            counted = solved.copy()
            for done, (i, j) in enumerate(np.ndindex(candidates.shape)):
                yield done / self._total.size
                d, objective = candidates.sizes[i], candidates.recipe.objective._replace(lam=candidates.lambdas[j])
                w, holds = leave_one_out(z[:, :d], y, objective.lambdas(d))
                solved &= holds
                with np.errstate(all="ignore"):
                    errors = candidates.error(np.einsum("nd,nd->n", z[:, :d], w), y)
                self._total[i, j] = errors.sum(where=solved)
            counted = solved if self._keeps else counted
        if self._keeps:
            self.w, self.errors = w[order], np.where(solved, errors, np.nan)[order]
        return np.flatnonzero(~solved[order])

    def _keep(self, folds: Ints, w: Floats, errors: Floats) -> None:
        if self._keeps:
            self.w[folds] = w
            self.errors[folds] = errors  # last, since NaN says "not yet"
