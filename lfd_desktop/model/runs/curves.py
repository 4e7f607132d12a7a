"""Errors against the step, for the timeline and the trace file."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES
from lfd_desktop.core.models.hypotheses import joined
from lfd_desktop.model.runs.measuring import errors, mean_errors
from lfd_desktop.model.runs.run import Run

_ENTRIES_AT_ONCE = 200_000
_E_OUT_STEPS, _E_OUT_NODES = 200, 125  # enough to draw the curve to the pixel


class Curves:
    """Follows a run as it grows. Keys: e_in, e_val, e_test, current (the pocket's w), loss, e_aug and e_out."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.known = 0  # steps measured
        self._parts: dict[str, list[Floats]] = {}
        self._e_out: dict[int, float | None] = {}

    def names(self, revealed: bool) -> list[str]:
        """The curves that this run has, or will have."""
        return [*list(self._parts), *["e_out"] * (revealed and self.run.target is not None)]

    @property
    def heavy(self) -> bool:
        return self.run.heavy or (self.run.last >= 0 and self.run.g().effort > 1e-7)

    def __getitem__(self, name: str) -> tuple[Floats, Floats]:
        """The steps and the values; empty where the curve does not apply."""
        if name == "e_out":
            steps = sorted(list(self._e_out))  # noqa: C414 (a worker may be adding to it)
            return np.array(steps, dtype=float), np.array([self._e_out[t] for t in steps], dtype=float)
        values = np.concatenate(self._parts.get(name) or [np.empty(0)])
        return np.arange(len(values), dtype=float), values

    def catch_up(self, every_e_out: bool = False) -> Iterator[None]:
        """E_out is dear, so it waits for the end of the run and takes about 200 evenly spread steps."""
        run = self.run
        while self.known <= run.last:
            at_once = max(1, _ENTRIES_AT_ONCE // (run.train.n + run.validation.n + run.test.n + 200))
            self._measure(range(self.known, min(self.known + at_once, run.last + 1)))
            yield
        if run.finished and run.target is not None:
            steps = _E_OUT_STEPS if run.g().effort < 3e-6 else _E_OUT_STEPS // 10
            stride = 1 if every_e_out else 1 + run.last // (steps + 1)
            for t in (*range(0, run.last, stride), run.last):
                if t not in self._e_out:
                    self._e_out[t] = run.e_out(run.g(t), NODES if every_e_out else _E_OUT_NODES)
                    yield

    def finish(self) -> Self:
        for _ in self.catch_up():
            pass
        return self

    @np.errstate(all="ignore")
    def _measure(self, steps: range) -> None:
        run, is_regression = self.run, self.run.setup.data.is_regression
        g = joined([run.g(t) for t in steps])
        found = {
            name: mean_errors(run.scores_on(g, sample) if len(g) == 1 else g.on(sample), sample.y, is_regression)
            for name, sample in run.parts.items()
        }
        if run.frames[0].current:
            found["current"] = errors(joined([run.current(t) for t in steps]), run.train, is_regression)
        if run.train.n:
            found |= run.family.losses(g, run.train)
        for name, values in found.items():
            self._parts.setdefault(name, []).append(values)
        self.known = steps.stop
