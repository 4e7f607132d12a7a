"""Model selection: every candidate's errors, who wins by each of them, and the winner retrained."""

from itertools import pairwise

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.folds import select
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory.bounds import hoeffding_epsilon
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.edits import change, count_compared
from lfd_desktop.model.explain.notes import Endings
from lfd_desktop.model.labs.fitted import Fitted
from lfd_desktop.model.labs.parts import all_training
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.validation import cross, folding, grid
from lfd_desktop.model.labs.words import infinite
from lfd_desktop.model.runs.candidates import Candidates, Cell
from lfd_desktop.model.runs.measuring import finite, sample_of
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put

JUDGES = ("e_in", "e_val", "e_cv", "e_out")


class Selection(Study):
    """`errors` are those of g⁻, fitted to the training points; `retrained` those of g, fitted to all the points."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        data = experiment.data
        self.train = folding.shared_out(data)
        self.k = len(data.points) - len(self.train)
        self.candidates = candidates = grid.candidates_of(experiment)
        self.folds = folding.deal(data, cross.folds_asked(experiment))
        folding.check_work(candidates, self.folds, f"{grid.SMALLER} Fewer folds help too.", "validation.highest")
        self.heavy, self.models = candidates.heavy(len(data.points)), len(candidates.cells)
        self.family = candidates.richest
        self._minus = Fitted(candidates, data)
        self._whole = Fitted(candidates, all_training(data)) if self.k else self._minus
        self._e_cv = np.full(candidates.shape, np.nan)
        self._one_class = "" if data.is_regression else folding.one_class(self.folds, self.train.y)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return experiment.setup, grid.grid_key(experiment), cross.folds_asked(experiment)

    def grow(self) -> Work[None]:
        whole, parts = self.candidates, [(0, self.candidates)]
        yield from as_part(0, 1 / 8, self._minus.grow())
        if whole.levels and not whole.has_shortcuts:  # levels share no work, and one at a time fills the grid sooner
            lambdas = whole.lambdas.tolist()
            parts = [(i, Candidates(whole.setup, [level], lambdas)) for i, level in enumerate(whole.levels)]
        costs = np.cumsum([0, *(part.seconds(len(self.train), len(self.folds.sizes)) for _, part in parts)])
        for (first, part), (start, end) in zip(parts, pairwise((6 / 8 * costs / costs[-1]).tolist()), strict=True):
            folded = folding.Folding(part, self.folds)
            yield from as_part(1 / 8 + start, end - start, folded.grow(sample_of(self.train)))
            self._e_cv[first : first + part.shape[0]] = folded.e_cv
            self.endings = self.endings.plus(folded.endings)
        if self.k:
            yield from as_part(7 / 8, 1 / 8, self._whole.grow())

    @property
    def errors(self) -> dict[str, Floats]:
        return self._minus.errors | {"e_cv": self._e_cv}

    @property
    def retrained(self) -> dict[str, Floats]:
        return self._whole.errors

    @property
    def at_limit(self) -> Mask:
        return self._minus.at_limit

    @property
    def judges(self) -> list[str]:
        """The errors that there are to select by."""
        return [name for name in JUDGES if name in self.errors]

    @property
    def judge(self) -> str:
        """E_cv stands in where the error asked for is not to be had."""
        return self.experiment.validation.by if self.experiment.validation.by in self.judges else "e_cv"

    @property
    def retrains(self) -> bool:
        return self.experiment.validation.retrain and self.k > 0

    def winner(self, by: str) -> Cell | None:
        """None until every candidate has this error."""
        if by not in self.errors or np.isnan(self.errors[by]).any():
            return None
        i, j = select(self.errors[by])
        return int(i), int(j)

    def chosen(self) -> Cell | None:
        number = self.experiment.validation.candidate
        if number is None or number >= self.models:
            return self.winner(self.judge)
        return divmod(number, self.candidates.shape[1])

    def g(self, cell: Cell, retrained: bool = False) -> Hypotheses | None:
        return (self._whole if retrained else self._minus).g.get(cell)

    def sent(self, experiment: Experiment) -> Experiment:
        """The workbench, on the candidate that is shown. Its bounds are told how many were compared."""
        if (cell := self.chosen()) is None:
            return experiment
        changes = self.candidates.changes(*cell) | {"page": "workbench", "step": None}
        data = all_training(experiment.data) if self.retrains else experiment.data
        return change(put(self._counted(experiment), {"data": data}), grid.standing_in(experiment) | changes)

    @property
    def compared(self) -> int:
        """M: this grid, and any other models that the validation points have already judged."""
        return self._counted(self.experiment).bounds.models if self.experiment.bounds.models > 1 else self.models

    def _counted(self, experiment: Experiment) -> Experiment:
        return count_compared(experiment, (self.candidates.setup_of(*cell) for cell in self.candidates.cells))

    def remarks(self) -> list[str]:
        endings = self.endings.plus(self._minus.endings).plus(self._whole.endings if self.k else Endings())
        found = [*endings.remarks(self.candidates.richest), *filter(None, [self._one_class])]
        return found + infinite(self.errors.get("e_out", self._e_cv[:0])) + grid.remarks(self.experiment)

    def results(self) -> Numbers:
        bounded, delta = (
            self.k and not (self.experiment.data.is_regression or self.candidates.richest.spent),
            self.experiment.bounds.delta,
        )
        found: Numbers = {
            "models": self.models,
            "compared": self.compared,
            "k": self.k,
            "hoeffding_epsilon": hoeffding_epsilon(self.k, delta) if bounded else None,
            "union_epsilon": hoeffding_epsilon(self.k, delta, self.compared) if bounded else None,
        }
        for by in JUDGES:
            found |= {f"by_{by}_{name}": value for name, value in self.about(self.winner(by)).items()}
        return found | self.about(self.chosen())

    def about(self, cell: Cell | None) -> Numbers:
        def of(tables: dict[str, Floats], name: str) -> float | None:
            return finite(float(tables[name][cell])) if cell and name in tables else None

        return {
            "order": self.candidates.value(cell[0]) if cell else None,
            "lambda": float(self.candidates.lambdas[cell[1]]) if cell else None,
            **{name: of(self.errors, name) for name in (*JUDGES, "e_test")},
            **{f"retrained_{name}": of(self.retrained, name) for name in ("e_in", "e_out", "e_test")},
        }
