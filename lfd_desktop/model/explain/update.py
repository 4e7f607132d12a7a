"""The next update of a run, laid out so that it can be checked by hand."""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.losses import LOGISTIC, theta
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.run import Run

_STEP = r"\mathbf{w}_{t+1} \leftarrow \mathbf{w}_t"


class Update(NamedTuple):
    latex: str
    sentence: str
    columns: dict[str, Floats]  # a heading, and a number for each weight


def rule_of(run: Run) -> str:
    """The update rule in LaTeX."""
    recipe, objective = run.recipe, run.recipe.objective
    e = r"E_\mathrm{aug}" if objective.lam and not objective.l1 else r"E_\mathrm{in}"
    if not run.rule.has_loss:
        return _STEP + r" + y_n \mathbf{z}_n"
    if recipe.learner == "gd":
        return _STEP + (
            rf" - \eta \nabla {e} / \|\nabla {e}\|" if recipe.unit_step else rf" - \eta \nabla {e}(\mathbf{{w}}_t)"
        )
    if recipe.learner == "sgd":
        decay = r" - \eta \frac{2\lambda}{N} \mathbf{w}_t" if objective.lam and not objective.l1 else ""
        pull = r"\theta(-y_n s)\, y_n" if objective.loss is LOGISTIC else "2(y_n - s)"
        return _STEP + rf" + \eta\, {pull}\, \mathbf{{z}}_n{decay}"
    if recipe.at_most:
        return r"\min E_\mathrm{in}(\mathbf{w}) \text{ with at most } k \text{ of } w_q \ne 0"
    if objective.l1 and objective.lam:
        return r"\min E_\mathrm{in}(\mathbf{w}) + \frac{\lambda}{N} \|\mathbf{w}\|_1"
    if objective.loss is LOGISTIC:
        return _STEP + rf" - \mathrm{{H}}^{{-1}} \nabla {e}(\mathbf{{w}}_t)"
    if objective.lam:
        return r"\mathbf{w}_\mathrm{reg} = (\mathrm{Z}^T \mathrm{Z} + \lambda \mathrm{I})^{-1} \mathrm{Z}^T \mathbf{y}"
    return r"\mathbf{w}_\mathrm{lin} = \mathrm{Z}^\dagger \mathbf{y}"


@np.errstate(all="ignore")
def update_of(run: Run, t: int) -> Update:
    """The step from t to t + 1; at the end of the run, the step that led there."""
    latex, objective, train = rule_of(run), run.recipe.objective, run.train
    if run.last < 1:
        return Update(latex, "There is no update to make.", {})
    t = min(t, run.last - 1)
    w, middle, said = run.w(t), {}, f"Step {t:,} → {t + 1:,}."
    if (n := run.picked(t)) is not None:
        z_n, y_n = train.z[0, n], train.y[0, n]
        s = float(w @ z_n)
        label = text.number(y_n) if run.setup.data.is_regression else "+1" if y_n > 0 else "−1"
        said += f" Point {run.train_rows[n] + 1:,} has y = {label} and s = {text.number(s)}"
        middle = {"z_n": z_n} if run.rule.has_loss else {"y_n z_n": y_n * z_n}
        if run.rule.has_loss and objective.loss is LOGISTIC:
            said += f", so θ(−ys) = {text.number(float(theta(np.array(-y_n * s))))}"
        said += "." if run.rule.has_loss else ": a mistake."
    elif run.rule.has_rate or objective.loss is LOGISTIC:
        middle = {"∇E": objective.gradient(train, w[None])[0]}
        said += f" ‖∇E‖ = {text.number(float(np.linalg.norm(middle['∇E'])))}."
    if run.rule.has_rate:
        said += f" η = {text.number(run.eta)}."
        if objective.l1 and objective.lam:
            said += " Then L1 moves each weight ηλ/N toward 0."
    return Update(latex, said, {"w_t": w, **middle, "w_t+1": run.w(t + 1)})
