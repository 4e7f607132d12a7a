"""Marks for the canvas: support vectors and their slack, bumps, and the cells of centres."""

from collections.abc import Callable

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.learning.svm import DualFrame
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.kernels import Expansion, Kernel
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.model.runs.run import Run
from lfd_desktop.ui import theme
from lfd_desktop.ui.widgets.canvas import Canvas
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark
from lfd_desktop.ui.widgets.xspace import bundle, point_size, sticks
from lfd_desktop.ui.workbench.displays.bands import Band, over_view

_SIZES = 5  # of the marks on support vectors
_SLACK_PIXELS, _MOST_BARS = 26, 300
_MOST_BUMPS, _MOST_CELLS = 200, 100


def support_vectors(canvas: Canvas, run: Run, frame: DualFrame) -> list[Mark]:
    """A ring on each free one and a square on each bounded one. The larger its α, the larger the mark."""
    if not len(rows := np.flatnonzero(frame.alpha)):
        return []
    alpha, (across, up) = frame.alpha[rows], (place[run.train_rows[rows]] for place in canvas.places())
    grades, bounded = np.ceil(np.sqrt(alpha / alpha.max()) * _SIZES), alpha >= frame.cost
    size, marks = point_size(len(canvas.data.points)) * canvas.shrink, list[Mark]()
    for among, shape, label in ((bounded, "square", "α = C"), (~bounded, "circle", "0 < α < C")):
        for grade in np.unique(grades[among]).tolist():
            some, side = among & (grades == grade), round(size * (1.4 + 0.2 * grade))
            role, strength = ("series2", 0.7 if len(rows) < 200 else 0.3) if shape == "square" else ("series0", 1.0)
            marks.append(Dots(across[some], up[some], side, shape, "ring", role=role, alpha=strength, label=label))
    return marks


def slack_bars(canvas: Canvas, run: Run, frame: DualFrame) -> list[Mark]:
    """For a line, the way from each point to its own edge of the margin. Otherwise an upright bar as long as ξ."""
    y, g, extent = run.train.y[0], frame.g, canvas.extent
    slack = 1 - y * frame.scores
    rows = np.flatnonzero((slack > 1e-3) & (frame.alpha > 0))
    if not 0 < len(rows) <= _MOST_BARS:
        return []
    across, up = (place[run.train_rows[rows]] for place in canvas.places())
    way = np.outer(slack[rows], [0, theme.px(_SLACK_PIXELS) * (extent.top - extent.bottom)])
    way /= extent.height
    is_line = canvas.kind == "plane" and run.family.weighed and isinstance(g, Linear) and frame.w_squared > 1e-100
    if is_line and isinstance(g, Linear) and isinstance(g.features, Polynomial) and g.features.order == 1:
        way = np.outer((y * slack)[rows], g.w[0, 1:] * g.features.radius / frame.w_squared)
    return [Curve(*sticks(across, up, across + way[:, 0], up + way[:, 1]), 1.5, role="series3", label="slack ξ")]


def bump(canvas: Canvas, kernel: Callable[[Floats, Floats], Floats], x: Floats) -> list[Mark]:
    """K(x, ·), against its greatest value in view: as a curve over one input, and as a hill over two."""
    if not canvas.draws_hypotheses:
        return []

    def values(across: Floats, up: Floats) -> Floats:
        if canvas.kind == "graph":
            return kernel(x[None], across[:, None])
        return kernel(x[None], np.dstack(np.meshgrid(across, up)).reshape(-1, 2)).reshape(len(up), len(across))

    across, up, k = over_view(canvas, values, 1e-7)
    if not 0 < (most := float(np.abs(k).max())) < np.inf:
        return []
    if canvas.kind == "graph":
        extent = canvas.extent
        floor = min(max(0, extent.bottom), extent.top - 0.35 * (extent.top - extent.bottom))
        return [Curve(across, floor + 0.3 * (extent.top - extent.bottom) * k[0] / most, role="picked")]
    return [Band((across, up, k / most), level, 2, role="picked", alpha=0.11) for level in (0.1, 0.3, 0.5, 0.7, 0.9)]


def summed_bumps(canvas: Canvas, g: Hypotheses) -> list[Mark]:
    """The terms of a regression's curve, each times its weight."""
    if canvas.kind != "graph" or not canvas.data.is_regression or not isinstance(g, Expansion) or g.is_blank:
        return []
    (beta,), centres = g.terms
    along, largest = np.linspace(*canvas.extent[:2], 300), np.argsort(-np.abs(beta))[:_MOST_BUMPS]
    curves = beta[largest, None] * g.kernel(centres[largest], along[:, None])
    curves = np.vstack([curves, np.full(len(along), g.b[0])]) if g.b[0] else curves
    label = "bumps that sum to g" if len(beta) <= _MOST_BUMPS else f"the {_MOST_BUMPS} largest bumps"
    return [Curve(*bundle(along, curves), 1, role="series0", alpha=0.75 if len(curves) < 20 else 0.35, label=label)]


@np.errstate(all="ignore")
def cells(canvas: Canvas, kernel: Kernel, centres: Floats) -> list[Mark]:
    """The edges between the centres' cells: of each two centres' bisector, the part that no third is nearer to."""
    extent = canvas.extent
    if not canvas.draws_hypotheses or not 1 < len(centres) <= _MOST_CELLS:
        return []
    if canvas.kind == "graph":
        ordered = np.sort(centres[:, 0])
        middles, ones = (ordered[1:] + ordered[:-1]) / 2, np.ones(len(centres) - 1)
        edges = sticks(middles, extent.bottom * ones, middles, extent.top * ones)
        return [Curve(*edges, 1, "dash", role="ghost", label="cells")]
    u, (i, j) = kernel.seen(centres), np.triu_indices(len(centres), 1)
    corners = kernel.seen(np.array([[extent.left, extent.bottom], [extent.right, extent.top]]))
    middle, along = (u[i] + u[j]) / 2, (u[j] - u[i])[:, ::-1] * [1, -1]
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    slopes = 2 * (along @ u.T - (along * u[i]).sum(axis=1, keepdims=True))
    spare = ((middle[:, None] - u) ** 2).sum(axis=-1) - ((middle - u[i]) ** 2).sum(axis=1, keepdims=True)
    for own in (i, j):
        slopes[np.arange(len(i)), own], spare[np.arange(len(i)), own] = 0, 0
    far = np.linalg.norm(middle - corners.mean(axis=0), axis=1) + np.linalg.norm(corners[1] - corners[0])
    start = np.maximum(np.where(slopes < 0, spare / slopes, -np.inf).max(axis=1), -far)
    end = np.minimum(np.where(slopes > 0, spare / slopes, np.inf).min(axis=1), far)
    kept = (start < end) & ~((slopes == 0) & (spare < 0)).any(axis=1)
    stretch = np.array([extent.right - extent.left, extent.top - extent.bottom]) / (corners[1] - corners[0])
    p, q = (((centres[i] + centres[j]) / 2 + reach[:, None] * along * stretch)[kept] for reach in (start, end))
    return [Curve(*sticks(p[:, 0], p[:, 1], q[:, 0], q[:, 1]), 1, role="ghost", label="cells")]
