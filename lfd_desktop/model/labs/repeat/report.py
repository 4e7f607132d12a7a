"""`report --repeat`: the side panel's figures as means over many runs."""

from typing import Any

from lfd_desktop.core.learning.learner import REASONS
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.summary import summarize
from lfd_desktop.model.explain import text
from lfd_desktop.model.explain.guarantees import SQUARED_ERROR
from lfd_desktop.model.labs.repeat import words
from lfd_desktop.model.labs.repeat.runs import RunsWithLosses
from lfd_desktop.model.labs.repeat.verdicts import TITLES
from lfd_desktop.model.labs.words import share
from lfd_desktop.model.report import Report, describe_size, weight_values


def report(study: RunsWithLosses) -> Report:
    values = _values(study)
    return Report(values, _lines(study, values))


def _values(study: RunsWithLosses) -> dict[str, Any]:
    data, settings, numbers = study.setup.data, study.experiment.bounds, study.results()
    means = {name: summarize(study.tally[name]).mean for name in ("eta", "loss", "e_aug", "baseline")}
    validates = study.held and not data.is_regression
    return {
        "n_test": 0,
        **weight_values(study.family, study.weights.mean if study.weights.count else None),
        "step": numbers["steps"],
        "stopped": None if study.frozen else max(REASONS, key=lambda reason: numbers[reason] or 0),
        "mistakes": None if data.is_regression else (numbers["e_in"] or 0) * study.n,
        **means,
        "d_vc": None if data.is_regression else study.family.capacity.d_vc,
        **numbers,
        # The side panel's `hoeffding_epsilon` is the one on the validation set.
        "hoeffding_epsilon": numbers.get("validation_epsilon"),
        "fixed_h_epsilon": numbers.get("hoeffding_epsilon"),
        "union_epsilon": bounds.hoeffding_epsilon(study.held, settings.delta, settings.models) if validates else None,
        "fresh_targets": study.fresh,
        "frozen": study.frozen,
        "e_out_is_estimate": study.estimated,
    }


def _lines(study: RunsWithLosses, values: dict[str, Any]) -> list[str]:
    lines = [f"{study.family.title}. {words.what_was_run(study)}", *filter(None, [words.endings(study, values)]), ""]
    lines.append(f"{'':<16}{'mean':<14}{'standard error':<16}{'median':<14}spread")
    for name, title in words.quantities(study).items():
        mean, se, median, sd = (values[name + part] for part in ("", "_se", "_median", "_sd"))
        numbers = f"{text.number(mean, 7):<14}{text.number(se, 2):<16}{text.number(median, 7):<14}{text.number(sd)}"
        lines.append(f"{title:<16}{numbers}")
    further = {"loss": "Loss", "e_aug": "E_aug", "baseline": "Baseline"}
    lines += [
        f"{title:<16}{text.number(values[name], 7)}" for name, title in further.items() if values[name] is not None
    ]
    lines += ["The gap is E_out − E_in.", ""]
    if verdicts := study.verdicts():
        lines += [words.measured(study), f"{'':<24}{'ε':<10}{'broken':<10}wider"]
        for name, each in verdicts.items():
            lines.append(
                f"{TITLES[name]:<24}{text.error(each.epsilon):<10}{share(each.broken):<10}{words.times(each.wider)}"
            )
        lines.append(words.coverage(study))
    else:
        lines.append(SQUARED_ERROR)
    return [*lines, "", describe_size(study.family)]
