"""What a view of a network points out on the canvas beside it."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lfd_desktop.ui.workbench.selection import Selection


class Part(NamedTuple):
    """A unit, or with a `source` one of the weights into it. Layer 0 is the inputs, and source 0 the constant."""

    layer: int
    unit: int  # from 1
    source: int | None = None

    def exists(self, sizes: tuple[int, ...]) -> bool:
        fits = self.layer < len(sizes) and self.unit <= sizes[self.layer]
        return fits and (self.source or 0) <= sizes[self.layer - 1]


@dataclass
class Focus:
    unit: Part | None = None  # to show in the place of g
    row: int | None = None  # the point that is being followed


_FOCUS: WeakKeyDictionary[Selection, Focus] = WeakKeyDictionary()


def focus_of(selection: Selection) -> Focus:
    """Whoever changes it sends the selection's `changed`."""
    return _FOCUS.setdefault(selection, Focus())
