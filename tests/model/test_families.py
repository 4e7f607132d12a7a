"""One battery over every family in the list."""

import json

import numpy as np
import pytest

from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.work import finish
from lfd_desktop.files import csv_out, documents
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.catalogue import STUDIES
from lfd_desktop.model.report import report
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.measurements import measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put
from tests.models import CASES, example

VIEWS = [(lab, view) for lab in ("repeat", "overfitting", "validation", "bagging") for view in STUDIES[lab]]
DEGENERATE = {
    "none": [],
    "one": [[0, 0, 1]],
    "one class": [[0, 0, 1], [1, 1, 1], [1, 0, 1]],
    "one spot": [[0.5, 0.5, 1], [0.5, 0.5, -1]] * 3,
    "in line": [[0, 0, 1], [0.5, 0.5, -1], [1, 1, 1]],
    "far apart": [[1e6, 0, 1], [-1e-6, 1, -1], [0, 1e6, 1]],
}


@pytest.fixture(params=CASES, ids="-".join)
def experiment(request):
    made = example(*request.param)
    assert type(family_of(made.setup)).__name__ == request.param[0]
    return made


def reopened(experiment):
    return documents.decode(b"".join(documents.encode(experiment)))


@pytest.mark.parametrize("kind", DEGENERATE)
def test_degenerate_points_give_numbers_or_a_sentence(experiment, kind):
    rows, inputs = np.array(DEGENERATE[kind], dtype=float).reshape(-1, 3), experiment.data.inputs
    found = report(gestures.with_points(experiment, Points.drawn(rows[:, :inputs], rows[:, 2])))
    json.dumps(found.values, allow_nan=False)
    assert found.values["notes"] and "nan" not in " ".join(found.lines).lower()
    assert (found.values["e_in"] is None) == (kind == "none")


def test_the_same_seed_and_a_saved_file_give_the_same_report(experiment):
    assert reopened(experiment) == experiment
    assert report(reopened(experiment)) == report(experiment) != report(change(experiment, {"data.seed": 1}))


def test_a_batch_gives_what_each_run_gives_alone(experiment):
    setups = [change(experiment, {"data.sample": sample}).setup for sample in range(3)]
    runs = [Run(setup).finish() for setup in setups]
    sample = Sample(np.concatenate([run.train.x for run in runs]), np.concatenate([run.train.y for run in runs]))
    g = finish(family_of(setups[0]).algorithm.fit(sample, Streams(0, alike=True))).g
    assert g.on(sample) == pytest.approx(np.concatenate([run.g().on(run.train) for run in runs]), abs=1e-7)
    assert g[[2, 0]].scores(sample.x[1]) == pytest.approx(g.scores(sample.x[1])[[2, 0]])


def test_validation_labels_never_reach_training(experiment):
    flipped = gestures.flip(experiment, np.flatnonzero(experiment.data.points.held))
    assert np.array_equal(*(Run(each.setup).finish().g().numbers() for each in (experiment, flipped)))


def test_e_out_is_the_error_on_many_fresh_points(experiment):
    fresh = put(experiment, {"model": type(experiment.model)()})
    points = change(fresh, {"data.n": 100_000, "data.sample": 1}).data.points
    values = report(gestures.with_test(experiment, Points.drawn(points.x, points.y))).values
    assert values["e_out"] == pytest.approx(values["e_test"], abs=0.005, rel=0.02)


def test_a_pin_and_a_target_keep_the_hypothesis_through_a_file(experiment):
    measured, x = measure(Run(experiment.setup).finish()), experiment.data.points.x
    pin = reopened(pins.pin(experiment, measured)).pins[0]
    target = Run(reopened(gestures.as_target(experiment, measured.g)).setup).target
    for kept in (pins.hypothesis_of(pin), target.f):
        assert kept.scores(x) == pytest.approx(measured.g.scores(x))
    with pytest.raises(Refusal, match="do not match"):
        reopened(put(experiment, {"pins": (put(pin, {"weights": pin.weights[:-1]}),)}))


def test_a_vc_bound_is_given_only_with_a_finite_d_vc(experiment):
    bounded = family_of(experiment.setup).capacity.kind in ("exact", "at most") and not experiment.data.is_regression
    for page in ("workbench", "repeat"):
        values = report(put(experiment, {"page": page})).values
        assert (values["d_vc"] is not None, values["vc_epsilon"] is not None) == (bounded, bounded)


def test_the_trace_has_a_row_for_each_step(experiment, tmp_path):
    run = Run(experiment.setup).finish()
    csv_out.save_trace(Curves(run).finish(), tmp_path / "trace.csv")
    rows = np.loadtxt(tmp_path / "trace.csv", delimiter=",", skiprows=1, ndmin=2)
    assert rows[:, -1] == pytest.approx([measure(run, t).e_in.value for t in range(run.last + 1)])


@pytest.mark.parametrize(("lab", "view"), VIEWS)
def test_each_lab_reports(experiment, lab, view):
    experiment = change(experiment, {"page": lab, f"{lab}.view": view})
    if lab == "overfitting" and view not in ("bias", "map") and family_of(experiment.setup).ladder is None:
        with pytest.raises(Refusal, match="no simpler or richer"):
            report(experiment)
    else:
        found = report(experiment)
        json.dumps(found.values, allow_nan=False)
        assert sum(isinstance(value, float) for value in found.values.values()) > 1
        assert all(note in found.lines for note in found.values["notes"])


@pytest.mark.parametrize(("k", "errors"), [(1, (0, 0.344)), (5, (0.16, 0.316))])
def test_the_published_errors_of_nearest_neighbours(course, k, errors):
    request = Request(course / "hw4_knn_train.dat", changes={"model.neighbours": k}, test=course / "hw4_knn_test.dat")
    values = report(resolve(request).experiment).values
    assert (values["e_in"], values["e_test"]) == pytest.approx(errors)
