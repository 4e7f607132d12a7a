"""Networks as a family: their settings, published values, early stopping, and what is said of them."""

import json
import math
import re

import numpy as np
import pytest

from lfd_desktop.cli import main
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.work import finish
from lfd_desktop.files import documents
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import OPENING_SCENE, change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.networks import by_hand
from lfd_desktop.model.families.networks.one_point import OnePoint
from lfd_desktop.model.families.networks.starts import Starts
from lfd_desktop.model.labs.bagging.blend import Blend
from lfd_desktop.model.report import report
from lfd_desktop.model.runs import pins, trials
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.measurements import measure
from lfd_desktop.model.runs.measuring import errors
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal


def network(**more):
    changes = {"data.target": "xor", "data.n": 60, "model.hidden": "4,3", "learner.steps": 200}
    return change(Experiment(), changes | {path.replace("__", "."): value for path, value in more.items()})


def printed(capsys, flags):
    assert main(["report", "--json", *flags.split()]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("hidden", "reach", "low", "high"),
    [(3, 0.1, 0.03, 0.042), (6, 0.1, 0.03, 0.042), (1, 0.1, 0.25, 0.36), (3, 0, 0.46, 0.52)],
)
def test_the_published_errors(course, hidden, reach, low, high):
    changes = {"model.hidden": str(hidden), "learner.init_range": reach, "learner.eta": 0.1, "learner.steps": 50_000}
    changes |= {"learner.loss": "squared", "learner.batch": 1, "learner.optimizer": "plain"}
    run = Run(
        resolve(Request(course / "hw4_nnet_train.dat", changes=changes, test=course / "hw4_nnet_test.dat"))[0].setup
    )
    g = finish(run.algorithm.fit(run.train.only([0] * 20), Streams(0))).g
    assert low < errors(g, run.test, False).mean() < high


@pytest.mark.parametrize("target", ["xor", "circle", "spiral"])
def test_the_defaults_learn_on_nearly_every_seed(target):
    setup = change(Experiment(), {"data.target": target, "model.hypothesis": "network"}).setup
    found = [finish(trials.fit(setup, batch)) for batch in trials.batches(setup, 100, 40)]
    e_in, e_out = (np.concatenate([getattr(trial, name) for trial in found]) for name in ("e_in", "e_out"))
    assert np.mean((e_in <= 0.02) & (e_out < 0.12)) >= 0.95


def test_flags_choose_a_network_and_the_report_counts_epochs(capsys):
    values = printed(capsys, "--target sine --n 40 --hidden 5 --activation relu --order 2 --batch 8 --steps 50")
    assert (values["epochs"], values["steps"], values["d_vc"], values["weights"]) == (10, 50, None, None)
    assert values["e_out_accuracy"] > 0 and not any("no effect" in note for note in values["notes"])
    assert printed(capsys, "--target xor --hidden 2 --learner gd --steps 7")["epochs"] == 7


@pytest.mark.parametrize("hidden", ["", "8,,8", "33", "4,0", "1,1,1,1,1,1,1", "2.5", "-3", "eight", "９"])
def test_bad_layers_get_a_sentence(hidden):
    with pytest.raises(Refusal) as refusal:
        network(model__hidden=hidden)
    assert refusal.value.path == "model.hidden"


def test_it_stays_a_network_until_another_model_is_asked_for():
    experiment = change(change(Experiment(), OPENING_SCENE), {"model.hypothesis": "network"})
    assert family_of(experiment.setup).shape == "2-8-8-1"
    for changes, shape in (
        ({"learner.name": "gd"}, "2-8-8-1"),
        ({"model.order": 3}, "9-8-8-1"),
        ({"model.features": "x1*x2"}, "1-8-8-1"),
        ({"model.inputs": "circles"}, "2-8-8-1"),
        ({"data.target": "sine"}, "1-8-8-1"),
        ({"model.hidden": "0"}, "2-1"),
    ):
        assert family_of(change(experiment, changes).setup).shape == shape
    for changes in ({"learner.name": "pocket"}, {"model.hypothesis": "lines"}, {"model.neighbours": 3}):
        assert family_of(change(experiment, changes).setup).title != "Neural network"


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("eta", [1e3, 1e12])
def test_divergence_is_a_sentence(optimizer, eta):
    deep = {"model__hidden": "9,9,9,9,9,9", "model__activation": "linear"}
    found = report(network(data__target="sine", learner__eta=eta, learner__optimizer=optimizer, **deep))
    json.dumps(found.values, allow_nan=False)
    assert found.values["stopped"] == "diverged" and "Diverged after" in found.lines[1]
    assert "nan" not in " ".join(found.lines).lower()


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear"])
def test_the_automatic_rate_lowers_the_loss(optimizer, activation):
    x = np.random.default_rng(0).uniform(-1, 1, (6, 40, 1)) * np.array([1, 1, 5, 5, 20, 20])[:, None, None]
    sample = Sample(x, np.sin(x[..., 0]) + x[..., 0] * np.array([0, 1e4, 0, 3, 0, 50])[:, None])
    for hidden in ("2", "8,8", "32,32,32,32,32,32"):
        more = {"model__hidden": hidden, "model__activation": activation, "learner__optimizer": optimizer}
        training = family_of(network(data__target="sine", learner__steps=60, **more).setup).algorithm
        after = finish(training.fit(sample, Streams(0)))
        training.limit = 0
        before = finish(training.fit(sample, Streams(0)))
        assert (training.mean_loss(after.g, sample) < training.mean_loss(before.g, sample)).all()


def test_stopping_early_takes_the_first_lowest_e_val_and_pays_with_the_union_bound():
    whole = network(data__target="circle", data__noise=0.1, data__validate="20")
    e_val = Curves(Run(whole.setup).finish()).finish()["e_val"][1]
    values = report(change(whole, {"learner.stop_early": True, "bounds.models": 3})).values
    assert (values["step"], values["e_val"], values["steps"]) == (e_val.argmin(), e_val.min(), 200)
    assert 0 < values["step"] < 200 and values["hoeffding_epsilon"] is values["exact_interval"] is None
    assert values["union_epsilon"] == pytest.approx(math.sqrt(math.log(2 * 3 * 201 / 0.05) / (2 * 20)))
    alone = report(network(learner__stop_early=True)).values
    assert alone["step"] == 200 and "no E_val to stop by" in " ".join(alone["notes"])


def test_a_blend_of_runs_that_stopped_early_is_kept_as_pinned_and_claims_no_bound():
    experiment = network(data__target="circle", data__noise=0.1, data__validate="20", learner__stop_early=True)
    for hidden in ("2", "5"):
        experiment = change(experiment, {"model.hidden": hidden})
        experiment = pins.pin(experiment, measure(Run(experiment.setup).finish()))
    blend = Blend(change(experiment, {"bagging.source": "pins", "bagging.weighting": "uniform"})).finish()
    assert blend.results()["hoeffding_epsilon"] is None
    assert np.array_equal(Run(blend.sent(experiment).setup).finish().g().numbers(), blend.vote.numbers())
    for bagged in ({"model.bagged": 3}, {"page": "bagging", "bagging.members": 3}):
        assert report(change(experiment, bagged)).values["hoeffding_epsilon"] > 0


def test_one_point_matches_a_calculation_by_hand():
    family = family_of(network(model__hidden="2", learner__loss="squared").setup)
    g = family.restore(np.array([0.1, 0.3, -0.2, 0.2, 0.4, 0.5, 0.2, 1, -3]))
    found = OnePoint(family, g, np.array([2.0, 1.0]), 1.0)
    x = np.tanh([0.5, 1.5])
    h = math.tanh(0.2 + x[0] - 3 * x[1])
    delta = 2 * (h - 1) * (1 - h * h)
    assert (*found.s[1], *found.x[2], *found.delta[2]) == pytest.approx((0.5, 1.5, h, delta))
    assert found.delta[1] == pytest.approx((1 - x * x) * [1, -3] * delta)
    assert "**s** = 0.1 + 0.3×2 + (−0.2)×1 = **0.5**" in found.about_unit(1, 1)
    said = re.findall(r"\*\*([−\d.]+)\*\*", found.about_weight(1, 2, 1))[0]
    assert float(said.replace("−", "-")) == pytest.approx(2 * found.delta[1][1], rel=1e-3)


def test_a_weight_set_by_hand_is_step_0_through_a_file_until_the_shape_changes():
    experiment = network()
    w = Run(experiment.setup).finish().g().numbers()
    edited = documents.decode(b"".join(documents.encode(by_hand.set_weight(experiment, w, 5, 2.5))))
    assert Run(edited.setup).finish().g(0).numbers().tolist() == [*w[:5], 2.5, *w[6:]]
    assert family_of(change(edited, {"model.activation": "relu"}).setup).algorithm.start[5] == 2.5
    assert family_of(by_hand.with_units(edited, 2, 1).setup).algorithm.start is None
    with pytest.raises(Refusal, match="within"):
        by_hand.set_weight(experiment, w, 0, 1e40)


def test_many_starts_find_different_minima_and_each_can_be_taken():
    experiment = network(model__hidden="2", learner__steps=600)
    run = Run(experiment.setup).finish()
    finish((starts := Starts(run.family, run.train)).grow())
    best, *_, worst = starts.endings
    assert sorted(each.number for each in starts.endings) == list(range(1, 101)) and worst.e_aug > 1.1 * best.e_aug
    assert next(each for each in starts.endings if each.number == 1).g.w == pytest.approx(run.g().w, abs=1e-7)
    assert report(by_hand.start_from(experiment, best.start)).values["e_aug"] == pytest.approx(best.e_aug)


def test_the_ladder_widens_every_layer():
    ladder = family_of(network().setup).ladder
    assert [ladder.changes(level) for level in (0, 4)] == [{"model.hidden": "1,1"}, {"model.hidden": "6,6"}]
