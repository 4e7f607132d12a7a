"""The side panel as text or JSON."""

from importlib import import_module
from typing import Any, NamedTuple

from lfd_desktop.model.explain import notes, text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR, guarantees_of
from lfd_desktop.model.labs.validation.cross import CrossValidation
from lfd_desktop.model.runs.measurements import Measurements, finite, measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.setup import Setup
from lfd_desktop.model.settings.transform import features_of, is_d_vc_exact, scaling

_IDLE_LAMBDA = "λ has no effect here: scaling w does not move a perceptron’s boundary. See --learner and --start."
_OWN_REPORTS = ("repeat", "bagging")


class Report(NamedTuple):
    values: dict[str, Any]
    lines: list[str]


def report(experiment: Experiment) -> Report:
    """Of the workbench, unless the experiment is on a page that has a report of its own."""
    if experiment.page in _OWN_REPORTS:
        return import_module(f"lfd_desktop.model.labs.{experiment.page}.report").report(experiment)
    cross = CrossValidation(experiment).finish() if experiment.view.cross else None
    measured = measure(Run(experiment.setup).finish(), experiment.step)
    values = values_of(measured, experiment) | {"e_cv": cross and cross.numbers()["e_cv"]}
    return Report(values, _lines(measured, experiment, cross))


def values_of(measured: Measurements, experiment: Experiment) -> dict[str, Any]:
    run, bounds = measured.run, guarantees_of(measured, experiment.bounds)
    on_validation = bounds if measured.e_val.n else None
    on_test = bounds and (bounds.test or bounds.hoeffding) if measured.e_test.n else None
    return {
        "task": experiment.data.task,
        "n_train": measured.e_in.n,
        "n_val": measured.e_val.n,
        "n_test": measured.e_test.n,
        "features": list(run.features.names),
        "scaling": scaling(run.features),
        "weights": [finite(w_j) for w_j in measured.g.tolist()],
        "step": measured.t,
        "steps": run.last,
        "stopped": run.stopped,
        "eta": run.eta,
        "mistakes": measured.e_in.mistakes,
        "e_in": measured.e_in.value,
        "e_val": measured.e_val.value,
        "e_cv": None,
        "e_test": measured.e_test.value,
        "e_out": measured.e_out,
        "loss": measured.loss,
        "e_aug": measured.e_aug,
        "baseline": measured.baseline,
        "d_vc": measured.d_vc if bounds else None,
        "hoeffding_epsilon": on_validation and on_validation.hoeffding.epsilon,
        "union_epsilon": on_validation and on_validation.union.epsilon,
        "exact_interval": on_validation and on_validation.exact.interval,
        "test_epsilon": on_test and on_test.epsilon,
        "fixed_h_epsilon": bounds and bounds.fixed.epsilon,
        "vc_epsilon": bounds and bounds.vc.epsilon,
    }


def describe_size(setup: Setup) -> str:
    """The number of weights, and what it means for d_vc."""
    weights = len(features_of(setup.data, setup.model).names)
    d_vc = f", d_vc {'=' if is_d_vc_exact(setup.model) else '≤'} {weights:,}"
    return text.count(weights, "weight") + ("" if setup.data.is_regression else d_vc)


def further_errors(measured: Measurements) -> list[tuple[str, float | None, str]]:
    """Names, values and remarks for what stands below the main errors."""
    run = measured.run
    rows = []
    if measured.e_test.n:
        rows.append(("E_test", measured.e_test.value, measured.e_test.tally))
    if run.rule.has_loss:
        name = "Cross-entropy" if run.setup.learner.loss == "logistic" else "Squared loss"
        if not run.setup.data.is_regression:
            rows.append((name, measured.loss, "the slides' E_in too"))
        rows.append(("E_aug", measured.e_aug, "loss + penalty"))
    rows.append(
        ("Baseline", measured.baseline, "always the mean" if run.setup.data.is_regression else "majority class")
    )
    return rows


def _lines(measured: Measurements, experiment: Experiment, cross: CrossValidation | None) -> list[str]:
    run = measured.run
    lines = [
        f"{run.rule.title}, step {measured.t:,} of {run.last:,}. {notes.why_stopped(run)}",
        *notes.oddities(run),
        *[_IDLE_LAMBDA] * (experiment.learner.lam > 0 and not run.rule.has_loss and not run.recipe.objective.lam),
        "",
    ]
    rows = [("E_in", measured.e_in.value, measured.e_in.tally)]
    if measured.e_val.n:
        rows.append(
            ("E_val", measured.e_val.value, f"{measured.e_val.tally}; all figures are of g⁻, trained without them")
        )
    if cross:
        rows.append(
            ("E_cv", cross.numbers()["e_cv"], f"{experiment.validation.folds:,} folds. {cross.remark()}".strip())
        )
    if run.target is not None:
        rows.append(("E_out", measured.e_out, "f is known"))
    lines += [
        f"{name:<14}{text.number(value, 7):<14}{remark}" for name, value, remark in rows + further_errors(measured)
    ]
    lines.append("")
    if bounds := guarantees_of(measured, experiment.bounds):
        lines.append(f"Where E_out can be, {text.percent(1 - experiment.bounds.delta)} sure:")
        lines += [" ".join(filter(None, (b.title, b.value, b.sentence, b.chance))) for b in bounds if b]
    else:
        lines.append(SQUARED_ERROR)
    lines += ["", describe_size(run.setup), *scaling(run.features)]
    width = max(map(len, run.features.names))
    return lines + [
        f"{name:<{width}}  {w_j + 0.0: .8g}" for name, w_j in zip(run.features.names, measured.g, strict=True)
    ]
