"""The measured gap against N, and the N that each bound asks for."""

from lfd_desktop.core.theory.summary import Tally
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.labs.repeat.repeating import Repeating
from lfd_desktop.model.labs.repeat.verdicts import bounds_for, epsilon_of, measured_epsilon, needed
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.measuring import finite, gap
from lfd_desktop.model.settings.experiment import Experiment

_ROUND_SIZES = [lead * 10**decade for decade in range(1, 6) for lead in (1, 2, 5)]


class Sizes(Repeating):
    """Here all N points train. Without a known target nothing is measured, and the calculator still answers."""

    is_about_f = True

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        largest = experiment.repeat.largest
        self.sizes = [*(n for n in _ROUND_SIZES if n < largest), largest] if experiment.data.known else []
        self.tallies = [Tally(self.runs) for _ in self.sizes]
        if self.sizes:
            self.check(self.sizes)

    @classmethod
    def key(cls, experiment: Experiment) -> object:
        return super().key(experiment), experiment.repeat.largest

    @property
    def d_vc(self) -> int | None:
        return self.experiment.repeat.d_vc or self.family.capacity.d_vc

    def grow(self) -> Work[None]:
        if not self.sizes:
            return
        yield from self.freeze()
        series = [trials.batches(self.setup, n, self.runs, self.fresh, series=n) for n in self.sizes]
        for i, batch, start, width in trials.in_turns(series, self.runs):
            trial = yield from as_part(start, width, self.fit(batch))
            self.tallies[i].add(gap=gap(trial.e_out, trial.e_in))

    def measured(self) -> list[float | None]:
        return [measured_epsilon(tally["gap"], self.experiment.bounds.delta) for tally in self.tallies]

    def results(self) -> Numbers:
        settings, measured = self.experiment.bounds, self.measured()
        found: Numbers = {"runs": min((tally.count for tally in self.tallies), default=0), "d_vc": self.d_vc}
        for name in bounds_for(self.d_vc):
            found[f"{name}_n"] = needed(name, self.d_vc, settings)
            found[f"{name}_epsilon"] = finite(epsilon_of(name, self.experiment.repeat.at, self.d_vc, settings))
        found |= {f"measured_{n}": epsilon for n, epsilon in zip(self.sizes, measured, strict=True)}
        enough = None
        for n, epsilon in zip(self.sizes[::-1], measured[::-1], strict=True):
            if epsilon is None or epsilon > settings.epsilon:
                break
            enough = n
        return found | {"measured_n": enough}
