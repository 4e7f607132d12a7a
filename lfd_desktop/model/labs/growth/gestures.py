"""Placing, moving and labelling the Growth lab's points."""

import math
from collections.abc import Callable

from lfd_desktop.core.theory.growth import SETS
from lfd_desktop.model.labs.growth import places
from lfd_desktop.model.labs.growth.places import MOST, REACH, UNIT, Place
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put

# In general position under every Φ here, with no two alike in x₁.
_SCATTERED = places.read("-5,-2 1,-3 4,2 -2,6 -1,1 -4,1 5,-5 -3,-6 -6,4 6,5")
# The whole-number points at distance 5 from the origin, in turn.
_CIRCLE = [(side * x1, side * x2) for side in (1, -1) for x1, x2 in places.read("0,5 3,4 4,3 5,0 4,-3 3,-4")]
RADIUS = 5


def lying(experiment: Experiment) -> list[Place]:
    """The points as the hypothesis set sees them. Rays and intervals see x₁ alone."""
    flat = SETS[experiment.growth.hypotheses].inputs == 1
    return [(x1, 0 if flat else x2) for x1, x2 in places.read(experiment.growth.points)]


def labeling_of(experiment: Experiment) -> int:
    return experiment.growth.labeling % (1 << len(lying(experiment)))


def add(experiment: Experiment, at: Place | None = None) -> Experiment:
    """One more point, labelled −1: at a place, or else at a free one."""
    taken, points = lying(experiment), places.read(experiment.growth.points)
    limits.within(len(points) + 1, MOST, "points")
    free = next(place for place in _SCATTERED if place not in points and (place[0], 0) not in taken)
    return _with(experiment, [*points, _seen(experiment, at, free) if at else free], labeling_of(experiment))


def move(experiment: Experiment, n: int, to: Place) -> Experiment:
    points = places.read(experiment.growth.points)
    return _with(experiment, [_seen(experiment, to, at) if i == n else at for i, at in enumerate(points)])


def remove(experiment: Experiment, n: int) -> Experiment:
    """Every other point keeps its label."""
    points, labeling = places.read(experiment.growth.points), labeling_of(experiment)
    return _with(experiment, points[:n] + points[n + 1 :], labeling % (1 << n) | labeling >> (n + 1) << n)


def flip(experiment: Experiment, n: int) -> Experiment:
    return put(experiment, {"growth.labeling": labeling_of(experiment) ^ 1 << n})


def arrange(experiment: Experiment, how: Callable[[str, int], list[Place]]) -> Experiment:
    return _with(experiment, how(experiment.growth.hypotheses, len(lying(experiment))))


def at_best(hypotheses: str, n: int) -> list[Place]:
    """N points on which this set reaches m_H(N)."""
    if SETS[hypotheses].inputs == 1:
        return in_line(hypotheses, n)
    if hypotheses == "convex":
        return on_circle(hypotheses, n)
    if hypotheses == "rectangles":
        upper, lower = _spread(n - n // 2, 4), _spread(n // 2, 4)
        return [(x - 3 * UNIT, x + 3 * UNIT) for x in upper] + [(x + 3 * UNIT, x - 3 * UNIT) for x in lower]
    return _SCATTERED[:n]


def on_circle(hypotheses: str, n: int) -> list[Place]:
    return [_CIRCLE[math.floor(i * len(_CIRCLE) / n + 0.5)] for i in range(n)]


def in_line(hypotheses: str, n: int) -> list[Place]:
    return [(x, x) for x in _spread(n, 2 * REACH // UNIT - 2)]


def _spread(n: int, width: int) -> list[int]:
    """N whole numbers about 0, evenly spaced within this width."""
    step = width // max(n - 1, 1)
    return [(i * step - (n - 1) * step // 2) * UNIT for i in range(n)]


def _seen(experiment: Experiment, place: Place, otherwise: Place) -> Place:
    """On a line of x₁ alone, a point keeps an x₂ of its own for when the plane comes back."""
    return place if SETS[experiment.growth.hypotheses].inputs == 2 else (place[0], otherwise[1])


def _with(experiment: Experiment, points: list[Place], labeling: int | None = None) -> Experiment:
    labeling = experiment.growth.labeling if labeling is None else labeling
    return put(experiment, {"growth.points": places.written(points), "growth.labeling": labeling})
