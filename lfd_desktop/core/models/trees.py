"""Decision trees. A stump is a tree with one split, or with none if it answers the same everywhere."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.geometry.boxes import Boxes
from lfd_desktop.core.models.hypotheses import Hypotheses

LEAF = -1
_STRIDE = 6  # levels that points go down before those at a leaf are set aside


@dataclass(eq=False)
class Nodes:
    """Level by level, from left to right. Split k leads to node 2k + 1 where xᵢ ≤ θ, and else to node 2k + 2."""

    inputs: int
    i: Ints  # the input that each node asks about, or LEAF
    theta: Floats
    answer: Floats  # what it says for as long as it is a leaf
    known: WeakKeyDictionary[Sample, Ints] | None = field(default=None, repr=False)  # the leaves that points reach

    @cached_property
    def split(self) -> Ints:
        """The node of each split."""
        return np.flatnonzero(self.i != LEAF)

    @cached_property
    def parent(self) -> Ints:
        return np.r_[0, self.split.repeat(2)]

    @cached_property
    def levels(self) -> list[int]:
        """The first node at each depth, and then the number of nodes."""
        starts = [0, 1]
        while starts[-1] < len(self.i):
            starts.append(2 * int(self.split.searchsorted(starts[-1])) + 1)
        return starts

    @cached_property
    def regions(self) -> tuple[Floats, Floats]:
        """The low and the high corner of each node's box, along the first two inputs."""
        low, high = np.full((len(self.i), 2), -np.inf), np.full((len(self.i), 2), np.inf)
        for start, end in zip(self.levels[1:], self.levels[2:], strict=False):
            parent = self.parent[start:end]
            low[start:end], high[start:end] = low[parent], high[parent]
            cuts, theta = self.i[parent[::2], None] == np.arange(2), self.theta[parent[::2], None]
            np.minimum(high[start:end:2], theta, out=high[start:end:2], where=cuts)
            np.maximum(low[start + 1 : end : 2], theta, out=low[start + 1 : end : 2], where=cuts)
        return low, high

    def leaves(self, x: Floats) -> Ints:
        """The leaf that each point reaches: (N, d) → (N,)."""
        is_leaf, flat = self.i == LEAF, x.ravel()
        left = np.where(is_leaf, np.arange(len(is_leaf)), 2 * (~is_leaf).cumsum() - 1)  # a leaf leads to itself
        theta = np.where(is_leaf, np.inf, self.theta)
        reached, rows = np.zeros(len(x), dtype=np.int64), np.arange(len(x))
        while len(rows):
            at, starts = reached[rows], rows * x.shape[1]
            for _ in range(min(_STRIDE, len(self.split))):
                at = left[at] + (flat[starts + self.i[at]] > theta[at])
            reached[rows] = at
            rows = rows[~is_leaf[at]]
        return reached

    def path(self, node: int) -> list[int]:
        """From the root down to this node."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def holds(self, node: int, x: Floats) -> Mask:
        """Which of these points pass through the node."""
        inside = np.ones(len(x), dtype=bool)
        for child in self.path(node)[1:]:
            parent = self.parent[child]
            inside &= (x[:, self.i[parent]] > self.theta[parent]) == (child % 2 == 0)
        return inside


class Tree(Hypotheses):
    """The nodes as they stand after their first few splits, or after all. All the steps of a run share them."""

    has_jumps = True

    def __init__(self, nodes: Nodes, splits: int | None = None) -> None:
        self.nodes, self.splits = nodes, len(nodes.i) // 2 if splits is None else splits
        self.size = 2 * self.splits + 1

    @property
    def is_leaf(self) -> Mask:
        is_leaf = np.ones(self.size, dtype=bool)
        is_leaf[self.nodes.split[: self.splits]] = False
        return is_leaf

    @property
    def depth(self) -> int:
        return int(np.searchsorted(self.nodes.levels, self.size)) - 1

    def leaves(self, x: Floats) -> Ints:
        return self._so_far(self.nodes.leaves(x))

    def scores(self, x: Floats) -> Floats:
        return self.nodes.answer[self.leaves(x)][None]

    def on(self, sample: Sample) -> Floats:
        nodes = self.nodes
        if self.size == len(nodes.i):
            return self.scores(sample.x[0])
        nodes.known = known = WeakKeyDictionary() if nodes.known is None else nodes.known
        if sample not in known:
            known[sample] = nodes.leaves(sample.x[0])
        return nodes.answer[self._so_far(known[sample])][None]

    def numbers(self) -> Floats:
        """For each node its input (−1 at a leaf), its θ and its answer."""
        nodes, is_leaf, size = self.nodes, self.is_leaf, self.size
        i, theta = np.where(is_leaf, LEAF, nodes.i[:size]), np.where(is_leaf, 0, nodes.theta[:size])
        return np.column_stack([i, theta, nodes.answer[:size]]).ravel()

    @property
    def boxes(self) -> Boxes | None:
        if self.nodes.inputs > 2:
            return None
        (low, high), leaves = self.nodes.regions, np.flatnonzero(self.is_leaf)
        return Boxes(low[leaves], high[leaves], self.nodes.answer[leaves])

    @property
    def effort(self) -> float:
        return 4e-9 + 2e-11 * self.splits

    def _so_far(self, leaves: Ints) -> Ints:
        """For each leaf of the whole tree, its last ancestor that has been made."""
        if self.size == len(self.nodes.i):
            return leaves
        above = np.r_[: self.size, self.nodes.parent[self.size :]]
        while above.max() >= self.size:
            above = above[above]
        return above[leaves]


def stump(inputs: int, i: int, theta: float, s: float) -> Tree:
    """s·sign(xᵢ − θ). The root answers s too, which is all there is to it where θ is −∞."""
    size = 1 if theta == -np.inf else 3
    asked = np.array([i if size > 1 else LEAF, LEAF, LEAF])
    return Tree(Nodes(inputs, asked[:size], np.array([theta, 0, 0])[:size], np.array([s, -s, s])[:size]))


def tree_from(numbers: Floats, inputs: int) -> Tree | None:
    """None unless they are the `numbers()` of a tree on so many inputs."""
    if len(numbers) % 3:
        return None
    i, theta, answer = numbers.reshape(-1, 3).T
    split = np.flatnonzero(i != LEAF)
    is_whole = len(i) == 2 * len(split) + 1 and (split <= 2 * np.arange(len(split))).all()
    if not (is_whole and np.isin(i, np.arange(LEAF, inputs)).all()):
        return None
    return Tree(Nodes(inputs, i.astype(np.int64), theta, answer))


def midpoints(below: Floats, above: Floats) -> Floats:
    """Between neighbouring floats there is none, and the lower one parts them as well."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)
