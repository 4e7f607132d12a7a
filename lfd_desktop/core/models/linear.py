"""Linear models: the score is s = wᵀΦ(x)."""

from collections.abc import Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats, Index
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.models.hypotheses import Hypotheses


class Linear(Hypotheses):
    def __init__(self, features: Features, w: Floats) -> None:
        self.features, self.w = features, w  # (B, D)

    def scores(self, x: Floats) -> Floats:
        return self.w @ self.features(x).T

    def numbers(self) -> Floats:
        return self.w[0]

    def __len__(self) -> int:
        return len(self.w)

    def __getitem__(self, which: Index) -> "Linear":
        return Linear(self.features, np.array(self.w[which]))  # a view would keep the whole batch in memory

    def on(self, sample: Sample) -> Floats:
        return sample.through(self.features).scores(self.w)

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        return self.features.on_grid(self.w[0], x1, x2)

    def together(self, others: Sequence[Hypotheses]) -> "Linear | None":
        alike = [h.w for h in others if isinstance(h, Linear) and h.features is self.features]
        return Linear(self.features, np.concatenate([self.w, *alike])) if len(alike) == len(others) else None

    @property
    def transforms(self) -> tuple[Features, ...]:
        return (self.features,)

    @property
    def effort(self) -> float:
        return self.features.effort

    @property
    def weights(self) -> Floats:
        return self.w

    @property
    def is_blank(self) -> bool:
        return not self.w.any()

    def on_the_way_from(self, before: Hypotheses, part: float) -> "Linear":
        return Linear(self.features, (1 - part) * before.numbers() + part * self.w)
