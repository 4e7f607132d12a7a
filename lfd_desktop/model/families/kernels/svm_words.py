"""What is said of a support vector machine: its figures, SMO's update, why it stopped, and what is odd."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.learning.svm import DualFrame, objectives
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Figure, Update

if TYPE_CHECKING:
    from lfd_desktop.model.families.kernels.svm import SupportVectors
    from lfd_desktop.model.runs.run import Run

ROUNDING = "Rounding or slow progress kept it from the optimum. Lower C, or scale the inputs."
_RULE = r"\delta = \frac{e_i - e_j}{K_{ii} + K_{jj} - 2K_{ij}},\quad \alpha_i \leftarrow \alpha_i + y_i \delta"
_DUAL = r"\max\; \sum_n \alpha_n - \frac{1}{2} \|\mathbf{w}\|^2"


def frame_of(run: Run, t: int) -> DualFrame:
    frame = run.frames[t]
    assert isinstance(frame, DualFrame)
    return frame


def why_stopped(family: SupportVectors, run: Run) -> str:
    if run.stopped == "infeasible":
        return "There is no hard margin: no boundary in this set separates the points by more than rounding."
    if run.stopped == "limit" and run.g().is_blank:
        return "No hard margin was found: if there is one, it is too thin to compute. Use a soft margin."
    if run.stopped == "limit":
        return ROUNDING
    if not run.last:
        return "With one class there is no margin to widen: g always answers that class."
    if frame_of(run, run.last - 1).move:
        return f"Converged after {text.count(run.last, 'step')} of SMO: the KKT conditions hold."
    return f"Converged: {text.count(run.last - 1, 'step')} of SMO, then one step that solves for all the α at once."


def remarks(family: SupportVectors, run: Run) -> list[str]:
    frame = frame_of(run, run.last)
    if run.stopped == "infeasible":
        soft = "a soft margin: a finite C, such as 1."
        if family.capacity.kind == "infinite":  # in exact arithmetic, it separates any distinct points
            return [f"Any hard margin here is too thin to compute, so there is no g. Raise γ, or use {soft}"]
        return [f"These points cannot be separated, so there is no g. Use {soft}"]
    if not frame.alpha.any():
        return []
    if not family.is_hard and frame.cost < family.c and frame.alpha.max() >= frame.cost:
        return [f"A C this large is lost in rounding, so C = {text.number(frame.cost, 2)} is used in its place."]
    if not frame.w_squared:
        return ["The optimum is w = 0: no boundary in this set lowers the slack, so g is a constant."]
    if np.ptp(frame.scores) < 0.05:
        return ["The slack costs so little that w stays near 0, and the margin takes in every point. Raise C."]
    return []


def figures(family: SupportVectors, run: Run, t: int) -> list[Figure]:
    frame, n = frame_of(run, t), run.train.n
    count, bounded = int(np.count_nonzero(frame.alpha)), np.count_nonzero(frame.alpha >= frame.cost)
    if t == run.last and frame.g.is_blank and not count:
        return [Figure("margin", "Margin", None, "None was found, so there is no support vector.")]
    margin = frame.w_squared**-0.5 if frame.w_squared > 1e-300 else None
    is_optimal = frame.share == 1 and run.stopped == "converged"
    where = "" if family.setup.model.hypothesis == "lines" else " in Z-space"
    of_margin, of_count, of_bound = (
        (
            f"It is 1/‖w‖{where}, and was learned, so it proves no bound on d_vc." if margin else "w is 0.",
            f"They alone decide g: {count - bounded:,} free, {bounded:,} bounded.",
            "Support vectors / N bounds E_cv over N folds, and the mean E_out with N − 1 points, but not this g’s.",
        )
        if is_optimal
        else ("It is 1/‖w‖ so far, and a margin only at the optimum.", "So far.", "It holds only at the optimum.")
    )
    return [
        Figure("margin", "Margin", margin, of_margin),
        Figure("support_vectors", "Support vectors", count, of_count),
        Figure("alpha_sum", "Σα", float(frame.alpha.sum())),
        Figure("loo_bound", "Leave-one-out bound", count / n if is_optimal and n > 1 else None, of_bound),
    ]


def update(family: SupportVectors, run: Run, t: int) -> Update:
    """At the end of the run, the step that led there."""
    if run.last < 1:
        return Update(_DUAL, "There is no update to make.")
    t, y = min(t, run.last - 1), run.train.y[0]
    frame, after, said = frame_of(run, t), frame_of(run, t + 1), f"Step {t:,} → {t + 1:,}."
    if (move := frame.move) is None:
        before, now = (text.number(objectives(each, y, family.is_hard)[1], 6) for each in (frame, after))
        return Update(_DUAL, f"{said} All the α move at once, and the dual goes from {before} to its optimum, {now}.")
    pair, apart = [move.i, move.j], move.wanted * move.curvature
    said += f" With e = y − s, δ = {text.number(apart)} / {text.number(move.curvature)} = {text.number(move.wanted)}"
    said += f", cut to {text.number(move.delta)} to keep α in [0, C]" * (move.delta < move.wanted)
    names = [f"{letter} = {run.train_rows[n] + 1}" for letter, n in zip("ij", pair, strict=True)]
    columns = {"y": y[pair], "e": (y - frame.scores)[pair], "α_t": frame.alpha[pair], "α_t+1": after.alpha[pair]}
    return Update(_RULE, f"{said}. α_j moves by −y_j·δ.", names, columns)
