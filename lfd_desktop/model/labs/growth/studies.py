"""What the Growth lab computes: the dichotomies of the user's points, and the VC bound from m_H."""

import math
from functools import cached_property
from itertools import combinations

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.dichotomies import conflict, counts_of_first, labels_of
from lfd_desktop.core.theory.growth import SETS
from lfd_desktop.core.theory.thick_lines import ThickLines
from lfd_desktop.core.work import Work
from lfd_desktop.model.labs.growth.gestures import labeling_of, lying
from lfd_desktop.model.labs.growth.places import EDGE
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.settings.experiment import Experiment


class Counted(Study):
    """Counting takes a few milliseconds at most, so it is done at once and a drag never shows half a result."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.hypotheses = SETS[experiment.growth.hypotheses]
        self.points: Ints = np.array(lying(experiment), dtype=np.int64).reshape(-1, 2)
        self.n = len(self.points)
        self.dichotomies = self.hypotheses.dichotomies(self.points, EDGE)
        self.thin_count, self.rho = int(self.dichotomies.possible.sum()), experiment.growth.rho
        if self.rho:
            self.dichotomies = ThickLines(self.rho, self.points, EDGE)
        self.possible = self.dichotomies.possible
        self.count = int(self.possible.sum())

    @staticmethod
    def key(experiment: Experiment) -> object:
        return experiment.growth.hypotheses, experiment.growth.points, experiment.growth.rho

    def grow(self) -> Work[None]:
        yield 1

    @property
    def x(self) -> Floats:
        """The points within the square [−1, 1]², where outlines are."""
        return self.points / EDGE

    @property
    def labeling(self) -> int:
        return labeling_of(self.experiment)

    @property
    def labels(self) -> Mask:
        return labels_of(np.array(self.labeling), self.n)

    @property
    def conflict(self) -> Mask:
        """The points that make the chosen labeling impossible, if it is."""
        return np.zeros(self.n, dtype=bool) if self.possible[self.labeling] else conflict(self.possible, self.labeling)

    def edges(self, labelings: Ints) -> list[list[Floats]]:
        """For thick lines, the regions up to each of their two edges."""
        thick = self.dichotomies
        return [thick.regions(labelings, 0, side) for side in (1, -1)] if isinstance(thick, ThickLines) else []

    @property
    def margin_bound(self) -> int:
        """d_vc ≤ ⌈R²/ρ²⌉ + 1 for thick lines, on points within R of the origin."""
        return -(-int((self.points**2).sum(axis=1).max(initial=0)) // self.rho**2) + 1

    @property
    def gallery(self) -> Ints:
        show = self.experiment.growth.show
        return np.flatnonzero((self.possible == (show == "possible")) | (show == "all"))

    @cached_property
    def counts(self) -> list[int]:
        """On the first 0, 1, … N points."""
        return counts_of_first(self.possible)

    @cached_property
    def spots(self) -> list[tuple[int, int]]:
        return list({(x1, x2) for x1, x2 in self.points.tolist()})

    @cached_property
    def most_in_line(self) -> int:
        on_each_line = (
            sum((q[0] - p[0]) * (x2 - p[1]) == (q[1] - p[1]) * (x1 - p[0]) for x1, x2 in self.spots)
            for p, q in combinations(self.spots, 2)
        )
        return max(on_each_line, default=len(self.spots))

    def results(self) -> Numbers:
        hypotheses, total = self.hypotheses, len(self.possible)
        m_h = hypotheses.m_h(self.n)
        assert m_h is not None
        return {
            "n": self.n,
            "distinct": len(self.spots),
            "most_in_line": self.most_in_line,
            "labelings": total,
            "count": self.count,
            "thin_count": self.thin_count,
            "impossible": total - self.count,
            "shattered": int(self.count == total),
            "m_h": m_h,
            "short_of_m_h": m_h - self.count,
            "sauer": hypotheses.sauer(self.n),
            "d_vc": hypotheses.d_vc,
            "break_point": hypotheses.break_point,
            "chosen_possible": int(self.possible[self.labeling]),
            "chosen_plus": int(self.labels.sum()),
            "conflict": int(self.conflict.sum()),
        }


class Bounded(Study):
    """The VC bound under each stand-in for the number of hypotheses: m_H itself, Sauer's sum, and all 2^N."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.hypotheses = hypotheses = SETS[experiment.growth.hypotheses]
        self.forms: dict[str, bounds.LogGrowth] = {"m_h": hypotheses.log_growth}
        if hypotheses.d_vc is not None:
            self.forms |= {"sauer": bounds.sauer(hypotheses.d_vc), "all": SETS["convex"].log_growth}
        self.n, self.delta, self.epsilon = experiment.growth.n, experiment.bounds.delta, experiment.bounds.epsilon

    @staticmethod
    def key(experiment: Experiment) -> object:
        return experiment.growth.hypotheses, experiment.growth.n, experiment.bounds.delta, experiment.bounds.epsilon

    def grow(self) -> Work[None]:
        yield 1

    def half_width(self, form: str, n: int) -> float:
        return bounds.vc_epsilon(n, self.delta, self.forms[form])

    def log_chance(self, form: str, n: int) -> float:
        return bounds.vc_log_probability(n, self.epsilon, self.forms[form])

    def enough(self, form: str, epsilon: float) -> int | None:
        """The N at which the half-width falls to ε. With all 2^N dichotomies it never falls below √(16·ln 2)."""
        if form == "all" or self.hypotheses.d_vc is None:
            return None
        return bounds.sample_size(lambda n: self.half_width(form, n), epsilon)

    def results(self) -> Numbers:
        sauer = "sauer" if "sauer" in self.forms else "m_h"
        return {
            "n": self.n,
            "d_vc": self.hypotheses.d_vc,
            "log10_m_h_2n": self.hypotheses.log_growth(2 * self.n) / math.log(10),
            "vc_epsilon": self.half_width("m_h", self.n),
            "sauer_epsilon": self.half_width(sauer, self.n),
            "log10_chance": self.log_chance("m_h", self.n) / math.log(10),
            "n_for_one": self.enough("m_h", 1),
            "n_needed": self.enough("m_h", self.epsilon),
            "sauer_n_needed": self.enough(sauer, self.epsilon),
        }
