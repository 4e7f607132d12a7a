"""Decision trees by C&RT, a split at a time. Bagged, they are a forest."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.growing import Growing
from lfd_desktop.core.models.trees import Tree
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Capacity, Changes, Family, Figure, Ladder, Update
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Setting

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

DEPTH = Setting(
    "Depth D",
    "The most questions from the root to a leaf; automatic is no limit",
    0,
    50,
    flag="depth",
    slider=(1, 12),
    path="model.depth",
    kind=int,
    optional=True,
)
_USUAL_DEPTH = 10


def tree_of(run: Run, t: int | None = None) -> Tree:
    """At a step of a run with training points."""
    g = run.g(t)
    assert isinstance(g, Tree)
    return g


def impurity(y: Floats, is_regression: bool) -> float:
    """The mean squared error around the mean, or the Gini index 1 − p₊² − p₋², which is half of that."""
    return float(y.var()) / (1 if is_regression else 2)


class Trees(Family):
    sets = {"trees": "Decision trees"}
    learners = {"tree": "Decision tree (C&RT)"}
    settings = (DEPTH,)
    views = {"tree": "The tree"}
    step_noun = "split"

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        """A tree opens beside its diagram."""
        implied = super().implied(setup, asked)
        is_new = {**implied, **asked}.get("model.hypothesis") in cls.sets and setup.model.hypothesis not in cls.sets
        return implied | ({"view.beside": "tree"} if is_new else {})

    @property
    def depth(self) -> int | None:
        return DEPTH.of(self.setup)

    @property
    def uses(self) -> set[str]:
        return super().uses | {"learner.name"}

    @property
    def is_stepped(self) -> bool:
        return True

    def hint(self, path: str) -> str:
        if path == DEPTH.path:
            return "It grows until each leaf is pure." * (self.depth is None)
        return "Each step is one split. [Bagged](page:bagging), trees make a forest." * (path == "learner.name")

    @property
    def algorithm(self) -> Growing:
        return Growing(self.depth, self.is_regression, len(self.data.points))

    def restore(self, numbers: Floats) -> Tree:
        return questions.restored(numbers, self.data)

    def cost(self, n: int) -> Cost:
        """Noisy labels are peeled off a few at a time, so a whole tree is about twice as deep as a balanced one."""
        levels = min(2 * math.ceil(math.log2(n + 1)), math.inf if self.depth is None else self.depth) + 1
        level = 1e-5 + 5e-8 * n * (self.data.inputs + 1)
        return Cost(level, (levels + 2) * level, 8 * int(levels), 3 * n * self.data.inputs, 6e-9 * levels)

    @property
    def capacity(self) -> Capacity:
        return questions.capacity(self.data.inputs, self.depth)

    @property
    def ladder(self) -> Ladder:
        depths = range(limits.ORDER + 1)
        return Ladder("D", "depth D", DEPTH.path, depths, depths[-1], _USUAL_DEPTH, first=int(not self.is_regression))

    @property
    def title(self) -> str:
        return "Decision tree"

    @property
    def label(self) -> str:
        return "tree" if self.depth is None else f"tree, D = {self.depth}"

    @property
    def formula(self) -> str:
        return r"g(\mathbf{x}) = \text{the " + ("mean" if self.is_regression else "majority") + r" in its leaf}"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [textbook.decision_tree, textbook.thresholds]

    @property
    def size(self) -> str:
        if self.depth is None or self.depth > _USUAL_DEPTH:
            return ""
        return f"≤ {2**self.depth:,} leaves" if self.depth else "1 leaf"

    def why_stopped(self, run: Run) -> str:
        g = tree_of(run)
        grown = f"Stopped after {text.count(g.splits, 'split')}"
        if (run.scores_on(g, run.train) == run.train.y).all():
            return f"{grown}: every leaf is pure."
        if g.depth == self.depth:
            return f"{grown}, at the depth D = {self.depth}."
        return f"{grown}: each leaf is pure, or its points lie on one spot."

    def update(self, run: Run, t: int) -> Update:
        name = "error" if self.is_regression else "Gini"
        measure = r"\text{mean}\,(y - \bar{y})^2" if self.is_regression else "1 - p_+^2 - p_-^2"
        rule = rf"\text{{{name}}} = {measure}"
        if t >= run.last:
            return Update(rule, "There is no split to make.")
        nodes, x, y = tree_of(run, t).nodes, run.train.x[0], run.train.y[0]
        node = int(nodes.split[t])
        i, theta, inside = int(nodes.i[node]), float(nodes.theta[node]), nodes.holds(node, x)
        y, beyond = y[inside], x[inside, i] > theta
        parts = {"before": y, "no": y[~beyond], "yes": y[beyond]}
        said = f"Split {t + 1:,} asks whether {questions.question(self.data, i, theta, digits=4)}."
        columns = {key: np.array([len(part), impurity(part, self.is_regression)]) for key, part in parts.items()}
        return Update(rule, f"{said} That lowers points × {name} the most.", ["points", name], columns)

    def figures(self, run: Run, t: int) -> list[Figure]:
        g = tree_of(run, t)
        return [Figure("splits", "Splits", g.splits), Figure("depth", "Depth", g.depth)]
