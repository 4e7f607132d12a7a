"""Test points from another distribution, and what becomes of the guarantee."""

from lfd_desktop.core.data.targets import UniformTarget
from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.shifted import Shifted
from lfd_desktop.model.labs.words import share, signed
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.quantities import GAP, Tiles, role_of, small_print
from lfd_desktop.ui.labs.repeat import parts
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.histogram import Histogram
from lfd_desktop.ui.widgets.labels import NumberGrid
from lfd_desktop.ui.widgets.plot import Span
from lfd_desktop.ui.widgets.xspace import NUMBER_LINE

_ASSUMPTION = "Every bound assumes that test points come from the distribution that the sample came from."
_LOOKS = {
    "gap": {"role": GAP, "label": "same distribution"},
    "shifted_gap": {"role": role_of("e_shifted"), "label": "shifted"},
}


class ShiftView(parts.RepeatView[Shifted]):
    look_for = "The same hypothesis and the same f, but other test points: shift them far enough, and the bound fails."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.add_controls("repeat.shift_hypothesis")
        card.setting("repeat.shift_kind", lambda e: not e.data.is_regression, "Test")
        card.setting("repeat.shift")
        self.scene = Canvas("Training points and shifted test points")
        self.gaps = Histogram("The gap with and without the shift", "true error − E_in")
        self.stack((self.scene, 5), (self.gaps, 3))
        card = self.right.card("MEANS, ± STANDARD ERROR")
        self.tiles = Tiles(card, "e_in", "e_out", e_shifted="Shifted")
        self._what = small_print(card)
        card = self.right.card("HOW OFTEN BROKEN")
        card.setting("bounds.delta", lambda e: not e.data.is_regression)
        self.table = card.add(NumberGrid(), lambda e: not e.data.is_regression)
        self._coverage = small_print(card)

    def draw(self, study: Shifted) -> None:
        experiment, numbers = study.experiment, study.numbers()
        self.scene.set_spans(self._spans(study))
        self.scene.follow(
            experiment.data, experiment.view, lambda: parts.show_first_run(self.scene, study, "training", study.test)
        )
        self.tiles.say_means(numbers, signed)
        self._what.say(
            words.what_was_run(study) + " The shifted error is an estimate." * (not experiment.data.is_regression)
        )
        same, shifted = study.verdicts(), study.verdicts("shifted_gap")
        rows = [
            [
                parts.SHORT_TITLES[name],
                text.error(each.epsilon),
                share(each.broken),
                share(shifted[name].broken),
            ]
            for name, each in same.items()
        ]
        self.table.set([["", "ε", "same", "shifted"], *rows], [role_of(name) for name in same])
        learned = "" if study.frozen else " Hoeffding does not cover E_in of a learned g in any case."
        self._coverage.say(f"{_ASSUMPTION}{learned} An ε of 1 or more cannot be broken." if same else SQUARED_ERROR)
        parts.show_gaps(self.gaps, study, same["hoeffding"].epsilon if same else None, _LOOKS)

    @staticmethod
    def _spans(study: Shifted) -> tuple[Span, Span]:
        """With room for the largest move, so that the axes hold still while the slider runs."""
        target, data = study.target, study.setup.data
        low, high = (target.low, target.high) if isinstance(target, UniformTarget) else (data.low, data.high)
        across = low[0], high[0] + (high[0] - low[0]) * (study.kind == "moved")
        if not data.is_regression:
            return across, (low[1], high[1]) if data.inputs > 1 else NUMBER_LINE
        bottom, top = float(data.points.y.min(initial=-1)), float(data.points.y.max(initial=1))
        return across, (2 * bottom - top, 2 * top - bottom)
