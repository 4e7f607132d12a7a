"""The settings that decide a run: the data, the hypothesis set and the learner."""

import re
from typing import TYPE_CHECKING, Annotated

import numpy as np

from lfd_desktop.core.arrays import Ints
from lfd_desktop.core.data.targets import TARGETS
from lfd_desktop.model.explain import text
from lfd_desktop.model.families import FAMILIES, own_settings
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.layout import Layout
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import Group, Setting, with_settings

OWN_POINTS, OWN_BOUNDARY = "none", "boundary"
TARGET_TITLES = {
    OWN_POINTS: "My own points",
    **{name: known.title for of_task in TARGETS.values() for name, known in of_task.items()},
    OWN_BOUNDARY: "My boundary",
}
SCALES = {"none": "As they are", "unit": "Mapped to [−1, 1]"}


def validation_share(validate: str, n: int) -> float:
    """The share of N points that `20%` or `80` holds out."""
    match = re.fullmatch(r"\s*(?:([0-9]{1,2}(?:\.[0-9]{1,12})?)\s*%|([0-9]{1,9}))\s*", validate)
    if not match:
        raise Refusal(f"Validation takes a count, or a share under 100% such as 20%, not {text.quoted(validate)}.")
    return float(match[1]) / 100 if match[1] else int(match[2]) / max(n, 1)


def rows_named(typed: str, n: int) -> Ints:
    """`1-25, 30` counts the points from 1; the rows count from 0."""
    rows = list[int]()
    for part in typed.replace("–", "-").split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= n:
            raise Refusal(f"Validation rows are ranges from 1 to {n:,}, such as 1-25, not {text.quoted(part)}.")
        rows += range(int(match[1]) - 1, int(match[2] or match[1]))
    return np.unique(rows)


class _Model(Group, frozen=True):
    hypothesis: Annotated[
        str,
        Setting(
            "Hypothesis set",
            "The boundaries or curves that the learner chooses among",
            choices={name: title for family in FAMILIES for name, title in family.sets.items()},
            flag="hypothesis",
        ),
    ] = "lines"
    order: Annotated[int, Setting("Order Q", "The highest degree in Φ", 0, limits.ORDER, flag="order")] = 1
    basis: Annotated[
        str,
        Setting(
            "Basis",
            "Both give the same hypotheses; Legendre features are nearly orthogonal, so descent is quicker",
            choices={"monomial": "Monomial", "legendre": "Legendre"},
            flag="basis",
        ),
    ] = "monomial"
    features: Annotated[str, Setting("Features", "A list such as x1^2, abs(x1-x2), sin(pi*x1)", flag="features")] = ""
    no_bias: Annotated[bool, Setting("No constant feature", "Leave the 1 out of your own list", flag="no-bias")] = False
    members: "tuple[Member, ...]" = ()  # of a blend
    tuned: bool = False  # the blend's α were fitted on the validation points


class Trace(Group, frozen=True):
    """What the user's own learner did. It names no code to run."""

    name: str = ""  # of the file, to show
    of: int = 0  # a fingerprint of the training points and features that it was given
    weights: bytes = b""  # after each update, as little-endian doubles
    ended: bool = False  # by itself, and not at the limit of steps
    problem: str = ""
    printed: str = ""


class _Learner(Group, frozen=True):
    name: Annotated[
        str,
        Setting(
            "Learner",
            "How g is chosen",
            choices={name: title for family in FAMILIES for name, title in family.learners.items()},
            flag="learner",
        ),
    ] = "pocket"
    loss: Annotated[
        str,
        Setting(
            "Loss",
            "What gd, sgd and solve minimise",
            choices={"logistic": "Cross-entropy", "squared": "Squared", "hinge": "Hinge"},
            flag="loss",
        ),
    ] = "logistic"
    start: Annotated[
        str,
        Setting(
            "Start",
            "The weights at step 0",
            choices={"zero": "w = 0", "random": "Random weights", "ridge": "Ridge solution", "hand": "Set by hand"},
            flag="start",
        ),
    ] = "zero"
    weights: tuple[float, ...] = ()  # the start by hand
    own: Trace | None = None  # plays in this learner's place, beside it
    pick: Annotated[
        str,
        Setting(
            "Pick",
            "Which point comes next",
            choices={"random": "At random", "cyclic": "In row order", "shuffled": "In shuffled order"},
            flag="pick",
        ),
    ] = "random"
    eta: Annotated[
        float | None,
        Setting(
            "Rate η",
            "For a linear model, the automatic rate never diverges",
            1e-100,
            1e12,
            flag="eta",
            slider=(1e-4, 100),
            log=True,
        ),
    ] = None
    unit_step: Annotated[
        bool, Setting("Steps of length η", "Gradient descent ignores the gradient's size", flag="unit-step")
    ] = False
    steps: Annotated[
        int, Setting("Steps", "The most updates", 0, limits.STEPS, flag="steps", slider=(1, limits.STEPS), log=True)
    ] = 1000
    penalty: Annotated[
        str,
        Setting(
            "Regularizer",
            "What holds the weights back",
            choices={"l2": "Weight decay (L2)", "l1": "Lasso (L1)", "subset": "At most k weights"},
            flag="penalty",
        ),
    ] = "l2"
    lam: Annotated[
        float,
        Setting("λ", "The penalty is λ/N times wᵀw or ‖w‖₁", 0, 1e15, flag="lambda", slider=(1e-6, 1e3), log=True),
    ] = 0.0
    free_bias: Annotated[bool, Setting("Leave w₀ free", "Do not penalise the constant", flag="free-bias")] = False
    at_most: Annotated[
        int, Setting("k", "The most non-zero weights, w₀ included", 1, limits.FEATURES, flag="at-most", slider=(1, 21))
    ] = 3


if TYPE_CHECKING:
    Model = _Model
    Learner = _Learner
else:  # with the settings that each family declares in its own file
    Model, Learner = with_settings(_Model, own_settings("model")), with_settings(_Learner, own_settings("learner"))


class Member(Group, frozen=True):
    """One hypothesis of a blend. It is learned from the points, unless it has `weights`: then it stays as it is."""

    label: str = ""
    alpha: float = 1.0
    model: Model = Model()
    learner: Learner = Learner()
    weights: tuple[float, ...] | None = None  # its `numbers()`, which go with the inputs' scale and ranges below
    scale: Annotated[str, Setting("Inputs", choices=SCALES)] = "none"
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()


class Boundary(Group, frozen=True):
    """A hypothesis that has been made the target, with the box that its inputs are drawn from."""

    model: Model = Model()
    scale: Annotated[str, Setting("Inputs", choices=SCALES)] = "none"
    weights: tuple[float, ...] = ()  # its `numbers()`
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()
    learner: Learner = Learner()


class Data(Group, frozen=True):
    task: Annotated[
        str,
        Setting("Task", "±1 labels, or a real y", choices={"classify": "Classify", "regress": "Regress"}, flag="task"),
    ] = "classify"
    target: Annotated[str, Setting("Target", "A known f to sample", choices=TARGET_TITLES, flag="target")] = OWN_POINTS
    n: Annotated[
        int,
        Setting("N", "Points to draw, validation included", 0, limits.ROWS, flag="n", slider=(2, 10_000), log=True),
    ] = 100
    noise: Annotated[
        float,
        Setting("Noise", "The chance of a flipped label, or σ of the noise on y", 0, 10, flag="noise", slider=(0, 0.5)),
    ] = 0.0
    complexity: Annotated[
        int, Setting("Order Q_f", "The order of a random polynomial target", 1, limits.ORDER, flag="complexity")
    ] = 3
    seed: Annotated[int, Setting("Seed", "Decides everything that is random", 0, 2**63 - 1, flag="seed")] = 0
    sample: Annotated[int, Setting("Sample", "Another number draws new points from the same f", 0, 2**31)] = 0
    validate: Annotated[
        str,
        Setting(
            "Validation",
            "Points to hold out of training: a count K, or a share P%",
            flag="validate",
            verify=lambda value: validation_share(value, 1),
        ),
    ] = "0"
    validate_rows: Annotated[
        str,
        Setting(
            "Validation rows",
            "The rows that validate, such as 1-25",
            flag="validate-rows",
            verify=lambda value: value and rows_named(value, limits.ROWS),
        ),
    ] = ""
    in_order: Annotated[
        bool, Setting("Split in row order", "The last rows validate, and folds are contiguous", flag="in-order")
    ] = False
    scale: Annotated[
        str, Setting("Inputs", "Map each input to [−1, 1] before the polynomial", choices=SCALES, flag="scale")
    ] = "none"
    columns: tuple[str, ...] = ("x1", "x2", "y")  # the inputs' names, then the label's
    layout: Layout | None = None
    low: tuple[float, ...] = (-1.0, -1.0)  # each input's range, fixed when the data arrived
    high: tuple[float, ...] = (1.0, 1.0)
    source: str = ""  # the file's name
    boundary: Boundary | None = None
    points: Points = Points.none()
    test: Points | None = None
    test_source: str = ""  # its file's name

    @property
    def inputs(self) -> int:
        return len(self.low)

    @property
    def is_regression(self) -> bool:
        return self.task == "regress"

    @property
    def known(self) -> bool:
        return self.target != OWN_POINTS

    @property
    def edited(self) -> bool:
        """Whether any point was placed, changed or deleted by hand."""
        return len(self.points) != self.n or bool((self.points.origin < 0).any())


class Setup(Group, frozen=True):
    """A run is a pure function of this."""

    data: Data = Data()
    model: Model = Model()
    learner: Learner = Learner()
