"""The Growth lab's points. They are kept as text, such as `-5,-2 1,-3`, and read as whole hundredths, never floats."""

import re

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

MOST = 10
UNIT = 100
REACH = 6 * UNIT  # of a point, along each input
EDGE = 7 * UNIT  # of the picture
Place = tuple[int, int]
_NUMBER = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]{0,9})(?:\.([0-9]{0,2})0*)?")


def read(typed: str) -> list[Place]:
    numbers = [_hundredths(word) for word in re.findall(r"[^\s,;()]+", typed.replace("−", "-"))]
    if len(numbers) % 2:
        raise Refusal("Each point takes two numbers, as in 3,4 0,-5.")
    limits.within(len(numbers) // 2, MOST, "points")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def written(places: list[Place]) -> str:
    return " ".join(f"{x1 / UNIT:g},{x2 / UNIT:g}" for x1, x2 in places)


def nearest(x1: float, x2: float, snap: bool) -> Place:
    """Where a point that is dropped at x₁, x₂ comes to lie."""
    step = UNIT if snap else 1
    across, up = (max(-REACH, min(round(x * UNIT / step) * step, REACH)) for x in (x1, x2))
    return across, up


def _hundredths(word: str) -> int:
    if match := _NUMBER.fullmatch(word):
        size = int(match[2] or 0) * UNIT + int((match[3] or "").ljust(2, "0"))
        if size <= REACH:
            return -size if match[1] == "-" else size
    raise Refusal(f"A coordinate is a number from −6 to 6 with at most two decimals, not {text.quoted(word)}.")
