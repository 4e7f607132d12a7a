"""Long runs in little memory: a few states are kept, and the steps between them are made again on demand."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.learner import Frame
from lfd_desktop.core.models.hypotheses import Hypotheses

State = tuple[Floats, ...]  # all that the next step depends on
_CHECKPOINT_BYTES, _RECENT_BYTES = 48_000_000, 12_000_000


class Replay:
    """The frames of one run, by step. It is made in stretches of `stride` steps, and may be read from any thread.

    `advance(state, t)` gives the weights of the stretch that begins at step t, and the state after it.
    """

    def __init__(
        self,
        stride: int,
        limit: int,
        advance: Callable[[State, int], tuple[Floats, State]],
        hypothesis: Callable[[Floats], Hypotheses],
        frame: Callable[[Hypotheses, int], Frame],
    ) -> None:
        self._stride, self._limit = stride, limit
        self._advance, self._hypothesis, self._frame = advance, hypothesis, frame
        self._count = 0
        self._checkpoints: dict[int, State] = {}  # before a stretch
        self._recent: dict[int, tuple[Floats, State]] = {}
        self._in_use: WeakValueDictionary[int, Hypotheses] = WeakValueDictionary()  # so that a step stays one object

    def add(self, before: State, weights: Floats, after: State) -> None:
        """The next stretch. The last may be short."""
        stretch, in_all = self._count // self._stride, _bytes(before) * self._limit // self._stride
        if stretch % (1 + in_all // _CHECKPOINT_BYTES) == 0:
            self._checkpoints[stretch] = before
        self._remember(stretch, weights, after)
        self._count += len(weights)

    @property
    def bytes_kept(self) -> int:
        recent = sum(_bytes((weights, *after)) for weights, after in self._recent.values())
        return recent + sum(map(_bytes, self._checkpoints.values()))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, t: int) -> Frame:
        t = range(self._count)[t]
        if (g := self._in_use.get(t)) is None:
            g = self._in_use.setdefault(t, self._hypothesis(self._weights(t // self._stride)[t % self._stride].copy()))
        return self._frame(g, t)

    def _weights(self, wanted: int) -> Floats:
        recent, first = self._recent, wanted
        if wanted in recent:
            return recent[wanted][0]
        while first not in self._checkpoints and first - 1 not in recent:
            first -= 1
        state = self._checkpoints.get(first) or recent[first - 1][1]
        for stretch in range(first, wanted + 1):
            weights, state = self._advance(state, stretch * self._stride)
            self._remember(stretch, weights, state)
        return weights

    def _remember(self, stretch: int, weights: Floats, after: State) -> None:
        """The dict is replaced, never changed, as another thread may be reading it."""
        others = min(max(_RECENT_BYTES // _bytes((weights, *after)), 2), 200)
        self._recent = dict([*list(self._recent.items())[-others:], (stretch, (weights, after))])


@dataclass(slots=True, kw_only=True)
class Replayed(Frame):
    """The latest frame, which stands for all those before it."""

    frames: Replay


def _bytes(arrays: State) -> int:
    return sum(array.nbytes for array in arrays)
