"""The family itself: from the settings to an architecture, a schedule and their cost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core import textbook
from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import LOSSES, Objective
from lfd_desktop.core.learning.network_training import LARGEST_WEIGHT, NetworkTraining, Schedule, step_seconds
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.network import Architecture, Network
from lfd_desktop.model import families
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity, Changes, Family, Figure, Ladder, Update
from lfd_desktop.model.families.linear.family import LOSS_NAMES
from lfd_desktop.model.families.networks import words
from lfd_desktop.model.families.networks.settings import (
    ACTIVATION,
    BY_HAND,
    HIDDEN,
    INIT_RANGE,
    INPUTS,
    layers_of,
    spelled,
)
from lfd_desktop.model.families.stepping import AUTOMATIC, BATCH, OPTIMIZER, STOP_EARLY
from lfd_desktop.model.runs.cost import Cost, check_seconds
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.layout import as_typed
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import get, put
from lfd_desktop.model.settings.transform import check_values, features_of, scaling

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Setup

USUAL_STEPS, USUAL_BATCH, USUAL_OPTIMIZER = 3000, 64, "adam"
_WIDTHS = (1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 32)
_SHAPE = (HIDDEN.path, INPUTS.path, "model.order", "model.features")
# What suits a network would be a surprise in the next model.
_AFTERWARDS = {"learner.steps": 1000, "learner.eta": None, BATCH.path: None, OPTIMIZER.path: AUTOMATIC}


class _Widths(Ladder):
    """Every hidden layer gets the same number of units, and their number stays."""

    def changes(self, level: int) -> dict[str, Any]:
        return {self.path: spelled([int(self.value(level))] * max(len(layers_of(self.also[self.path])), 1))}


class Networks(Family):
    sets = {"network": "Neural network"}
    learners = {name: RULES[name].title for name in ("sgd", "gd")}
    settings = (INPUTS, HIDDEN, ACTIVATION, OPTIMIZER, BATCH, INIT_RANGE, BY_HAND, STOP_EARLY)
    views = {"network": "The network", "backprop": "Backprop", "starts": "100 starts"}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.hidden = layers_of(HIDDEN.of(setup))
        self.reads_all_points = setup.learner.name == "gd"
        self.gives_probability = setup.learner.loss == "logistic"
        self.loss_name = LOSS_NAMES[setup.learner.loss]
        self.batch: int | None = None if self.reads_all_points else BATCH.of(setup) or USUAL_BATCH
        self.optimizer: str = USUAL_OPTIMIZER if OPTIMIZER.of(setup) == AUTOMATIC else OPTIMIZER.of(setup)

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        """A network shares Φ and its learners with linear models, so asking for those keeps it a network."""
        was = setup.model.hypothesis in cls.sets
        if not cls._is_meant(asked, was):
            return _AFTERWARDS if was else {}
        name = setup.learner.name if setup.learner.name in cls.learners else "sgd"
        implied: dict[str, Any] = {"model.hypothesis": "network", "learner.name": name}
        if not was:
            implied |= {"learner.steps": USUAL_STEPS, "learner.eta": None, "learner.start": "zero"}
            implied |= {"learner.unit_step": False, "view.beside": "network"}
            implied["learner.penalty"] = setup.learner.penalty.replace("subset", "l2")
        if asked.get("model.features"):
            implied[INPUTS.path] = "custom"
        elif "model.order" in asked or "model.basis" in asked:
            implied[INPUTS.path] = "polynomial"
        elif asked.get(INPUTS.path) == "polynomial" and setup.model.order == 1:
            implied["model.order"] = 2
        if asked.get(INPUTS.path) == "custom" and not setup.model.features:
            listing = ", ".join(f"x{i + 1}" for i in range(setup.data.inputs))
            implied["model.features"] = as_typed(listing, setup.data.layout)
        if any(path in asked and asked[path] != get(setup, path) for path in _SHAPE):
            implied |= {BY_HAND.path: False, "learner.weights": ()}
        return implied

    @classmethod
    def _is_meant(cls, asked: Changes, was: bool) -> bool:
        if "model.hypothesis" in asked:
            return asked["model.hypothesis"] in cls.sets
        if any(each.path in asked for each in (INPUTS, HIDDEN, ACTIVATION, INIT_RANGE)):
            return True
        others = {each.path for family in families.FAMILIES if family.sets for each in family.settings}
        others = others - {each.path for each in cls.settings} | {"learner.at_most"}
        return was and others.isdisjoint(asked) and asked.get("learner.name", "sgd") in cls.learners

    @property
    def uses(self) -> set[str]:
        inputs, by_hand = INPUTS.of(self.setup), self._by_hand
        applies = {
            "model.hypothesis model.inputs model.hidden learner.name learner.loss learner.optimizer": True,
            "learner.eta learner.steps learner.lam learner.penalty learner.free_bias learner.stop_early": True,
            "model.activation": bool(self.hidden),
            "model.order model.basis": inputs == "polynomial",
            "model.features": inputs == "custom",
            "learner.batch learner.pick": not self.reads_all_points,
            "learner.init_range": by_hand is None,
            "learner.by_hand": len(self.setup.learner.weights) == self.architecture.count,
        }
        return {path for paths, used in applies.items() if used for path in paths.split()}

    def hint(self, path: str) -> str:
        return words.hint(self, path)

    def check(self, rows: int) -> None:
        learner = self.setup.learner
        if self.is_regression and learner.loss != "squared":
            raise Refusal(f"{self.loss_name} needs ±1 labels. To regress, use squared loss.", "learner.loss")
        if learner.penalty == "subset":
            raise Refusal("A network takes weight decay or L1, not a limit on its weights.", "learner.penalty")
        if self._by_hand is not None and not np.abs(self._by_hand).max() <= LARGEST_WEIGHT:
            raise Refusal("A network’s weights must lie within ±1e30.")
        limits.within(rows * len(self.features.names), limits.ENTRIES, "entries in Z", "model.order")
        check_seconds(self.cost(rows).total, "Use fewer steps, units or points in a step.", "learner.steps")

    def check_inputs(self, x: Floats) -> None:
        check_values(self.features, x)

    @cached_property
    def features(self) -> Features:
        model, kind = self.setup.model, INPUTS.of(self.setup)
        kind = "lines" if kind == "custom" and not model.features.strip() else kind
        return features_of(self.data, put(model, {"hypothesis": kind, "no_bias": False}))

    @cached_property
    def architecture(self) -> Architecture:
        squashes = not self.is_regression and self.setup.learner.loss == "squared"
        return Architecture(self.features, self.hidden, ACTIVATION.of(self.setup), squashes)

    @cached_property
    def _by_hand(self) -> Floats | None:
        weights = self.setup.learner.weights
        return np.array(weights) if BY_HAND.of(self.setup) and len(weights) == self.architecture.count else None

    @cached_property
    def algorithm(self) -> NetworkTraining:
        learner = self.setup.learner
        objective = Objective(LOSSES[learner.loss], learner.lam, learner.free_bias, learner.penalty == "l1")
        schedule = Schedule(
            objective, learner.steps, self.batch, self.optimizer, learner.eta, INIT_RANGE.of(self.setup), learner.pick
        )
        return NetworkTraining(self.architecture, schedule, self._by_hand)

    def points_in_a_step(self, n: int) -> int:
        return min(self.batch or n, n)

    def restore(self, numbers: Floats) -> Network:
        if len(numbers) != self.architecture.count:
            raise Refusal(DAMAGED)
        return Network(self.architecture, numbers[None])

    def untrained(self) -> Network:
        nowhere = np.empty((1, 0, len(self.features.names)))
        return Network(self.architecture, self.algorithm.starting_weights(nowhere, Streams(self.data.seed)))

    def prepare(self, sample: Sample) -> None:
        sample.through(self.features)

    def cost(self, n: int) -> Cost:
        architecture, steps, points = self.architecture, self.setup.learner.steps, self.points_in_a_step(n)
        step, score = step_seconds(architecture, points), step_seconds(architecture, 1000) / 2000
        entries = max(n * len(self.features.names), points * sum(architecture.sizes), architecture.count)
        return Cost(max(step, n * score), steps * step + n * score, steps, entries, score)

    @property
    def capacity(self) -> Capacity:
        return Capacity("unknown", why="For a network only loose bounds on it are known, so no number is shown.")

    def losses(self, g: Hypotheses, sample: Sample) -> dict[str, Floats]:
        if not isinstance(g, Network):
            return {}
        loss = self.algorithm.mean_loss(g, sample)
        return {"loss": loss, "e_aug": loss + self.algorithm.penalty(g.w, sample.n)}

    @property
    def ladder(self) -> Ladder:
        also = {HIDDEN.path: HIDDEN.of(self.setup)}
        return _Widths("Units", "units in a layer", HIDDEN.path, _WIDTHS, len(_WIDTHS) - 1, _WIDTHS.index(8), also=also)

    @property
    def is_on_ladder(self) -> bool:
        return len(set(self.hidden)) == 1 and self.hidden[0] in _WIDTHS

    @property
    def title(self) -> str:
        return "Neural network"

    @property
    def shape(self) -> str:
        return "-".join(map(str, self.architecture.sizes))

    @property
    def label(self) -> str:
        return words.label(self)

    @property
    def formula(self) -> str:
        return words.formula(self)

    @property
    def textbook(self) -> Sequence[Callable[..., Any]]:
        return [
            textbook.forward,
            textbook.backward,
            textbook.train_network,
            getattr(textbook, f"{self.optimizer}_step"),
        ]

    @property
    def size(self) -> str:
        return f"{self.shape}: {text.count(self.architecture.count, 'weight')}"

    @property
    def scaling(self) -> list[str]:
        return scaling(self.features)

    def why_stopped(self, run: Run) -> str:
        return words.why_stopped(self, run)

    def update(self, run: Run, t: int) -> Update:
        return words.update(self, run, t)

    def figures(self, run: Run, t: int) -> list[Figure]:
        points = self.points_in_a_step(run.train.n)
        return [Figure("epochs", "Epochs", t * points / run.train.n, f"Each step sees {text.count(points, 'point')}.")]

    def remarks(self, run: Run) -> list[str]:
        return words.remarks(self, run)

    @property
    def at_limit(self) -> str:
        return "That is usual for a network, and the number of steps acts as a regularizer."

    @property
    def caveats(self) -> list[str]:
        return ["These fits run all their steps: only the workbench stops early."] * STOP_EARLY.of(self.setup)
