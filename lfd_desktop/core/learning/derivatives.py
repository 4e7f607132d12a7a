"""Exact first and second derivatives of any formula that is made of numpy's functions, by the chain rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats

_SLOPES: dict[np.ufunc, Callable[[Any], tuple[Any, Any]]] = {  # f′(x) and f″(x)
    np.positive: lambda x: (1, 0),
    np.negative: lambda x: (-1, 0),
    np.absolute: lambda x: (np.sign(x), 0),
    np.sign: lambda x: (0, 0),
    np.sqrt: lambda x: (0.5 / np.sqrt(x), -0.25 / np.sqrt(x) ** 3),
    np.exp: lambda x: (np.exp(x), np.exp(x)),
    np.log: lambda x: (1 / x, -1 / x**2),
    np.sin: lambda x: (np.cos(x), -np.sin(x)),
    np.cos: lambda x: (-np.sin(x), -np.cos(x)),
    np.tan: lambda x: (1 / np.cos(x) ** 2, 2 * np.tan(x) / np.cos(x) ** 2),
    np.tanh: lambda x: (1 / np.cosh(x) ** 2, -2 * np.tanh(x) / np.cosh(x) ** 2),
}


@dataclass(slots=True)
class Taylor:
    """A value with its gradient and Hessian. numpy's functions accept it in the place of a number."""

    value: Any
    gradient: Floats
    hessian: Floats

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any) -> "Taylor":
        size = len(self.gradient)
        a, b = (_constant(each, size) for each in (operands[0], operands[-1]))
        if function in _SLOPES:
            return a._through(function(a.value), *_SLOPES[function](a.value))
        if function in (np.add, np.subtract):
            return Taylor(function(a.value, b.value), function(a.gradient, b.gradient), function(a.hessian, b.hessian))
        if function in (np.minimum, np.maximum):
            chosen = b if function(a.value, b.value) == b.value else a
            return Taylor(function(a.value, b.value), chosen.gradient, chosen.hessian)
        if function is np.multiply:
            return a._times(b)
        if function is np.divide:
            return a._times(b._to_the(-1))
        if isinstance(operands[1], Taylor):  # aᵇ = exp(b·ln a)
            power = a.value**b.value
            return b._times(a._through(np.log(a.value), *_SLOPES[np.log](a.value)))._through(power, power, power)
        return a._to_the(b.value)

    def _through(self, value: Any, slope: Any, curvature: Any) -> "Taylor":
        """f(self), given f, f′ and f″ there."""
        return Taylor(
            value, slope * self.gradient, slope * self.hessian + curvature * self.gradient[:, None] * self.gradient
        )

    def _times(self, b: "Taylor") -> "Taylor":
        cross = self.gradient[:, None] * b.gradient
        hessian = self.value * b.hessian + b.value * self.hessian + cross + cross.T
        return Taylor(self.value * b.value, self.value * b.gradient + b.value * self.gradient, hessian)

    def _to_the(self, n: float) -> "Taylor":
        x = self.value
        return self._through(x**n, n and n * x ** (n - 1), n * (n - 1) and n * (n - 1) * x ** (n - 2))


def _constant(value: Any, size: int) -> Taylor:
    return value if isinstance(value, Taylor) else Taylor(np.float64(value), np.zeros(size), np.zeros((size, size)))


@np.errstate(all="ignore")
def expand(formula: Callable[[Any], Any], point: Floats) -> Taylor:
    """The formula, a function of a list of variables, with its derivatives at a point."""
    size = len(point)
    variables = [Taylor(x, unit, np.zeros((size, size))) for x, unit in zip(point, np.eye(size), strict=True)]
    return _constant(formula(variables), size)
