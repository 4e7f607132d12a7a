"""What a lesson says about the live figures: `{e_in}` in its text, and conditions such as `e_out > 2 * e_in`."""

import math
import operator
import re
from collections.abc import Mapping

import numpy as np

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import expressions
from lfd_desktop.model.settings.limits import Refusal

Values = Mapping[str, float | None]
_NAME = re.compile(r"(?<![\w.])(?!pi\b)[A-Za-z_][\w.]*\b(?!\s*\()")
_PLACE = re.compile(r"(?<!_)\{([A-Za-z_][\w.]*)(%?)\}")
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt, ">": operator.gt}


def holds(condition: str, numbers: Values) -> bool:
    """False while a figure that it names is missing. Comparisons chain, as in `0.1 < e_out < 0.2`."""
    names = names_in(condition)
    numbered = _NAME.sub(lambda name: f"x{names.index(name[0]) + 1}", condition)
    parts = re.split(f"({'|'.join(_COMPARISONS)})", numbered)
    try:
        sides = expressions.parse(",".join(parts[::2]), max(len(names), 1), bias=False)
    except Refusal:
        sides = None
    if sides is None or len(parts) < 3 or len(sides.names) != len(parts[::2]):
        raise Refusal(f"{text.quoted(condition)} is not a comparison such as e_out < 0.12.")
    values = sides(np.array([[numbers.get(name) for name in names] or [0]], dtype=float))[0]
    return all(_COMPARISONS[sign](values[i], values[i + 1]) for i, sign in enumerate(parts[1::2]))


def names_in(condition: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(condition)))


def quoted_in(words: str) -> list[str]:
    return [name for name, _ in _PLACE.findall(words)]


def filled(words: str, numbers: Values | None) -> str:
    """`{e_in}` as 0.050, and `{e_in%}` as 5%. A figure that is still being made is …."""

    def spelled(place: re.Match[str]) -> str:
        if numbers is None:
            return "…"
        if place[1] not in numbers:
            return place[0]
        value = numbers[place[1]]
        if value is not None and math.isfinite(value) and place[2]:
            return f"{text.number(100 * value, 3)}%"
        if isinstance(value, int):
            return f"{value:,}".replace("-", "−")
        is_setting = "." in place[1][2:]  # a pinned run's figure has its dot second
        like_an_error = value is None or value == 0 or 0.01 <= value < 10
        return text.error(value) if like_an_error and not is_setting else text.number(value, 3)

    return _PLACE.sub(spelled, words)
