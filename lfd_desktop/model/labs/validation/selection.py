"""Model selection: every candidate's errors, who wins by each of them, and the winner retrained."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.folds import select
from lfd_desktop.core.theory.bounds import hoeffding_epsilon
from lfd_desktop.model.edits import change
from lfd_desktop.model.labs.fitted import Cell, Fitted
from lfd_desktop.model.labs.parts import all_training
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.validation import cross, folding, grid
from lfd_desktop.model.labs.words import diverged
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.measurements import finite
from lfd_desktop.model.runs.progress import as_part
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
        self.heavy, self.models = candidates.heavy, candidates.count
        self._minus = Fitted(candidates, data)
        self._whole = Fitted(candidates, all_training(data)) if self.k else self._minus
        self.errors, self.retrained = (
            self._minus.errors | {"e_cv": np.full(candidates.shape, np.nan)},
            self._whole.errors,
        )
        self._diverged = 0  # on the folds
        self._one_class = "" if data.is_regression else folding.one_class(self.folds, self.train.y)

    @staticmethod
    def key(experiment: Experiment) -> object:
        return experiment.setup, grid.grid_key(experiment), cross.folds_asked(experiment)

    def grow(self) -> Iterator[float]:
        whole, parts = self.candidates, [(0, self.candidates)]
        yield from as_part(0, 1 / 8, self._minus.grow())
        if whole.orders and not whole.is_ridge:  # orders share no work, and one at a time fills the grid sooner
            lambdas = whole.lambdas.tolist()
            parts = [(i, Candidates(whole.setup, [order], lambdas)) for i, order in enumerate(whole.orders)]
        for first, part in parts:
            start, width = (6 / 8 * sum(sizes) / sum(whole.sizes) for sizes in (whole.sizes[:first], part.sizes))
            folded = folding.Folding(part, self.folds)
            yield from as_part(1 / 8 + start, width, folded.grow(part.sample(self.train)))
            self.errors["e_cv"][first : first + part.shape[0]] = folded.e_cv
            self._diverged += folded.diverged
        if self.k:
            yield from as_part(7 / 8, 1 / 8, self._whole.grow())

    @property
    def judge(self) -> str:
        return judge_of(self.experiment)

    @property
    def retrains(self) -> bool:
        return self.experiment.validation.retrain and self.k > 0

    def winner(self, by: str) -> Cell | None:
        """None until every candidate has this error."""
        if by not in self.errors or np.isnan(self.errors[by]).any():
            return None
        i, j = select(self.errors[by])
        return int(i), int(j)

    def shown(self) -> Cell | None:
        number = self.experiment.validation.candidate
        if number is None or number >= self.models:
            return self.winner(self.judge)
        return divmod(number, self.candidates.shape[1])

    def weights(self, cell: Cell, retrained: bool = False) -> Floats | None:
        return (self._whole if retrained else self._minus).w.get(cell)

    def sent(self, experiment: Experiment) -> Experiment:
        """The workbench, on the candidate that is shown. Its bounds are told how many were compared."""
        if (cell := self.shown()) is None:
            return experiment
        changes = self.candidates.changes(*cell) | {"bounds.models": self.models, "page": "workbench", "step": None}
        data = all_training(experiment.data) if self.retrains else experiment.data
        return change(put(experiment, {"data": data}), grid.standing_in(experiment) | changes)

    def remark(self) -> str:
        return diverged(self._diverged + sum(each.diverged for each in {self._minus, self._whole})) or self._one_class

    def numbers(self) -> Numbers:
        bounded, delta = self.k and not self.experiment.data.is_regression, self.experiment.bounds.delta
        found: Numbers = {
            "models": self.models,
            "k": self.k,
            "hoeffding_epsilon": hoeffding_epsilon(self.k, delta) if bounded else None,
            "union_epsilon": hoeffding_epsilon(self.k, delta, self.models) if bounded else None,
        }
        for by in JUDGES:
            found |= {f"by_{by}_{name}": value for name, value in self.about(self.winner(by)).items()}
        return found | self.about(self.shown())

    def about(self, cell: Cell | None) -> Numbers:
        def of(tables: dict[str, Floats], name: str) -> float | None:
            return finite(float(tables[name][cell])) if cell and name in tables else None

        orders, lambdas = self.candidates.orders, self.candidates.lambdas
        return {
            "order": orders[cell[0]] if cell and orders else None,
            "lambda": float(lambdas[cell[1]]) if cell else None,
            **{name: of(self.errors, name) for name in (*JUDGES, "e_test")},
            **{f"retrained_{name}": of(self.retrained, name) for name in ("e_in", "e_out", "e_test")},
        }


def judges_of(experiment: Experiment) -> list[str]:
    """The errors that there are to select by."""
    data = experiment.data
    lacking = {"e_val": not data.points.held.any(), "e_out": not (data.known and experiment.view.target)}
    return [name for name in JUDGES if not lacking.get(name)]


def judge_of(experiment: Experiment) -> str:
    """E_cv stands in where the error asked for is not to be had."""
    return experiment.validation.by if experiment.validation.by in judges_of(experiment) else "e_cv"
