import json

import numpy as np
import pytest
from scipy.differentiate import hessian, jacobian

from lfd_desktop.cli import main
from lfd_desktop.core.learning.derivatives import expand
from lfd_desktop.files import documents
from lfd_desktop.model.edits import change
from lfd_desktop.model.labs.descent.settings import EXAMPLES, surface_of
from lfd_desktop.model.labs.descent.studies import OnePath, ThreeRates
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.expressions import FUNCTIONS

COURSE = "(u*exp(v) - 2*v*exp(-u))^2"
EACH_FUNCTION = [f"{name}(u*v + u/2)" for name in FUNCTIONS if name not in ("min", "max")]


def reported(capsys, surface, flags):
    assert main(["report", "--page", "descent", "--json", "--surface", surface, *flags.split()]) == 0
    return json.loads(capsys.readouterr().out)


def path(**settings):
    return OnePath(change(Experiment(), {f"descent.{k}": v for k, v in settings.items()})).finish().paths[0]


@pytest.mark.parametrize(
    "typed", [*EACH_FUNCTION, COURSE, "u^v - 2^u + v^-1.5", "max(u^2, 3*v) / min(u, 2)", "+u", "3"]
)
def test_derivatives_agree_with_finite_differences(typed):
    formula = surface_of(typed)

    def values(x):
        return formula(x) + 0 * x[0]

    for point in np.random.default_rng(0).uniform(0.4, 0.7, (3, 2)):
        exact = expand(formula, point)
        assert exact.value == pytest.approx(values(point))
        assert exact.gradient == pytest.approx(jacobian(values, point, initial_step=0.05).df, abs=1e-7)
        assert exact.hessian == pytest.approx(hessian(values, point, initial_step=0.05).ddf, abs=1e-5)


def test_powers_have_derivatives_at_zero():
    exact = expand(surface_of("u^0 + u^1 + u^2 + v^3"), np.zeros(2))
    assert (exact.value, exact.gradient.tolist(), exact.hessian.tolist()) == (1, [1, 0], [[2, 0], [0, 0]])


def test_the_published_values(capsys):
    found = reported(capsys, COURSE, "--from 1,1 --eta 0.1 --stop-below 1e-14")
    assert found["steps"] == 10 and found["point"] == pytest.approx([0.04473629, 0.02395871], abs=1e-8)
    found = reported(capsys, COURSE, "--from 1,1 --eta 0.1 --method coordinate --steps 15")
    assert found["value"] == pytest.approx(0.139814, abs=1e-6) and found["stopped"] == "limit"


def test_newton_reaches_a_parabolas_level_point_in_one_step_and_says_what_it_is():
    for surface, kind in (("(u-1)^2 + u*v + v^2", "local minimum"), ("u^2 - v^2", "saddle"), ("-u^2 - v^2", "maximum")):
        found = path(surface=surface, method="newton")
        assert found.last == 1 and kind in found.ending


def test_momentum_adds_a_share_of_the_last_move():
    rows = path(surface="u^2 + v^2", start="1,0", method="momentum", eta=0.1, beta=0.5, steps=2).rows
    assert rows[:, 0] == pytest.approx([1, 0.8, 0.8 - 0.5 * 0.2 - 0.16])
    assert path(surface="u^2 + v^2", start="1,0", method="momentum", eta=0.5, steps=3).last == 3  # it rolls through 0


@pytest.mark.parametrize(
    ("surface", "flags", "stopped", "said"),
    [
        ("ln(u)", "--from -1,1", "undefined", "E is undefined"),
        ("sqrt(u^2 + v^2)", "--from 0,0", "undefined", "The slope is undefined"),
        ("sqrt(u)", "--from 0.01,0", "undefined", "would lead"),
        ("u^2", "--eta 5", "diverged", "η is too large"),
        ("exp(u^4)", "", "diverged", "η is too large"),
        ("-u^2", "--steps 1000", "diverged", "still falling"),
        ("u^2", "--method newton", "singular", "no inverse"),
    ],
)
def test_trouble_gets_a_sentence(capsys, surface, flags, stopped, said):
    assert reported(capsys, surface, flags)["stopped"] == stopped
    main(["report", "--surface", surface, *flags.split()])
    assert said in capsys.readouterr().out


@pytest.mark.parametrize(
    "flags", [["--surface", "u + w"], ["--surface", "open(u)"], ["--surface", ""], ["--from", "1"]]
)
def test_what_cannot_be_read_names_its_flag(capsys, flags):
    assert main(["report", *flags]) == 2 and flags[0] in capsys.readouterr().err


def test_the_labs_rate_is_not_the_workbenchs(tmp_path):
    main(["report", "--page", "descent", "--eta", "0.3", "--save", str(tmp_path / "a.lfd")])
    saved = documents.load(tmp_path / "a.lfd")
    assert (saved.descent.eta, saved.learner.eta) == (0.3, None)


@pytest.mark.parametrize("title", EXAMPLES)
def test_in_each_example_the_first_rate_crawls_and_the_third_overshoots(title):
    small, right, large = ThreeRates(change(Experiment(), EXAMPLES[title])).finish().paths
    assert right.rows[-1, 2] < small.rows[-1, 2]
    moves = np.diff(large.rows[:, :2], axis=0)
    assert (moves[1:] * moves[:-1]).sum(axis=1).min() < 0


def test_endings_and_remarks_are_true(capsys):
    assert reported(capsys, "u^2 + v^2", "--eta 1.1 --steps 50")["stopped"] == "diverged"
    assert reported(capsys, "(u-1)^2 + (v-1)^2", "--from 1.000001,1 --steps 1000")["stopped"] == "converged"
    found = reported(capsys, "u^2", "--eta 1e-17 --steps 5")
    assert (found["stopped"], found["notes"]) == ("limit", [])
    assert "--eta" in reported(capsys, "u^2 + v^2", "--eta 1 --method newton")["notes"][0]
