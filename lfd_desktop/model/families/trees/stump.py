"""The decision stump: one threshold on one input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.boosting import BestStump
from lfd_desktop.core.learning.growing import BestSplit
from lfd_desktop.core.learning.learner import Algorithm
from lfd_desktop.core.models.trees import Tree
from lfd_desktop.model.families.family import Capacity, Family, Figure, Ladder
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.families.trees.tree import Trees, tree_of
from lfd_desktop.model.runs.cost import Cost

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run


class Stumps(Family):
    sets = {"stumps": "Decision stumps"}
    learners = {"stump": "Decision stump"}
    views = {"thresholds": "Every threshold"}

    @property
    def uses(self) -> set[str]:
        return {"model.hypothesis", "learner.name"}

    def hint(self, path: str) -> str:
        return "It tries every threshold on every input, and keeps the best." * (path == "learner.name")

    @property
    def algorithm(self) -> Algorithm:
        return BestSplit() if self.is_regression else BestStump()

    def restore(self, numbers: Floats) -> Tree:
        return questions.restored(numbers, self.data)

    def cost(self, n: int) -> Cost:
        entries = n * self.data.inputs
        return Cost(3e-5 + 1.5e-7 * entries, 3e-5 + 1.5e-7 * entries, entries=3 * entries, score=1e-8)

    @property
    def capacity(self) -> Capacity:
        return questions.capacity(self.data.inputs, 1)

    @property
    def ladder(self) -> Ladder:
        """The richer sets are deeper trees."""
        return Trees(self.setup).ladder._replace(also={"model.hypothesis": "trees", "learner.name": "tree"})

    @property
    def is_on_ladder(self) -> bool:
        return False

    @property
    def title(self) -> str:
        return "Decision stump"

    @property
    def label(self) -> str:
        return "stump"

    @property
    def formula(self) -> str:
        x = "x" if self.data.inputs == 1 else "x_i"
        if self.is_regression:
            return rf"h(\mathbf{{x}}) = a + b \cdot \text{{sign}}({x} - \theta)"
        return rf"h(\mathbf{{x}}) = s \cdot \text{{sign}}({x} - \theta)"

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        main = textbook.decision_tree if self.is_regression else textbook.decision_stump
        return [main, textbook.thresholds]

    def why_stopped(self, run: Run) -> str:
        return f"The best stump says {questions.stump_in_words(self.data, tree_of(run))}."

    def figures(self, run: Run, t: int) -> list[Figure]:
        g = tree_of(run)
        said = f"On {questions.input_name(self.data, int(g.nodes.i[0]))}." if g.splits else "No threshold helps."
        theta = Figure("theta", "Threshold θ", float(g.nodes.theta[0]) if g.splits else None, said)
        return [theta, Figure("splits", "Splits", g.splits)]
