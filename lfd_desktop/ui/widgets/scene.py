"""X-space for a lab: a picture that is made again only when its contents or its frame change."""

from collections.abc import Callable

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.features import Features
from lfd_desktop.model.experiment import View
from lfd_desktop.model.setup import Data
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark
from lfd_desktop.ui.widgets.plot import Span
from lfd_desktop.ui.widgets.xspace import XSpace, class_dots, point_size

_COARSE = 7  # pixels between the scores of a faint curve
_MOST_POINTS = 3000


class Scene(XSpace):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._key: tuple[object, ...] = ()
        self._make: Callable[[], list[Mark]] | None = None
        self._spans: tuple[Span, Span] | None = None
        self._picture = self.layer(cached=True)
        self.reframed.connect(self._remake)

    def show_scene(
        self,
        data: Data,
        view: View,
        key: tuple[object, ...],
        make: Callable[[], list[Mark]],
        spans: tuple[Span, Span] | None = None,
    ) -> None:
        """`key` is what the marks of `make` depend on. `spans` takes the place of the range that fits the data."""
        if spans != self._spans:
            self.forget_axes()
        self._make, self._spans = None, spans
        self.frame_data(data, view)
        self._key, self._make = (*key, view.target, self.pair), make
        self._remake()

    def fit(self) -> None:
        super().fit()
        if self._spans:
            self.set_range(*self._spans, pad=0.04)

    def cloud(self, features: Features, w: Floats, label: str) -> list[Mark]:
        """A faint curve for each row of w."""
        if not len(w):
            return []
        traces = [self.trace(self.scores(features, row, _COARSE), _COARSE) for row in w]
        across, up = (np.concatenate([np.append(trace[i], np.nan) for trace in traces]) for i in range(2))
        return [Curve(across, up, 1, role="ghost", alpha=0.55, label=label)]

    def fitted(self, features: Features, w: Floats, role: str, label: str = "") -> list[Mark]:
        """One hypothesis with its two sides shaded; or what can be shown of it with more inputs."""
        if self.kind == "predicted":
            points, ends = self.data.points[:_MOST_POINTS], (self.frame.left, self.frame.right)
            dots = Dots(points.y, features(points.x) @ w, point_size(len(points)), role=role, label=label)
            return [Curve(ends, ends, 1.5, role="ghost", label="predicted = actual"), dots]
        if not self.draws_hypotheses:
            return []
        scores = self.scores(features, w)
        line = Curve(*self.trace(scores), width=2.6, role=role, label=label)
        return [line] if self.data.real else [self.shade(scores), line]

    def sample(self, x: Floats, y: Floats, label: str = "", fill: str = "solid") -> list[Mark]:
        """Points other than the data's own; of very many, the first few thousand."""
        x, y = x[:_MOST_POINTS], y[:_MOST_POINTS]
        size = 0.75 * point_size(len(y))
        return class_dots(x[:, 0], y if self.data.real else x[:, 1], y, self.data.real, size, (label, ""), fill=fill)

    def _remake(self) -> None:
        if self._make and self.is_new("picture", self._key, self.frame):
            self._picture.draw(*self._make())
