"""The figures of a page by name, which is how lessons quote and check them."""

import re
from functools import cache

import numpy as np

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.linear.optima import weight_size
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.model.report import values_of
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.pins import LETTERS
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import get


def of_workbench(experiment: Experiment, measured: Measurements, curves: Curves, pinned: list[Measurements]) -> Numbers:
    """The numbers of `report --json` and a few more; those of a pinned run are `A.e_in`, `B.e_in`, …"""
    named = _of_run(experiment, measured) | {"rises": int((np.diff(curves["e_in"][1]) > 0).sum())}  # of E_in
    for letter, each in zip(LETTERS, pinned, strict=False):
        named |= {f"{letter}.{name}": value for name, value in _of_run(experiment, each).items()}
    return named


def of_settings(experiment: Experiment) -> Numbers:
    return {path: get(experiment, path) for path, s in SETTINGS.items() if s.kind is not str and "." in path}


def computed(experiment: Experiment) -> Numbers:
    """Everything that the window would show for this experiment once it is at rest."""
    if experiment.page != "workbench":
        from lfd_desktop.model.labs.catalogue import study_type  # most starts need no lab

        return of_settings(experiment) | study_type(experiment)(experiment).finish().results()
    run = Run(experiment.setup).finish()
    run.family.investigate(run)
    pinned = [measure(Run(pin.setup).finish(), pin.step) for pin in experiment.pins]
    measured = measure(run, experiment.step)
    return of_settings(experiment) | of_workbench(experiment, measured, Curves(run).finish(), pinned)


def check_names(names: list[str], experiment: Experiment) -> None:
    """A lab's figures are known only once its study has run, so only the workbench's can be checked ahead."""
    if names and experiment.page == "workbench":
        known, pinned = _workbench_names(), LETTERS[: len(experiment.pins)]
        for name in names:
            own = name[2:] if name[1:2] == "." and name[0] in pinned else name
            if own not in known and not re.fullmatch(r"w(1?[0-9]|20)", own):
                raise Refusal(f"There is no figure {text.quoted(name)}. Try e_in, e_val, e_out, steps or model.order.")


@cache
def _workbench_names() -> frozenset[str]:
    return frozenset(computed(Experiment()))


def _of_run(experiment: Experiment, measured: Measurements) -> Numbers:
    run, values = measured.run, values_of(measured, experiment)
    linear = run.family.linear
    separated = run.stopped == "converged" and linear is not None and not linear.rule.has_loss
    named = {name: value for name, value in values.items() if value is None or isinstance(value, int | float)} | {
        "converged": int(run.stopped == "converged"),
        "diverged": int(run.stopped == "diverged"),
        "separable": 1 if separated else None if run.separable is None else int(run.separable),
    }
    if linear is None:
        return named | dict.fromkeys(("dimension", "nonzero", "size"))
    w = measured.g.numbers()
    named |= {"dimension": len(w), "nonzero": int(np.count_nonzero(w)), "size": weight_size(linear, w)}
    return named | {f"w{j}": float(w_j) for j, w_j in enumerate(w[:21])}
