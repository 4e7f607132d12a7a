"""Whether any w gets every point right, decided by a linear program."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.solvers import rank


def separable(z: Floats, y: Floats, seconds: float) -> bool | None:
    """Is there a w with yₙ·wᵀzₙ ≥ 1 for all n? None when time or rounding leaves it undecided."""
    from scipy.optimize import linprog  # slow to import

    rows, labels = np.unique(z, axis=0, return_inverse=True)
    if np.intersect1d(labels.ravel()[y > 0], labels.ravel()[y < 0]).size:
        return False  # one spot with both labels
    # An orthonormal basis holds the same boundaries, and keeps high orders within the solver's tolerances.
    u, sigma, _ = np.linalg.svd(z / np.maximum(np.linalg.norm(z, axis=0), 1e-300), full_matrices=False)
    independent = int(rank(rows))
    if independent == 0:
        return False
    margins = y[:, None] * u[:, :independent] * np.sqrt(len(y))
    result = linprog(
        np.zeros(independent),
        A_ub=-margins,
        b_ub=-np.ones(len(y)),
        bounds=(None, None),
        options={"time_limit": seconds},
    )
    if result.status == 0:
        return True if (margins @ result.x > 0).all() else None
    trustworthy = sigma[independent - 1] > 1e-11 * sigma[0]
    return False if result.status == 2 and trustworthy else None
