"""The sentences and the spellings of numbers that several labs share."""

from lfd_desktop.model.explain import text

ESTIMATED = " Each E_out is an estimate, good to about 0.002."


def share(value: float | None) -> str:
    """Never rounded to 0% or 100% unless it is exactly that."""
    if value is None:
        return text.NONE
    return f"{100 * value:.{2 if value < 0.1 else 5 if value > 0.999 else 3}g}%"


def signed(difference: float | None) -> str:
    """An error, or a difference of two, short enough for a tile."""
    if difference is None:
        return text.NONE
    size = round(abs(difference), 3)
    return "−" * (difference < 0 < size) + (text.error(size) if size < 10 else text.number(size, 3))


def diverged(count: int, noun: str = "fit") -> str:
    return f"{text.count(count, noun)} diverged: η is too large. Lower it, or make it automatic." if count else ""
