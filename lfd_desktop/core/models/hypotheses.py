"""What every hypothesis set has in common: its members give a score at any x."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats, Index, Ints
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.geometry.boxes import Boxes


class Hypotheses(ABC):
    """B hypotheses from one set. A score is the answer of a regression, and its sign that of a classifier.

    A set needs only `scores` and `numbers`, for a single hypothesis: `joined` then makes batches of it.
    """

    has_jumps = False  # the score is not continuous, so integrals and contours must look closely

    @abstractmethod
    def scores(self, x: Floats) -> Floats:
        """(N, d) → (B, N)."""

    @abstractmethod
    def numbers(self) -> Floats:
        """The first hypothesis as a flat list, from which its family can make it again."""

    def __len__(self) -> int:
        return 1

    def __getitem__(self, which: Index) -> "Hypotheses":
        return joined([self] * len(np.zeros(1)[which]))

    def each(self) -> list["Hypotheses"]:
        return [self] if len(self) == 1 else [self[b : b + 1] for b in range(len(self))]

    def on(self, sample: Sample) -> Floats:
        """The scores of each hypothesis on its own run of the sample. Further ones go round the runs again."""
        return self.scores(sample.x[0])

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        """The first hypothesis at every crossing of two inputs, a row for each x₂."""
        if boxes := self.boxes:
            return boxes.on_grid(x1, x2)
        return self[:1].scores(np.dstack(np.meshgrid(x1, x2)).reshape(-1, 2)).reshape(len(x2), len(x1))

    def together(self, others: Sequence["Hypotheses"]) -> "Hypotheses | None":
        """These and the others as one batch of this set's own kind, if it has one."""
        return None

    @property
    def transforms(self) -> tuple[Features, ...]:
        """The features inside the score, whose poles and kinks an integral must find."""
        return ()

    @property
    def effort(self) -> float:
        """Roughly the seconds that `on_grid` takes for each crossing."""
        return 1e-7

    @property
    def weights(self) -> Floats | None:
        """(B, D), where the score is linear in fixed features."""
        return None

    @property
    def boxes(self) -> Boxes | None:
        """Of a single hypothesis on one or two inputs, where its score is constant on rectangles."""
        return None

    @property
    def is_blank(self) -> bool:
        """Whether every score is 0, as before any learning."""
        return False

    def rows_behind(self, x: Floats) -> Ints:
        """The training points that alone decide the first hypothesis's score at this one x, if some do."""
        return np.empty(0, dtype=np.int64)

    def on_the_way_from(self, before: "Hypotheses", part: float) -> "Hypotheses":
        """What to draw between two steps."""
        return self


def joined(parts: Sequence[Hypotheses]) -> Hypotheses:
    """One batch, in this order."""
    if len(parts) == 1:
        return parts[0]
    return (parts[0].together(parts[1:]) if parts else None) or Several([h for part in parts for h in part.each()])


class Several(Hypotheses):
    """Single hypotheses of any sets, asked one at a time."""

    def __init__(self, members: list[Hypotheses]) -> None:
        self._members = members
        self.has_jumps = any(h.has_jumps for h in members)

    @property
    def transforms(self) -> tuple[Features, ...]:
        return tuple({id(phi): phi for h in self._members for phi in h.transforms}.values())

    @property
    def effort(self) -> float:
        return max((h.effort for h in self._members), default=0)

    def scores(self, x: Floats) -> Floats:
        return np.concatenate([h.scores(x) for h in self._members])

    def numbers(self) -> Floats:
        return self._members[0].numbers()

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, which: Index) -> Hypotheses:
        return joined([self._members[b] for b in np.arange(len(self))[which]])

    def on(self, sample: Sample) -> Floats:
        runs = [sample.only(slice(b, b + 1)) for b in range(sample.runs)] if sample.runs > 1 else [sample]
        return np.concatenate([h.on(runs[b % len(runs)]) for b, h in enumerate(self._members)])
