"""A page as text or JSON: the side panel for the workbench, and the results for a lab."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.work import Watcher
from lfd_desktop.model.explain import notes, text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR, guarantees_of
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.labs.validation.cross import CrossValidation
from lfd_desktop.model.runs.measurements import Measurements, measure
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment

# Every report has these, with None where one does not apply.
KEYS = (
    *("task", "inputs", "label", "n_train", "n_val", "n_test", "features", "scaling", "weights"),
    *("weights_in_file_units", "step", "steps", "stopped", "eta", "mistakes", "e_in", "e_val", "e_cv", "e_test"),
    *("e_out", "e_out_accuracy", "loss", "e_aug", "baseline", "d_vc", "hoeffding_epsilon", "union_epsilon"),
    *("exact_interval", "test_epsilon", "fixed_h_epsilon", "vc_epsilon", "first_difference"),
    *("support_vectors", "margin", "alpha_sum", "splits", "epochs"),
)


class Report(NamedTuple):
    values: dict[str, Any]
    lines: list[str]


def report(
    experiment: Experiment, watch: Watcher | None = None, asked: Collection[str] = (), run: Run | None = None
) -> Report:
    """Of the page that the experiment is on. Any of the `asked` settings that has no effect gets a remark.

    `run` is the workbench's, if that is made already.
    """
    family: Family | None
    if experiment.page == "workbench":
        (values, lines), remarks, family = _of_workbench(experiment, watch, run)
    else:
        from lfd_desktop.model.labs.catalogue import report_of  # most starts need no lab

        (values, lines), remarks, family = report_of(experiment, watch, asked)
    remarks = [*remarks, *(notes.idle(family, asked) if family else ()), *_unheeded(experiment, asked)]
    *inputs, label = experiment.data.columns
    about = {"task": experiment.data.task, "inputs": inputs, "label": label} if family else {}
    return Report(dict.fromkeys(KEYS) | about | values | {"notes": remarks}, [lines[0], *remarks, *lines[1:]])


def _unheeded(experiment: Experiment, asked: Collection[str]) -> list[str]:
    data, page = experiment.data, experiment.page
    reasons = {
        "bagging.draws": page != "bagging" and "--draws has no effect without --bag.",
        "data.complexity": data.target != "polynomial"
        and "--complexity has no effect: only a random polynomial has one.",
        "data.in_order": not (data.points.held.any() or experiment.view.cross or page == "validation")
        and "--in-order has no effect without --validate or --folds.",
        "step": page not in ("workbench", "repeat", "descent") and "--step has no effect in this lab.",
    }
    return [reason for path, reason in reasons.items() if reason and path in asked]


def _of_workbench(experiment: Experiment, watch: Watcher | None, run: Run | None) -> tuple[Report, list[str], Family]:
    cross = CrossValidation(experiment).finish(watch) if experiment.view.cross else None
    measured = measure(run := run or Run(experiment.setup).finish(watch), experiment.step)
    values = values_of(measured, experiment) | {"e_out_accuracy": notes.e_out_accuracy(measured)}
    values["e_cv"] = cross and cross.results()["e_cv"]
    remarks = [*filter(None, [notes.why_stopped(run)]), *run.remarks, *(cross.remarks() if cross else ())]
    remarks += [notes.INFINITE] * (measured.e_out == math.inf)
    return Report(values, _lines(measured, experiment, values)), remarks, run.family


def values_of(measured: Measurements, experiment: Experiment) -> dict[str, Any]:
    run, bounds, w = measured.run, guarantees_of(measured, experiment.bounds), measured.g.weights
    on_validation = bounds if measured.e_val.n else None
    on_test = bounds and (bounds.test or bounds.hoeffding) if measured.e_test.n else None
    return {
        "n_train": measured.e_in.n,
        "n_val": measured.e_val.n,
        "n_test": measured.e_test.n,
        **weight_values(run.family, None if w is None else w[0]),
        "step": measured.t,
        "steps": run.last,
        "stopped": run.stopped,
        "eta": run.eta,
        "mistakes": measured.e_in.mistakes,
        "e_in": measured.e_in.value,
        "e_val": measured.e_val.value,
        "e_cv": None,
        "e_test": measured.e_test.value,
        "e_out": finite(measured.e_out),
        "loss": measured.loss,
        "e_aug": measured.e_aug,
        "baseline": measured.baseline,
        "d_vc": run.family.capacity.d_vc if bounds else None,
        "hoeffding_epsilon": on_validation and on_validation.hoeffding.epsilon,
        "union_epsilon": on_validation and on_validation.union.epsilon,
        "exact_interval": on_validation and on_validation.exact.interval,
        "test_epsilon": on_test and on_test.epsilon,
        "fixed_h_epsilon": bounds and bounds.fixed.epsilon,
        "vc_epsilon": bounds and bounds.vc.epsilon,
        **{each.key: each.value if isinstance(each.value, int) else finite(each.value) for each in measured.figures},
    }


def weight_values(family: Family, w: Floats | None) -> dict[str, Any]:
    """The features, the weights and the scaling, as far as the model has them."""
    linear, found = family.single.weighed, dict[str, Any](scaling=family.scaling)
    if linear:
        found["features"] = list(linear.features.names)
    if linear and w is not None:
        for key, weights in (("weights", w), ("weights_in_file_units", linear.in_file_units(w))):
            found[key] = None if weights is None else [finite(w_j) for w_j in weights.tolist()]
    return found


def describe_size(family: Family) -> str:
    """What a hypothesis consists of, and what that means for d_vc."""
    return ", ".join(filter(None, [family.size, "" if family.is_regression else family.capacity.spelled]))


def further_errors(measured: Measurements) -> list[tuple[str, float | None, str]]:
    """Names, values and remarks for what stands below the main errors."""
    family, rows = measured.run.family, []
    if measured.e_test.n:
        rows.append(("E_test", measured.e_test.value, measured.e_test.tally))
    if family.loss_name:
        if not family.is_regression:
            rows.append((family.loss_name, measured.loss, "the slides' E_in too"))
        rows.append(("E_aug", measured.e_aug, "loss + penalty"))
    rows.append(("Baseline", measured.baseline, "always the mean" if family.is_regression else "majority class"))
    return rows


def _lines(measured: Measurements, experiment: Experiment, values: dict[str, Any]) -> list[str]:
    run, rows = measured.run, [("E_in", measured.e_in.value, measured.e_in.tally)]
    if measured.e_val.n:
        remark = f"{measured.e_val.tally}; all figures are of g⁻, trained without them"
        rows.append(("E_val", measured.e_val.value, remark))
    if experiment.view.cross:
        rows.append(("E_cv", values["e_cv"], text.count(experiment.validation.folds, "fold")))
    if run.target is not None:
        within = values["e_out_accuracy"]
        exactness = "" if within is None else f"; good to about {text.number(within, 1)}" if within else "; exact"
        rows.append(("E_out", measured.e_out, f"f is known{exactness}"))
    rows += [*further_errors(measured), *(figure[1:] for figure in measured.figures)]
    width = max(13, *(len(name) for name, _, _ in rows))
    lines = [f"{run.family.title}, step {measured.t:,} of {run.last:,}.", ""]
    lines += [f"{name:<{width}} {text.number(value, 7):<14}{said}" for name, value, said in rows]
    if bounds := guarantees_of(measured, experiment.bounds):
        lines += ["", f"Where E_out can be, {text.percent(1 - experiment.bounds.delta)} sure:"]
        lines += [" ".join(filter(None, (b.title, b.value, b.sentence, b.chance))) for b in bounds if b]
    else:
        lines += ["", SQUARED_ERROR]
    return [*lines, "", describe_size(run.family), *run.family.scaling, *_weight_lines(values)]


def _weight_lines(values: dict[str, Any]) -> list[str]:
    columns = [values[key] for key in ("weights", "weights_in_file_units") if values.get(key)]
    if not columns:
        return []
    width = max(map(len, values["features"]))
    heading = [f"{'':<{width}}   {'scaled inputs':<18}the file’s units"] * (len(columns) > 1)
    cells = [[" " + text.NONE if w_j is None else f"{w_j + 0.0: .8g}" for w_j in column] for column in columns]
    rows = zip(values["features"], *cells, strict=True)
    return heading + [f"{name:<{width}}  {''.join(f'{cell:<18}' for cell in rest)}".rstrip() for name, *rest in rows]
