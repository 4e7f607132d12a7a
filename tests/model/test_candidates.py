import numpy as np
import pytest

from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.work import finish
from lfd_desktop.model.edits import change
from lfd_desktop.model.runs.candidates import Candidates
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment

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
    sample, cells, shares = Sample(np.stack([points.x] * 2), np.stack([other, points.y])), [], []
    for part, work in candidates.fits(sample, Streams(0, alike=True)):
        for j, g in enumerate(finish(work, shares.append).g[1::2].each(), part.columns.start):
            cells.append((part.i, j))
            assert g.numbers() == pytest.approx(Run(candidates.setup_of(part.i, j)).finish().g().numbers(), abs=1e-7)
    assert cells == candidates.cells
    assert shares == sorted(shares)


def test_a_learner_without_lambda_has_one_column():
    candidates = Candidates(setup_with({}), [1, 2], [0.1, 1])
    assert (candidates.shape, candidates.name(1, 0)) == ((2, 1), "Q = 2")
