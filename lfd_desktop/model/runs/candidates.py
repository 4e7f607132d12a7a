"""Many models at once: levels of the family's ladder, each with each λ, fitted to the same points."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import Fit
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.runs.cost import BATCH_ENTRIES
from lfd_desktop.model.settings.checks import check_setup
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup

Cell = tuple[int, int]  # the places of a level and of a λ


class Part(NamedTuple):
    """Candidates that are fitted together. Their hypotheses are all the runs for one λ, then all for the next."""

    i: int
    columns: slice
    start: float  # of its stretch of the progress bar
    width: float


class Candidates:
    """Candidate (i, j) has `levels[i]` and `lambdas[j]`. Making them may raise a `Refusal`.

    Without levels there is one i: the setup's own hypothesis set. Without λs, or if the model has no use for
    them, there is one j: the setup's own λ.
    """

    def __init__(self, setup: Setup, levels: Sequence[int] = (), lambdas: Sequence[float] = ()) -> None:
        own = family_of(setup)
        self.setup, self.levels, self.ladder = setup, tuple(levels), own.ladder if levels else None
        if levels and self.ladder is None:
            raise no_ladder()
        self.has_lambda = "learner.lam" in own.uses
        self.varies_lambda = len(lambdas) > 0 and self.has_lambda
        self.lambdas = np.array(lambdas if self.varies_lambda else [setup.learner.lam * self.has_lambda], dtype=float)
        self.shape = max(len(self.levels), 1), len(self.lambdas)
        self.cells: list[Cell] = [(i, j) for i, j in np.ndindex(self.shape)]
        self.families = [family_of(self.setup_of(i, 0)) for i in range(self.shape[0])]
        self.richest = self.families[int(np.argmax(self.levels or 0))]
        check_setup(self.richest.setup)
        self.has_shortcuts = self.richest.algorithm.has_shortcuts

    def changes(self, i: int, j: int) -> dict[str, Any]:
        """The settings that make this candidate the workbench's model."""
        changes: dict[str, Any] = {"learner.lam": float(self.lambdas[j])} if self.varies_lambda else {}
        return changes | (self.ladder.changes(self.levels[i]) if self.ladder else {})

    def setup_of(self, i: int, j: int) -> Setup:
        return put(self.setup, self.changes(i, j))

    def value(self, i: int) -> float | None:
        """Of the ladder's setting."""
        return self.ladder.value(self.levels[i]) if self.ladder else None

    def name(self, i: int, j: int) -> str:
        parts = [self.ladder.name(self.levels[i])] if self.ladder else []
        parts += [f"λ = {text.number(self.lambdas[j], 3)}"] * self.varies_lambda
        return ", ".join(parts) or "the workbench’s model"

    def heavy(self, n: int) -> bool:
        return any(family.cost(n).heavy for family in self.families)

    def batch(self, n: int) -> int:
        """How many samples of n points to fit together."""
        scores = max(BATCH_ENTRIES // (max(n, 1) * self.shape[1]), 1)
        return min(scores, *(family.cost(n).batch for family in self.families))

    def seconds(self, n: int, samples: float, scored: int = 0) -> float:
        """For fitting every candidate to so many samples of n points, and scoring each at so many more."""
        fits = 1 if self.has_shortcuts else self.shape[1]
        return fits * sum(family.cost(n).seconds(samples, scored) for family in self.families)

    def fits(self, sample: Sample, streams: Streams) -> Iterator[tuple[Part, Work[Fit]]]:
        """Each part in turn, with the work of fitting it to every run of the sample."""
        self.richest.prepare(sample)
        rows, columns = self.shape
        step = columns if self.has_shortcuts else 1
        costs = np.array([family.cost(sample.n).seconds(sample.runs) for family in self.families])
        start, widths = 0.0, (costs / costs.sum() * step / columns).tolist()
        for i, j in np.ndindex(rows, columns // step):
            part = Part(i, slice(j * step, (j + 1) * step), start, widths[i])
            yield part, as_part(start, part.width * 0.9, self._fit(part, sample, streams))
            start += part.width

    def _fit(self, part: Part, sample: Sample, streams: Streams) -> Work[Fit]:
        yield 0.0
        if self.has_shortcuts:
            return self.families[part.i].algorithm.fit_each_lambda(sample, self.lambdas)
        return (yield from family_of(self.setup_of(part.i, part.columns.start)).algorithm.fit(sample, streams))


def no_ladder() -> Refusal:
    return Refusal("This model has no simpler or richer version to compare it with.", "model.hypothesis")
