"""`fit`, and the copies of what is on screen."""

import json
import shlex
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from lfd_desktop import fit
from lfd_desktop.cli import main
from lfd_desktop.files import copying
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import OPENING_SCENE, change
from lfd_desktop.model.report import report
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from tests.models import CASES, example

X = np.random.default_rng(0).uniform(-1, 1, (40, 3))
Y = np.sign(X[:, 0] - X[:, 1] + 0.2)


def printed(capsys, words):
    assert main([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_ridge_on_arrays_is_scikit_learns():
    y = X @ [1, 2, 3] + X[:, 0] ** 2
    g, peer = fit(X, y, lam=np.float32(0.5), free_bias=np.True_), Ridge(0.5).fit(X, y)
    assert g.predict(X[:5] + 1) == pytest.approx(peer.predict(X[:5] + 1))
    assert g.trace.shape == (2, 4) and g.trace[-1].tolist() == g.values["weights"]


def test_values_are_the_reports_and_a_saved_fit_gives_them_again(capsys, tmp_path):
    g = fit(target="circle", n=np.int64(50), order=2.0, validate=0.2, learner="gd", steps=30, folds=3)
    flags = "report --target circle --n 50 --order 2 --validate 20% --learner gd --steps 30 --folds 3"
    assert json.loads(json.dumps(g.values)) == printed(capsys, flags.split())
    g.save(tmp_path / "a.lfd")
    assert fit(tmp_path / "a.lfd").values == g.values and g.trace.shape == (31, 6)


@pytest.mark.parametrize(
    "y", [Y, Y > 0, (Y > 0).astype(int).tolist(), np.where(Y > 0, "yes", "no").astype(object), Y[:, None]]
)
def test_labels_of_any_kind_become_plus_and_minus_one(y):
    g = fit(X.tolist(), y, learner="pla", test=(X, y))
    assert (g.y == Y).all() and (g.predict(X) == Y).all() and g.values["e_test"] == 0


def test_every_column_of_an_array_is_an_input_in_its_own_units():
    x = np.c_[np.arange(40), np.ones(40), 1000 * X[:, :2], Y]
    g = fit(x, Y, learner="pla")
    assert (g.x == x).all() and (g.predict(x) == Y).all() and g.scores(x[0]).shape == (1,)


def test_a_bag_predicts_with_its_vote():
    g = fit(target="circle", noise=0.2, order=3, steps=20, bag=7)
    assert (g.predict(g.x) != g.y).mean() == g.values["e_in"] != g.values["single_e_in"]


def test_chosen_rows_validate():
    g = fit(X, Y, validate_rows="1-10, 40", learner="solve", loss="squared")
    assert (
        g.values["n_val"] == 11
        and g.values["weights"] == fit(X[10:39], Y[10:39], learner="solve", loss="squared").values["weights"]
    )


@pytest.mark.parametrize(
    ("arguments", "keywords", "said"),
    [
        ((X, Y), {"oder": 2}, "Did you mean order"),
        ((X, Y), {"lambda": 2}, "Did you mean lam"),
        ((X, Y), {"order": 2.5}, r"whole number.*order="),
        ((X, Y[1:]), {}, "shape"),
        ((X,), {}, "labels y"),
        (([[1], [1, 2]], [1, -1]), {}, "same length"),
        ((X, np.arange(40) % 3), {}, "positive="),
        ((X, Y), {"validate_rows": "30-41"}, "from 1 to 40"),
        ((), {}, "nothing to fit"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(arguments, keywords, said):
    with pytest.raises(ValueError, match=said):
        fit(*arguments, **keywords)


def test_a_wrong_path_gets_a_suggestion():
    with pytest.raises(Refusal, match=r"Did you mean model\.order"):
        change(Experiment(), {"order": 3})


def test_lost_rows_are_a_warning_and_a_source_is_never_replaced(tmp_path):
    np.savetxt(tmp_path / "a.csv", np.c_[np.where(X > 0.95, np.nan, X), Y], delimiter=",")
    with pytest.warns(UserWarning, match="Left out"):
        g = fit(str(tmp_path / "a.csv"))
    with pytest.raises(ValueError, match="read from"):
        g.save(tmp_path / "a.csv")


def test_it_has_a_picture_and_imports_no_qt():
    program = "from lfd_desktop import fit; import sys; "
    program += "print(fit(target='xor')._repr_png_()[:4], 'PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [r"b'\x89PNG'", "False"]


def assert_copied(experiment, start, capsys):
    wanted = json.loads(json.dumps(report(experiment).values)) | {"notes": None}
    from_python = {}
    exec(copying.as_python(experiment, start), from_python)
    capsys.readouterr()
    for found in (printed(capsys, shlex.split(copying.as_command(experiment, start))[1:]), from_python["g"].values):
        assert {key: json.loads(json.dumps(found[key])) for key in wanted} | {"notes": None} == wanted


@pytest.mark.parametrize(("name", "target"), [case for case in CASES if case[0] != "Blended"])
def test_a_copy_gives_the_same_numbers_for_every_family(name, target, capsys):
    assert_copied(example(name, target), Request(), capsys)


@pytest.mark.parametrize(
    "changes",
    [
        {"step": 3, "data.sample": 2, "view.cross": True},
        {"model.features": "-x1^2, abs(x2)", "learner.name": "sgd", "learner.eta": 1e-3, "learner.free_bias": True},
        {"page": "hoeffding", "hoeffding.view": "coins", "hoeffding.coins": 7},
        {"page": "repeat", "repeat.view": "bounds", "repeat.runs": 9},
        {"page": "descent", "descent.start": "-1,1", "descent.eta": 0.2, "descent.stop_below": 0.5},
    ],
)
def test_a_copy_gives_the_same_numbers_on_any_page(changes, capsys):
    assert_copied(change(change(Experiment(), OPENING_SCENE), changes), Request(), capsys)


def test_a_copy_names_the_table_and_declines_placed_points(tmp_path, capsys):
    np.savetxt(table := tmp_path / "my points.csv", np.c_[X, Y], delimiter=",")
    experiment = change(resolve(Request(table)).experiment, {"data.validate": "10", "model.order": 2})
    assert_copied(experiment, Request(table), capsys)
    assert copying.as_command(gestures.flip(experiment, np.array([0])), Request(table)) is None


def test_chosen_rows_stay_chosen_and_are_copied(capsys):
    g = fit(target="circle", n=30, validate_rows=range(1, 6))
    for changes in ({"data.seed": 4}, {"data.n": 31}, {"data.sample": 1}):
        after = change(g.experiment, changes)
        assert np.flatnonzero(after.data.points.held).tolist() == [0, 1, 2, 3, 4]
    assert_copied(g.experiment, Request(), capsys)
    assert change(g.experiment, {"data.validate": "10"}).data.points.held.sum() == 10


def test_selected_points_are_no_random_sample():
    chosen = gestures.validating(fit(target="line", n=30, validate=5).experiment, np.array([3, 4]))
    assert chosen.data.points.held.sum() == 2 and "if these were a random sample" not in repr(
        fit(target="line", validate=2)
    )
    assert "these were a random sample" in next(line for line in report(chosen).lines if line.startswith("Hoeffding"))
