"""Stumps, AdaBoost, trees and forests through the settings: published values, capacity, and the number line."""

import json
from itertools import permutations, product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from lfd_desktop.cli import main
from lfd_desktop.core.work import finish
from lfd_desktop.files import documents
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.trees import questions
from lfd_desktop.model.families.trees.adaboost import History, margins
from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.labs.catalogue import STUDIES
from lfd_desktop.model.report import report
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.setup import Data
from tests.models import example


def homework(course, changes):
    request = Request(course / "hw2_adaboost_train.dat", changes=changes, test=course / "hw2_adaboost_test.dat")
    return resolve(request).experiment


def reported(capsys, flags):
    assert main(["report", "--json", *flags.split()]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_published_values_of_a_stump_and_of_adaboost(course):
    values = report(homework(course, {"learner.name": "stump"})).values
    assert (values["e_in"], values["e_test"], values["splits"]) == pytest.approx((0.24, 0.29, 1))
    boosted = homework(course, {"learner.name": "adaboost", "learner.steps": 300})
    values = report(boosted).values
    assert (values["e_in"], values["e_test"], values["least_epsilon"]) == pytest.approx((0, 0.132, 0.178728), abs=1e-6)
    u_2, u_300 = (report(change(boosted, {"step": t})).values["u_sum"] for t in (1, 299))
    assert (u_2, u_300) == pytest.approx((0.854166, 0.005465), abs=1e-6)


def test_the_published_means_of_a_stump_on_a_number_line(capsys):
    values = reported(capsys, "--target threshold --learner stump --n 20 --noise 0.2 --repeat 2000")
    assert (values["e_in"], values["e_out"]) == pytest.approx((0.17, 0.26), abs=0.006)


def test_margins_grow_after_e_in_is_zero():
    run = Run(change(Experiment(), {"data.target": "circle", "learner.name": "adaboost", "learner.steps": 300}).setup)
    finish((history := History(run.finish())).catch_up())
    clean = history.first_without_mistakes
    assert margins(run, clean - 1).min() <= 0 < margins(run, clean).min() < margins(run, 300).min()
    assert all(e_in <= u_sum for _, _, u_sum, e_in in history.rows)


def test_the_flags_of_a_tree_and_of_a_forest(capsys):
    whole, low = (reported(capsys, f"--target xor --noise 0.1 {flags}") for flags in ("--learner tree", "--depth 2"))
    assert (whole["e_in"], whole["d_vc"], whole["steps"], whole["e_out_accuracy"]) == (0, None, whole["splits"], 0)
    assert low["splits"] <= 3 < whole["splits"] and low["depth"] == 2
    forest = reported(capsys, "--target xor --noise 0.1 --learner tree --bag 51")
    assert forest["splits"] is None and forest["e_out"] < whole["e_out"]
    assert forest["e_oob"] == pytest.approx(forest["e_out"], abs=0.08)


def test_e_oob_of_a_forest_is_that_of_scikit_learns_trees_on_the_same_draws():
    settings = {"data.target": "sine", "data.noise": 0.3, "data.n": 50, "learner.name": "tree", "bagging.members": 30}
    bag = Bag(experiment := change(Experiment(), settings)).finish()
    x, y, times = experiment.data.points.x, experiment.data.points.y, np.array(list(map(bag.times_drawn, range(30))))
    says = np.array([DecisionTreeRegressor().fit(x.repeat(n, axis=0), y.repeat(n)).predict(x) for n in times])
    assert bag.results()["e_oob"] == pytest.approx(((says.mean(axis=0, where=times == 0) - y) ** 2).mean())


@pytest.mark.parametrize("learner", ["stump", "adaboost", "tree"])
def test_the_learner_follows_the_hypothesis_set_and_the_task(learner):
    def chosen(experiment):
        return experiment.model.hypothesis, experiment.learner.name

    experiment = change(Experiment(), {"data.target": "circle", "learner.name": learner})
    assert chosen(change(Experiment(), {"model.hypothesis": experiment.model.hypothesis})) == chosen(experiment)
    assert chosen(change(experiment, {"model.order": 2})) == ("polynomial", "pocket")
    assert chosen(change(change(experiment, {"model.neighbours": 3}), {"model.hypothesis": "lines"}))[1] == "pocket"
    regression = chosen(change(experiment, {"data.task": "regress"}))
    assert regression == (("lines", "solve") if learner == "adaboost" else chosen(experiment))


def test_adaboost_refuses_to_regress():
    for asked in ({"learner.name": "adaboost"}, {"model.hypothesis": "boosted"}):
        with pytest.raises(Refusal, match="AdaBoost needs ±1 labels"):
            change(Experiment(), {"data.target": "sine", **asked})


def test_clearing_a_wide_table_leaves_a_model_that_works(course):
    wide = resolve(Request(course / "hw1_15_train.dat", changes={"learner.name": "tree"})).experiment
    assert report(wide).values["e_in"] == 0
    assert family_of(gestures.clear(wide).setup).linear


def test_the_capacity_of_stumps_is_what_counting_gives():
    def shattered(x):
        drawn = {tuple(s * np.sign(x_i - theta)) for x_i in x for theta in np.arange(len(x_i)) - 0.5 for s in (1, -1)}
        return len(drawn) == 2 ** len(x[0])

    for d in (1, 2):
        d_vc = max(
            n for n in range(1, 5) if any(map(shattered, np.array(list(product(permutations(range(n)), repeat=d)))))
        )
        assert questions.capacity(d, 1)[:2] == ("exact", d_vc)
    assert questions.capacity(1, 3).d_vc == 8 < questions.capacity(2, 3).d_vc < questions.capacity(2, 4).d_vc
    assert questions.capacity(2, None).d_vc is questions.capacity(2, 50).d_vc is None


def test_a_threshold_keeps_the_digits_that_tell_points_apart():
    years = Data(columns=("year_[ad]", "y"), low=(1990.0,), high=(2020.0,))
    assert questions.question(years, 0, 2004.5) == "year (ad) > 2004.5"


def test_a_number_line_is_saved_cleared_and_left():
    line = change(Experiment(), {"data.target": "threshold", "learner.name": "stump"})
    assert documents.decode(b"".join(documents.encode(line))) == line
    assert line.data.inputs == gestures.clear(line).data.inputs == 1
    assert change(line, {"data.target": "circle"}).data.inputs == 2


@pytest.mark.parametrize("name", ["LinearModels", "NearestNeighbours", "Stumps", "Trees", "Bagged"])
def test_e_out_on_a_number_line(name):
    experiment = example(name, "threshold")
    x = np.linspace(-1, 1, 200_000)[:, None]
    signs = np.sign(Run(experiment.setup).finish().g().scores(x)[0] * x[:, 0])
    assert report(experiment).values["e_out"] == pytest.approx(
        np.choose(1 + signs.astype(int), [0.9, 1, 0.1]).mean(), abs=1e-4
    )


@pytest.mark.parametrize("name", ["LinearModels", "Stumps"])
@pytest.mark.parametrize("lab", ["repeat", "overfitting", "validation", "bagging"])
def test_each_lab_works_on_a_number_line(name, lab):
    for view in STUDIES[lab]:
        values = report(change(example(name, "threshold"), {"page": lab, f"{lab}.view": view})).values
        json.dumps(values, allow_nan=False)
        assert sum(isinstance(value, float) for value in values.values()) > 1
