"""AdaBoost on decision stumps, a round at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.boosting import Boosting, Round
from lfd_desktop.core.models.stump_votes import StumpVote, vote_from
from lfd_desktop.core.work import Work
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity, Family, Figure, Ladder, Update
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.runs.cost import Cost, check_seconds
from lfd_desktop.model.settings.limits import Refusal

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

_LADDER = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)
_USUAL = _LADDER.index(300)
_RULE = (
    r"u_n \leftarrow u_n \, e^{-\alpha y_n g(\mathbf{x}_n)}, \quad "
    r"\alpha = \frac{1}{2} \ln \frac{1 - \epsilon}{\epsilon}"
)


def round_of(run: Run, t: int) -> tuple[Round, StumpVote]:
    """Step t of a run with training points, and its vote."""
    frame = run.frames[t]
    assert isinstance(frame, Round) and isinstance(frame.g, StumpVote)
    return frame, frame.g


def margins(run: Run, t: int) -> Floats:
    """yₙ·Σα·g(xₙ)/Σα of each training point: from −1, where every stump is wrong, to +1."""
    return run.train.y[0] * run.g(t).on(run.train)[0]


class History:
    """Follows a run as it grows: for each step, ε, α, U and E_in."""

    def __init__(self, run: Run) -> None:
        self.run, self.rows = run, list[tuple[float, float, float, float]]()
        self.first_without_mistakes: int | None = None
        self._train = run.train.only(slice(1))  # a sample of its own keeps a running sum of its own

    def catch_up(self) -> Work[None]:
        while (t := len(self.rows)) <= self.run.last:
            frame, g = round_of(self.run, t)
            e_in = float((self._train.y * g.on(self._train) <= 0).mean())
            if e_in == 0 and self.first_without_mistakes is None:
                self.first_without_mistakes = t
            self.rows.append((frame.epsilon, frame.alpha, frame.u_sum, e_in))
            yield t / (self.run.last + 1)


class AdaBoost(Family):
    sets = {"boosted": "Votes of stumps (AdaBoost)"}
    learners = {"adaboost": "AdaBoost"}
    views = {"rounds": "ε, α and U", "margins": "Voting margins"}
    step_noun = "round"

    @classmethod
    def offers(cls, name: str, setup: Setup) -> bool:
        return not setup.data.is_regression

    @property
    def uses(self) -> set[str]:
        return {"model.hypothesis", "learner.name", "learner.steps"}

    def hint(self, path: str) -> str:
        return "Each step adds a stump, and gives its mistakes more weight." * (path == "learner.name")

    def check(self, rows: int) -> None:
        if self.is_regression:
            raise Refusal("AdaBoost needs ±1 labels. To regress, use a stump or a tree.", "learner.name")
        check_seconds(self.cost(rows).seconds(1), "Use fewer steps.", "learner.steps")

    @property
    def algorithm(self) -> Boosting:
        return Boosting(self.setup.learner.steps)

    def restore(self, numbers: Floats) -> StumpVote:
        if (g := vote_from(numbers, self.data.inputs)) is None:
            raise Refusal(DAMAGED)
        return g

    def cost(self, n: int) -> Cost:
        d, rounds = self.data.inputs, self.setup.learner.steps
        sorting, each = 3e-5 + 1.2e-7 * n * d, 1.2e-8 * n * (d + 1)
        score = 8e-9 * min(d, rounds) * math.log2(2 + min(rounds, n) / d)
        return Cost(sorting, sorting + rounds * each, 2 * rounds + 1, 3 * n * d + 4 * rounds, score)

    @property
    def capacity(self) -> Capacity:
        return Capacity("unknown", why="A vote of stumps can draw what no stump can, and more with each round.")

    @property
    def ladder(self) -> Ladder:
        return Ladder("T", "rounds T", "learner.steps", _LADDER, len(_LADDER) - 1, _USUAL)

    @property
    def title(self) -> str:
        return "AdaBoost"

    @property
    def label(self) -> str:
        return f"AdaBoost, T = {self.setup.learner.steps:,}"

    @property
    def formula(self) -> str:
        return r"G(\mathbf{x}) = \text{sign}\, (\alpha_1 g_1(\mathbf{x}) + \dots + \alpha_T g_T(\mathbf{x}))"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.adaboost, textbook.decision_stump, textbook.thresholds]

    @property
    def size(self) -> str:
        return f"≤ {text.count(self.setup.learner.steps, 'stump')}"

    @property
    def at_limit(self) -> str:
        return "That is how AdaBoost usually ends: the steps are its number of rounds."

    def why_stopped(self, run: Run) -> str:
        rounds = text.count(run.last, "round")
        if run.stopped == "limit":
            return f"Made {rounds}, as many as the steps allow."
        if round_of(run, run.last)[0].epsilon == 0:
            return "One stump gets every point right: ε = 0, so its α is infinite and it decides alone."
        return f"Stopped after {rounds}: with these weights no stump beats a coin (ε = ½), so α would be 0."

    def update(self, run: Run, t: int) -> Update:
        if t >= run.last:
            return Update(_RULE, "There is no round to make.")
        frame, g = round_of(run, t + 1)
        said = f"Round {t + 1:,} adds {questions.stump_in_words(self.data, g.rounds.stump(t))}."
        if not frame.epsilon:
            return Update(_RULE, f"{said} It makes no mistake.")
        up = math.exp(frame.alpha)
        numbers = {"ε": frame.epsilon, "α": frame.alpha, "if wrong, uₙ ×": up, "if right, uₙ ×": 1 / up}
        return Update(_RULE, said, list(numbers), {f"round {t + 1:,}": np.array(list(numbers.values()))})

    def figures(self, run: Run, t: int) -> list[Figure]:
        """Of the round that led to step t. U is the sum after it, which the course calls U of round t + 1."""
        frame, _ = round_of(run, t)
        made, least = t > 0, float(margins(run, t).min())
        return [
            Figure("epsilon", "Last ε", frame.epsilon if made else None),
            Figure("alpha", "Last α", frame.alpha if made else None),
            Figure("least_epsilon", "Least ε", frame.least_epsilon if made else None),
            Figure("u_sum", f"U{text.low(t + 1)} = Σuₙ", frame.u_sum, "E_in cannot be above it."),
            Figure("least_margin", "Least margin", least if made else None),
        ]

    def remarks(self, run: Run) -> list[str]:
        return [] if run.last else ["There is no stump in the vote, so it gets every point wrong."]
