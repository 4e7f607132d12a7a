"""The region where a hypothesis says +1, within the square [−1, 1]². An outline is closed rings, each ended by NaN."""

from itertools import pairwise
from typing import Any

import contourpy
import numpy as np

from lfd_desktop.core.arrays import Floats, Ints

NOWHERE = np.empty((0, 2))
_GAP = np.full((1, 2), np.nan)


def ring(corners: Floats) -> Floats:
    return np.concatenate([corners, corners[:1], _GAP])


def positive_regions(x1: Floats, x2: Floats, scores: Floats) -> list[Floats]:
    """From each hypothesis's scores at every crossing (B, x₂, x₁). Each crossing lies on the side that its sign says.

    Setting up a contour costs more than tracing it, so the grids are stacked, a blank row apart, and traced as one.
    """
    if not len(scores):
        return []
    stacked = np.pad(scores, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, len(x1))
    up, chunk = np.tile(np.r_[x2, x2[-1]], len(scores)), (len(x2) + 1, 0)
    tracer = contourpy.contour_generator(x1, up, stacked, fill_type="ChunkCombinedOffset", chunk_size=chunk)
    filled: Any = tracer.filled(0, np.inf)
    return [
        NOWHERE
        if corners is None
        else np.concatenate([part for start, end in pairwise(starts.tolist()) for part in (corners[start:end], _GAP)])
        for corners, starts in zip(*filled, strict=True)
    ]


@np.errstate(all="ignore")
def half_planes(w: Floats) -> Floats:
    """The outlines of w₀ + w₁x₁ + w₂x₂ > 0, all at once: (B, 3) → (B, 10, 2). Some corners repeat."""
    corners = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    following = np.roll(corners, -1, axis=0)
    s, s_next = (w[:, :1] + w[:, 1:] @ each.T for each in (corners, following))
    crossings = corners + (s / (s - s_next))[..., None] * (following - corners)
    stops = np.stack(np.broadcast_arrays(corners, crossings), axis=2).reshape(-1, 8, 2)
    kept = np.stack([s > 0, (s > 0) != (s_next > 0)], axis=2).reshape(-1, 8)
    # Going round the square, a stop that is not kept repeats the last one that was.
    latest = np.maximum.accumulate(np.where(kept, np.arange(8), -1), axis=1)
    order = np.where(latest < 0, latest[:, -1:], latest)[:, [*range(8), 0, 0]]
    outlines = np.take_along_axis(stops, order[..., None], axis=1)
    outlines[:, -1] = outlines[~kept.any(axis=1)] = np.nan
    return outlines


def boundary(outline: Floats) -> Ints:
    """The outline's rows in turn, with −1 for a break wherever it only follows the square's edge."""
    start, end = outline[:-1], outline[1:]
    on_edge = ((np.abs(start) > 1 - 1e-9) & (np.abs(start - end) < 1e-9)).any(axis=1)
    return np.insert(np.arange(len(outline)), np.flatnonzero(on_edge) + 1, -1)
