"""The same runs, judged on test points from another distribution."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data import shift
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.lattice import Estimator
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import UniformTarget, draw
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.theory.summary import summarize
from lfd_desktop.core.work import Work
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.measuring import gap, in_parts, lattice_rows
from lfd_desktop.model.settings.experiment import Experiment

_SHOWN = 200  # test points
_SLOW = 1.2e-8  # seconds to score one point; the whole lattice then outlasts a frame


class Shifted(Runs):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.heavy = (
            self.heavy or self.family.cost(self.n).score > _SLOW or experiment.data.target in ("polynomial", "boundary")
        )
        self.kind, self.amount = self.kind_of(experiment), experiment.repeat.shift
        self.test: tuple[Floats, Floats] | None = None  # x and y of some test points, to be drawn
        self._estimator: Estimator | None = None

    @staticmethod
    def kind_of(experiment: Experiment) -> str:
        """A curve has no boundary to crowd."""
        return "moved" if experiment.data.is_regression else experiment.repeat.shift_kind

    @staticmethod
    def is_frozen(experiment: Experiment) -> bool:
        return experiment.repeat.shift_hypothesis == "frozen"

    @classmethod
    def is_fresh(cls, experiment: Experiment) -> bool:
        return False

    @classmethod
    def key(cls, experiment: Experiment) -> object:
        return super().key(experiment), cls.kind_of(experiment), experiment.repeat.shift

    def grow(self) -> Work[None]:
        data = self.setup.data
        streams = Streams(data.seed, data.sample)
        if isinstance(self.target, UniformTarget) and data.is_regression:
            with np.errstate(all="ignore"):
                x, y = draw(shift.moved_box(self.target, self.amount), streams, 1, _SHOWN // 4, data.noise)
            self.test = x[0], y[0]
        else:
            lattice = (shift.crowded if self.kind == "crowded" else shift.moved)(self.target, self.amount)
            yield 0.0
            self.test = shift.points_of(lattice, streams("test"), _SHOWN, data.noise)
            self._estimator = Estimator(lattice)
        yield from super().grow()

    def further(self, trial: trials.Trial) -> Work[dict[str, Floats]]:
        g = self.h or trial.fit.g
        errors = yield from in_parts(lambda rows: self._errors(g[rows]), len(g), lattice_rows(g))
        errors = np.broadcast_to(errors, len(trial.e_in))
        found = {"e_shifted": errors, "shifted_gap": gap(errors, trial.e_in)}
        return found if trial.e_val is None else found | {"val_shifted_gap": gap(errors, trial.e_val)}

    def results(self) -> Numbers:
        found = super().results()
        for name in ("e_shifted", "shifted_gap"):
            found |= summarize(self.tally[name]).named(name)
        return found | {f"{name}_broken_shifted": each.broken for name, each in self.verdicts("shifted_gap").items()}

    def _errors(self, g: Hypotheses) -> Floats:
        if self._estimator:
            return self._estimator(g, self.setup.data.noise)
        assert isinstance(self.target, UniformTarget)
        return e_out(shift.moved_box(self.target, self.amount), self.setup.data.noise, g, nodes=0)
