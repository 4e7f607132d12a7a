"""What the units of a network compute, over the data's range or any other grid."""

from functools import lru_cache

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.models.network import Architecture, Network
from lfd_desktop.model.settings.setup import Data

_SIDE = 24  # values along each side of a unit's picture

Span = tuple[float, float]


@np.errstate(all="ignore")
def shades(architecture: Architecture, layer: int, x: Floats, is_regression: bool) -> Floats:
    """The outputs of a layer's units (units, n), each brought between −1 and 1. Where one is undefined it is 0."""
    if not np.isfinite(x.sum()):
        x = np.where(np.isfinite(x), x, 0)
    if layer == len(architecture.sizes) - 1 and not is_regression:
        return x if architecture.squashes else np.tanh(x / 2)
    if 0 < layer <= len(architecture.hidden) and architecture.activation in ("tanh", "sigmoid"):
        return x if architecture.activation == "tanh" else 2 * x - 1
    return x / np.maximum(np.abs(x).max(axis=1, keepdims=True), 1e-300)


def pictures(g: Network, data: Data, pair: tuple[int, int], counts: list[int]) -> Floats:
    """Of the first `counts` units of each layer: (units, rows, columns). Further inputs are held at their means."""
    x = data.points.x
    low, high = (
        (x.min(axis=0), x.max(axis=0))
        if data.source
        else (np.minimum(x.min(axis=0), data.low), np.maximum(x.max(axis=0), data.high))
    )
    spans = tuple((i, float(low[i]), float(high[i])) for i in pair[: data.inputs])
    z = _grid(g.architecture.features, spans, tuple(x.mean(axis=0).tolist()))
    layers = [shades(g.architecture, i, x[: counts[i]], data.is_regression) for i, x in enumerate(g.units(z))]
    return np.concatenate(layers).reshape(sum(counts), -1, _SIDE)


@lru_cache(2)
def _grid(features: Features, spans: tuple[tuple[int, float, float], ...], means: tuple[float, ...]) -> Floats:
    ticks = np.meshgrid(*(np.linspace(low, high, _SIDE) for _, low, high in spans))
    x = np.tile(means, (ticks[0].size, 1))
    for (i, _, _), values in zip(spans, ticks, strict=True):
        x[:, i] = values.ravel()
    return features(x)
