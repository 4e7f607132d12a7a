"""The in-sample error over a plane of two weights."""

from collections.abc import Generator

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.learning.losses import SQUARED, Loss, zero_one

_NODES = 24


def slice_of_error(
    sample: ZSample, loss: Loss | None, through: Floats, pair: list[int], across: Floats, up: Floats
) -> Generator[None, None, Floats]:
    """The mean loss (0/1 for None) as two weights run over a grid and the rest stay as in `through`.

    It is for drawing: a smooth loss is computed at Chebyshev nodes and interpolated, which three nodes
    make exact for squared loss. Yields between rows, and returns a row for each value of `up`.
    """
    z, y = sample.z[0], sample.y[0]
    rest = through.copy()
    rest[pair] = 0
    s, error = z @ rest, loss.error if loss else zero_one
    u = chebpts1(3 if loss is SQUARED else _NODES)
    a, b = (axis[0] + (u + 1) / 2 * (axis[-1] - axis[0]) if loss else axis for axis in (across, up))
    # Single precision is five times as fast, and enough for a picture.
    kind = np.float32 if loss is not SQUARED and np.abs(z[:, pair]).max() * np.abs([a, b]).max() < 1e30 else np.float64
    along, labels, rows = (s + a[:, None] * z[:, pair[0]]).astype(kind), y.astype(kind), []
    for b_k in b:
        rows.append(error(along + (b_k * z[:, pair[1]]).astype(kind), labels).mean(axis=-1, dtype=float))
        yield
    if loss is None:
        return np.array(rows)
    to_x, to_y = (
        np.linalg.solve(chebvander(u, len(u) - 1).T, chebvander(np.linspace(-1, 1, len(axis)), len(u) - 1).T)
        for axis in (across, up)
    )
    return to_y.T @ np.array(rows) @ to_x
