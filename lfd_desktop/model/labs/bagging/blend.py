"""Blending a few hypotheses, uniformly or with α ≥ 0 fitted on the validation points."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.features import Features, feature_count
from lfd_desktop.core.learning.losses import squared, zero_one
from lfd_desktop.core.models.votes import Members, linear_alphas
from lfd_desktop.core.theory.bounds import hoeffding_epsilon
from lfd_desktop.model.labs.parts import parts_of
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.measurements import finite
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment, Pin
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.setup import Data, Setup
from lfd_desktop.model.settings.transform import check_values, features_of

_ORDERS, _MOST_WEIGHTS = (1, 2, 3, 5, 8), 200
_CORNERS = np.array([[0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5]])
_XOR = Setup(Data(n=4, points=Points.drawn(_CORNERS, np.array([1.0, 1, -1, -1]))))
# Each cuts one corner off, and is wrong about a different point.
_LINES = [Pin("line", _XOR, 0, w) for w in ((-0.5, 1.0, -1.0), (-0.5, -1.0, 1.0), (0.5, -1.0, -1.0))]


def usable_pins(experiment: Experiment) -> dict[int, Pin]:
    """By their place among all the pins, which gives each its letter and colour."""
    return {place: pin for place, pin in enumerate(experiment.pins) if pins.same_axes(experiment, pin)}


def source_of(experiment: Experiment) -> str:
    """Until two runs are pinned, several orders stand in."""
    source = experiment.bagging.source
    return "orders" if source == "pins" and len(usable_pins(experiment)) < 2 else source


class Blend(Study):
    """`errors[name]` has each member's error, then the blend's."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.source = source_of(experiment)
        self.data = data = _XOR.data if self.source == "xor" else experiment.data
        self._parts = parts_of(data)
        self.k, self.target = int(data.points.held.sum()), target_of(data)
        self.linear = experiment.bagging.weighting == "linear" and self.source != "xor"
        if self.linear and not self.k:
            raise Refusal("α is fitted on validation points, and none are held out. Raise the share.", "data.validate")
        self._runs = _runs_of(experiment.setup) if self.source == "orders" else []
        self.pins = {"pins": usable_pins(experiment), "xor": dict(enumerate(_LINES))}.get(self.source, {})
        self.heavy = self.linear or any(Run(pin.setup).heavy for pin in self.pins.values())
        self.heavy |= any(run.heavy or run.recipe.objective.l1 for run in self._runs)
        self.members: Members | None = None
        self.alphas = np.empty(0)
        self.errors: dict[str, Floats] = {}
        self.wrong = np.zeros(len(data.points), dtype=bool)  # the training points that a vote gets wrong
        self.ties = self.seen = 0  # training points with a tied vote; validation points that a member trained on

    @staticmethod
    def key(experiment: Experiment) -> object:
        source = source_of(experiment)
        if source == "xor":
            return source
        members = (experiment.data, experiment.pins) if source == "pins" else experiment.setup
        return experiment.bagging.weighting, members

    def grow(self) -> Iterator[float]:
        data, points = self.data, self.data.points
        for place, run in enumerate(self._runs):
            for _ in run.grow():
                yield (place + run.last / (run.limit + 1)) / (len(self._runs) + 1)
            self.pins[place] = Pin(pins.describe(run), run.setup, run.last, tuple(run.g(run.last).tolist()))
        groups = [(_features(pin), np.array([pin.weights])) for pin in self.pins.values()]
        members, g = Members(groups, data.is_regression), {}
        for name, some in self._parts.items():
            for features, _ in groups:
                check_values(features, some.x)
                yield 0.9
            g[name] = members(some.x), some.y
        if data.is_regression and not all(np.abs(answers).max() < 1e150 for answers, _ in g.values()):
            raise Refusal("One of these runs diverged, and is too large to blend. Lower η.", "learner.eta")
        alphas = (
            linear_alphas(*g["e_val"])
            if self.linear
            else np.full(len(groups), 1 / len(groups) if data.is_regression else 1.0)
        )
        error = squared if data.is_regression else zero_one
        errors = {name: error(np.c_[of, of @ alphas], y[:, None]).mean(axis=0) for name, (of, y) in g.items()}
        if self.target:
            true = []
            for features, w in (*groups, (members, alphas[None])):
                yield 0.95
                with np.errstate(all="ignore"):
                    true.append(e_out(self.target, data.noise, features, w)[0])
            errors["e_out"] = np.array(true)
        if not data.is_regression:
            margins = g["e_in"][0] @ alphas * g["e_in"][1]
            self.ties, self.wrong[~points.held] = int(np.count_nonzero(margins == 0)), margins <= 0
        self.seen = _seen_in_training(points, [pin.setup.data.points for pin in self.pins.values()])
        self.alphas, self.errors, self.members = alphas, errors, Members(groups, data.is_regression)

    @property
    def clean(self) -> bool:
        """Whether G was fixed before the validation points were looked at."""
        return self.k > 0 and not self.linear and not self.seen and self.experiment.bounds.models == 1

    def numbers(self) -> Numbers:
        bounded, done = self.clean and not self.data.is_regression, self.members is not None
        found: Numbers = {
            "members": len(self.alphas),
            "used": int(np.count_nonzero(self.alphas)),
            "ties": self.ties if done and not self.data.is_regression else None,
            "hoeffding_epsilon": hoeffding_epsilon(self.k, self.experiment.bounds.delta) if bounded else None,
        }
        alphas = dict(zip(self.pins, self.alphas.tolist(), strict=True)) if done else {}
        found |= {f"alpha_{letter.lower()}": alphas.get(place) for place, letter in enumerate(pins.LETTERS)}
        for name in ("e_in", "e_val", "e_test", "e_out"):
            errors = self.errors.get(name, np.full(2, np.nan))
            values = {name: errors[-1], f"best_{name}": errors[:-1].min(), f"mean_{name}": errors[:-1].mean()}
            found |= {key: finite(float(value)) for key, value in values.items()}
        return found


def _features(pin: Pin) -> Features:
    return features_of(pin.setup.data, pin.setup.model)


def _runs_of(setup: Setup) -> list[Run]:
    """The workbench's learner on polynomials of several orders."""
    inputs = setup.data.inputs
    orders = [order for order in _ORDERS if feature_count(order, inputs) <= _MOST_WEIGHTS]
    if len(orders) < 2:
        raise Refusal("Blending needs at least two runs. Pin them on the workbench, with P.", "bagging.source")
    candidates = Candidates(setup, orders)
    return [Run(candidates.setup_of(i, 0)) for i in range(len(orders))]


def _seen_in_training(points: Points, others: list[Points]) -> int:
    """A run may have been pinned before the split, or under another. A repeat of a training row is no leak."""

    def rows(some: Points, held: bool) -> np.ndarray:
        x = np.ascontiguousarray(some.x[some.held == held])
        return x.view(f"V{x.itemsize * x.shape[1]}")[:, 0]

    trained = [rows(other, False) for other in others if other != points]
    if not trained:
        return 0
    held = rows(points, True)
    return int(np.count_nonzero(np.isin(held, np.concatenate(trained)) & ~np.isin(held, rows(points, False))))
