"""Fitting candidates to every fold of one sample."""

from functools import lru_cache

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.folds import Folds
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.explain.notes import Endings
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.parts import training_points
from lfd_desktop.model.labs.study import Growing
from lfd_desktop.model.runs import measuring
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.cost import check_seconds
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.setup import Data

FOLDS = "validation.folds"
_KEPT = 64  # g⁻, so that a canvas knows those that it has drawn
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
    check_seconds(candidates.seconds(len(folds.order) - int(folds.sizes[-1]), fits), advice, path)


def _has_formula(candidates: Candidates, folds: Folds) -> bool:
    return candidates.has_shortcuts and len(folds.sizes) == len(folds.order)


class Folding(Growing):
    """E_cv = (1/V)·Σ E_val(g_v⁻) of every candidate. Each g⁻ is what the workbench would learn without fold v."""

    def __init__(self, candidates: Candidates, folds: Folds, keeps: bool = False) -> None:
        """`keeps` each fold's error and g⁻, of a lone candidate."""
        self._candidates, self._folds, self._count, self._keeps = candidates, folds, len(folds.sizes), keeps
        self._is_regression = candidates.setup.data.is_regression
        self.e_cv, self._total = np.full(candidates.shape, np.nan), np.zeros(candidates.shape)
        self.endings = Endings()
        self.errors = np.full(self._count * keeps, np.nan)
        self._made: list[Hypotheses] = []
        self._where = np.zeros((self._count * keeps, 2), dtype=np.int64)  # each fold's batch in those, and row
        self.g_minus = lru_cache(_KEPT)(self._g_minus)

    def grow(self, sample: Sample) -> Work[None]:
        """`sample` is a batch of one, with the rows that the folds name."""
        candidates, left, done = self._candidates, np.arange(self._count), 0
        candidates.richest.prepare(sample)
        if _has_formula(candidates, self._folds):
            left = yield from self._by_formula(sample)
            check_seconds(candidates.seconds(sample.n, len(left)), "Raise λ above 0, or use fewer folds.", FOLDS)
        for folds, train, held in self._folds.batches(left, candidates.batch(sample.n)):
            validation, streams = sample.take(held), Streams(candidates.setup.data.seed, alike=True)
            candidates.richest.prepare(validation)
            for part, work in candidates.fits(sample.take(train), streams):
                fit = yield from as_part(done / len(left), len(folds) / len(left), work)
                errors = measuring.errors(fit.g, validation, self._is_regression).reshape(-1, len(folds))
                self._total[part.i, part.columns] += errors.sum(axis=1)
                self.endings = self.endings.plus(fit)
                self._keep(folds, fit.g, np.arange(len(folds)), errors[0])
            done += len(folds)
        self.e_cv = self._total / self._count

    def _by_formula(self, sample: Sample) -> Work[Ints]:
        """Leave-one-out needs no refitting, except at the folds that this returns."""
        candidates, order = self._candidates, self._folds.order
        solved, counted = np.ones(sample.n, dtype=bool), None
        while counted is None or (counted != solved).any():  # a point that fails one candidate is refitted for all
            counted = solved.copy()
            for done, cell in enumerate(candidates.cells):
                yield done / len(candidates.cells)
                g, scores, holds = family_of(candidates.setup_of(*cell)).algorithm.leave_one_out(sample)
                errors, solved = measuring.point_errors(scores, sample.y[0], self._is_regression), solved & holds
                self._total[cell] = errors.sum(where=solved)
            counted = solved if len(candidates.cells) == 1 else counted
        self._keep(np.arange(self._count), g, order, np.where(solved, errors, np.nan)[order])
        return np.flatnonzero(~solved[order])

    def _keep(self, folds: Ints, g: Hypotheses, rows: Ints, errors: Floats) -> None:
        if self._keeps:
            self._where[folds, 0], self._where[folds, 1], self.errors[folds] = len(self._made), rows, errors
            self._made.append(g)

    def _g_minus(self, fold: int) -> Hypotheses:
        """Of a fold that has its error."""
        batch, row = self._where[fold]
        return self._made[batch][row : row + 1]
