"""The points on the canvas."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask

BY_HAND = -1


class Points:
    """The arrays are shared between undo snapshots, so nothing may write to them."""

    def __init__(self, x: Floats, y: Floats, held: Mask, origin: Ints) -> None:
        self.x = x  # (N, d)
        self.y = y  # (N,)
        self.held = held  # (N,): held out for validation
        self.origin = origin  # (N,): the point's place in the sample or file, or BY_HAND once placed or edited
        for array in self.arrays:
            array.flags.writeable = False

    @classmethod
    def drawn(cls, x: Floats, y: Floats) -> "Points":
        return cls(x, y, np.zeros(len(y), dtype=bool), np.arange(len(y)))

    @classmethod
    def none(cls, inputs: int = 2) -> "Points":
        return cls.drawn(np.empty((0, inputs)), np.empty(0))

    def holding(self, held: Mask) -> "Points":
        return Points(self.x, self.y, held, self.origin)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: Mask | Ints | slice) -> "Points":
        return Points(self.x[rows], self.y[rows], self.held[rows], self.origin[rows])

    def __add__(self, more: "Points") -> "Points":
        pairs: Iterable[Any] = zip(self.arrays, more.arrays, strict=True)
        return Points(*map(np.concatenate, pairs))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Points):
            return NotImplemented
        return all(a is b or np.array_equal(a, b) for a, b in zip(self.arrays, other.arrays, strict=True))

    def __hash__(self) -> int:
        return hash(self.x.shape)

    @property
    def arrays(self) -> tuple[Floats, Floats, Mask, Ints]:
        return self.x, self.y, self.held, self.origin
