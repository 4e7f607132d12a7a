"""The sentences that the lab and its report share."""

from collections.abc import Mapping
from typing import Any

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.repeat.runs import Runs
from lfd_desktop.model.labs.repeat.verdicts import measured_epsilon
from lfd_desktop.model.labs.words import share


def times(ratio: float | None) -> str:
    return text.NONE if ratio is None else f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def quantities(study: Runs) -> dict[str, str]:
    """Titles of the figures that these runs have."""
    titles = {"e_in": "E_in", "e_val": "E_val" * bool(study.held), "e_out": "E_out", "gap": "Gap"}
    titles["steps"] = "" if study.frozen or not study.family.has_steps else f"{study.family.step_noun.title()}s"
    titles |= {name: name.replace("_", " ").capitalize() for name in study.counted}
    return {name: title for name, title in titles.items() if title}


def what_was_run(study: Runs) -> str:
    said = f"{text.count(study.tally.count, 'fresh sample')} of {text.count(study.n, 'training point')}"
    said += f" and {study.held:,} for validation" * bool(study.held)
    return said + (", all judging one frozen h." if study.frozen else ", each from a new f." if study.fresh else ".")


def endings(study: Runs, numbers: Mapping[str, Any]) -> str:
    titles = {"converged": "converged", "limit": "stopped at the limit", "diverged": "diverged"}
    titles["infeasible"] = "had no hard margin"
    parts = [f"{share(numbers[reason])} {title}" for reason, title in titles.items() if numbers[reason]]
    return f"{', '.join(parts)}." if parts and study.family.has_steps else ""


def measured(study: Runs) -> str:
    delta = study.experiment.bounds.delta
    epsilon = measured_epsilon(study.tally["gap"], delta)
    said = f"In all but δ = {text.percent(delta)} of the runs, E_in was within {text.error(epsilon)} of E_out."
    return said + too_few(study.tally.count, delta)


def too_few(runs: int, delta: float) -> str:
    return " So few runs cannot test this δ." * (runs * delta < 5)


def coverage(study: Runs) -> str:
    if study.frozen:
        return "h was fixed before the points were drawn, so every bound covers it."
    said, capacity = (
        "Hoeffding does not cover E_in of a learned g, even where it happens to survive.",
        study.family.capacity,
    )
    return f"{said} The others do." if capacity.d_vc else f"{said} No other bound applies, since {capacity.spelled}."
