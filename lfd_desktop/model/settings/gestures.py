"""Edits made with the mouse: placing and changing points, setting weights, and taking a boundary as the target."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.model.families import FAMILIES, family_of
from lfd_desktop.model.families.family import no_weights
from lfd_desktop.model.settings import limits, sampling
from lfd_desktop.model.settings.checks import check_settings, check_setup
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import BY_HAND, Points
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, OWN_POINTS, Boundary, Setup


def with_points(experiment: Experiment, points: Points) -> Experiment:
    return _checked(experiment, {"data.points": points})


def add(experiment: Experiment, x: Floats, y: Floats) -> Experiment:
    """New points always train: the boundary should answer a click."""
    new = Points(x, y, np.zeros(len(y), dtype=bool), np.full(len(y), BY_HAND))
    return with_points(experiment, experiment.data.points + new)


def edit(experiment: Experiment, rows: Ints, x: Floats | None = None, y: Floats | None = None) -> Experiment:
    points = experiment.data.points
    new_x, new_y, origin = points.x.copy(), points.y.copy(), points.origin.copy()
    new_x[rows], new_y[rows] = points.x[rows] if x is None else x, points.y[rows] if y is None else y
    origin[rows] = BY_HAND
    return with_points(experiment, Points(new_x, new_y, points.held, origin))


def flip(experiment: Experiment, rows: Ints) -> Experiment:
    return edit(experiment, rows, y=-experiment.data.points.y[rows])


def hold_out(experiment: Experiment, rows: Ints, held: bool) -> Experiment:
    """Choosing which points validate is an edit: the split is no longer random."""
    points = experiment.data.points
    now, origin = points.held.copy(), points.origin.copy()
    now[rows], origin[rows] = held, BY_HAND
    return with_points(experiment, Points(points.x, points.y, now, origin))


def remove(experiment: Experiment, rows: Ints) -> Experiment:
    points = experiment.data.points
    return with_points(experiment, points[np.delete(np.arange(len(points)), rows)])


def clear(experiment: Experiment) -> Experiment:
    """A blank canvas, with the same model and learner where they still apply."""
    before = experiment.data
    inputs = None if before.source else min(before.inputs, sampling.plain_inputs(before))  # a number line stays one
    data = sampling.blank(put(before, {"target": OWN_POINTS, "validate": "0", "scale": "none"}), inputs)
    if data.inputs != before.inputs:
        learner = put(experiment.learner, {"start": "zero", "weights": (), "penalty": "l2"})
        return with_suited_learner(Experiment(data=data, learner=learner))
    return put(experiment, {"data": data})


def with_suited_learner(experiment: Experiment) -> Experiment:
    """If its learner does not work with its hypothesis set, the usual one that does takes its place."""
    setup = experiment.setup
    if any(family.claims(setup) for family in FAMILIES if family.sets):
        return experiment
    suited = [family for family in FAMILIES if setup.model.hypothesis in family.sets]
    offered = {name: family.offers(name, setup) for family in suited for name in family.learners}
    names = sorted(offered, key=lambda name: not offered[name])
    usual = "solve" if setup.data.is_regression else "pocket"
    return put(experiment, {"learner.name": usual if usual in names or not names else names[0]})


def start_from(experiment: Experiment, w: Floats) -> Experiment:
    return _checked(experiment, {"learner.start": "hand", "learner.weights": tuple(w.tolist())})


def line_weights(setup: Setup, ends: Floats) -> Floats:
    """The weights of the line through two points; for centred circles, of the circle through the second.

    The +1 side is the one that makes fewer mistakes.
    """
    if (family := family_of(setup).linear) is None:
        raise no_weights()
    data, features, (p, q) = setup.data, family.features, ends
    low, high = np.array(data.low), np.array(data.high)
    span = np.where(high > low, high - low, 1)
    x = low + span * np.random.default_rng(0).random((2 * len(features.names) + 10, data.inputs))

    def score(x: Floats) -> Floats:
        if data.is_regression:
            return p[1] + (x[:, 0] - p[0]) * (q[1] - p[1]) / ((q[0] - p[0]) or 1e-6 * span[0])
        if setup.model.hypothesis == "circles":
            return ((q[: data.inputs] ** 2).sum() - (x**2).sum(axis=1)) / (span**2).mean() * 4
        if data.inputs == 1:
            return (x[:, 0] - q[0]) / span[0] * 2
        normal = np.array([p[1] - q[1], q[0] - p[0]])
        return (x - p) @ normal / np.linalg.norm(normal * span / 2)

    train = data.points[~data.points.held]
    side = 1 if data.is_regression or (np.sign(score(train.x)) * train.y).sum() >= 0 else -1
    z, scores = np.nan_to_num(features(x), posinf=0, neginf=0), side * score(x)
    size = np.maximum(np.abs(z).max(axis=0), 1e-300)
    for used in (min(data.inputs + 1, len(size)), len(size)):  # the first few if they will do, to keep exact zeros
        w = np.linalg.lstsq(z[:, :used] / size[:used], scores)[0] / size[:used]
        if np.abs(z[:, :used] @ w - scores).max() <= 1e-6 * np.abs(scores).max():
            return np.pad(w, (0, len(size) - used))
    raise Refusal("This hypothesis set has no such line. Edit the weights in the side panel instead.")


def set_weight(experiment: Experiment, w: Floats, j: int, value: float) -> Experiment:
    return start_from(experiment, np.where(np.arange(len(w)) == j, value, w))


def as_target(experiment: Experiment, g: Hypotheses) -> Experiment:
    """Make the hypothesis g the target, and draw an honest sample from it."""
    data = experiment.data
    if data.inputs != 2 - data.is_regression:
        raise Refusal("A target needs a boundary over two inputs, or a curve over one.")
    if g.is_blank:
        raise Refusal("There is no boundary yet, as nothing has been learned. Place points, or run the learner.")
    span = np.vstack([data.points.x, *(() if data.source and len(data.points) > 1 else (data.low, data.high))])
    if data.known and data.target != OWN_BOUNDARY and not data.edited:
        span = np.array([data.low, data.high])
    low, high = tuple(span.min(axis=0).tolist()), tuple(span.max(axis=0).tolist())
    own = Boundary(experiment.model, data.scale, kept_numbers(g), low, high, experiment.learner)
    n = data.n if data.known else max(len(data.points), 100)
    data = put(data, {"target": OWN_BOUNDARY, "boundary": own, "n": n, "source": "", "test": None})
    check_settings(put(experiment, {"data": data}).setup, n)
    return _checked(experiment, {"data": sampling.resampled(data), "view.target": True})


def kept_numbers(g: Hypotheses) -> tuple[float, ...]:
    """A hypothesis as it is kept in an experiment."""
    numbers = g.numbers()
    limits.within(len(numbers), limits.KEPT_NUMBERS, "numbers in one hypothesis to keep")
    return tuple(numbers.tolist())


def validating(experiment: Experiment, rows: Ints) -> Experiment:
    """These points are held out, and no others."""
    points = experiment.data.points
    none = put(experiment, {"data.points": points.holding(np.zeros(len(points), dtype=bool)), "data.validate_rows": ""})
    return put(hold_out(none, rows, True), {"data.validate": str(len(rows))})


def with_test(experiment: Experiment, test: Points | None, source: str = "") -> Experiment:
    limits.within(len(test or ()), limits.ROWS, "test points")
    return _checked(experiment, {"data.test": test, "data.test_source": source})


def _checked(experiment: Experiment, values: dict[str, object]) -> Experiment:
    after = put(experiment, values)
    check_setup(after.setup)
    return after
