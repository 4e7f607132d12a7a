"""A learning model is a hypothesis set and an algorithm. A family says all that the rest of the app needs of one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.learning.learner import Algorithm
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting

if TYPE_CHECKING:
    from lfd_desktop.model.families.linear.family import LinearModels
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

Changes = Mapping[str, Any]  # settings by path
DAMAGED = "The numbers of a saved hypothesis do not match its model."


class Capacity(NamedTuple):
    """What is known of d_vc. Without a number no VC bound is shown, and `why` is said in its place."""

    kind: str  # "exact", "at most", "infinite" or "unknown"
    d_vc: int | None = None
    why: str = ""

    @property
    def spelled(self) -> str:
        sign = {"exact": "=", "at most": "≤"}.get(self.kind)
        return f"d_vc {sign} {self.d_vc:,}" if sign else f"d_vc is {self.kind}"


class Ladder(NamedTuple):
    """The setting that makes a family's sets richer, which the labs sweep. Level 0 is the simplest set."""

    symbol: str  # Q
    title: str  # order Q
    path: str
    values: Sequence[float]  # at each level
    affordable: int  # the highest level within the limits, on this data
    usual: int  # the highest level worth trying, unless asked
    first: int = 0  # the lowest level worth showing
    also: Changes = {}  # whatever else puts a setup on this ladder

    def level(self, asked: int) -> int:
        return min(asked, len(self.values) - 1)

    def value(self, level: int) -> float:
        return self.values[self.level(level)]

    def changes(self, level: int) -> dict[str, Any]:
        return {**self.also, self.path: self.value(level)}

    def name(self, level: int) -> str:
        return f"{self.symbol} = {text.number(self.value(level))}"


class Update(NamedTuple):
    """A step of a run, laid out so that it can be checked by hand."""

    latex: str
    sentence: str
    rows: Sequence[str] = ()
    columns: Mapping[str, Floats] = {}  # a heading, and a number for each row


class Figure(NamedTuple):
    """A number that only some models have, such as the margin."""

    key: str  # in the report's JSON
    name: str
    value: float | None
    sentence: str = ""


class Family(ABC):
    """One setup, as its family sees it. Making one is cheap. All but the abstract members have a sensible default."""

    sets: ClassVar[Mapping[str, str]] = {}  # its values of `model.hypothesis`, with their titles
    learners: ClassVar[Mapping[str, str]] = {}  # its values of `learner.name`; none if there is no choice
    settings: ClassVar[Sequence[Setting]] = ()  # under `model.` or `learner.`: each becomes a control, flag and field
    views: ClassVar[Mapping[str, str]] = {}  # its own values of `view.beside`, with their titles

    def __init__(self, setup: Setup) -> None:
        self.setup, self.data, self.is_regression = setup, setup.data, setup.data.is_regression

    # Settings

    @classmethod
    def claims(cls, setup: Setup) -> bool:
        return setup.model.hypothesis in cls.sets and (not cls.learners or setup.learner.name in cls.learners)

    @classmethod
    def offers(cls, name: str, setup: Setup) -> bool:
        """Whether this set or learner of the family is worth listing, given the data."""
        return True

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        """Other settings that must move with the asked ones. Asking for one of its own chooses the family."""
        own = any(each.path in asked for each in cls.settings)
        own |= asked.get("learner.name") in cls.learners
        return {"model.hypothesis": next(iter(cls.sets))} if own and setup.model.hypothesis not in cls.sets else {}

    @property
    def uses(self) -> set[str]:
        """The paths under `model.` and `learner.` that have an effect now. Only these get a control."""
        return {"model.hypothesis", *(each.path for each in self.settings)}

    @property
    def is_stepped(self) -> bool:
        """Whether its steps are worth watching."""
        return "learner.steps" in self.uses

    @property
    def has_steps(self) -> bool:
        """False where step 0 is all that there can be."""
        return self.is_stepped or self.algorithm.limit > 0

    def hint(self, path: str) -> str:
        """A sentence to stand under a control, or in its place."""
        return ""

    def check(self, rows: int) -> None:  # noqa: B027
        """Refuse settings that are past a limit on this many points, or that do not go together."""

    def check_inputs(self, x: Floats) -> None:  # noqa: B027
        """Refuse inputs (N, d) at which the model is undefined."""

    # Learning

    @property
    @abstractmethod
    def algorithm(self) -> Algorithm: ...

    @abstractmethod
    def restore(self, numbers: Floats) -> Hypotheses:
        """One hypothesis from its `numbers()`. They come from a file, so refuse with DAMAGED if they do not fit."""

    @abstractmethod
    def cost(self, n: int) -> Cost:
        """Of one fit to n points."""

    @property
    @abstractmethod
    def capacity(self) -> Capacity: ...

    def untrained(self) -> Hypotheses:
        """The answer while there are no points."""
        return Linear(Polynomial.full(0, self.data.inputs), np.zeros((1, 1)))

    def points_in_a_step(self, n: int) -> int:
        return n if self.reads_all_points else 1

    def prepare(self, sample: Sample) -> None:  # noqa: B027
        """Compute ahead whatever this model and the simpler ones on its ladder will all need of the sample."""

    def losses(self, g: Hypotheses, sample: Sample) -> dict[str, Floats]:
        """`loss` and `e_aug` of each hypothesis, where the algorithm minimises one."""
        return {}

    @property
    def linear(self) -> LinearModels | None:
        """Itself, if its hypotheses are weights that can be shown and set by hand."""
        return None

    @property
    def weighed(self) -> LinearModels | None:
        """The linear model whose features its weights go with, even if they cannot be set by hand."""
        return self.linear

    @property
    def single(self) -> Family:
        """The model that is fitted each time, where this one fits it many times."""
        return self

    # For the labs

    @property
    def ladder(self) -> Ladder | None:
        return None

    @property
    def is_on_ladder(self) -> bool:
        """Whether this very set is of the ladder's kind, as polynomials are and typed features are not."""
        return self.ladder is not None

    @property
    def solving(self) -> dict[str, Any]:
        """The changes that make it go straight to its optimum, where it may stop early."""
        return {}

    @property
    def regularized(self) -> dict[str, Any]:
        """The changes that make it heed λ, where it does not."""
        return {}

    @property
    def spent(self) -> str:
        """Why the validation points are not new to g, if they are not."""
        return ""

    # Words

    step_noun, loss_name = "step", ""
    has_loo_bound = False  # among its figures, so that E_cv offers to leave one out
    gives_probability = False  # θ(score) is the chance of +1
    reads_all_points = True  # in each step

    @property
    @abstractmethod
    def title(self) -> str:
        """Of the algorithm."""

    @property
    @abstractmethod
    def label(self) -> str:
        """A few words that tell this setup from others, for a pin."""

    @property
    @abstractmethod
    def formula(self) -> str:
        """The hypothesis or its features, in LaTeX."""

    @property
    @abstractmethod
    def textbook(self) -> Sequence[Callable[..., Any]]:
        """The functions of `core.textbook` that it follows."""

    @property
    def size(self) -> str:
        """What a hypothesis consists of, such as "6 weights"."""
        return ""

    @property
    def scaling(self) -> list[str]:
        """What is done to each input first, if anything."""
        return []

    @abstractmethod
    def why_stopped(self, run: Run) -> str:
        """Of a finished run with training points."""

    def update(self, run: Run, t: int) -> Update:
        """The step from t to t + 1."""
        return Update("", "There is no update to make.")

    @property
    def has_figures(self) -> bool:
        return type(self).figures is not Family.figures

    def figures(self, run: Run, t: int) -> list[Figure]:
        """At step t of a run with training points. They are asked for at every frame, so must be quick."""
        return []

    def remarks(self, run: Run) -> list[str]:
        """Anything odd about this model on the run's training points."""
        return []

    @property
    def caveats(self) -> list[str]:
        """What a report on many fits must say of all of them."""
        return []

    @property
    def at_limit(self) -> str:
        """What it means for a fit to stop at its limit of steps."""
        return "Raise the steps to see where they would end."

    def investigate(self, run: Run) -> None:  # noqa: B027
        """Find out more about a finished run. It may be slow, so it waits until the user is idle."""


def no_weights() -> Refusal:
    return Refusal("This model has no weights to set by hand. Choose lines, polynomials or your own features.")
