import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import binom

from lfd_desktop.model import report as single
from lfd_desktop.model.edits import OPENING_SCENE, change
from lfd_desktop.model.labs import catalogue
from lfd_desktop.model.labs.examples import BOUNDS
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

PLA = {"data.target": "line", "learner.name": "pla"}
LEAST_SQUARES = {"learner.name": "solve", "learner.loss": "squared"}
OVERFIT = BOUNDS["Overfit, and break Hoeffding"]


def report(experiment):
    return single.report(put(experiment, {"page": "repeat"}))


def study(view, changes):
    return catalogue.STUDIES["repeat"][view](change(Experiment(), changes)).finish()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (PLA | {"data.n": 10}, {"steps": (10, 0.5), "e_out": (0.109, 5e-4)}),
        (PLA, {"steps": (100, 2), "e_out": (0.0134, 5e-5)}),
        ({"data.target": "line"} | LEAST_SQUARES, {"e_in": (0.040, 5e-4), "e_out": (0.049, 5e-4)}),
    ],
)
def test_published_means_on_a_random_line(changes, expected):
    numbers = study("bounds", changes | {"repeat.runs": 5000}).numbers()
    for name, (value, rounding) in expected.items():
        assert numbers[name] == pytest.approx(value, abs=rounding + 3 * numbers[f"{name}_se"])
    if changes == PLA:
        assert numbers["steps_median"] == pytest.approx(60, abs=3)


def test_published_means_on_the_noisy_circle():
    circle = {"data.target": "circle", "data.n": 1000, "data.noise": 0.1, "repeat.runs": 400} | LEAST_SQUARES
    assert study("bounds", circle).numbers()["e_in"] == pytest.approx(0.5, abs=0.01)
    assert study("bounds", circle | {"model.order": 2}).numbers()["e_out"] == pytest.approx(0.126, abs=0.0015)


def test_hoeffding_breaks_for_a_learned_g_and_vc_does_not():
    runs = study("bounds", OVERFIT)
    numbers, gaps = runs.numbers(), np.abs(runs.tally["e_out"] - runs.tally["e_in"])
    assert numbers["hoeffding_broken"] == (gaps > np.sqrt(np.log(40) / 80)).mean() > 0.9
    assert numbers["vc_broken"] == 0
    assert numbers["vc_wider"] == pytest.approx(numbers["vc_epsilon"] / np.sort(gaps)[949])


def test_a_frozen_h_is_the_workbenchs_and_its_mistakes_are_binomial():
    changes = OVERFIT | {"repeat.hypothesis": "frozen", "repeat.runs": 20_000, "bounds.delta": 0.5}
    runs, workbench = study("bounds", changes), single.report(change(Experiment(), changes)).values
    numbers, mistakes = runs.numbers(), np.arange(41)
    assert runs.h.numbers().tolist() == workbench["weights"]
    assert numbers["e_out"] == pytest.approx(workbench["e_out"])
    tail = binom.pmf(mistakes, 40, numbers["e_out"]) @ (
        np.abs(mistakes / 40 - numbers["e_out"]) > numbers["hoeffding_epsilon"]
    )
    assert numbers["hoeffding_broken"] == pytest.approx(tail, abs=0.007)
    assert numbers["steps"] is None


def test_a_frozen_h_follows_the_playhead():
    changes = PLA | {"repeat.hypothesis": "frozen", "repeat.runs": 5, "step": 3}
    assert study("runs", changes).h.numbers().tolist() == single.report(change(Experiment(), changes)).values["weights"]
    with pytest.raises(Refusal, match="learned nothing"):
        study("runs", changes | {"step": 0})


def test_the_cloud_belongs_to_the_workbenchs_target_even_when_each_run_has_its_own():
    runs = study("runs", PLA | {"repeat.runs": 100})
    directions = np.array([g.numbers() / np.linalg.norm(g.numbers()) for g in runs.cloud])
    assert len(runs.cloud) == 40
    assert (directions @ runs.target.f.numbers() / np.linalg.norm(runs.target.f.numbers())).min() > 0.9


@pytest.mark.parametrize(
    "changes", [OPENING_SCENE, PLA, {"data.target": "sine", "data.noise": 0.2, "data.validate": "7"}]
)
def test_the_report_has_the_side_panels_keys_and_the_labs_numbers(changes):
    changes = changes | {"repeat.runs": 200}
    values, once = report(change(Experiment(), changes)).values, single.report(change(Experiment(), changes)).values
    numbers = study("runs", changes).numbers()
    assert values.keys() >= once.keys()
    for name in ("n_train", "n_val", "features", "d_vc", "vc_epsilon", "hoeffding_epsilon", "fixed_h_epsilon"):
        assert values[name] == once[name]
    assert all(values[name] == value for name, value in numbers.items() if name != "hoeffding_epsilon")


@pytest.mark.parametrize(
    "changes",
    [
        {"data.target": "sine", "model.order": 8, "learner.name": "gd", "learner.eta": 1e12},
        {"data.target": "xor", "data.n": 1, "repeat.runs": 1},
        {"data.target": "moons", "learner.name": "solve", "learner.lam": 1e15, "repeat.runs": 10},
    ],
)
def test_extreme_runs_give_no_nan(changes):
    found = report(change(Experiment(), changes))
    assert "nan" not in (json.dumps(found.values, allow_nan=False) + "".join(found.lines)).lower()


def test_the_report_imports_neither_qt_nor_scipy():
    code = f"""
import sys
from lfd_desktop.model.edits import change
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.report import report
report(change(Experiment(), {OPENING_SCENE | {"page": "repeat"}!r}))
print(sorted({{"PySide6", "scipy"}} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_only_what_matters_restarts_the_runs():
    experiment, key = change(Experiment(), OPENING_SCENE), catalogue.STUDIES["repeat"]["runs"].key
    assert key(change(experiment, {"bounds.delta": 0.2, "view.target": False})) == key(experiment)
    assert key(put(experiment, {"data.points": experiment.data.points[:5]})) == key(experiment)
    assert key(change(experiment, {"data.noise": 0.2})) != key(experiment)


def test_the_calculator_needs_no_target():
    asked = {"repeat.d_vc": 10, "bounds.epsilon": 0.05, "bounds.growth": "power"}
    assert study("size", asked).numbers()["vc_n"] == 452_957
    assert study("size", asked | {"repeat.d_vc": 50}).numbers()["devroye_epsilon"] == pytest.approx(0.215228, abs=1e-6)
    with pytest.raises(Refusal) as refusal:
        study("runs", asked)
    assert refusal.value.path == "data.target"


def test_the_measured_gap_of_a_frozen_h_is_the_binomials():
    sizes = study(
        "size", {"data.target": "xor", "repeat.hypothesis": "frozen", "repeat.runs": 4000, "repeat.largest": 500}
    )
    mu = single.report(sizes.experiment).values["e_out"]
    assert sizes.numbers()["measured_500"] == pytest.approx(1.96 * np.sqrt(mu * (1 - mu) / 500), rel=0.06)
    assert sizes.numbers()["measured_n"] in (100, 200)


def test_a_shift_breaks_the_guarantee():
    numbers = study("shift", OPENING_SCENE).numbers()
    assert numbers["hoeffding_broken"] <= 0.05 < 0.9 < numbers["hoeffding_broken_shifted"]
    unshifted = study("shift", OPENING_SCENE | {"repeat.shift": 0.0, "repeat.shift_hypothesis": "relearned"}).numbers()
    assert unshifted["e_shifted"] == pytest.approx(unshifted["e_out"], abs=1e-5)


def test_a_shifted_regression_extrapolates():
    shifted = study("shift", {"data.target": "sine", "model.order": 3, "repeat.shift": 0.5, "repeat.runs": 10})
    x = np.linspace(0, 2, 200_001)
    expected = ((np.polyval(shifted.h.numbers()[::-1], x) - np.sin(np.pi * x)) ** 2).mean()
    assert shifted.numbers()["e_shifted"] == pytest.approx(expected, rel=1e-3)
