"""From the settings to Φ."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Features, Polynomial, squares, terms_up_to
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import expressions, limits
from lfd_desktop.model.settings.layout import own_names
from lfd_desktop.model.settings.limits import Refusal

if TYPE_CHECKING:
    from lfd_desktop.model.settings.setup import Data, Model


def features_of(data: Data, model: Model) -> Features:
    if model.hypothesis == "custom":
        return expressions.parse(model.features, data.inputs, not model.no_bias, own_names(data.layout))
    order, basis = (model.order, model.basis) if model.hypothesis == "polynomial" else (1, "monomial")
    return polynomial_of(data.scale, data.low, data.high, order, basis, model.hypothesis == "circles")


@lru_cache(64)
def polynomial_of(
    scale: str,
    low: tuple[float, ...],
    high: tuple[float, ...],
    order: int = 1,
    basis: str = "monomial",
    circles: bool = False,
) -> Polynomial:
    inputs = len(low)
    centre, radius = np.zeros(inputs), np.ones(inputs)
    if scale == "unit" and circles:  # a shift would move the centre
        radius = np.maximum(np.abs(low), np.abs(high))
    elif scale == "unit":
        centre, radius = np.add(high, low) / 2, np.subtract(high, low) / 2
    if circles:
        terms = squares(inputs)
    else:
        limits.within(math.comb(order + inputs, inputs), limits.FEATURES, "features", "model.order")
        terms = terms_up_to(order, inputs)
    legendre = basis == "legendre"
    return Polynomial(terms, tuple(centre.tolist()), tuple(np.where(radius > 0, radius, 1).tolist()), legendre)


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


def _by_input(features: Polynomial, x: Floats) -> zip[tuple[Floats, float, float]]:
    return zip(x.T, features.centre, features.radius, strict=True)


def scaling(features: Features) -> list[str]:
    """What is done to each input before the polynomial, if anything."""
    if not isinstance(features, Polynomial) or (not any(features.centre) and set(features.radius) == {1}):
        return []
    maps = []
    for i, (centre, radius) in enumerate(zip(features.centre, features.radius, strict=True)):
        x_i = f"x{text.low(i + 1)}"
        shifted = f"({x_i} {'−' if centre > 0 else '+'} {text.number(abs(centre), 15)})" if centre else x_i
        maps.append(f"{x_i} ← {shifted} / {text.number(radius, 15)}")
    return maps
