"""What stumps and trees share: their questions in words, reading them from a file, and a bound on their d_vc."""

from __future__ import annotations

import math
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.trees import Tree, tree_from
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

if TYPE_CHECKING:
    from lfd_desktop.model.settings.setup import Data

_LONGEST_NAME = 16


def input_name(data: Data, i: int) -> str:
    """As on the axes, without anything that a sentence would read as markup."""
    name = data.columns[i]
    if name[:1] == "x" and name[1:].isdigit():
        return text.feature(name)
    name = name.translate(str.maketrans("[]*_", "()· "))
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def threshold(data: Data, i: int, theta: float, digits: int = 3) -> str:
    """To so many digits of the input's range, however far that is from 0."""
    spread = data.high[i] - data.low[i]
    further = math.log10(abs(theta) / spread) if 0 < spread < abs(theta) < math.inf else 0
    whole = math.floor(math.log10(abs(theta))) + 1 if 1 <= abs(theta) < 1e7 else 0
    return text.number(theta, min(max(digits + math.ceil(further), whole), 16))


def question(data: Data, i: int, theta: float, digits: int = 3) -> str:
    return f"{input_name(data, i)} > {threshold(data, i, theta, digits)}"


def answer(data: Data, value: float) -> str:
    return text.number(value, 3) if data.is_regression else "+1" if value > 0 else "−1"


def stump_in_words(data: Data, g: Tree) -> str:
    nodes = g.nodes
    if not g.splits:
        return f"{answer(data, nodes.answer[0])} everywhere"
    asked = question(data, int(nodes.i[0]), float(nodes.theta[0]), digits=4)
    return f"{answer(data, nodes.answer[2])} where {asked}, and {answer(data, nodes.answer[1])} elsewhere"


def restored(numbers: Floats, data: Data) -> Tree:
    if (g := tree_from(numbers, data.inputs)) is None:
        raise Refusal(DAMAGED)
    return g


@cache
def capacity(inputs: int, depth: int | None) -> Capacity:
    """The largest N whose 2^N labelings the trees of this depth are not too few to draw.

    Stumps draw at most 2d(N − 1) + 2. A deeper tree has at most dN ways to make each split, and 2 to label each leaf.
    """
    if depth is None:
        return Capacity("infinite", why="With no limit on its depth, a tree can draw any labeling.")
    leaves = 2**depth

    def too_few(n: int) -> bool:
        if depth == 1:
            return 2 * inputs * (n - 1) + 2 < 2**n
        return (leaves - 1) * math.log2(inputs * n) + leaves < n

    if leaves > limits.FEATURES:
        return Capacity("unknown", why=f"It is finite but at least {leaves:,}, one for each leaf.")
    if inputs == 1 or depth == 0:  # each leaf is an interval
        return Capacity("exact", leaves)
    return Capacity("exact" if (inputs, depth) == (2, 1) else "at most", next(filter(too_few, count(leaves))) - 1)
