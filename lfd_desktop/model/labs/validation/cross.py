"""Validating the workbench's own model: on its hold-out set, on V folds, or leaving one point out at a time."""

import numpy as np

from lfd_desktop.core.arrays import Mask
from lfd_desktop.core.data.folds import Folds
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory.summary import summarize
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.labs.parts import all_training
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.validation import folding
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.measuring import finite, sample_of
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

NONE_HELD = "No points are held out, so there is no validation error. Raise the validation share."


class CrossValidation(Study):
    """E_cv of the workbench's setup, over `validation.folds` folds of its training points."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.candidates = Candidates(experiment.setup)
        self.rows = np.flatnonzero(~experiment.data.points.held)  # of the data, that the folds share out
        self.folds = self._deal()
        folding.check_work(self.candidates, self.folds, "Use fewer folds, points or steps.", folding.FOLDS)
        self.folding = folding.Folding(self.candidates, self.folds, keeps=True)
        self.heavy, self.family = self.candidates.heavy(len(self.rows)), self.candidates.richest
        self._points = experiment.data.points[self.rows]
        self._one_class = "" if experiment.data.is_regression else folding.one_class(self.folds, self._points.y)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return experiment.setup, experiment.validation.folds

    def grow(self) -> Work[None]:
        yield from self.folding.grow(sample_of(self._points))

    def results(self) -> Numbers:
        errors = self.folding.errors
        return {
            "e_cv": finite(float(self.folding.e_cv[0, 0])),
            "folds": len(errors),
            "fold_sd": summarize(errors).sd,
            "best_fold": finite(float(errors.min())),
            "worst_fold": finite(float(errors.max())),
        }

    def remarks(self) -> list[str]:
        family = self.candidates.richest
        spent = [f"{family.spent} So these errors may flatter it."] * bool(family.spent)
        return [*self.folding.endings.remarks(family, "fold"), *filter(None, [self._one_class]), *spent]

    def _deal(self) -> Folds:
        return folding.deal(self.experiment.data, self.experiment.validation.folds)


class FoldByFold(CrossValidation):
    """Any of the three methods, with g beside each g⁻. Hold-out is one fold of all the points."""

    def __init__(self, experiment: Experiment) -> None:
        self.holds_out = experiment.validation.method == "holdout"
        super().__init__(experiment)
        self.run = Run(put(experiment.setup, {"data": all_training(experiment.data)} if self.holds_out else {}))
        self.whole: Measurements | None = None  # of g, which learns from every point of every fold

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings = experiment.validation
        return experiment.setup, settings.method, settings.folds * (settings.method == "folds")

    def grow(self) -> Work[None]:
        yield from as_part(0, 0.9, super().grow())
        yield from as_part(0.9, 0.1, self.run.grow())
        self.whole = measure(self.run)
        if g := self.g_minus():
            self.run.e_out(g)  # now, while this may be a worker's thread

    @property
    def count(self) -> int:
        return len(self.folding.errors)

    @property
    def fold(self) -> int:
        """The one on the canvas, from 0."""
        return min(self.experiment.validation.fold, self.count) - 1

    def held(self) -> Mask:
        """The data's points that are in this fold."""
        held = np.zeros(len(self.experiment.data.points), dtype=bool)
        held[self.rows[self.folds.held(self.fold)]] = True
        return held

    def g_minus(self, fold: int | None = None) -> Hypotheses | None:
        fold = self.fold if fold is None else fold
        return None if np.isnan(self.folding.errors[fold]) else self.folding.g_minus(fold)

    def results(self) -> Numbers:
        g, whole, errors = self.g_minus(), self.whole, self.folding.errors
        found = super().results()
        return found | {
            "e_cv": None if self.holds_out else found["e_cv"],
            "fold": self.fold + 1,
            "k": len(self.folds.held(self.fold)),
            "e_val": finite(float(errors[self.fold])),
            "so_far": finite(float(errors[: self.fold + 1].mean())),
            "e_out_minus": None if g is None else finite(self.run.e_out(g)),
            "e_in": whole and whole.e_in.value,
            "e_out": whole and finite(whole.e_out),
            "e_test": whole and whole.e_test.value,
        }

    def _deal(self) -> Folds:
        data = self.experiment.data
        if not self.holds_out:
            return folding.deal(data, folds_asked(self.experiment))
        n = len(folding.shared_out(data))
        if n == len(data.points):
            raise Refusal(NONE_HELD, "data.validate")
        self.rows = np.arange(len(data.points))
        return Folds(np.argsort(data.points.held, kind="stable"), np.array([n, len(data.points)]))


def folds_asked(experiment: Experiment) -> int | None:
    return None if experiment.validation.method == "loo" else experiment.validation.folds
