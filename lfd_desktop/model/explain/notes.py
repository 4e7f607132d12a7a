"""What there is to say about a run: why it stopped, and anything odd in its points or settings."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.learning.losses import LOGISTIC
from lfd_desktop.core.learning.separability import separable
from lfd_desktop.core.learning.solvers import rank
from lfd_desktop.model.explain import text
from lfd_desktop.model.runs.run import Run

_SEPARABILITY_ENTRIES = 100_000
_SEPARABILITY_SECONDS = 2


def why_stopped(run: Run) -> str:
    if not run.stopped:
        return ""
    steps = text.count(run.last, "step" if run.rule.has_loss else "update")
    if run.stopped == "diverged":
        return f"Diverged after {steps}: η = {text.number(run.eta)} is too large. Lower it, or make it automatic."
    if not run.rule.has_loss:
        if run.stopped == "converged":
            return f"Converged after {steps}: no mistakes are left."
        verdict = {
            True: " A boundary in this set does separate the points: allow more steps.",
            False: " No boundary in this set separates the points.",
            None: "",
        }
        return f"Stopped at the limit of {steps}.{verdict[run.separable]}"
    objective = run.recipe.objective
    if objective.loss is LOGISTIC and not objective.lam and not run.train.wrong(run.g(run.last)[None]).any():
        ending = "Stopped once the points were separated" if run.stopped == "converged" else f"Ran all {steps}"
        return (
            f"{ending}: on separable points cross-entropy has no minimum, as w can grow for ever. λ > 0 gives it one."
        )
    if run.stopped == "limit":
        return f"Stopped at the limit of {steps}, before the gradient vanished."
    if run.recipe.learner == "solve":
        return f"Solved by Newton's method in {steps}." if objective.loss is LOGISTIC else "Solved in one step."
    return f"Converged after {steps}: the gradient vanished."


def asks_separability(run: Run) -> bool:
    """Only when PLA has hit its limit, and only where the linear program is quick."""
    small = run.train.z.size <= _SEPARABILITY_ENTRIES
    return run.stopped == "limit" and not run.rule.has_loss and small


def decide_separability(run: Run) -> Iterator[None]:
    if asks_separability(run):
        run.separable = separable(run.train.z[0], run.train.y[0], _SEPARABILITY_SECONDS)
    yield


def oddities(run: Run) -> list[str]:
    """The most telling first."""
    data, n, weights = run.setup.data, run.train.n, len(run.features.names)
    if not len(data.points):
        return ["No points yet. Click the canvas to place some, or choose a target."]
    if not n:
        return ["Every point is held out, so there is nothing to train on. Lower the validation share."]
    x, y, found = data.points.x[run.train_rows], run.train.y[0], []
    if n == 1:
        found.append("One point cannot decide much. Add more.")
    elif not data.is_regression and y.min() == y.max():
        found.append(f"Every training point is {'+1' if y[0] > 0 else '−1'}. Add some of the other class.")
    elif not data.is_regression and _both_labels_on_a_spot(x, y):
        found.append("One spot carries both labels, so no boundary can get every point right.")
    if n > 2 and data.inputs == 2 and rank(x - x[0]) < 2:
        found.append("The points lie on one line, so they say nothing about either side of it.")
    if 1 < n < weights:
        found.append(
            f"There are more weights ({weights:,}) than training points ({n:,}), so a perfect fit proves little."
        )
    if run.rank is not None and run.rank < weights:
        cause = (
            "too few distinct points" if run.rank >= min(n, weights) or n < weights else "alike features or rounding"
        )
        found.append(
            f"ZᵀZ is singular (rank {run.rank} of {weights}, from {cause}): many w fit, and this is the shortest."
        )
    if run.recipe.objective.lam > 1e3 * n:
        found.append("λ is so large that it outweighs the points and holds the weights near 0.")
    return found


def _both_labels_on_a_spot(x: np.ndarray, y: np.ndarray) -> bool:
    first = np.sort(x[:, 0])
    if not (first[1:] == first[:-1]).any():
        return False
    order = np.argsort(x @ np.sqrt(np.arange(2, x.shape[1] + 2)) ** np.pi)  # equal rows end up side by side
    x, y = x[order], y[order]
    return bool(((x[1:] == x[:-1]).all(axis=1) & (y[1:] != y[:-1])).any())
