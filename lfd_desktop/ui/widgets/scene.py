"""A lab's picture of points other than the workbench's: a fresh sample, with what was learned from it."""

from lfd_desktop.core.arrays import Floats
from lfd_desktop.ui.widgets.fit_canvas import FitCanvas
from lfd_desktop.ui.widgets.marks import Mark
from lfd_desktop.ui.widgets.plot import Span
from lfd_desktop.ui.widgets.xspace import class_dots, point_size

_MOST_POINTS = 2000


class Scene(FitCanvas):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._spans: tuple[Span, Span] | None = None

    def set_spans(self, spans: tuple[Span, Span] | None) -> None:
        """From the next `follow` on, this takes the place of the range that fits the data."""
        if spans != self._spans:
            self._spans = spans
            self.forget_axes()

    def fit(self) -> None:
        super().fit()
        if self._spans:
            self.set_range(*self._spans, pad=0.04)

    def sample(self, x: Floats, y: Floats, label: str = "", fill: str = "solid") -> list[Mark]:
        """Of very many points, the first few thousand."""
        x, y = x[:_MOST_POINTS], y[:_MOST_POINTS]
        size = 0.75 * point_size(len(y))
        return class_dots(
            x[:, 0], y if self.data.is_regression else x[:, 1], y, self.data.is_regression, size, (label, ""), fill=fill
        )
