import numpy as np
import pytest
from sklearn.svm import SVC

from lfd_desktop.core.theory.dichotomies import labels_of
from lfd_desktop.core.theory.growth import SETS
from lfd_desktop.core.theory.thick_lines import ThickLines


@pytest.mark.parametrize("seed", range(4))
def test_a_labeling_is_possible_up_to_its_hard_margin(seed):
    points = np.random.default_rng(seed).integers(-600, 601, (5, 2))
    thin = SETS["lines"].dichotomies(points, 650).possible
    assert (ThickLines(0, points, 650).possible == thin).all()
    for labeling in np.flatnonzero(thin)[1:-1]:
        svm = SVC(kernel="linear", C=1e7, tol=1e-6).fit(points / 100, labels_of(labeling, 5))
        margin = 100 / np.linalg.norm(svm.coef_)
        assert ThickLines(int(0.99 * margin), points, 650).possible[labeling]
        assert not ThickLines(int(1.01 * margin) + 1, points, 650).possible[labeling]


def test_a_gap_of_exactly_the_thickness_is_enough_and_one_class_always_fits():
    points = np.array([[0, 0], [300, 400]])
    assert [ThickLines(rho, points, 650).possible.sum() for rho in (250, 251)] == [4, 2]
    assert [ThickLines(600, points[[0] * n], 650).possible.sum() for n in range(4)] == [1, 2, 2, 2]
