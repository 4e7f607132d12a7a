"""Several models on the workbench's own points: two side by side, or a whole range of Q or of λ."""

from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import feature_count
from lfd_desktop.core.data.folds import select
from lfd_desktop.core.work import Work
from lfd_desktop.model.edits import change, count_compared
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.fitted import Fitted
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.parts import training_points
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.labs.words import infinite
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.cost import check_seconds
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

LAMBDAS = [float(f"{lead}e{decade}") for decade in range(3, -9, -1) for lead in (3, 1)][1:]  # the simplest first
JUDGES = ("e_out", "e_val", "e_test")  # in order of preference: choosing by E_test would spend the test set


class Comparison(Study):
    """The models are numbered from 0."""

    def __init__(self, experiment: Experiment, of_levels: Sequence[int], lambdas: Sequence[float] = ()) -> None:
        super().__init__(experiment)
        self.data, self.n = experiment.data, len(training_points(experiment.data))
        self.candidates = candidates = Candidates(levels.setup_of(experiment), of_levels, lambdas)
        check_seconds(candidates.seconds(self.n, 1), "Choose a simpler complex fit, or lower N or the steps.")
        self.ladder, self.cells, self.family = levels.ladder_of(candidates.setup), candidates.cells, candidates.richest
        self.heavy, self.fitted = candidates.heavy(self.n), Fitted(candidates, self.data)

    def grow(self) -> Work[None]:
        return self.fitted.grow()

    @property
    def errors(self) -> dict[str, Floats]:
        return {name: table.ravel() for name, table in self.fitted.errors.items()}

    def value(self, m: int) -> float:
        """Of the ladder's setting, such as Q."""
        return self.ladder.value(self.candidates.levels[self.cells[m][0]])

    def error(self, name: str, m: int | None) -> float | None:
        return finite(float(self.errors[name][m])) if name in self.errors and m is not None else None

    def judge(self) -> str | None:
        """The best stand-in for E_out that there is."""
        return next((name for name in JUDGES if name in self.errors), None)

    def best(self, name: str | None) -> int | None:
        """Ties go to the simpler model."""
        errors = self.errors[name][: len(self.fitted.g)] if name else np.empty(0)
        return int(select(errors[:, None])[0]) if len(errors) else None

    def sent(self, experiment: Experiment, m: int) -> Experiment:
        """The workbench with model m. Having compared them all on held-out points, the user has spent those."""
        if len(self.fitted.parts) > 1:
            experiment = count_compared(experiment, (self.candidates.setup_of(*cell) for cell in self.cells))
        return change(experiment, self.candidates.changes(*self.cells[m]) | levels.solving(experiment))

    def remarks(self) -> list[str]:
        ladder, found = self.ladder, levels.remarks(self.experiment)
        if ladder.affordable < ladder.level(self.experiment.overfitting.complex):
            found.append(f"It stops at {ladder.name(ladder.affordable)}: on this data, the next is past the limits.")
        found += self.fitted.endings.remarks(self.candidates.richest)
        return found + infinite(self.errors.get("e_out", np.empty(0)))

    def errors_of(self, m: int | None, prefix: str) -> Numbers:
        return {f"{prefix}_{name}": self.error(name, m) for name in ("e_in", *JUDGES)}


class TwoFits(Comparison):
    def __init__(self, experiment: Experiment) -> None:
        affordable = levels.ladder_of(experiment.setup).affordable
        super().__init__(experiment, [min(level, affordable) for level in levels.asked(experiment)])

    @staticmethod
    def key(experiment: Experiment) -> object:
        return levels.setup_of(experiment), levels.asked(experiment)

    def verdict(self) -> str:
        """Empty while nothing can judge the two."""
        if (judge := self.judge()) is None or len(self.fitted.g) < 2:
            return ""
        return levels.verdict(judge, *(tuple(self.errors[name].tolist()) for name in (judge, "e_in")))

    def results(self) -> Numbers:
        found: Numbers = {"n_train": self.n}
        for m, name in enumerate(levels.NAMES):
            found |= self.errors_of(m, name) | {f"{name}_order": self.value(m)}
            linear = self.candidates.families[m].single.linear
            found[f"{name}_features"] = linear.dimension if linear else None
        simple, complex_ = (self.error(self.judge() or "", m) for m in range(2))
        return found | {"overfit": None if simple is None or complex_ is None else complex_ - simple}


class Message(Comparison):
    """Every level up to the complex one, or the complex one under every λ."""

    def __init__(self, experiment: Experiment) -> None:
        ladder, self.of_lambda = levels.ladder_of(experiment.setup), experiment.overfitting.against == "lambda"
        highest = min(experiment.overfitting.complex, ladder.affordable)
        if self.of_lambda and "learner.lam" not in family_of(levels.setup_of(experiment)).uses:
            raise Refusal("This model has no use for λ. Choose one that minimises a penalised loss.", "learner.name")
        if self.of_lambda:
            super().__init__(experiment, [highest], LAMBDAS)
        else:
            super().__init__(experiment, range(min(ladder.first, highest), highest + 1))
        self.places = np.array(LAMBDAS if self.of_lambda else self.candidates.levels, dtype=float)

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings, setup = experiment.overfitting, levels.setup_of(experiment)
        unused = {"learner.lam": 0.0} if settings.against == "lambda" else {}
        return put(setup, unused), settings.against, settings.complex

    @property
    def inputs(self) -> int:
        return self.experiment.overfitting.inputs or self.data.inputs

    def nearest(self, place: float) -> int:
        return int(np.abs(np.log(self.places / place) if self.of_lambda else self.places - place).argmin())

    def chosen(self) -> int:
        """The model that the user chose; else the best, or the most complex while nothing can judge."""
        settings = self.experiment.overfitting
        place = settings.lam if self.of_lambda else settings.order
        best = self.best(self.judge())
        return self.nearest(place) if place is not None else len(self.cells) - 1 if best is None else best

    def results(self) -> Numbers:
        found: Numbers = {"n_train": self.n}
        models = {
            "best": self.best(self.judge()),
            "by_e_in": self.best("e_in"),
            "chosen": self.chosen(),
            "simplest": 0,
            "most_complex": len(self.cells) - 1,
        }
        for name, m in models.items():
            found |= self.errors_of(m, name) | {f"{name}_order": None if m is None else self.value(m)}
            found[f"{name}_lambda"] = None if m is None else float(self.candidates.lambdas[self.cells[m][1]])
        counted = self.candidates.richest.single.linear
        return found | {"features": feature_count(int(self.value(self.chosen())), self.inputs) if counted else None}
