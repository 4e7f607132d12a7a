"""Surfaces in three dimensions as flat polygons, and how a camera sees them. A polygon is its corners, (n, 3)."""

import numpy as np

from lfd_desktop.core.arrays import Floats


def camera(turn: float, tilt: float) -> Floats:
    """Rows that point right, up and toward a viewer who is so many degrees around and above the floor."""
    (c, s), (level, rise) = ((np.cos(angle), np.sin(angle)) for angle in np.radians([turn, tilt]))
    return np.array([[c, s, 0], [-s * rise, c * rise, level], [s * level, -c * level, rise]])


def cut(polygon: Floats, side: Floats) -> Floats:
    """The part of a convex polygon where `side`, a linear function that is given at its corners, is at least 0."""
    kept = []
    for i in range(len(polygon)):
        before, here = side[i - 1], side[i]
        if before * here < 0:
            kept.append(polygon[i - 1] + before / (before - here) * (polygon[i] - polygon[i - 1]))
        if here >= 0:
            kept.append(polygon[i])
    return np.array(kept).reshape(-1, 3)


def facets(across: Floats, up: Floats, heights: Floats, low: float, high: float) -> list[Floats]:
    """The cells of a grid, as far as their heights (len(up), len(across)) are defined and lie from low to high."""
    nodes = np.dstack([*np.meshgrid(across, up), heights])
    cells = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2).reshape(-1, 4, 3)
    lowest, highest = cells[..., 2].min(axis=1), cells[..., 2].max(axis=1)
    whole = (lowest >= low) & (highest <= high)
    found = list(cells[whole])
    for cell in cells[~whole & (highest > low) & (lowest < high) & np.isfinite(highest - lowest)]:
        above = cut(cell, cell[:, 2] - low)
        found.append(cut(above, high - above[:, 2]))
    return found


def plane_in_box(offset: float, normal: Floats, low: Floats, high: Floats) -> Floats:
    """Where offset + normalᵀp = 0 within a box; it has no corners if the plane misses the box."""
    middle, half = (high + low) / 2, (high - low) / 2
    offset, normal = float(offset + normal @ middle), normal * half  # in the cube [−1, 1]³
    if not normal.any():
        return np.empty((0, 3))
    _, first, second = np.linalg.svd(normal[None])[2]
    polygon = -offset * normal / (normal @ normal) + 2 * np.array(
        [first + second, first - second, -first - second, second - first]
    )
    for face in (*np.eye(3), *-np.eye(3)):
        polygon = cut(polygon, 1 - polygon @ face)
    return middle + half * polygon
