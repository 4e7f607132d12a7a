"""Randomness that treats every run of a batch alike."""

from typing import Any

import numpy as np

from lfd_desktop.core.data.streams import Streams


class Lockstep(Streams):
    """Each run gets the numbers that it would get alone, so it ends as it would on the workbench.

    Otherwise a run's draws would depend on when the others finish, and so on labels that it must not see.
    """

    def __call__(self, purpose: str) -> np.random.Generator:
        return _Alike(super().__call__(purpose).bit_generator)


class _Alike(np.random.Generator):
    def random(self, size: Any = None, *_: Any, **__: Any) -> Any:
        return np.full(size, super().random())

    def standard_normal(self, size: Any = None, *_: Any, **__: Any) -> Any:
        return np.tile(super().standard_normal(size[1:]), (size[0], 1))
