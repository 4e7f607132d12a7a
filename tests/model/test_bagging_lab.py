import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.voting import bootstrap
from lfd_desktop.files import documents
from lfd_desktop.model import report as workbench
from lfd_desktop.model.edits import change
from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.labs.bagging.blend import Blend
from lfd_desktop.model.labs.examples import BAGGING, on_example
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.measurements import measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put

TARGETS = ["circle", "sine"]


def made(changes):
    base = {"data.target": "circle", "data.n": 50, "data.noise": 0.1, "data.validate": "20%", "model.order": 2}
    return change(Experiment(), base | {"learner.steps": 40, "bagging.members": 8} | changes)


def report(experiment):
    return workbench.report(put(experiment, {"page": "bagging"}))


def weights_of(bag):
    return np.array([g.numbers() for g in bag.vote.voters])


def with_pins(experiment, *orders):
    for order in orders:
        run = Run(change(experiment, {"model.order": order}).setup).finish()
        experiment = pins.pin(experiment, measure(run))
    return experiment


def error(g, y, real):
    """Of the uniform blend of these answers, (n, M)."""
    return ((g.mean(axis=1) - y) ** 2 if real else np.sign(g).sum(axis=1) * y <= 0).mean()


@pytest.mark.parametrize("target", TARGETS)
def test_the_curves_are_those_of_a_plain_loop(target, monkeypatch):
    monkeypatch.setattr("lfd_desktop.model.runs.cost.Cost.batch", 3)
    experiment = made({"data.target": target, "bagging.draws": 30})
    bag, points, real = Bag(experiment).finish(), experiment.data.points, experiment.data.is_regression
    train, rows = points[~points.held], bootstrap(Streams(0), 0, 8, 40, 30)
    for w, drawn in zip(weights_of(bag), rows, strict=True):
        run = Run(put(experiment.setup, {"data.points": train[drawn]})).finish()
        assert w == pytest.approx(run.g().numbers())
    for m in range(1, 9):
        for name, some in (("e_in", train), ("e_val", points[points.held])):
            g = bag.run.family.features(some.x) @ weights_of(bag)[:m].T
            assert bag.curves[name][m - 1] == pytest.approx(error(g, some.y, real))
        g = bag.run.family.features(train.x) @ weights_of(bag).T
        judges = {n: [k for k in range(m) if n not in rows[k]] for n in range(40)}
        errors = [error(g[None, n, of], train.y[n], real) for n, of in judges.items() if of]
        assert bag.curves["e_oob"][m - 1] == pytest.approx(np.mean(errors))
        assert bag.curves["oob_points"][m - 1] == len(errors)


@pytest.mark.parametrize("target", [*TARGETS, "moons"])
def test_e_out_is_the_error_on_many_fresh_points(target):
    experiment = made({"data.target": target, "bagging.members": 4})
    fresh = change(experiment, {"data.n": 100_000, "data.sample": 1}).data.points
    experiment = gestures.with_test(experiment, Points.drawn(fresh.x, fresh.y))
    bag = Bag(experiment).finish()
    assert bag.curves["e_out"] == pytest.approx(bag.curves["e_test"], abs=0.006)
    blend = Blend(change(experiment, {"bagging.weighting": "linear"})).finish()
    assert blend.errors["e_out"] == pytest.approx(blend.errors["e_test"], abs=0.006, rel=0.05)


def test_adding_members_changes_none_before_them():
    few, shown = Bag(made({})).finish(), Bag(made({"bagging.members": 30, "bagging.added": 8})).finish()
    assert few.numbers() == shown.numbers()


@pytest.mark.parametrize("learner", ["pla", "pocket", "gd", "sgd", "solve"])
def test_validation_and_test_labels_move_no_member(learner):
    experiment, test = made({"learner.name": learner}), made({"data.seed": 5}).data.points
    flipped = gestures.flip(experiment, np.flatnonzero(experiment.data.points.held))
    pair = gestures.with_test(experiment, test), gestures.with_test(flipped, Points.drawn(test.x, -test.y))
    bags, blends = ([study(each).finish() for each in pair] for study in (Bag, Blend))
    assert (weights_of(bags[0]) == weights_of(bags[1])).all() and bags[0].numbers()["e_val"] != bags[1].numbers()[
        "e_val"
    ]
    assert [pin.weights for pin in blends[0].pins.values()] == [pin.weights for pin in blends[1].pins.values()]


def test_bagging_helps_pocket_and_not_ridge():
    pocket, ridge = (
        [Bag(on_example(Experiment(), case | {"data.seed": seed})).finish().numbers()["gain"] for seed in range(8)]
        for case in BAGGING.values()
    )
    assert min(pocket[0], np.mean(pocket)) > 0.03
    assert max(abs(ridge[0]), abs(np.mean(ridge))) < 0.003


@pytest.mark.parametrize("target", TARGETS)
def test_the_report_has_the_workbenchs_keys_and_the_labs_numbers(target):
    experiment = made({"data.target": target})
    found, numbers = report(experiment), Bag(experiment).finish().numbers()
    values = json.loads(json.dumps(found.values, allow_nan=False))
    assert values.keys() >= workbench.report(experiment).values.keys()
    assert {name: values[name] for name in numbers} == numbers
    assert values["d_vc"] is values["vc_epsilon"] is None
    assert (values["hoeffding_epsilon"] is None) == (values["weights"] is not None) == experiment.data.is_regression
    assert any(line.startswith("E_oob") and f"{numbers['e_oob']:.7g}" in line for line in found.lines)


def test_the_report_imports_no_qt():
    code = "import sys, lfd_desktop.model.labs.bagging.report; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def errors_of(values):
    return pytest.approx([values[name] for name in ("e_in", "e_val", "e_out")], abs=1e-9)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("added", [None, 3])
def test_a_bag_sent_to_the_workbench_has_the_labs_errors_and_no_vc_bound(target, added):
    experiment = made({"data.target": target, "bagging.added": added, "bagging.draws": 30})
    bag = Bag(experiment).finish()
    values = workbench.report(bag.sent(experiment)).values
    assert errors_of(values).expected == errors_of(bag.results())
    assert values["d_vc"] is values["vc_epsilon"] is None


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("weighting", ["uniform", "linear"])
@pytest.mark.parametrize("later", [{}, {"data.sample": 1}, {"bagging.source": "orders"}], ids=str)
def test_a_blend_sent_to_the_workbench_has_the_labs_errors(target, weighting, later):
    experiment = change(with_pins(made({"data.target": target, "bagging.weighting": weighting}), 1, 2, 4), later)
    blend = Blend(experiment).finish()
    sent = blend.sent(experiment)
    values = workbench.report(documents.decode(b"".join(documents.encode(sent)))).values
    assert errors_of(values).expected == errors_of(blend.results())
    fixed = "data.sample" in later  # runs pinned on other points cannot be learned from these
    assert [member.weights is not None for member in sent.model.members[:3]] == [fixed] * 3
    assert (values["hoeffding_epsilon"] is not None) == (target == "circle" and weighting == "uniform" and not fixed)


def test_three_lines_vote_xor_which_no_line_can():
    blend = Blend(change(Experiment(), {"bagging.source": "xor"})).finish()
    assert blend.errors["e_in"].tolist() == [0.25, 0.25, 0.25, 0]
    points = blend.data.points
    lines = np.array(list(product(np.linspace(-1, 1, 21), repeat=3)))
    assert ((lines[:, :1] + lines[:, 1:] @ points.x.T) * points.y <= 0).any(axis=1).all()


def test_a_tied_vote_is_a_mistake():
    experiment = with_pins(made({}), 2)
    opposite = put(experiment.pins[0], {"weights": tuple(-w for w in experiment.pins[0].weights)})
    numbers = Blend(put(experiment, {"pins": (*experiment.pins, opposite)})).finish().numbers()
    assert (numbers["ties"], numbers["e_in"], numbers["e_out"]) == (40, 1, 1)


def test_fitting_alpha_beats_every_member_on_validation_and_spends_it():
    experiment = with_pins(made({"data.target": "sine", "bagging.weighting": "linear"}), 1, 3, 9)
    blend = Blend(experiment).finish()
    assert blend.source == "pins" and (blend.alphas >= 0).all() and not blend.clean
    assert blend.numbers()["e_val"] <= blend.numbers()["best_e_val"]
    bounds = [Blend(made({"bagging.weighting": way})).finish().numbers() for way in ("uniform", "linear")]
    assert [each["hoeffding_epsilon"] is None for each in bounds] == [False, True]


def test_runs_pinned_before_the_split_make_e_val_unclean():
    experiment = change(with_pins(made({"data.validate": "0"}), 1, 2), {"data.validate": "10"})
    blend = Blend(experiment).finish()
    assert blend.seen == 10 and blend.numbers()["hoeffding_epsilon"] is None


@pytest.mark.parametrize(
    ("study", "changes", "said"),
    [
        (Bag, {"data.n": 0}, "no points"),
        (Bag, {"bagging.members": 2000, "bagging.draws": 100_000, "learner.steps": 10_000}, "over the limit"),
        (Blend, {"bagging.weighting": "linear", "data.validate": "0"}, "none are held out"),
    ],
)
def test_what_cannot_be_done_gets_a_sentence(study, changes, said):
    with pytest.raises(Refusal, match=said):
        study(made(changes))


def test_tiny_resamples_are_remarked_on_and_one_point_has_no_out_of_bag_error():
    assert "8 members drew points of one class" in Bag(made({"bagging.draws": 1})).finish().remarks()[-1]
    assert report(made({"data.n": 1, "data.validate": "0"})).values["e_oob"] is None
