"""The user's own learner: its recorded steps play in the place of a linear learner's, which runs beside it."""

from __future__ import annotations

import zlib
from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import CONVERGED, LIMIT, Fit, Frame, Steps
from lfd_desktop.core.learning.training import Training
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Figure, Update
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Trace

_ROUNDING = 1e-7  # of the largest weight


def only_on_the_workbench() -> Refusal:
    return Refusal("Your own learner runs on the workbench’s training points only.", "learner.own")


def fingerprint(family: LinearModels) -> int:
    """Of all that decides z and y."""
    points, found = family.data.points, 0
    for part in (points.x, points.y, points.held):
        found = zlib.crc32(part.tobytes(), found)
    return zlib.crc32(repr((family.features.names, family.scaling)).encode(), found)


@dataclass(slots=True)
class Compared(Frame):
    theirs: Floats | None = None  # the built-in learner's w at each of its steps
    first_difference: int | None = None


class _Replaying(Training):
    def __init__(self, built_in: Training, w: Floats, ended: bool) -> None:
        super().__init__(built_in.features, built_in.recipe)
        self._built_in, self._w, self._ended, self.limit = built_in, w, ended, len(w) - 1

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        rows = []
        for frame in self._built_in.steps(sample, streams):
            assert isinstance(frame, Frame)
            rows.append([frame.g.numbers(), (frame.current or frame.g).numbers()])
            yield frame.share
        # A pocket has two w, its best and PLA's own. A learner may be following either.
        both = [(each, self._first_difference(each)) for each in np.array(rows).swapaxes(0, 1)]
        theirs, first = max(both, key=lambda each: np.inf if each[1] is None else each[1])
        for w in self._w:
            yield Compared(g := Linear(self.features, w[None]), 1.0, theirs=theirs, first_difference=first)
        return Fit(g, np.array([self.limit]), np.array([CONVERGED if self._ended else LIMIT]))

    def fit(self, sample: Sample, streams: Streams) -> Generator[float, None, Fit]:
        raise only_on_the_workbench()

    @property
    def has_shortcuts(self) -> bool:
        return False

    def _first_difference(self, theirs: Floats) -> int | None:
        """A learner that has come to its end stays where it is. Steps past either one's limit are not compared."""
        has_loss = RULES[self.recipe.learner].has_loss  # where it stops is then a matter of rounding
        ours, known = self._w, [max(len(self._w), len(theirs))]
        known += [len(ours)] * (not self._ended) + [len(theirs)] * (has_loss or len(theirs) > self._built_in.limit)
        a, b = (w[np.minimum(np.arange(min(known)), len(w) - 1)] for w in (ours, theirs))
        differs = np.abs(a - b).max(axis=1) > _ROUNDING * np.maximum(np.abs(a), np.abs(b)).max(axis=1) + 1e-14
        return int(differs.argmax()) if differs.any() else None


class OwnLearner(LinearModels):
    @property
    def trace(self) -> Trace:
        assert self.setup.learner.own
        return self.setup.learner.own

    @cached_property
    def _w(self) -> Floats:
        if len(self.trace.weights) % (8 * self.dimension):
            raise Refusal(DAMAGED)
        w = np.frombuffer(self.trace.weights, "<f8").reshape(-1, self.dimension)
        if len(w) > limits.STEPS or not (np.abs(w) <= 1e100).all():
            raise Refusal(DAMAGED)
        return np.vstack([np.zeros(self.dimension), w])

    def check(self, rows: int) -> None:
        super().check(rows)
        assert len(self._w)

    @cached_property
    def algorithm(self) -> Training:
        return _Replaying(LinearModels(self.setup).algorithm, self._w, self.trace.ended)

    @property
    def is_stepped(self) -> bool:
        return True

    @property
    def title(self) -> str:
        return "Your learner"

    @property
    def label(self) -> str:
        return self.trace.name

    def theirs(self, run: Run, t: int) -> Floats:
        """The built-in learner's w at step t, or at its end."""
        rows = _compared(run).theirs
        assert rows is not None
        return rows[min(t, len(rows) - 1)]

    @property
    def has_figures(self) -> bool:
        return True

    def figures(self, run: Run, t: int) -> list[Figure]:
        first = _compared(run).first_difference
        said = f"{'Every step' if self.trace.ended else f'Up to step {run.last:,}, it'} agrees with {self.rule.title}."
        if first is not None:
            said = f"The step at which it leaves {self.rule.title}."
            said += " Yield w after each update, and not w = 0 first." * (run.last > 0 and not self._w[1].any())
        elif not run.last:
            said = "It made no update to compare."
        return [Figure("first_difference", "First difference", first, said)]

    def why_stopped(self, run: Run) -> str:
        steps = text.count(run.last, "update")
        return f"Your learner {'ended after' if self.trace.ended else 'was stopped after'} {steps}."

    def update(self, run: Run, t: int) -> Update:
        first, t = _compared(run).first_difference, max(min(t, run.last), 0)
        said = f"The change of w from step {t:,} to {t + 1:,}."
        if first and first != t + 1:
            said += f" [Go to the first difference](set:step={first - 1})"
        elif first:
            said += " **Here the two first differ.**"
        ours = self._w[min(t + 1, run.last)] - self._w[t]
        columns = {"w_t": self._w[t], "yours": ours, "built-in": self.theirs(run, t + 1) - self.theirs(run, t)}
        return Update(r"\mathbf{w}_{t+1} - \mathbf{w}_t", said, self.features.names, columns)

    def remarks(self, run: Run) -> list[str]:
        return [*filter(None, [self.trace.printed, self.trace.problem])]

    def investigate(self, run: Run) -> None:
        """Why it stopped is the user's to find out."""


def _compared(run: Run) -> Compared:
    frame = run.frames[0]
    assert isinstance(frame, Compared)
    return frame
