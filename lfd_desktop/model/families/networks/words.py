"""What is said of a network: its formula, its update, why it stopped, and what is odd."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.learning.optimizers import OPTIMIZERS
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Update
from lfd_desktop.model.families.networks.settings import ACTIVATION, INIT_RANGE
from lfd_desktop.model.families.stepping import AUTOMATIC, OPTIMIZER, STEP_FORMULAS, STOP_EARLY

if TYPE_CHECKING:
    from lfd_desktop.model.families.networks.family import Networks
    from lfd_desktop.model.runs.run import Run


def activation_name(family: Networks) -> str:
    return ACTIVATION.choices[family.architecture.activation].replace("Sigmoid", "sigmoid").replace("Linear", "linear")


def formula(family: Networks) -> str:
    signal = r"\mathrm{W}^{(l)} \mathbf{x}^{(l-1)}"
    if not family.hidden:
        signal = r"\mathbf{w}^T \Phi(\mathbf{x})"
        return rf"h(\mathbf{{x}}) = \tanh({signal})" if family.architecture.squashes else f"s = {signal}"
    is_linear = family.architecture.activation == "linear"
    return r"\mathbf{x}^{(l)} = " + (signal if is_linear else rf"\text{{{activation_name(family)}}}({signal})")


def label(family: Networks) -> str:
    learner = family.setup.learner
    parts = [f"{family.shape} {activation_name(family)}", learner.name.upper(), family.optimizer]
    if learner.lam:
        parts.append(f"{'L1 ' * (learner.penalty == 'l1')}λ = {text.number(learner.lam, 3)}")
    return ", ".join(parts)


def hint(family: Networks, path: str) -> str:
    setup = family.setup
    if path == OPTIMIZER.path and OPTIMIZER.of(setup) == AUTOMATIC:
        return f"Automatic is {OPTIMIZERS[family.optimizer].title}."
    if path == STOP_EARLY.path and STOP_EARLY.of(setup):
        if family.data.points.held.any():
            return "For one fit on the workbench. Labs, folds and bags run all the steps."
        return "That needs validation points. [Hold out 25%](set:data.validate=25%25)"
    return ""


def why_stopped(family: Networks, run: Run) -> str:
    steps = text.count(run.last, "step")
    early = f"E_val was lowest at step {run.answer:,}, so that is g⁻. " * (run.stopped_early is not None)
    if run.stopped == "diverged":
        advice = "Lower it." if family.setup.learner.eta is None else "Lower it, or make it automatic."
        return f"{early}Diverged after {steps}: η = {text.number(run.eta)} is too large. {advice}"
    if early and family.is_regression:
        return f"{early}As the best of {run.compared:,}, its E_val flatters it."
    if early:
        return f"{early}As the best of {run.compared:,}, it is covered by the union bound, not by Hoeffding."
    if run.stopped == "converged":
        return f"Converged after {steps}: the gradient vanished. That need not be the lowest minimum, or a minimum."
    return f"Ran all {steps}. More steps, or another start, may reach a lower loss."


@np.errstate(all="ignore")
def update(family: Networks, run: Run, t: int) -> Update:
    """At the end of the run, the step that led there."""
    latex, objective = STEP_FORMULAS[family.optimizer], family.algorithm.schedule.objective
    if run.last < 1:
        return Update(latex, "There is no update to make.")
    t, points = min(t, run.last - 1), family.points_in_a_step(run.train.n)
    seen = f"the mean over {'all ' * (points == run.train.n)}{text.count(points, 'point')}"
    if (n := run.picked(t)) is not None:
        seen = f"that of point {run.train_rows[n] + 1:,}"
    moved = float(np.linalg.norm(run.g(t + 1).numbers() - run.g(t).numbers()))
    said = f"Step {t:,} → {t + 1:,}. ∇E is {seen}"
    said += ", plus 2λw/N" * bool(objective.lam and not objective.l1)
    said += f". η = {text.number(run.eta)}, and w moves by {text.number(moved, 3)}."
    return Update(latex, said + " L1 then pulls each weight toward 0." * bool(objective.lam and objective.l1))


def remarks(family: Networks, run: Run) -> list[str]:
    architecture, found = family.architecture, []
    if STOP_EARLY.of(family.setup) and not run.validation.n:
        found.append("With no validation points there is no E_val to stop by, so all the steps count.")
    if family.hidden and architecture.activation == "linear":
        found.append("Linear layers add up to one linear map, so this network can draw only what a line on Φ can.")
    if family.hidden and INIT_RANGE.path in family.uses and INIT_RANGE.of(family.setup) == 0:
        stuck = "they stay alike" if architecture.activation == "sigmoid" else "only the output’s bias can learn"
        found.append(f"From R = 0 the units of a layer are all alike, and {stuck}.")
    z, y = run.train.through(family.features)
    if np.abs(z).max() > 100:
        found.append("Some inputs are beyond ±100, and a network learns badly from such. Scale them down.")
    if family.is_regression and np.abs(y).max() > 100:
        found.append("y goes beyond ±100, and a network starts near 0. It needs many steps, or y in larger units.")
    return found
