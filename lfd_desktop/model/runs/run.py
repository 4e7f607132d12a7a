"""A run: the trace of weights that follows from a setup."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Self

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES, e_out
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import squared, zero_one
from lfd_desktop.core.learning.solvers import rank, triangle
from lfd_desktop.core.learning.training import REASONS, Training, starting_weights, step_limit
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.model.runs.recipe import recipe_of, subsets
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Setup
from lfd_desktop.model.settings.transform import features_of


class Run:
    """`grow()` makes the steps one by one; everything up to `last` can be read meanwhile."""

    def __init__(self, setup: Setup) -> None:
        data = setup.data
        self.setup, self.recipe, self.rule = setup, recipe_of(setup), RULES[setup.learner.name]
        self.features, self.target = features_of(data, setup.model), target_of(data)
        self.error = squared if data.is_regression else zero_one
        self.train_rows = np.flatnonzero(~data.points.held)
        self.last = -1
        self.finished = False
        self.stopped: str | None = None  # stays None with nothing to train on
        self.eta: float | None = None
        self.separable: bool | None = None  # filled in by whoever has time for the linear program
        self.rank: int | None = None  # of Z, found only where it decides the answer
        self._w: list[Floats] = []
        self._g: list[Floats] = []
        self._picked: list[int | None] = []
        self._e_out: dict[tuple[bytes, int], float] = {}

    @cached_property
    def train(self) -> Sample:
        return self._sample(self.setup.data.points[self.train_rows])

    @cached_property
    def validation(self) -> Sample:
        points = self.setup.data.points
        return self._sample(points[points.held])

    @cached_property
    def test(self) -> Sample:
        return self._sample(self.setup.data.test or Points.none(self.setup.data.inputs))

    @property
    def heavy(self) -> bool:
        """Whether one step may take longer than a frame."""
        data, features = self.setup.data, len(self.features.names)
        entries = (len(data.points) + len(data.test or ())) * features
        searching = subsets(self.setup) * features * self.recipe.at_most**2 if self.recipe.at_most else 0
        factoring = self.rule.has_loss or self.recipe.start == "ridge"
        return entries > 2e6 or (factoring and (entries + features**2) * features > 6e7) or searching > 2e6

    def grow(self) -> Iterator[None]:
        with np.errstate(all="ignore"):
            train, _, _ = self.train, self.validation, self.test
        streams = Streams(self.setup.data.seed)
        if not train.n:
            start = self.recipe._replace(start=self.recipe.start.replace("ridge", "zero"))
            w = starting_weights(train, start, streams)[0]
            self._record(w, w, None)
        else:
            training = Training(train, self.recipe, streams)
            self.eta = float(training.eta[0]) if self.rule.has_rate else None
            for frame in training:
                self._record(frame.w[0], frame.g[0], None if frame.picked is None else int(frame.picked[0]))
                if not frame.last:
                    yield
            self.stopped = REASONS[training.stopped[0]]
            if self.recipe.learner == "solve" and not self.recipe.objective.lam and not self.recipe.at_most:
                self.rank = self._rank()
        self.finished = True

    def finish(self) -> Self:
        for _ in self.grow():
            pass
        return self

    @property
    def limit(self) -> int:
        return step_limit(self.recipe)

    def w(self, t: int) -> Floats:
        """The learner's current weights."""
        return self._w[t]

    def g(self, t: int) -> Floats:
        """Its answer so far: the pocket, or the current weights."""
        return self._g[t]

    def picked(self, t: int) -> int | None:
        """The training point that leads from step t to the next."""
        return self._picked[t] if t < self.last else None

    def by_row(self, of: Callable[[Sample], Floats]) -> Floats:
        """Something of the training and of the validation sample, (1, n) each, in the order of all the points."""
        held = self.setup.data.points.held
        values = np.empty(len(held))
        values[~held], values[held] = of(self.train)[0], of(self.validation)[0]
        return values

    def scores(self, w: Floats) -> Floats:
        return self.by_row(lambda sample: sample.scores(w[None]))

    def e_out(self, g: Floats, nodes: int = NODES) -> float | None:
        if self.target is None:
            return None
        key = g.tobytes(), nodes
        if key not in self._e_out:
            if len(self._e_out) > 2000:
                self._e_out.clear()
            with np.errstate(all="ignore"):
                self._e_out[key] = float(e_out(self.target, self.setup.data.noise, self.features, g[None], nodes)[0])
        return self._e_out[key]

    def _record(self, w: Floats, g: Floats, picked: int | None) -> None:
        self._w.append(w)
        self._g.append(g)
        self._picked.append(picked)
        self.last += 1  # last of all, since another thread may be reading

    def _rank(self) -> int:
        z, y = self.train
        features = z.shape[-1]
        few = int(rank(z[:, : 4 * features])[0])  # a few rows nearly always have full rank already
        return few if few == features or z.shape[1] <= 4 * features else int(rank(triangle(z, y)[0])[0])

    def _sample(self, points: Points) -> Sample:
        return Sample(self.features(points.x)[None], points.y[None])
