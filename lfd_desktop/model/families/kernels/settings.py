"""The settings that the kernel families share, and which family they choose."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any

from lfd_desktop.model.families.family import Changes
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Setting

if TYPE_CHECKING:
    from lfd_desktop.model.settings.setup import Setup

HARD = sys.float_info.max  # how C = ∞ is kept, since JSON has no infinity


class _Cost(Setting):
    def accept(self, value: Any) -> Any:
        return super().accept(HARD if value == math.inf else value)

    def read(self, typed: str) -> Any:
        return super().read(typed.replace("∞", "inf"))


KERNEL = Setting(
    "Kernel",
    "How alike two points are",
    choices={"rbf": "Gaussian", "poly": "Polynomial"},
    flag="kernel",
    path="model.kernel",
    default="rbf",
)
DEGREE = Setting(
    "Degree Q", "Of the polynomial kernel", 1, limits.ORDER, flag="degree", path="model.degree", kind=int, default=2
)
GAMMA = Setting(
    "γ",
    "A larger γ makes a bump narrower, and weighs a polynomial kernel’s high orders more",
    1e-9,
    1e9,
    flag="gamma",
    slider=(0.01, 1000),
    log=True,
    path="model.gamma",
    kind=float,
    default=1.0,
)
COEF0 = Setting(
    "Constant ζ",
    "The polynomial kernel is (ζ + γ·xᵀx′) to the power Q",
    0,
    1e6,
    flag="coef0",
    slider=(0, 5),
    path="model.coef0",
    kind=float,
    default=1.0,
)
CENTRES = Setting(
    "Centres K",
    "How many bumps an RBF network has",
    1,
    500,
    flag="centres",
    slider=(1, 50),
    path="model.centres",
    kind=int,
    default=9,
)
COST = _Cost(
    "Cost C",
    "The price of each unit of slack; inf is the hard margin",
    1e-9,
    HARD,
    flag="cost",
    slider=(1e-3, 1e5),
    log=True,
    path="learner.cost",
    kind=float,
    default=1.0,
)
SWEPT = Setting(
    "Labs vary",
    "What the Overfitting and Validation labs sweep for a support vector machine",
    choices={"set": "The hypothesis set", "cost": "The cost C"},
    path="learner.swept",
    default="set",
)
OF_KERNELS = (KERNEL, DEGREE, GAMMA, COEF0)
_ANY_SET = {GAMMA.path, "model.bagged", "model.draws"}


def implied_by_kernels(setup: Setup, asked: Changes) -> dict[str, Any]:
    """The set, the learner and the loss that must go with the asked settings."""
    learner, now, is_regression = setup.learner, setup.model.hypothesis, setup.data.is_regression
    name = asked.get("learner.name", "svm" if COST.path in asked else None)
    chosen = asked.get("model.hypothesis") or _set_for(now, name, asked)
    implied: dict[str, Any] = {"model.hypothesis": chosen} if chosen else {}
    if name:
        implied["learner.name"] = name
    if chosen == "kernel":
        was_ridge = learner.name == "solve" and now == "kernel"
        is_ridge = is_regression or was_ridge or (learner.name != "svm" and "learner.lam" in asked)
        implied["learner.name"] = name = name or ("solve" if is_ridge else "svm")
        implied |= {"learner.loss": "squared", "learner.penalty": "l2"} if name == "solve" else {}
        implied |= {KERNEL.path: "poly"} if asked.keys() & {DEGREE.path, COEF0.path} else {}
    elif chosen == "rbf" and not name and learner.name not in LinearModels.learners:
        implied |= {"learner.name": "solve", "learner.loss": "squared"}
    return implied


def _set_for(now: str, name: str | None, asked: Changes) -> str | None:
    """None where the choice is another family's."""
    if CENTRES.path in asked:
        return "rbf"
    if asked.keys() & {KERNEL.path, DEGREE.path, COEF0.path}:
        return "kernel"
    if any(path.startswith("model.") and path not in _ANY_SET for path in asked):
        return None
    if now == "rbf" and name in (None, *LinearModels.learners):
        return now
    if GAMMA.path in asked or (now == "kernel" and name in (None, "svm", "solve")):
        return "kernel"
    return "lines" if name == "svm" and now not in LinearModels.sets else None
