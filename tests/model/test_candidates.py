import numpy as np
import pytest

from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.lockstep import Lockstep
from lfd_desktop.model.edits import change
from lfd_desktop.model.runs.candidates import Candidates, Fits
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal

RIDGE = {"learner.name": "solve", "learner.loss": "squared"}


def setup_with(changes):
    return change(Experiment(), {"data.target": "circle", "data.n": 30, "learner.steps": 60, **changes}).setup


@pytest.mark.parametrize(
    "changes",
    [
        {"learner.name": "pla"},
        {"learner.start": "ridge", "learner.pick": "shuffled"},
        {"learner.name": "gd", "learner.penalty": "l1"},
        {"learner.name": "sgd", "learner.start": "random"},
        {"learner.name": "solve"},
        RIDGE,
        RIDGE | {"learner.free_bias": True, "model.basis": "legendre"},
        RIDGE | {"learner.penalty": "l1"},
        {"learner.at_most": 2},
    ],
    ids=str,
)
def test_each_fit_in_a_batch_is_the_workbenchs_own(changes):
    setup = setup_with(changes)
    candidates, points = Candidates(setup, [0, 1, 3], [0, 0.01, 2]), setup.data.points
    other = np.sign(points.x[:, 0])  # easier labels, so that the run beside ours ends at another step
    fits = Fits(
        candidates, Sample(candidates.sample(points).z.repeat(2, axis=0), np.stack([other, points.y])), Lockstep(0)
    )
    shares = list(fits.grow())
    assert shares == sorted(shares) and fits.made.all()
    for i, j in np.ndindex(candidates.shape):
        run = Run(candidates.setup_of(i, j)).finish()
        assert fits.w[i][1, j] == pytest.approx(run.g(run.last), abs=1e-7)


def test_a_learner_without_lambda_has_one_column():
    candidates = Candidates(setup_with({}), [1, 2], [0.1, 1])
    assert (candidates.shape, candidates.name(1, 0)) == ((2, 1), "Q = 2")


def test_too_much_work_is_refused_with_its_limit():
    with pytest.raises(Refusal, match=r"over the limit of 5e11\. Do less"):
        Candidates(setup_with({"learner.steps": 100_000}), [5, 6]).check_work(50_000, 10, "Do less.")
