import numpy as np
import pytest
from numpy.polynomial import Legendre

from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import random_legendre
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.model.edits import OPENING_SCENE, change
from lfd_desktop.model.labs import catalogue
from lfd_desktop.model.labs.examples import CURVES
from lfd_desktop.model.report import report
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

NOISY, NOISELESS = CURVES.values()


def weights_of(comparison):
    return [g.numbers() for g in comparison.fitted.g.values()]


def study(view, changes, start=None):
    return catalogue.STUDIES["overfitting"][view](change(start or Experiment(), changes)).finish()


@pytest.mark.parametrize(
    ("case", "decay", "bias", "variance", "within"),
    [
        ("b", 0, 0.5, 0.25, 0.003),
        ("ax", 0, 0.270644, 0.236576, 0.004),
        ("line", 0, 0.206717, 1.676282, 0.03),
        ("line", 0.1, 0.23, 0.33, 0.007),
    ],
)
def test_bias_and_variance_of_two_points_on_a_sine(case, decay, bias, variance, within):
    changes = {"overfitting.case": case, "overfitting.decay": decay, "overfitting.bias_runs": 100_000}
    numbers = study("bias", changes).numbers()
    assert numbers["bias"] == pytest.approx(bias, abs=0.003)
    assert numbers["variance"] == pytest.approx(variance, abs=within)
    assert numbers["sum"] == pytest.approx(numbers["e_out"], rel=1e-10)


def test_one_run_can_dominate_where_the_variance_is_infinite():
    numbers = study("bias", {"overfitting.case": "ax2"}).numbers()
    assert numbers["worst_share"] > 0.01
    assert numbers["e_out"] > 5 * numbers["e_out_median"]


def test_the_parts_add_up_on_the_workbenchs_noisy_experiment():
    changes = NOISY | {"model.order": 3, "learner.name": "gd", "learner.steps": 20, "overfitting.bias_runs": 3000}
    numbers = study("bias", changes).numbers()
    assert (numbers["noise"], numbers["n_train"]) == (pytest.approx(0.09), 15)
    assert numbers["bias"] + numbers["variance"] + 0.09 == pytest.approx(numbers["e_out"], rel=1e-10)
    with pytest.raises(Refusal, match="squared error"):
        study("bias", OPENING_SCENE | {"overfitting.case": "workbench"})


@pytest.mark.parametrize("changes", [OPENING_SCENE, NOISY, NOISELESS])
def test_the_opening_scene_and_the_examples_overfit(changes):
    numbers = study("fits", changes).numbers()
    assert numbers["complex_e_in"] < numbers["simple_e_in"]
    assert numbers["complex_e_out"] > 2 * numbers["simple_e_out"]


def test_the_two_fits_are_numpys():
    fits = study("fits", NOISY)
    points = fits.data.points
    for w, order in zip(weights_of(fits), (2, 10), strict=True):
        assert w == pytest.approx(np.polyfit(points.x[:, 0], points.y, order)[::-1], rel=1e-6)


@pytest.mark.parametrize(
    "changes",
    [
        OPENING_SCENE,
        OPENING_SCENE | {"overfitting.exact": False},
        OPENING_SCENE | {"overfitting.against": "lambda"},
        NOISY
        | {"overfitting.against": "lambda", "learner.name": "sgd", "overfitting.exact": False, "learner.steps": 50},
    ],
)
def test_the_workbench_repeats_the_model_that_it_is_sent(changes):
    message = study("message", changes)
    values = report(put(message.sent(message.experiment, message.chosen()), {"page": "workbench"})).values
    for name in ("e_in", "e_val", "e_out"):
        assert values[name] == pytest.approx(message.numbers()[f"chosen_{name}"])


@pytest.mark.parametrize("against", ["order", "lambda"])
def test_the_best_model_is_in_the_middle(against):
    numbers = study("message", NOISY | {"overfitting.against": against}).numbers()
    assert numbers["best_e_out"] < min(numbers["simplest_e_out"], numbers["most_complex_e_out"])
    assert numbers["by_e_in_e_out"] == numbers["most_complex_e_out"]


def test_validation_labels_move_no_weight():
    experiment = change(Experiment(), OPENING_SCENE)
    points = experiment.data.points
    flipped = type(points)(points.x, np.where(points.held, -points.y, points.y), points.held, points.origin)
    honest, other = (study("message", {}, each) for each in (experiment, put(experiment, {"data.points": flipped})))
    assert all(np.array_equal(a, b) for a, b in zip(weights_of(honest), weights_of(other), strict=True))
    assert honest.errors["e_val"] == pytest.approx(1 - other.errors["e_val"])


def test_a_file_with_four_inputs_stops_at_the_last_order_within_the_limit(course):
    iris = resolve(Request(course / "iris.data", Reading(positive="Iris-virginica"))).experiment
    numbers = study("fits", {"learner.loss": "squared"}, iris).numbers()
    assert (numbers["complex_order"], numbers["complex_features"]) == (9, 715)
    assert numbers["overfit"] is None


def test_a_learner_without_lambda_is_told_so():
    with pytest.raises(Refusal, match="no use for λ"):
        study("message", OPENING_SCENE | {"overfitting.against": "lambda", "overfitting.exact": False})


def test_learning_curves_follow_the_formula_for_least_squares():
    changes = {"data.task": "regress", "data.target": "line", "data.noise": 0.5, "overfitting.curve_runs": 2000}
    curves = study("curves", changes | {"overfitting.simple": 1, "overfitting.complex": 4})
    sizes = np.array(curves.sizes)
    for name, weights in (("simple", 2), ("complex", 5)):
        assert curves.curve(f"{name}_e_in") == pytest.approx(0.25 * np.maximum(1 - weights / sizes, 0), abs=0.015)
        assert curves.numbers()[f"{name}_e_out"] == pytest.approx(0.25 * (1 + weights / 200), abs=0.001)
    assert curves.crossing() is None


def test_the_complex_model_overtakes_with_enough_points():
    assert 15 < study("curves", NOISY | {"overfitting.average": "median"}).numbers()["crossing"] < 100


@pytest.fixture(scope="module")
def classic():
    return study("map", {"overfitting.map_runs": 40, "overfitting.average": "median"})


def test_the_map_overfits_with_few_points_noise_and_a_complex_target(classic):
    noise, complexity = classic.maps()
    assert (noise[:, 0] > 0).all()
    assert noise[0, -1] < 0 < noise[-1, 3]
    assert complexity[5, 2] < 0 < complexity[-1, 1]
    assert (complexity[:2] > 0).all()  # H₂ holds these targets already


@pytest.mark.parametrize("which", ["typical", "worst"])
def test_an_example_is_one_of_its_cells_runs_and_obeys_the_legendre_formula(classic, which):
    example, overfit = classic.examples[classic.cell, which], classic.tallies[classic.cell]["overfit"]
    a, x, y = example.target.f.numbers(), example.points.x[:, 0], example.points.y
    for order, e_out in zip((2, 10), example.e_out, strict=True):
        w = np.pad(Legendre.fit(x, y, order, domain=[-1, 1]).coef, (0, 20 - order))
        assert e_out == pytest.approx(0.6 + ((w - a) ** 2 / (2 * np.arange(21) + 1)).sum(), rel=1e-6)
    assert example.overfit in overfit
    assert (example.overfit == overfit.max()) == (which == "worst")


def test_legendre_targets_have_a_mean_square_of_one():
    a = random_legendre(Streams(0), 20_000, 10).f.w
    assert (a**2 / (2 * np.arange(11) + 1)).sum(axis=1).mean() == pytest.approx(1, abs=0.02)


def test_the_map_runs_the_workbenchs_classifier():
    changes = {"overfitting.map_of": "workbench", "overfitting.map_runs": 2, "overfitting.complex": 3}
    cells = study("map", {"data.target": "circle", "learner.name": "solve", "learner.loss": "squared"} | changes)
    assert np.abs(cells.maps()).max() < 1
    assert change(cells.experiment, cells.changes()).data.noise == pytest.approx(0.12)


@pytest.mark.parametrize(("validate", "judge"), [("25%", "e_val"), ("0", "e_test")])
def test_the_test_set_chooses_only_as_a_last_resort_and_is_then_spent(validate, judge):
    settings = {"data.target": "circle", "data.noise": 0.1, "overfitting.complex": 6}
    test = change(Experiment(), settings | {"data.sample": 1}).data.points
    experiment = change(Experiment(), settings | {"data.validate": validate})
    study = catalogue.STUDIES["overfitting"]["message"](
        put(experiment, {"data.target": "none", "data.test": test})
    ).finish()
    assert study.judge() == judge and study.chosen() == study.errors[judge].argmin()
    assert study.sent(study.experiment, study.chosen()).bounds.models == 6
