"""Numbers and names as people read them."""

import math
import re
import sys

NONE = "–"
_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_HIGH = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Absent(float):
    """In the place of a number that exists but is not shown. It compares and draws as NaN does."""

    sign = ""


HIDDEN, PENDING = _Absent("nan"), _Absent("nan")
HIDDEN.sign, PENDING.sign = "?", "…"


def number(value: float | None, digits: int = 4) -> str:
    """To so many significant digits, with a true minus sign and never as NaN."""
    value = math.inf if value == sys.float_info.max else value  # which is how a setting keeps ∞
    if value is None or not math.isfinite(value):
        return value.sign if isinstance(value, _Absent) else "∞" if value == math.inf else NONE
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value + 0.0:.{digits}g}").replace("-", "−")


def from_log(log_value: float, digits: int = 4) -> str:
    """A number given by its natural logarithm. One beyond the range of floats is rounded up to a power of ten."""
    if -300 < log_value < 300 or math.isinf(log_value):
        return number(math.exp(log_value), digits)
    return f"1e{math.ceil(log_value / math.log(10))}".replace("-", "−")


def error(value: float | None) -> str:
    """Three decimals, as on the slides, unless they would hide the value."""
    if value is not None and (value == 0 or 0.0005 <= value < 100):
        return f"{value:.3f}"
    return number(value, 3 if value and 100 <= value < 999 else 1 if value and 0 < value < 1e-9 else 2)


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return count(round(seconds / length), unit)
    return count(5 * round(seconds / 5) if seconds > 20 else round(seconds), "second")


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def compared(one: float, other: float) -> int:
    """−1, 0 or +1, as two errors read on screen: those that are spelled alike are equal."""
    return 0 if error(one) == error(other) else 1 if one > other else -1


def low(index: int) -> str:
    return str(index).translate(_LOW)


def feature(name: str) -> str:
    """`x1^2*x2` as x₁²x₂."""
    name = re.sub(r"(?<=\b[xL])\d+", lambda digits: digits[0].translate(_LOW), name)
    name = re.sub(r"\^(\d+)(?![\d.^])", lambda digits: digits[1].translate(_HIGH), name)
    return re.sub(r"\*(?=[xL(])", "", name.replace("pi", "π")).replace("*", "·").replace("-", "−")


def quoted(cell: str) -> str:
    """Users' text inside a one-line message."""
    cell = " ".join(cell.split())
    return f"“{cell if len(cell) <= 40 else cell[:39] + '…'}”"


def listed(items: list[str], most: int = 8) -> str:
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def time_left(seconds: float, share: float) -> str:
    """At the pace so far. Empty for the first two seconds, and when the end is near."""
    left = seconds * (1 - share) / share if share > 0 and seconds > 2 else 0
    return f"About {duration(left)} left" if left > 3 else ""
