"""Blending a few hypotheses, uniformly or with α ≥ 0 fitted on the validation points."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.voting import blend
from lfd_desktop.core.models.hypotheses import Several
from lfd_desktop.core.models.votes import Vote, answers, linear_alphas
from lfd_desktop.core.theory.bounds import hoeffding_epsilon
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.explain.notes import Endings
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.stepping import STOP_EARLY
from lfd_desktop.model.labs.parts import parts_of
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.measuring import finite, mean_errors, true_errors
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.checks import check_setup
from lfd_desktop.model.settings.experiment import Experiment, Pin
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.sampling import target_of
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data, Member, Model, Setup

_LEVELS, _MOST_WEIGHTS = (1, 2, 3, 5, 8), 200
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
        self.heavy = self.linear or any(run.heavy for run in (*self._runs, *(Run(p.setup) for p in self.pins.values())))
        self.family = self._runs[-1].family if self._runs else None
        self.vote: Vote | None = None
        self.members: list[Member] = []  # as the workbench would hold them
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

    def grow(self) -> Work[None]:
        data, points = self.data, self.data.points
        for place, run in enumerate(self._runs):
            yield from as_part(0.6 * place / len(self._runs), 0.6 / len(self._runs), run.grow())
            self.pins[place] = pins.pin_of(run, run.last)
            self.endings = self.endings.plus(Endings(1, run.stopped == "limit", run.stopped == "diverged"))
        members, g = [pins.hypothesis_of(pin) for pin in self.pins.values()], {}
        for name, some in self._parts.items():
            for pin in self.pins.values():
                family_of(pin.setup).check_inputs(some.x)
                yield 0.6
            with np.errstate(all="ignore"):
                g[name] = answers(Several(members).scores(some.x), data.is_regression).T, some.y
        if data.is_regression and not all(np.abs(each).max() < 1e150 for each, _ in g.values()):
            raise Refusal("One of these runs diverged, and is too large to blend. Lower η.", "learner.eta")
        uniform = np.full(len(members), 1 / len(members) if data.is_regression else 1.0)
        alphas = linear_alphas(*g["e_val"]) if self.linear else uniform
        vote = blend(members, alphas, data.is_regression)
        errors = {
            name: mean_errors(np.c_[of, of @ alphas].T, y[None], data.is_regression) for name, (of, y) in g.items()
        }
        if self.target:
            true = []
            for h in (*members, vote):
                true.append((yield from as_part(0.7, 0, true_errors(data, h))))
            errors["e_out"] = np.concatenate(true)
        if not data.is_regression:
            margins = g["e_in"][0] @ alphas * g["e_in"][1]
            self.ties, self.wrong[~points.held] = int(np.count_nonzero(margins == 0)), margins <= 0
        self.seen = _seen_in_training(points, [pin.setup.data.points for pin in self.pins.values()])
        self.alphas, self.errors, self.vote = alphas, errors, vote
        made = []
        for pin, alpha in zip(self.pins.values(), alphas.tolist(), strict=True):
            made.append((yield from as_part(0.8, 0, self._member(pin, alpha))))
        self.members = made

    def _member(self, pin: Pin, alpha: float) -> Work[Member]:
        """On the workbench it learns afresh, if these very points give it again. Otherwise it stays as it is."""
        own, member = pin.setup.data, Member(pin.label, alpha, pin.setup.model, pin.setup.learner)
        member = put(member, {STOP_EARLY.path: False})  # members see no validation points
        if self.source == "orders":
            return member
        if self.source == "pins" and own.points == self.data.points:
            for learner in (member.learner, put(member.learner, {"steps": pin.step})):  # to its end, or to the pin
                yield from (run := Run(Setup(self.data, member.model, learner))).grow()
                if np.array_equal(run.g().numbers(), pin.weights):
                    return put(member, {"learner": learner})
        fixed = {"weights": pin.weights, "scale": own.scale, "low": own.low, "high": own.high}
        return put(member, fixed)

    def sent(self, experiment: Experiment) -> Experiment:
        """The workbench, with this blend as its model. The three lines bring their own points."""
        if not self.members:
            return experiment
        model = Model(hypothesis="blend", members=tuple(self.members), tuned=self.linear)
        changes = {"model": model, "data": self.data, "page": "workbench", "step": None}
        after = put(experiment, changes | ({"learner": _XOR.learner} if self.source == "xor" else {}))
        check_setup(after.setup)
        return after

    def remarks(self) -> list[str]:
        models, said = self.experiment.bounds.models, ""
        if self.linear and self.vote and not self.alphas.any():
            said = "No member helps on the validation points, so every α is 0 and G answers 0 everywhere."
        elif self.linear:
            said = "α was fitted on the validation points, so E_val is no longer a clean estimate of E_out."
        elif self.seen:
            said = (
                f"Some pinned run trained on {self.seen:,} of the validation points, so E_val is not a clean estimate."
            )
        elif self.k and models > 1:
            said = f"E_val has already chosen among {models:,} models, so it is not a clean estimate."
        elif self.k and not self.clean:
            said = "A member was tuned on validation points, so E_val is not a clean estimate."
        return super().remarks() + [said] * bool(said)

    @property
    def clean(self) -> bool:
        """Whether G was fixed before the validation points were looked at."""
        spent = self.linear or self.seen or any(pin.setup.model.tuned for pin in self.pins.values())
        spent = spent or (self.source == "pins" and any(STOP_EARLY.of(pin.setup) for pin in self.pins.values()))
        return self.k > 0 and not spent and self.experiment.bounds.models == 1

    def results(self) -> Numbers:
        bounded, done = self.clean and not self.data.is_regression, self.vote is not None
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


def _runs_of(setup: Setup) -> list[Run]:
    """The workbench's model at several levels of its ladder. A blend on the workbench gives its own members."""
    if members := [member for member in setup.model.members if member.weights is None]:
        return [Run(Setup(setup.data, member.model, member.learner)) for member in members]
    ladder = family_of(setup).ladder
    candidates = Candidates(setup, [level for level in _LEVELS if ladder and level <= ladder.affordable])
    small = [each for each in candidates.families if not each.linear or each.linear.dimension <= _MOST_WEIGHTS]
    if len(small) < 2:
        raise Refusal("Blending needs at least two runs. Pin them on the workbench, with P.", "bagging.source")
    return [Run(family.setup) for family in small]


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
