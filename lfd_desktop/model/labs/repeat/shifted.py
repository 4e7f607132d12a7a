"""The same runs, judged on test points from another distribution."""

from collections.abc import Generator, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data import shift
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.lattice import Estimator
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import UniformTarget, draw
from lfd_desktop.core.theory.summary import summarize
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs import trials
from lfd_desktop.model.settings.experiment import Experiment

_SHOWN = 200  # test points
_WIDE = 50  # features; Φ of the whole lattice then outlasts a frame


class Shifted(Runs):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        widths = len(self.w_sum), len(self.target.features.names) if isinstance(self.target, UniformTarget) else 0
        self.heavy = self.heavy or max(widths) > _WIDE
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

    def grow(self) -> Iterator[float]:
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
            self._estimator = Estimator(lattice, self.features)
        yield from super().grow()

    def further(self, fits: trials.Fits) -> Generator[None, None, dict[str, Floats]]:
        w = fits.w[:1] if self.frozen else fits.w
        at_once = self._estimator.at_once if self._estimator else len(w)
        errors = yield from trials.in_parts(lambda rows: self._errors(w[rows]), len(w), at_once)
        errors = np.broadcast_to(errors, len(fits.w))
        found = {"e_shifted": errors, "shifted_gap": trials.gap(errors, fits.e_in)}
        return found if fits.e_val is None else found | {"val_shifted_gap": trials.gap(errors, fits.e_val)}

    def numbers(self) -> Numbers:
        found = super().numbers()
        for name in ("e_shifted", "shifted_gap"):
            found |= summarize(self.tally[name]).named(name)
        return found | {f"{name}_broken_shifted": each.broken for name, each in self.verdicts("shifted_gap").items()}

    def _errors(self, w: Floats) -> Floats:
        if self._estimator:
            return self._estimator(w, self.setup.data.noise)
        assert isinstance(self.target, UniformTarget)
        return e_out(shift.moved_box(self.target, self.amount), self.setup.data.noise, self.features, w)
