"""k nearest neighbours, to classify or to regress."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.models.neighbours import Neighbours, Remembering
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity, Family, Ladder
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting
from lfd_desktop.model.settings.transform import polynomial_of, scaling

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run

K = Setting(
    "k",
    "How many of the nearest training points vote, or are averaged",
    1,
    500,
    flag="neighbours",
    slider=(1, 51),
    path="model.neighbours",
    kind=int,
    default=1,
)
_LADDER = (101, 51, 25, 19, 15, 11, 9, 7, 5, 3, 1)  # odd, so that no vote is tied
_TREE_HELPS_UP_TO, _MOST_ENTRIES = 6, 400_000  # inputs; with more, nearly every pair of points must be compared


class NearestNeighbours(Family):
    sets = {"neighbours": "Nearest neighbours"}
    settings = (K,)

    @property
    def k(self) -> int:
        return K.of(self.setup)

    @property
    def _inputs(self) -> Polynomial:
        """Distances are between the inputs as a line would see them."""
        return polynomial_of(self.data.scale, self.data.low, self.data.high)

    def hint(self, path: str) -> str:
        return "Nearest neighbours keeps the points, and looks them up." * (path == "learner.name")

    def check(self, rows: int) -> None:
        if self.data.inputs > _TREE_HELPS_UP_TO:
            limits.within(rows * self.data.inputs, _MOST_ENTRIES, "input values for nearest neighbours", K.path)

    @property
    def algorithm(self) -> Remembering:
        return Remembering(self.k, np.array(self._inputs.radius))

    def restore(self, numbers: Floats) -> Neighbours:
        if not len(numbers) or len(numbers) % (self.data.inputs + 1):
            raise Refusal(DAMAGED)
        rows = numbers.reshape(-1, self.data.inputs + 1)
        return Neighbours(rows[:, :-1], rows[:, -1], self.k, np.array(self._inputs.radius))

    def cost(self, n: int) -> Cost:
        d = self.data.inputs
        score = 1e-7 * (min(self.k, n) + math.log2(n + 1)) + 1e-9 * d * min(n, 8 * 2**d)
        return Cost(2e-4 + n * score, 2e-4 + n * score, entries=n * (d + 1), score=score, imports=True)

    @property
    def capacity(self) -> Capacity:
        return Capacity("infinite", why="Nearest neighbours can draw any labeling, given enough points.")

    @property
    def ladder(self) -> Ladder:
        return Ladder("k", "neighbours k", K.path, _LADDER, len(_LADDER) - 1, len(_LADDER) - 1)

    @property
    def title(self) -> str:
        return "Nearest neighbours"

    @property
    def label(self) -> str:
        return f"neighbours, k = {self.k}"

    @property
    def formula(self) -> str:
        outside = r"\frac{1}{k}" if self.is_regression else r"\text{sign}\,"
        return rf"g(\mathbf{{x}}) = {outside} (y_{{[1]}} + \dots + y_{{[k]}})"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.nearest_neighbours]

    @property
    def scaling(self) -> list[str]:
        return scaling(self._inputs)

    def why_stopped(self, run: Run) -> str:
        return f"Kept all {text.count(run.train.n, 'training point')}. Each counts among its own neighbours in E_in."

    def remarks(self, run: Run) -> list[str]:
        n = run.train.n
        if self.k >= n > 1:
            return [f"k = {self.k:,} takes in all {n:,} training points, so g answers the same everywhere."]
        return ["k is even, so a vote can tie, and a tie is a mistake."] * (self.k % 2 == 0 and not self.is_regression)
