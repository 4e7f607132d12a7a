"""Every lab's studies by view, and their reports."""

import re
from collections.abc import Collection
from typing import TypeVar

from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.work import Watcher
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.families.linear.own import only_on_the_workbench
from lfd_desktop.model.labs.bagging import report as bagging
from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.labs.bagging.blend import Blend
from lfd_desktop.model.labs.descent.settings import with_own_flags
from lfd_desktop.model.labs.descent.studies import OnePath, ThreeRates
from lfd_desktop.model.labs.growth.studies import Bounded, Counted
from lfd_desktop.model.labs.hoeffding.coins import Coins
from lfd_desktop.model.labs.hoeffding.lines import Lines
from lfd_desktop.model.labs.hoeffding.marbles import Bin, BinSizes, Fixed
from lfd_desktop.model.labs.overfitting.bias_variance import BiasVariance
from lfd_desktop.model.labs.overfitting.comparison import Message, TwoFits
from lfd_desktop.model.labs.overfitting.learning_curves import LearningCurves
from lfd_desktop.model.labs.overfitting.overfit_map import OverfitMap
from lfd_desktop.model.labs.repeat import report as repeat
from lfd_desktop.model.labs.repeat.runs import Runs, RunsWithCloud, RunsWithLosses
from lfd_desktop.model.labs.repeat.shifted import Shifted
from lfd_desktop.model.labs.repeat.sizes import Sizes
from lfd_desktop.model.labs.study import Study, view_of
from lfd_desktop.model.labs.validation.cross import FoldByFold
from lfd_desktop.model.labs.validation.repeats import Optimism, SizeOfK
from lfd_desktop.model.labs.validation.selection import Selection
from lfd_desktop.model.report import Report
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.settings.experiment import PAGES, Experiment
from lfd_desktop.model.settings.schema import get, put, settings_of
from lfd_desktop.model.settings.setup import Data, Setup

S = TypeVar("S", bound=Study)
STUDIES: dict[str, dict[str, type[Study]]] = {
    "hoeffding": {"bin": Bin, "sizes": BinSizes, "fixed": Fixed, "coins": Coins, "lines": Lines},
    "repeat": {"runs": RunsWithCloud, "bounds": Runs, "size": Sizes, "shift": Shifted},
    "growth": {"labelings": Counted, "growth": Counted, "bound": Bounded},
    "overfitting": {
        "fits": TwoFits,
        "message": Message,
        "curves": LearningCurves,
        "bias": BiasVariance,
        "map": OverfitMap,
    },
    "validation": {"folds": FoldByFold, "select": Selection, "optimism": Optimism, "size": SizeOfK},
    "bagging": {"bag": Bag, "blend": Blend},
    "descent": {"path": OnePath, "rates": ThreeRates},
}
_SYMBOLS = {
    "e (in|out|val|cv|test)": r"E_\1",
    "E_out minus": "E_out of g⁻",
    "m h 2n": "m_H(2N)",
    "m h": "m_H",
    "d vc": "d_vc",
    "union chance": "union bound on the chance",
}


def study_type(experiment: Experiment) -> type[Study]:
    """The study of the lab and view that the experiment is on."""
    return STUDIES[experiment.page][view_of(experiment)]


def made(kind: type[S], experiment: Experiment) -> S:
    study = kind(experiment)
    if study.family and experiment.learner.own:
        raise only_on_the_workbench()
    return study


def shown_hypothesis(experiment: Experiment) -> Hypotheses | None:
    """The vote, where the experiment is on the Bagging lab's first view."""
    return (
        made(Bag, experiment).finish().vote
        if (experiment.page, experiment.bagging.view) == ("bagging", "bag")
        else None
    )


def report_of(
    experiment: Experiment, watch: Watcher | None, asked: Collection[str]
) -> tuple[Report, list[str], Family | None]:
    """With the study's remarks, and the model that it fitted."""
    kind = study_type(experiment)
    study = made(RunsWithLosses if kind in (Runs, RunsWithCloud) else kind, experiment).finish(watch)
    if isinstance(study, RunsWithLosses):
        found = repeat.report(study)
    elif isinstance(study, OnePath):
        found = study.report()
    else:
        found = bagging.report(study) if isinstance(study, Bag) else _listed(study)
    caveats = study.family.single.caveats if study.family else []
    return found, [*study.remarks(), *caveats, *_unused(study, asked)], study.family


def _unused(study: Study, asked: Collection[str]) -> list[str]:
    """A remark on the file, and on each of the workbench's flags, that the view takes no notice of."""
    experiment, candidates = study.experiment, getattr(study, "candidates", None)
    varied = candidates.changes(0, 0) if isinstance(candidates, Candidates) else {}

    def ignores(path: str, other: object) -> bool:
        return get(experiment, path) != other and study.key(put(experiment, {path: other})) == study.key(experiment)

    if experiment.page == "descent":
        method, asked = experiment.descent.method, with_own_flags(dict.fromkeys(asked))
        idle = {"descent.eta": method == "newton" and "--eta", "descent.beta": method != "momentum" and "--beta"}
        if found := [f"{flag} has no effect on this method." for path, flag in idle.items() if flag and path in asked]:
            return found
    found = [f"This view does not use the points of {experiment.data.source}."]
    found *= bool(experiment.data.source) and ignores("data", Data())
    for path, setting in settings_of(Setup).items():
        if path in asked and setting.flag and (path in varied or ignores(path, setting.default)):
            found.append(f"{setting.title} (--{setting.flag}) has no effect in this view.")
    return found


def _listed(study: Study) -> Report:
    """Each result on a line, under the name that lessons know it by."""
    experiment, results = study.experiment, study.results()
    if isinstance(study, Selection) and study.compared > 1:
        results["hoeffding_epsilon"] = None  # it covers one fixed model, and no winner
    view = SETTINGS[f"{experiment.page}.view"].choices[view_of(experiment)]
    ladder = study.family and study.family.ladder
    rows = {_spelled(name, ladder.symbol if ladder else "Q"): n for name, n in results.items() if n is not None}
    width = max(map(len, rows)) + 2
    lines = [f"{name:<{width}}{f'{n:,}' if isinstance(n, int) else text.number(n, 7)}" for name, n in rows.items()]
    return Report(dict(results), [f"{PAGES[experiment.page]} lab: {view}.", "", *lines])


def _spelled(name: str, order: str) -> str:
    words = name.replace("_", " ")
    for pattern, symbol in (*_SYMBOLS.items(), ("order", order)):
        words = re.sub(rf"\b{pattern}\b", symbol, words)
    return words
