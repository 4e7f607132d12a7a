"""What the Descent lab computes: a path down the surface for one rate, or for three."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning import descent
from lfd_desktop.core.learning.derivatives import Taylor, expand
from lfd_desktop.core.work import Work, as_part
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.descent.settings import FAR, METHODS, DescentSettings, start_of, surface_of
from lfd_desktop.model.labs.study import Growing, Numbers, Study
from lfd_desktop.model.report import Report
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put

_LEVEL = 1e-12  # of the steepest slope on the way


class Path(Growing):
    """`rows[t]` is u, v and E after t steps. It ends converged, at the limit, diverged, undefined or singular."""

    def __init__(self, settings: DescentSettings, eta: float) -> None:
        self.settings, self.eta, self.stopped = settings, eta, ""
        self._all, self.last = np.empty((settings.steps + 1, 3)), 0
        formula = surface_of(settings.surface)
        self._expand = lru_cache(2)(lambda u, v: expand(formula, np.array([u, v])))
        self._all[0] = *start_of(settings.start), self.at(np.array(start_of(settings.start))).value

    @property
    def rows(self) -> Floats:
        return self._all[: self.last + 1]

    def at(self, point: Floats) -> Taylor:
        return self._expand(*point.tolist())

    def grow(self) -> Work[None]:
        w, settings, steepest, is_resting = self._all[0, :2], self.settings, 0.0, True
        moves = self._moves(w)
        while not self.stopped:
            here = self.at(w)
            slope = float(np.abs(here.gradient).max())
            rounding = 1e-15 * float(np.nan_to_num(np.abs(here.hessian), posinf=0).max()) * float(np.abs(w).max())
            steepest, was_resting = max(steepest, slope), is_resting
            is_resting = slope <= max(_LEVEL * min(steepest, 1), rounding)
            if not (np.isfinite(here.value) and np.isfinite(slope)):
                self.stopped = "undefined"
            elif self._is_below(here.value) or (is_resting and (was_resting or settings.method != "momentum")):
                self.stopped = "converged"
            elif here.value > 1e6 * max(abs(self._all[0, 2]), 1) and settings.method != "newton":
                self.stopped = "diverged"
            elif self.last == settings.steps:
                self.stopped = "limit"
            else:
                w = self._step(moves, w)
            yield self.last / max(settings.steps, 1)

    def corners(self, t: int) -> Floats:
        """The points up to step t, with the corner between a coordinate step's two moves."""
        points = self.rows[: t + 1, :2]
        if self.settings.method != "coordinate":
            return points
        return np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]])

    @property
    def ending(self) -> str:
        """Why it stopped, in a sentence."""
        steps, (*point, value) = text.count(self.last, "step"), self.rows[-1]
        where = f"({', '.join(text.number(each, 4) for each in point)})"
        if self.stopped == "converged" and self._is_below(value):
            return f"E fell below {text.number(self.settings.stop_below)} after {steps}."
        if self.stopped == "converged":
            return f"The gradient vanished after {steps}{_kind_of_point(self.at(np.array(point)).hessian)}."
        if self.stopped == "diverged":
            if value < self.rows[0, 2]:
                return f"It ran off after {steps}, with E still falling."
            return f"It diverged after {steps}{'' if self.settings.method == 'newton' else ': η is too large'}."
        if self.stopped == "undefined":
            if np.isfinite(value) and np.isfinite(self.at(np.array(point)).gradient).all():
                return f"Step {self.last + 1:,} would lead from {where} to where E is undefined."
            return f"{'The slope' if np.isfinite(value) else 'E'} is undefined or infinite at {where}."
        if self.stopped == "singular":
            return f"Newton’s method has no step from {where}: the Hessian has no inverse there."
        return f"Stopped at the limit of {steps}." * bool(self.stopped)

    def _is_below(self, value: float) -> bool:
        return self.settings.stop_below is not None and value < self.settings.stop_below

    def _moves(self, w: Floats) -> Iterator[Floats]:
        method = self.settings.method
        if method == "newton":
            return descent.newton(self.at, w)
        if method == "coordinate":
            return descent.coordinate_descent(self.at, w, self.eta)
        return descent.gradient_descent(self.at, w, self.eta, self.settings.beta * (method == "momentum"))

    @np.errstate(all="ignore")
    def _step(self, moves: Iterator[Floats], w: Floats) -> Floats:
        """A step to where E is no number is not taken."""
        if (after := next(moves, None)) is None:
            self.stopped = "singular"
        elif (np.abs(after) > FAR).any() or np.isinf(value := self.at(after).value):
            self.stopped = "diverged"
        elif np.isnan(value):
            self.stopped = "undefined"
        else:
            self._all[self.last + 1] = *after, value
            self.last += 1
            return after
        return w


def _kind_of_point(hessian: Floats) -> str:
    if not np.isfinite(hessian).all():
        return ""
    low, high = np.linalg.eigvalsh(hessian)
    if min(abs(low), abs(high)) <= 1e-6 * max(abs(low), abs(high), 1e-3):
        return ""  # the second derivatives do not tell
    return f", at a {'local minimum' if low > 0 else 'local maximum' if high < 0 else 'saddle point'}"


class OnePath(Study):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.paths = [Path(experiment.descent, eta) for eta in self.rates(experiment.descent)]

    @staticmethod
    def rates(settings: DescentSettings) -> list[float]:
        return [settings.eta]

    @staticmethod
    def key(experiment: Experiment) -> object:
        return put(experiment.descent, {"step": None, "in_3d": False})

    def grow(self) -> Work[None]:
        for i, path in enumerate(self.paths):
            yield from as_part(i / len(self.paths), 1 / len(self.paths), path.grow())

    @np.errstate(all="ignore")
    def heights(self, u: Floats, v: Floats) -> Floats:
        """E at many points; NaN where it is undefined or too large to draw."""
        values = surface_of(self.experiment.descent.surface)([u, v]) + np.zeros(np.broadcast_shapes(u.shape, v.shape))
        return np.where(np.abs(values) < 1e100, values, np.nan)

    def step_of(self, path: Path) -> int:
        """At the playhead."""
        wanted = self.experiment.descent.step
        return path.last if wanted is None else min(wanted, path.last)

    def figures(self, path: Path) -> Numbers:
        u, v, value = path.rows[self.step_of(path)].tolist()
        found = {"step": self.step_of(path), "steps": path.last, "u": u, "v": v}
        return {**found, "value": value if np.isfinite(value) else None}

    def results(self) -> Numbers:
        return self.figures(self.paths[0])

    def report(self) -> Report:
        """The JSON describes the path at the rate η, and `paths` each of them."""
        settings, each = self.experiment.descent, list[dict[str, Any]]()
        lines = [f"{METHODS[settings.method]} on E = {settings.surface}, from ({settings.start})."]
        for path in self.paths:
            found, eta = self.figures(path), None if settings.method == "newton" else path.eta
            each.append({**found, "point": [found["u"], found["v"]], "stopped": path.stopped, "eta": eta})
            lines += ["", f"η = {text.number(eta, 7)}. " * bool(eta) + path.ending]
            names = {"step": "step", "u": "u", "v": "v", "value": "E"}
            lines += [f"{name:<6}{text.number(found[key], 9)}" for key, name in names.items()]
        return Report({**self.results(), **each[len(each) // 2], "paths": each}, lines)


class ThreeRates(OnePath):
    @staticmethod
    def rates(settings: DescentSettings) -> list[float]:
        return [settings.low_eta, settings.eta, settings.high_eta]

    def results(self) -> Numbers:
        each = zip(("first", "second", "third"), self.paths, strict=True)
        return {f"{place}_{name}": value for place, path in each for name, value in self.figures(path).items()}

    def remarks(self) -> list[str]:
        return ["Newton’s method has no rate, so the three paths are one."] * (
            self.experiment.descent.method == "newton"
        )
