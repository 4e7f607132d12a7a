"""Errors against the step, for the timeline and the trace file."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import NODES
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

    def __getitem__(self, name: str) -> tuple[Floats, Floats]:
        """The steps and the values; empty where the curve does not apply."""
        if name == "e_out":
            steps = sorted(self._e_out)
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
            stride = 1 if every_e_out else 1 + run.last // (_E_OUT_STEPS + 1)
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
        run, objective = self.run, self.run.recipe.objective
        g, found = np.array([run.g(t) for t in steps]), {}
        for name, sample in (("e_in", run.train), ("e_val", run.validation), ("e_test", run.test)):
            if sample.n:
                found[name] = run.error(sample.scores(g), sample.y).mean(axis=-1)
        if run.train.n and run.rule.pockets:
            found["current"] = run.train.wrong(np.array([run.w(t) for t in steps])).mean(axis=-1)
        if run.train.n and run.rule.has_loss:
            found["loss"] = objective.mean_loss(run.train, g)
            found["e_aug"] = found["loss"] + objective.penalty(g, run.train.n)
        for name, values in found.items():
            self._parts.setdefault(name, []).append(values)
        self.known = steps.stop
