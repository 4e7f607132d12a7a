"""A run: the steps that follow from a setup."""

from collections.abc import Callable
from typing import Self

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import REASONS, Frame
from lfd_desktop.core.learning.replay import Replay, Replayed
from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.core.work import Watcher, Work, as_part, finish
from lfd_desktop.model.explain import notes
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.stepping import stops_early
from lfd_desktop.model.runs.measuring import errors, in_parts, sample_of, true_errors
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Setup

_REMEMBERED = 500
_SCORING_SECONDS = 0.004


class Run:
    """`grow()` makes the steps one by one. They never change, so all up to `last` can be read meanwhile."""

    def __init__(self, setup: Setup) -> None:
        data, points = setup.data, setup.data.points
        self.setup, self.family, self.target = setup, family_of(setup), target_of(data)
        self.train_rows = np.flatnonzero(~points.held)
        self.train, self.validation = sample_of(points[self.train_rows]), sample_of(points[points.held])
        self.test = sample_of(data.test or Points.none(data.inputs))
        self.algorithm, self.cost = self.family.algorithm, self.family.cost(len(points) + self.test.n)
        self.frames: list[Frame] | Replay = []
        self.stopped_early: int | None = None  # the step with the lowest E_val, where that is to be the answer
        self.points_in_a_step = max(self.family.points_in_a_step(self.train.n), 1)
        self.finished = False
        self.stopped: str | None = None  # stays None with nothing to train on
        self.remarks: list[str] = []
        self.separable: bool | None = None  # whether any h in the set gets every point right, once that is known
        self._e_out: dict[tuple[Hypotheses, int], float] = {}
        self._scores: dict[Sample, tuple[Hypotheses, Floats]] = {}

    @property
    def last(self) -> int:
        return len(self.frames) - 1

    @property
    def answer(self) -> int:
        """The step to show when none is asked for."""
        return self.last if self.stopped_early is None else self.stopped_early

    @property
    def compared(self) -> int:
        """How many hypotheses were judged on the validation points to find the answer."""
        return 1 if self.stopped_early is None else self.last + 1

    @property
    def heavy(self) -> bool:
        return self.cost.heavy

    @property
    def parts(self) -> dict[str, Sample]:
        """Those that have points, by the name of the error that is measured on each."""
        parts = {"e_in": self.train, "e_val": self.validation, "e_test": self.test}
        return {name: sample for name, sample in parts.items() if sample.n}

    @property
    def eta(self) -> float | None:
        return None if not self.frames or self.frames[0].eta is None else float(self.frames[0].eta[0])

    def grow(self) -> Work[None]:
        for sample in self.parts.values():
            self.family.prepare(sample)
        if self.train.n:
            steps = self.algorithm.steps(self.train, Streams(self.setup.data.seed))
            try:
                while True:
                    if isinstance(step := next(steps), Frame):
                        if not self.frames:  # the first scores can be slow, and this may be a worker's thread
                            self.scores(step.g)
                        self._keep(step)
                    yield step.share if isinstance(step, Frame) else step
            except StopIteration as end:
                self.stopped = REASONS[end.value.stopped[0]]
        else:
            self._keep(Frame(self.family.untrained()))
        if self.train.n and self.validation.n and stops_early(self.family):
            self.stopped_early = yield from as_part(1, 0, self._lowest_e_val())
        self.remarks = notes.oddities(self)
        self.finished = True

    def _keep(self, frame: Frame) -> None:
        if isinstance(frame, Replayed):
            self.frames = frame.frames
        elif isinstance(self.frames, list):
            self.frames.append(frame)

    def _lowest_e_val(self) -> Work[int]:
        """The first step that has it."""
        steps = range(self.last + 1)

        def e_val(some: slice) -> Floats:
            return errors(joined([self.g(t) for t in steps[some]]), self.validation, self.setup.data.is_regression)

        each = self.cost.total / len(steps) + self.validation.n * self.cost.score + 3e-5
        return int((yield from in_parts(e_val, len(steps), 1 + int(_SCORING_SECONDS / each))).argmin())

    def finish(self, watch: Watcher | None = None) -> Self:
        finish(self.grow(), watch)
        return self

    def g(self, t: int | None = None) -> Hypotheses:
        """The answer at step t, or else the run's own answer so far."""
        return self.frames[self.answer if t is None else min(t, self.last)].g

    def current(self, t: int) -> Hypotheses:
        """What the learner is working on, which for the pocket is not its answer."""
        return self.frames[t].current or self.frames[t].g

    def picked(self, t: int) -> int | None:
        """The training point that leads from step t to the next."""
        picked = self.frames[t].picked
        return int(picked[0]) if t < self.last and picked is not None else None

    @np.errstate(all="ignore")
    def scores_on(self, g: Hypotheses, sample: Sample) -> Floats:
        """(1, n), on one of the run's own samples. The last are kept."""
        known = self._scores.get(sample)
        if known is None or known[0] is not g:
            known = self._scores[sample] = g, g.on(sample) if sample.n else np.empty((1, 0))
        return known[1]

    def scores(self, g: Hypotheses) -> Floats:
        """Of all the points, in their order."""
        self.scores_on(g, self.test)
        return self.by_row(lambda sample: self.scores_on(g, sample))

    def by_row(self, of: Callable[[Sample], Floats]) -> Floats:
        """Something of the training and of the validation sample, (1, n) each, in the order of all the points."""
        held = self.setup.data.points.held
        values = np.empty(len(held))
        values[~held], values[held] = of(self.train)[0], of(self.validation)[0]
        return values

    def e_out(self, g: Hypotheses, nodes: int = NODES) -> float | None:
        if self.target is None:
            return None
        if (found := self._e_out.get((g, nodes))) is None:
            if len(self._e_out) > _REMEMBERED:
                self._e_out.clear()
            found = self._e_out[g, nodes] = float(finish(true_errors(self.setup.data, g, nodes))[0])
        return found

    def is_e_out_slow(self, g: Hypotheses) -> bool:
        """Whether asking for it now would hold up the window."""
        if self.target is None or (g, NODES) in self._e_out:
            return False
        if self.setup.data.is_regression:
            return g.effort > 1e-6 or (g.has_jumps and g.effort > 1e-7)
        return g.effort * NODES**2 > 0.04
