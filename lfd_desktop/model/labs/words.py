"""The sentences and the spellings of numbers that several labs share."""

import math

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.model.explain import text

ESTIMATED = "Each E_out is an estimate, good to about 0.002."
SOME_INFINITE = "Some E_out are infinite: within the range of x, g has a pole, is undefined or overflows."


def infinite(*errors: Floats) -> list[str]:
    return [SOME_INFINITE] * any(np.isinf(each).any() for each in errors)


def share(value: float | None) -> str:
    """Never rounded to 0% or 100% unless it is exactly that."""
    if value is None or math.isnan(value):
        return text.number(value)
    return f"{100 * value:.{2 if value < 0.1 else 5 if value > 0.999 else 3}g}%"


def signed(difference: float | None) -> str:
    """An error, or a difference of two, short enough for a tile."""
    if difference is None or not math.isfinite(difference):
        return text.number(difference)
    size = round(abs(difference), 3)
    return "−" * (difference < 0 < size) + (text.error(size) if size < 10 else text.number(size, 3))
