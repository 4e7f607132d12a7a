"""The simple and the complex hypothesis set: two levels of the model's ladder, such as two orders Q."""

from typing import Any

from lfd_desktop.model.explain import text
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.family import Ladder
from lfd_desktop.model.runs.candidates import no_ladder
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup

NAMES = ("simple", "complex")


def ladder_of(setup: Setup) -> Ladder:
    if (ladder := family_of(setup).ladder) is None:
        raise no_ladder()
    return ladder


def asked(experiment: Experiment) -> tuple[int, int]:
    return experiment.overfitting.simple, experiment.overfitting.complex


def solving(experiment: Experiment) -> dict[str, Any]:
    """Stopping early is a regularizer of its own, and hides what the order does. So by default the lab solves."""
    return family_of(experiment.setup).solving if experiment.overfitting.exact else {}


def setup_of(experiment: Experiment) -> Setup:
    """The lab chooses its own levels, so the workbench's is left out, and moving that starts no new study."""
    ladder = family_of(experiment.setup).ladder
    return put(experiment.setup, (ladder.changes(1) if ladder else {}) | solving(experiment))


def remarks(experiment: Experiment) -> list[str]:
    title = family_of(experiment.setup).single.title
    return [f"The lab solves for the optimum, in the place of the workbench’s {title}."] * bool(solving(experiment))


def verdict(judge: str, judged: tuple[float, float], e_in: tuple[float, float]) -> str:
    """On the complex fit against the simple one, from their errors by the judge and in sample."""
    by, worse = f"By {judge.capitalize()}, the complex fit is", text.compared(judged[1], judged[0])
    if not worse:
        return f"{by} as good as the simple one."
    said = f"{by} **{text.error(abs(judged[1] - judged[0]))} {'worse' if worse > 0 else 'better'}**"
    overfits = worse > 0 and text.compared(e_in[1], e_in[0]) < 0
    return f"{said}, though its E_in is lower: it overfits." if overfits else f"{said}."
