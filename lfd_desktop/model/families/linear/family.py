"""The family itself: from the settings to a recipe, its cost and its capacity."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Features, Polynomial, feature_count
from lfd_desktop.core.data.sample import Sample, ZSample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import HINGE, LOGISTIC, LOSSES, Objective
from lfd_desktop.core.learning.separability import separable
from lfd_desktop.core.learning.training import Training, starting_weights
from lfd_desktop.core.learning.updates import RULES, Recipe, has_no_minimum
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity, Changes, Family, Figure, Ladder, Update
from lfd_desktop.model.families.linear import margin, words
from lfd_desktop.model.families.stepping import AUTOMATIC, BATCH, OPTIMIZER
from lfd_desktop.model.runs.cost import Cost
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.layout import as_typed
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.transform import check_values, features_of, scaling

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

LOSS_NAMES = {"logistic": "Cross-entropy", "squared": "Squared loss", "hinge": "Hinge loss"}
_USUAL_ORDER, _USUAL_WEIGHTS = 10, 45
_SEPARABILITY_ENTRIES, _SEPARABILITY_SECONDS = 100_000, 2


class LinearModels(Family):
    sets = {
        "lines": "Lines",
        "circles": "Centred circles and ellipses",
        "polynomial": "Polynomials",
        "custom": "My own features",
    }
    learners = {name: rule.title for name, rule in RULES.items()}
    views = {"z": "Z-space", "weights": "Weight space", "bars": "Weights as bars", "paths": "Weight paths"}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        model, learner = setup.model, setup.learner
        self.rule = rule = RULES[learner.name]
        self.solves = learner.name == "solve"
        self.searches = (learner.penalty, learner.name, learner.loss) == ("subset", "solve", "squared")
        # PLA and pocket meet λ only through the ridge solution that they may start from.
        self.has_lambda = learner.penalty != "subset" if rule.has_loss else learner.start == "ridge"
        self.has_bias = not (model.hypothesis == "custom" and model.no_bias)
        self.step_noun, self.reads_all_points = "step" if rule.has_loss else "update", not rule.picks
        self.gives_probability = rule.has_loss and learner.loss == "logistic"
        self.loss_name = LOSS_NAMES[learner.loss] * rule.has_loss

    @classmethod
    def offers(cls, name: str, setup: Setup) -> bool:
        only_classifies = name == "circles" or (name in RULES and not RULES[name].has_loss)
        return not (only_classifies and setup.data.is_regression)

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        model, implied = setup.model, super().implied(setup, asked)
        if asked.get("model.features") or asked.get("model.no_bias"):
            implied["model.hypothesis"] = "custom"
        elif "model.order" in asked or "model.basis" in asked:
            is_line = asked.get("model.order", model.order) == 1 and model.hypothesis == "lines"
            implied["model.hypothesis"] = "lines" if is_line else "polynomial"
        elif asked.get("model.hypothesis") == "polynomial" and model.order == 1:
            implied["model.order"] = 2
        if asked.get("model.hypothesis") == "custom" and not model.features:
            listing = ", ".join(f"x{i + 1}" for i in range(setup.data.inputs))
            implied["model.features"] = as_typed(listing, setup.data.layout)
        if "learner.at_most" in asked or asked.get("learner.penalty") == "subset":
            implied |= {"learner.penalty": "subset", "learner.name": "solve", "learner.loss": "squared"}
        elif setup.learner.penalty == "subset" and asked.keys() & {"learner.name", "learner.loss"}:
            implied["learner.penalty"] = "l2"
        return implied

    @property
    def uses(self) -> set[str]:
        rule, hypothesis = self.rule, self.setup.model.hypothesis
        applies = {
            "model.hypothesis learner.name": True,
            "model.order model.basis": hypothesis == "polynomial",
            "model.features model.no_bias": hypothesis == "custom",
            "learner.loss learner.penalty": rule.has_loss,
            "learner.steps learner.start": not self.solves,
            "learner.pick": rule.picks,
            "learner.eta learner.optimizer": rule.has_rate,
            "learner.batch": rule.has_rate and rule.picks,
            "learner.unit_step": self.setup.learner.name == "gd",
            "learner.lam": self.has_lambda,
            "learner.free_bias": self.has_lambda and self.has_bias,
            "learner.at_most": self.searches,
        }
        return {path for paths, used in applies.items() if used for path in paths.split()}

    def hint(self, path: str) -> str:
        return words.about_lambda(self) if path == "learner.lam" else ""

    def check(self, rows: int) -> None:
        learner = self.setup.learner
        if self.is_regression and not self.rule.has_loss:
            raise Refusal(f"{self.title} needs ±1 labels. To regress, use gd, sgd or solve.", "learner.name")
        if self.is_regression and learner.loss != "squared":
            raise Refusal(f"{self.loss_name} needs ±1 labels. To regress, use squared loss.", "learner.loss")
        limits.within(rows * self.dimension, limits.ENTRIES, "entries in Z", "model.order")
        if learner.penalty == "subset" and not self.searches:
            said = "The search for the best k weights needs the learner solve and squared loss."
            raise Refusal(said, "learner.penalty")
        if self.searches:
            limits.within(self.subsets, limits.SUBSETS, "subsets to search", "learner.at_most")
            limits.within(min(learner.at_most, self.dimension), 50, "weights in each subset", "learner.at_most")

    def check_inputs(self, x: Floats) -> None:
        check_values(self.features, x)

    @cached_property
    def features(self) -> Features:
        return features_of(self.data, self.setup.model)

    @property
    def dimension(self) -> int:
        return len(self.features.names)

    @property
    def subsets(self) -> int:
        return math.comb(self.dimension, min(self.setup.learner.at_most, self.dimension))

    @cached_property
    def objective(self) -> Objective:
        learner = self.setup.learner
        l1 = learner.penalty == "l1" and self.rule.has_loss
        return Objective(LOSSES[learner.loss], learner.lam * self.has_lambda, learner.free_bias and self.has_bias, l1)

    @cached_property
    def algorithm(self) -> Training:
        """Settings that do not apply to this learner are left out here, so that they change nothing."""
        learner = self.setup.learner
        recipe = Recipe(
            learner.name,
            self.objective,
            steps=learner.steps,
            pick=learner.pick,
            eta=learner.eta,
            unit_step=learner.unit_step and learner.name == "gd",
            start="zero" if self.solves and learner.start != "hand" else learner.start,
            weights=learner.weights,
            at_most=learner.at_most if self.searches else None,
            batch=self.batch,
            optimizer=OPTIMIZER.of(self.setup).replace(AUTOMATIC, "plain") if self.rule.has_rate else "plain",
        )
        return Training(self.features, recipe)

    @property
    def batch(self) -> int:
        return BATCH.of(self.setup) or 1 if self.rule.has_rate and self.rule.picks else 1

    def points_in_a_step(self, n: int) -> int:
        return n if self.reads_all_points else min(self.batch, n)

    def restore(self, numbers: Floats) -> Linear:
        if len(numbers) != self.dimension:
            raise Refusal(DAMAGED)
        return Linear(self.features, numbers[None])

    def untrained(self) -> Linear:
        recipe, nothing = self.algorithm.recipe, ZSample(np.empty((1, 0, self.dimension)), np.empty((1, 0)))
        recipe = recipe._replace(start=recipe.start.replace("ridge", "zero"))
        return Linear(self.features, starting_weights(nothing, recipe, Streams(self.data.seed)))

    def prepare(self, sample: Sample) -> None:
        sample.through(self.features)

    def cost(self, n: int) -> Cost:
        d, learner, lasso = self.dimension, self.setup.learner, self.objective.l1 and self.solves
        reading, factoring = 6e-10 * n * (d + 4), 2e-10 * (n + 8 * d) * d * d + 1e-6
        if self.solves:
            steps = 1 if learner.loss == "squared" else 10
            longest = factoring + 1e-7 * n * (steps > 1) + 1e-4 * lasso
            longest += self.subsets * (6e-9 * d * learner.at_most**2 + 8e-7) if self.searches else 0
            longest, steps = (30 * longest, 1) if learner.loss == "hinge" else (longest, steps)
            total = steps * longest
        else:  # on clean labels a perceptron seldom needs more than a few updates a point
            clean = self.data.known and not self.data.noise and not self.rule.has_loss
            steps = min(learner.steps, 1000 + 3 * n) if clean else learner.steps
            longest = max(reading, factoring * (self.rule.has_loss or learner.start == "ridge"))
            total = longest + steps * (2e-8 * d * min(self.batch, n) if learner.name == "sgd" else reading)
        return Cost(longest, total, steps, n * max(d, 3), 2e-10 * (d + 10), lasso)

    @property
    def capacity(self) -> Capacity:
        """The number of weights is d_vc for full polynomials, and an upper bound for other lists."""
        return Capacity("exact" if self.is_on_ladder else "at most", self.dimension)

    def losses(self, g: Hypotheses, sample: Sample) -> dict[str, Floats]:
        """Where solving finds no minimum, the loss that it stops at is an accident: the infimum, 0, is given."""
        w, z = g.weights, sample.through(self.features)
        if w is None or not self.rule.has_loss:
            return {}
        loss = np.where(self.solves and has_no_minimum(self.objective, z, w), 0, self.objective.mean_loss(z, w))
        return {"loss": loss, "e_aug": loss + self.objective.penalty(w, sample.n)}

    @property
    def linear(self) -> LinearModels:
        return self

    def in_file_units(self, w: Floats) -> Floats | None:
        """The same score's weights on the inputs as the file has them, where those are scaled."""
        with np.errstate(all="ignore"):
            return self.features.unscaled(w) if self.scaling and isinstance(self.features, Polynomial) else None

    @property
    def ladder(self) -> Ladder:
        data, orders = self.data, range(limits.ORDER + 1)
        most = min(limits.FEATURES, limits.ENTRIES // max(len(data.points), len(data.test or ()), 1))
        affordable, usual = (
            sum(feature_count(q, data.inputs) <= n for q in orders) - 1 for n in (most, _USUAL_WEIGHTS)
        )
        return Ladder(
            "Q",
            "order Q",
            "model.order",
            orders,
            affordable,
            min(usual, _USUAL_ORDER),
            first=int(not self.is_regression),
            also={"model.hypothesis": "polynomial"},
        )

    @property
    def is_on_ladder(self) -> bool:
        return self.setup.model.hypothesis in ("lines", "polynomial")

    @property
    def solving(self) -> dict[str, Any]:
        return {} if self.solves else {"learner.name": "solve", "learner.start": "zero"}

    @property
    def regularized(self) -> dict[str, Any]:
        ridge = {"learner.name": "solve", "learner.loss": "squared", "learner.penalty": "l2", "learner.start": "zero"}
        return {} if self.rule.has_loss or self.has_lambda else ridge

    @property
    def title(self) -> str:
        return self.rule.title

    @property
    def label(self) -> str:
        return words.label(self)

    @property
    def formula(self) -> str:
        return words.phi(self.features.names) if isinstance(self.features, Polynomial) else ""

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        logistic = self.objective.loss is LOGISTIC
        gradient = textbook.logistic_gradient if logistic else textbook.squared_gradient
        gradient = textbook.hinge_gradient if self.objective.loss is HINGE else gradient
        functions: dict[str, Sequence[Callable[..., Any]]] = {
            "pla": [textbook.pla],
            "pocket": [textbook.pocket, textbook.pla],
            "gd": [textbook.gradient_descent, gradient],
            "sgd": [textbook.sgd, gradient],
            "solve": [textbook.newton, gradient] if logistic else [textbook.linear_regression],
        }
        return [gradient] if self.solves and self.objective.loss is HINGE else functions[self.setup.learner.name]

    @property
    def size(self) -> str:
        return text.count(self.dimension, "weight")

    @property
    def scaling(self) -> list[str]:
        return scaling(self.features)

    def why_stopped(self, run: Run) -> str:
        return words.why_stopped(self, run)

    def update(self, run: Run, t: int) -> Update:
        return words.update(self, run, t)

    @property
    def has_figures(self) -> bool:
        """A boundary set by hand shows its margin."""
        return self.setup.learner.start == "hand" and self.has_bias and not self.is_regression

    def figures(self, run: Run, t: int) -> list[Figure]:
        return [margin.margin(self, run, t)] if self.has_figures else []

    def remarks(self, run: Run) -> list[str]:
        return words.remarks(self, run)

    @property
    def caveats(self) -> list[str]:
        said = (
            "On points that can be separated, cross-entropy without λ has no minimum. "
            "Solving then stops at the first w that separates them, and its loss counts as the infimum, 0."
        )
        return [said] * (self.solves and self.gives_probability and not self.objective.lam)

    @property
    def at_limit(self) -> str:
        if self.rule.has_loss:
            return "Stopping early acts as a regularizer, and can hide overfitting. Raise the steps, or solve."
        return "More updates might leave fewer mistakes, and might overfit more."

    def investigate(self, run: Run) -> None:
        """Separability: only when PLA has hit its limit, and only where the linear program is quick."""
        if run.stopped == "limit" and not self.rule.has_loss and run.train.n * self.dimension <= _SEPARABILITY_ENTRIES:
            z, y = run.train.through(self.features)
            run.separable = separable(z[0], y[0], _SEPARABILITY_SECONDS)
