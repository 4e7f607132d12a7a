"""Going from one model to another, and the settings that they share."""

import numpy as np
import pytest

from lfd_desktop import fit
from lfd_desktop.model.edits import change
from lfd_desktop.model.families.networks.settings import BY_HAND
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.schema import put


def test_a_network_with_the_hinge_has_a_linear_output():
    g = fit(target="circle", hidden="8,8", loss="hinge")
    assert g.values["loss"] == pytest.approx(np.maximum(1 - g.y * g.scores(g.x), 0).mean(), abs=1e-6)
    assert np.abs(g.scores(g.x)).max() > 1 and "Hinge loss" in repr(g) and g.values["e_in"] < 0.05


def test_a_networks_weights_outlive_a_visit_to_lines_and_its_rate_does_not_follow():
    network = fit(target="xor", hidden=3, order=2, eta=3, steps=2).experiment
    weights = tuple(np.arange(22.0).tolist())
    lines = change(put(network, {"learner.weights": weights, BY_HAND.path: True}), {"model.hypothesis": "lines"})
    assert (lines.learner.eta, lines.learner.steps) == (None, 1000)
    back = change(lines, {"model.hypothesis": "network"})
    assert back.model == network.model and back.learner.weights == weights and BY_HAND.of(back)


def test_a_gaussian_kernel_never_calls_distinct_points_inseparable():
    values = fit(target="circle", n=200, noise=0.2, kernel="rbf", cost="inf").values
    assert values["stopped"] == "infeasible" and "cannot be separated" not in " ".join(values["notes"])


def test_an_rbf_networks_step_sees_as_many_points_as_its_learners():
    for learner, points in (("gd", 100), ("sgd", 8), ("pla", 1)):
        setup = fit(target="circle", centres=4, learner=learner, batch=8, steps=1).experiment.setup
        assert Run(setup).points_in_a_step == points
