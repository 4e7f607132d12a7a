"""From the settings to Φ."""

import math
from functools import lru_cache

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.features import Features, Polynomial, squares, terms_up_to
from lfd_desktop.model import expressions, limits, text
from lfd_desktop.model.layout import own_names
from lfd_desktop.model.limits import Refusal
from lfd_desktop.model.setup import Data, Model


def features_of(data: Data, model: Model) -> Features:
    return _features(model, data.scale, data.low, data.high, own_names(data.layout))


@lru_cache(64)
def _features(
    model: Model, scale: str, low: tuple[float, ...], high: tuple[float, ...], names: tuple[str, ...]
) -> Features:
    inputs = len(low)
    if model.hypothesis == "custom":
        return expressions.parse(model.features, inputs, bias=not model.no_bias, own_names=names)
    centre, radius = np.zeros(inputs), np.ones(inputs)
    if scale == "unit" and model.hypothesis == "circles":  # a shift would move the centre
        radius = np.maximum(np.abs(low), np.abs(high))
    elif scale == "unit":
        centre, radius = np.add(high, low) / 2, np.subtract(high, low) / 2
    if model.hypothesis == "circles":
        terms = squares(inputs)
    else:
        order = model.order if model.hypothesis == "polynomial" else 1
        limits.within(math.comb(order + inputs, inputs), limits.FEATURES, "features", "model.order")
        terms = terms_up_to(order, inputs)
    legendre = model.hypothesis == "polynomial" and model.basis == "legendre"
    return Polynomial(terms, tuple(centre.tolist()), tuple(np.where(radius > 0, radius, 1).tolist()), legendre)


def has_bias(model: Model) -> bool:
    return not (model.hypothesis == "custom" and model.no_bias)


def is_d_vc_exact(model: Model) -> bool:
    """The number of weights is d_vc for full polynomials, and an upper bound for other lists."""
    return model.hypothesis in ("lines", "polynomial")


def check_values(features: Features, x: Floats) -> None:
    """Refuse features that are undefined at a point, or too large to compute with."""
    if not len(x):
        return
    if isinstance(features, Polynomial):
        with np.errstate(over="ignore"):
            largest = max((np.abs(column - c).max() / r for column, c, r in _by_input(features, x)), default=0)
        if features.order * math.log(max(largest, 1)) > math.log(limits.FEATURE_VALUE):
            raise Refusal("These inputs are too large for this order. Lower it, or scale the inputs.", "model.order")
        return
    z = features(x)
    bad = ~(np.abs(z) <= limits.FEATURE_VALUE)
    if bad.any():
        n, j = np.argwhere(bad)[0]
        fault = "too large" if np.isfinite(z[n, j]) else "undefined or infinite"
        where = ", ".join(text.number(value) for value in x[n, :4])
        raise Refusal(f"{text.quoted(features.names[j])} is {fault} at the point ({where}).", expressions.PATH)


def _by_input(features: Polynomial, x: Floats) -> "zip[tuple[Floats, float, float]]":
    return zip(x.T, features.centre, features.radius, strict=True)


def scaling(features: Features) -> list[str]:
    """What is done to each input before the polynomial, if anything."""
    if not isinstance(features, Polynomial) or (not any(features.centre) and set(features.radius) == {1}):
        return []
    maps = []
    for i, (centre, radius) in enumerate(zip(features.centre, features.radius, strict=True)):
        x_i = f"x{text.low(i + 1)}"
        shifted = f"({x_i} {'−' if centre > 0 else '+'} {text.number(abs(centre), 6)})" if centre else x_i
        maps.append(f"{x_i} ← {shifted} / {text.number(radius, 6)}")
    return maps
