"""What is said of a linear model: its features, its update, why it stopped, and what is odd."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.learning.losses import HINGE, theta
from lfd_desktop.core.learning.solvers import rank, triangle
from lfd_desktop.core.learning.updates import has_no_minimum
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Update
from lfd_desktop.model.families.stepping import STEP_FORMULAS
from lfd_desktop.model.settings import limits

if TYPE_CHECKING:
    from lfd_desktop.model.families.linear.family import LinearModels
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Model

_STEP = r"\mathbf{w}_{t+1} \leftarrow \mathbf{w}_t"


def phi(names: tuple[str, ...]) -> str:
    """A polynomial's features in LaTeX, with … for the middle of a long list."""
    most = 3 if "L" in names[-1] else 6
    shown = names if len(names) <= most else (*names[: most - 2 + (most == 3)], "…", names[-1])
    latex = re.sub(r"\^(\d+)", r"^{\1}", re.sub(r"([xL])(\d+)", r"\1_{\2}", r",\, ".join(shown)))
    return rf"\Phi(\mathbf{{x}}) = ({latex.replace('*', '')})"


def set_name(model: Model) -> str:
    sets = {"lines": "Q = 1", "polynomial": f"Q = {model.order}", "circles": "circles", "custom": "own features"}
    return sets[model.hypothesis]


def label(family: LinearModels) -> str:
    learner, objective = family.setup.learner, family.objective
    parts = [learner.name.upper() if len(learner.name) < 4 else learner.name, set_name(family.setup.model)]
    if family.rule.has_loss and not family.is_regression and learner.loss != "logistic":
        parts.append(learner.loss)
    if objective.lam:
        parts.append(f"{'L1 ' * objective.l1}λ = {text.number(learner.lam, 3)}")
    if (optimizer := family.algorithm.recipe.optimizer) != "plain":
        parts.append(optimizer)
    if family.batch > 1:
        parts.append(f"batch {family.batch}")
    if family.searches:
        parts.append(f"k = {learner.at_most}")
    return ", ".join(parts)


def about_lambda(family: LinearModels) -> str:
    if family.searches:
        return f"Least squares on all {text.count(family.subsets, 'subset')} (at most {limits.SUBSETS:,})."
    if family.rule.has_loss:
        return ""
    if family.has_lambda:
        return "λ shapes only the ridge solution that the run starts from."
    link = "[Start from the ridge solution](set:learner.start=ridge)"
    return f"Scaling w does not move a perceptron’s boundary. {link} to use λ."


def why_stopped(family: LinearModels, run: Run) -> str:
    steps = text.count(run.last, family.step_noun)
    if run.stopped == "diverged":
        return f"Diverged after {steps}: η = {text.number(run.eta)} is too large. Lower it, or make it automatic."
    if not family.rule.has_loss:
        if run.stopped == "converged":
            return f"Converged after {steps}: no mistakes are left."
        verdict = {
            True: " A boundary in this set does separate the points: allow more steps.",
            False: " No boundary in this set separates the points.",
            None: "",
        }
        return f"Stopped at the limit of {steps}.{verdict[run.separable]}"
    if has_no_minimum(family.objective, run.train.through(family.features), run.g(run.last).numbers()[None])[0]:
        if family.solves:
            return (
                "Stopped once the points were separated. Cross-entropy then has no minimum: it falls toward 0 as w "
                "grows, so 0 is shown. λ > 0 gives it one."
            )
        return (
            f"Ran all {steps}: on separable points cross-entropy has no minimum, as w can grow for ever. "
            "λ > 0 gives it one."
        )
    if run.stopped == "limit" and family.objective.loss is HINGE:
        return (
            f"Stopped at the limit of {steps}. The hinge has a corner, so the gradient need not vanish at its minimum."
        )
    if run.stopped == "limit":
        data = family.data
        is_wide = family.is_on_ladder and data.scale == "none" and max(map(abs, data.low + data.high)) > 2
        advice = " Mapping the inputs to ±1 would make it quicker." * is_wide
        return f"Stopped at the limit of {steps}, before the gradient vanished.{advice}"
    if family.solves:
        return f"Solved by Newton's method in {steps}." if family.gives_probability else "Solved in one step."
    return f"Converged after {steps}: the gradient vanished."


@np.errstate(all="ignore")
def remarks(family: LinearModels, run: Run) -> list[str]:
    (z, y), objective, found = run.train.through(family.features), family.objective, []
    n, weights = z.shape[1:]
    if 1 < n < weights:
        found.append(
            f"There are more weights ({weights:,}) than training points ({n:,}), so E_in says little about E_out."
        )
    if family.solves and not (objective.lam or family.searches or objective.loss is HINGE):
        independent = int(rank(z[:, : 4 * weights])[0])  # a few rows nearly always have full rank already
        if independent < weights and n > 4 * weights:
            independent = int(rank(triangle(z, y)[0])[0])
        if independent < weights:
            cause = "too few distinct points" if n < weights else "alike features or rounding"
            found.append(
                f"ZᵀZ is singular (rank {independent} of {weights}, from {cause}): "
                "many w fit, and this is the shortest."
            )
    if objective.lam > 1e3 * n:
        penalised = run.g(run.last).numbers() * (objective.lambdas(weights) > 0)
        if np.abs(z[0] @ penalised).max() < 0.05 * np.abs(y).max():
            found.append("λ is so large that it outweighs the points and holds the weights near 0.")
    return found


def _rule(family: LinearModels) -> str:
    """The update rule in LaTeX."""
    recipe, objective, logistic = family.algorithm.recipe, family.objective, family.gives_probability
    e = r"E_\mathrm{aug}" if objective.lam and not objective.l1 else r"E_\mathrm{in}"
    if not family.rule.has_loss:
        return _STEP + r" + y_n \mathbf{z}_n"
    if recipe.optimizer != "plain" or recipe.batch > 1:
        return STEP_FORMULAS[recipe.optimizer]
    if recipe.learner == "gd":
        return _STEP + (
            rf" - \eta \nabla {e} / \|\nabla {e}\|" if recipe.unit_step else rf" - \eta \nabla {e}(\mathbf{{w}}_t)"
        )
    if recipe.learner == "sgd":
        decay = r" - \eta \frac{2\lambda}{N} \mathbf{w}_t" if objective.lam and not objective.l1 else ""
        pull = r"\theta(-y_n s)\, y_n" if logistic else "2(y_n - s)"
        pull = r"[y_n s < 1]\, y_n" if objective.loss is HINGE else pull
        return _STEP + rf" + \eta\, {pull}\, \mathbf{{z}}_n{decay}"
    if recipe.at_most:
        return r"\min E_\mathrm{in}(\mathbf{w}) \text{ with at most } k \text{ of } w_q \ne 0"
    if objective.l1 and objective.lam:
        return r"\min E_\mathrm{in}(\mathbf{w}) + \frac{\lambda}{N} \|\mathbf{w}\|_1"
    if objective.loss is HINGE:
        return rf"\min {e}(\mathbf{{w}}), \quad \mathrm{{err}} = \max(0, 1 - y s)"
    if logistic:
        return _STEP + rf" - \mathrm{{H}}^{{-1}} \nabla {e}(\mathbf{{w}}_t)"
    if objective.lam:
        return r"\mathbf{w}_\mathrm{reg} = (\mathrm{Z}^T \mathrm{Z} + \lambda \mathrm{I})^{-1} \mathrm{Z}^T \mathbf{y}"
    return r"\mathbf{w}_\mathrm{lin} = \mathrm{Z}^\dagger \mathbf{y}"


@np.errstate(all="ignore")
def update(family: LinearModels, run: Run, t: int) -> Update:
    """At the end of the run, the step that led there."""
    latex, objective, rule = _rule(family), family.objective, family.rule
    if run.last < 1:
        return Update(latex, "There is no update to make.")
    t, train = min(t, run.last - 1), run.train.through(family.features)
    w, middle, said = run.current(t).numbers(), {}, f"Step {t:,} → {t + 1:,}."
    if (n := run.picked(t)) is not None:
        z_n, y_n = train.z[0, n], train.y[0, n]
        s = float(w @ z_n)
        spelled = text.number(y_n) if family.is_regression else "+1" if y_n > 0 else "−1"
        said += f" Point {run.train_rows[n] + 1:,} has y = {spelled} and s = {text.number(s)}"
        middle = {"z_n": z_n} if rule.has_loss else {"y_n z_n": y_n * z_n}
        if family.gives_probability:
            said += f", so θ(−ys) = {text.number(float(theta(np.array(-y_n * s))))}"
        said += "." if rule.has_loss else ": a mistake."
    elif family.batch > 1:
        said += f" ∇E is the mean over {text.count(family.points_in_a_step(train.n), 'point')}."
    elif rule.has_rate or family.gives_probability:
        middle = {"∇E": objective.gradient(train, w[None])[0]}
        said += f" ‖∇E‖ = {text.number(float(np.linalg.norm(middle['∇E'])))}."
    if rule.has_rate:
        said += f" η = {text.number(run.eta)}."
        if objective.l1 and objective.lam:
            said += " Then L1 moves each weight ηλ/N toward 0."
    return Update(latex, said, family.features.names, {"w_t": w, **middle, "w_t+1": run.current(t + 1).numbers()})
