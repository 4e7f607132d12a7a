"""Several models on the workbench's own points: two side by side, or a whole range of Q or of λ."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lfd_desktop.core.data.features import Features, feature_count
from lfd_desktop.model.labs.fitted import Fitted
from lfd_desktop.model.labs.overfitting import orders
from lfd_desktop.model.labs.parts import training_points
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.measurements import finite
from lfd_desktop.model.runs.recipe import uses_lambda
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

LAMBDAS = [float(f"{lead}e{decade}") for decade in range(3, -9, -1) for lead in (3, 1)][1:]  # the simplest first
JUDGES = ("e_out", "e_val", "e_test")  # in order of preference: choosing by E_test would spend the test set


class Comparison(Study):
    """The models are numbered from 0."""

    def __init__(self, experiment: Experiment, of_orders: Sequence[int], lambdas: Sequence[float] = ()) -> None:
        super().__init__(experiment)
        self.data, self.n = experiment.data, len(training_points(experiment.data))
        self.candidates = Candidates(orders.setup_of(experiment), of_orders, lambdas)
        self.candidates.check_work(self.n, 1, "Lower the complex Q, N or the steps.")
        self.heavy, self.fitted = self.candidates.heavy, Fitted(self.candidates, self.data)
        self.cells = [(i, j) for i, j in np.ndindex(self.candidates.shape)]
        self.errors = {name: table.reshape(-1) for name, table in self.fitted.errors.items()}

    def grow(self) -> Iterator[float]:
        return self.fitted.grow()

    def features(self, m: int) -> Features:
        return self.candidates.features[self.cells[m][0]]

    def order(self, m: int) -> int:
        return self.candidates.orders[self.cells[m][0]]

    def error(self, name: str, m: int | None) -> float | None:
        return finite(float(self.errors[name][m])) if name in self.errors and m is not None else None

    def judge(self, with_target: bool = True) -> str | None:
        """The best stand-in for E_out that there is."""
        return next((name for name in JUDGES[not with_target :] if name in self.errors), None)

    def best(self, name: str | None) -> int | None:
        """Ties go to the simpler model."""
        errors = self.errors[name][: len(self.fitted.w)] if name else np.empty(0)
        return int(errors.argmin()) if len(errors) else None

    def changes(self, m: int) -> dict[str, Any]:
        """What makes model m the workbench's. Having compared them all on held-out points, the user has spent those."""
        spent = {"bounds.models": len(self.cells)} if len(self.fitted.parts) > 1 else {}
        return self.candidates.changes(*self.cells[m]) | orders.solving(self.experiment) | spent | {"step": None}

    def errors_of(self, m: int | None, prefix: str) -> Numbers:
        return {f"{prefix}_{name}": self.error(name, m) for name in ("e_in", *JUDGES)}


class TwoFits(Comparison):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment, [orders.affordable(experiment.data, order) for order in orders.asked(experiment)])

    @staticmethod
    def key(experiment: Experiment) -> object:
        return orders.setup_of(experiment), orders.asked(experiment)

    def numbers(self) -> Numbers:
        found: Numbers = {"n_train": self.n}
        for m, name in enumerate(orders.NAMES):
            found |= self.errors_of(m, name) | {f"{name}_order": self.order(m)}
            found[f"{name}_features"] = self.candidates.sizes[m]
        simple, complex_ = (self.error(self.judge() or "", m) for m in range(2))
        return found | {"overfit": None if simple is None or complex_ is None else complex_ - simple}


class Message(Comparison):
    """Every order up to the complex one, or the complex order under every λ."""

    def __init__(self, experiment: Experiment) -> None:
        data, self.of_lambda = experiment.data, experiment.overfitting.against == "lambda"
        highest = orders.affordable(data, experiment.overfitting.complex)
        if self.of_lambda and not uses_lambda(orders.setup_of(experiment).learner):
            raise Refusal("This learner has no use for λ. Choose one that minimises a penalised loss.", "learner.name")
        if self.of_lambda:
            super().__init__(experiment, [highest], LAMBDAS)
        else:
            super().__init__(experiment, range(min(not data.is_regression, highest), highest + 1))
        self.places = np.array(LAMBDAS if self.of_lambda else self.candidates.orders, dtype=float)

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings, setup = experiment.overfitting, orders.setup_of(experiment)
        unused = {"learner.lam": 0.0} if settings.against == "lambda" else {}
        return put(setup, unused), settings.against, settings.complex

    @property
    def inputs(self) -> int:
        return self.experiment.overfitting.inputs or self.data.inputs

    def nearest(self, place: float) -> int:
        return int(np.abs(np.log(self.places / place) if self.of_lambda else self.places - place).argmin())

    def chosen(self, with_target: bool = True) -> int:
        """The model that the user chose; else the best, or the most complex while nothing can judge."""
        settings = self.experiment.overfitting
        place = settings.lam if self.of_lambda else settings.order
        best = self.best(self.judge(with_target))
        return self.nearest(place) if place is not None else len(self.cells) - 1 if best is None else best

    def numbers(self) -> Numbers:
        found: Numbers = {"n_train": self.n}
        models = {
            "best": self.best(self.judge()),
            "by_e_in": self.best("e_in"),
            "chosen": self.chosen(),
            "simplest": 0,
            "most_complex": len(self.cells) - 1,
        }
        for name, m in models.items():
            found |= self.errors_of(m, name) | {f"{name}_order": None if m is None else self.order(m)}
            found[f"{name}_lambda"] = None if m is None else float(self.candidates.lambdas[self.cells[m][1]])
        return found | {"features": feature_count(self.order(self.chosen()), self.inputs)}
