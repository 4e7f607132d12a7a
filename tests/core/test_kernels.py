"""Support vector machines, kernel ridge and RBF networks, against scikit-learn and the textbook's forms."""

import tracemalloc
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.cluster import KMeans
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from lfd_desktop import fit
from lfd_desktop.core import textbook
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning import kernel_ridge
from lfd_desktop.core.learning.learner import CONVERGED, INFEASIBLE, Frame
from lfd_desktop.core.learning.losses import HINGE, SQUARED, Objective
from lfd_desktop.core.learning.rbf import RbfLearning, lloyd
from lfd_desktop.core.learning.separability import separable
from lfd_desktop.core.learning.svm import SupportVectorMachine, objectives
from lfd_desktop.core.learning.training import Training
from lfd_desktop.core.learning.updates import Recipe
from lfd_desktop.core.models.kernels import Expansion, Gaussian, PolynomialKernel, WrittenOut
from lfd_desktop.core.work import finish

AS_THEY_ARE = (0.0, 0.0), (1.0, 1.0)
LINE = Polynomial.full(1, 2)
CUBIC = PolynomialKernel(*AS_THEY_ARE, 0.7, 3, 2.0)
POLY = {"kernel": "poly", "gamma": 0.7, "degree": 3, "coef0": 2.0}
SPACES = {
    "lines": (WrittenOut(LINE, np.ones(3)), {"kernel": "linear"}),
    "written out": (WrittenOut(*CUBIC.written_out()), POLY),
    "polynomial": (CUBIC, POLY),
    "wide": (Gaussian(*AS_THEY_ARE, 1.0), {"kernel": "rbf", "gamma": 1.0}),
    "narrow": (Gaussian(*AS_THEY_ARE, 30.0), {"kernel": "rbf", "gamma": 30.0}),
}
seeds, spaces = st.integers(0, 10**6), st.sampled_from(list(SPACES))


def points(seed, n, share=0.5, noise=0.3):
    """`share` of them are +1, and at least one."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (n, 2))
    s = x @ rng.normal(size=2) + noise * rng.normal(size=n)
    return x, np.where(s >= np.sort(s)[-max(int(share * n), 1)], 1.0, -1.0)


def watched(algorithm, x, y):
    frames = []
    steps = algorithm.steps(Sample(x[None], y[None]), Streams(0))
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            return frames, end.value
        frames += [step] * isinstance(step, Frame)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("cost", [1e-4, 1e-2, 1, 100, 1e4, 1e6])
@given(seeds, spaces, st.sampled_from([0.5, 0.2, 0.03]), st.sampled_from([0, 0.3]))
def test_scores_agree_with_libsvm(cost, seed, name, share, noise):
    """The duality gap proves ours the optimum. libsvm keeps K in single precision, and may not get there at all."""
    (space, options), (x, y) = SPACES[name], points(seed, 60, share, noise)
    frames, fit = watched(SupportVectorMachine(space, cost), x, y)
    scores, last = fit.g.scores(x)[0], frames[-1]
    primal, dual = objectives(last, y, False)
    assert fit.stopped[0] == CONVERGED and scores == pytest.approx(last.scores, abs=1e-5)
    assert primal == pytest.approx(dual, rel=1e-4)
    assert last.alpha.min() >= 0 and last.alpha.max() <= cost and abs(last.alpha @ y) <= 1e-6 * last.alpha.sum()
    peer = SVC(C=cost, tol=1e-8, max_iter=200_000, **options).fit(x, y)
    if peer.fit_status_ == 0:
        rounding = 1e-4 + 2e-6 * np.abs(peer.dual_coef_).sum()
        assert scores == pytest.approx(peer.decision_function(x), abs=rounding, rel=min(rounding, 0.01))


@pytest.mark.parametrize("name", SPACES)
def test_the_watched_steps_are_the_textbooks(name):
    (space, _), (x, y) = SPACES[name], points(3, 25)
    k = x @ x.T if name == "lines" else CUBIC(x, x) if name == "written out" else space(x, x)
    frames, _ = watched(SupportVectorMachine(space, 2.0), x, y)
    # Just after a free step its two points tie, and rounding picks between them. So the steps are compared singly.
    assert frames[1].alpha == pytest.approx(next(textbook.smo(k, y, 2.0)))
    assert k @ (y * list(textbook.smo(k, y, 2.0))[-1]) == pytest.approx(k @ (y * frames[-1].alpha), abs=0.01)
    for frame, after in pairwise(frames[:-1]):
        i, j, curvature, wanted, delta = frame.move
        e = y - frame.g.scores(x)[0]
        assert (curvature, wanted) == pytest.approx((k[i, i] + k[j, j] - 2 * k[i, j], (e[i] - e[j]) / curvature))
        assert y * (after.alpha - frame.alpha) == pytest.approx(delta * (np.eye(25)[i] - np.eye(25)[j]))
    primal, dual = np.transpose([objectives(frame, y, False) for frame in frames])
    assert (np.diff(dual) > -1e-9).all() and primal.min() >= dual.max() - 1e-6


@given(seeds, st.integers(3, 40), st.sampled_from([1e-4, 1, 1e4]), st.sampled_from([0, 0.2]))
def test_a_hard_margin_exists_just_where_a_line_separates(seed, n, scale, noise):
    x, y = points(seed, n, noise=noise)
    frames, fit = watched(SupportVectorMachine(SPACES["lines"][0], np.inf), scale * x, y)
    if separable(LINE(x), y, 10):
        assert fit.stopped[0] == CONVERGED and (y * fit.g.scores(scale * x)).min() == pytest.approx(1)
        assert frames[-1].alpha.sum() == pytest.approx(frames[-1].w_squared, rel=1e-5)
    else:
        assert fit.stopped[0] == INFEASIBLE and len(frames) == 1 and fit.g.is_blank


@pytest.mark.parametrize("name", SPACES)
@pytest.mark.parametrize("n", [10, 900])
def test_one_spot_with_both_labels_has_no_hard_margin(name, n):
    x, y = points(0, n, noise=0)
    _, fit = watched(SupportVectorMachine(SPACES[name][0], np.inf), np.r_[x, x[1:2]], np.r_[y, -y[1]])
    assert fit.stopped[0] == INFEASIBLE and fit.g.is_blank


@pytest.mark.parametrize("name", SPACES)
def test_only_support_vectors_matter_and_they_bound_leave_one_out(name):
    machine, (x, y) = SupportVectorMachine(SPACES[name][0], 10.0), points(5, 30)
    frames, fit = watched(machine, x, y)
    used, others = frames[-1].alpha > 0, np.array([np.delete(np.arange(30), n) for n in range(30)])
    assert watched(machine, x[used], y[used])[1].g.scores(x) == pytest.approx(fit.g.scores(x), abs=1e-4)
    without = finish(machine.fit(Sample(x[None], y[None]).take(others), Streams(0))).g
    assert not (y * without.scores(x).diagonal() <= 0)[~used].any()


def test_where_w_is_0_few_of_the_majority_are_support_vectors():
    x, y = points(0, 600, 0.05, noise=100)
    frames, fit = watched(SupportVectorMachine(SPACES["lines"][0], 0.01), x, y)
    assert fit.g.numbers() == pytest.approx([-1, 0, 0]) and 60 <= np.count_nonzero(frames[-1].alpha) <= 63
    assert (frames[-1].alpha * y) @ LINE(x) == pytest.approx(0, abs=1e-6)


def test_memory_stays_far_below_the_kernel_matrix():
    x, y = points(0, 20_000)
    tracemalloc.start()
    _, fit = watched(SupportVectorMachine(SPACES["wide"][0], 1.0), x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.stopped[0] == CONVERGED and peak < 8 * 20_000**2 / 15


@pytest.mark.parametrize("inputs", [2, 9])
def test_a_sum_of_bumps_is_the_same_however_it_is_found(inputs):
    rng = np.random.default_rng(0)
    x, beta, kernel = (
        rng.normal(size=(700, inputs)),
        rng.normal(size=700),
        Gaussian((1.0,) * inputs, (2.0,) * inputs, 3),
    )
    g, at = Expansion.single(kernel, x, beta, 0.5), x[:300]
    assert g.scores(at)[0] == pytest.approx(np.exp(-0.75 * ((at[:, None] - x) ** 2).sum(axis=-1)) @ beta + 0.5)
    if inputs == 2:
        crossings = np.dstack(np.meshgrid(x[:7, 0], x[:5, 1])).reshape(-1, 2)
        assert g.on_grid(x[:7, 0], x[:5, 1]).ravel() == pytest.approx(g.scores(crossings)[0])


@pytest.mark.parametrize("gamma", [1e-6, 0.3, 1, 4, 20, 90, 1e4])
@pytest.mark.parametrize("b", [0, 0.5])
def test_a_fine_grid_has_the_scores_of_its_crossings(gamma, b):
    x, y = points(0, 300)
    g = Expansion.single(Gaussian(*AS_THEY_ARE, gamma), x, y, b)
    x1, x2 = np.linspace(-1.2, 1.3, 401), np.linspace(-1, 0.4, 300) ** 3
    scores = g.scores(np.dstack(np.meshgrid(x1[::8], x2[::7])).reshape(-1, 2))[0]
    assert g.on_grid(x1, x2)[::7, ::8].ravel() == pytest.approx(scores, abs=1e-11)


@given(seeds, st.sampled_from(list(SPACES)[1:]), st.sampled_from([1e-6, 1e-3, 1, 1e3]), st.booleans())
def test_kernel_ridge_agrees_with_scikit_learn(seed, name, lam, is_regression):
    (space, options), (x, y), at = SPACES[name], points(seed, 40), points(seed + 1, 20)[0]
    y = np.sin(3 * x[:, 0]) + y / 10 if is_regression else y
    g = watched(kernel_ridge.KernelRidgeRegression(space, lam), x, y)[1].g
    assert g.scores(at)[0] == pytest.approx(KernelRidge(alpha=lam, **options).fit(x, y).predict(at), abs=1e-5, rel=1e-5)


@pytest.mark.parametrize("gamma", [1.0, 300.0])
def test_kernel_ridge_on_many_points_needs_no_whole_matrix(gamma, monkeypatch):
    monkeypatch.setattr(kernel_ridge, "DIRECT_UP_TO", 100)
    kernel, (x, y) = Gaussian(*AS_THEY_ARE, gamma), points(0, 800)
    _, fit = watched(kernel_ridge.KernelRidgeRegression(kernel, 0.1), x, y)
    k = kernel(x, x)
    assert fit.stopped[0] == CONVERGED
    assert fit.g.scores(x)[0] == pytest.approx(k @ textbook.kernel_ridge(k, y, 0.1), abs=1e-4)


@given(seeds, st.integers(1, 8))
def test_an_rbf_network_is_lloyds_algorithm_then_least_squares(seed, k):
    x, y = points(seed, 50)
    frames, fit = watched(RbfLearning(Gaussian(*AS_THEY_ARE, 2.0), k, Recipe("solve", Objective(SQUARED))), x, y)
    first, *rest = frames[0].clusterings
    assert all((x == centre).all(axis=1).any() for centre in first.centres) and len(frames) == fit.steps[0] + 1
    assert np.array([each.centres for each in rest]) == pytest.approx(np.array(list(textbook.lloyd(x, first.centres))))
    peer = KMeans(k, init=first.centres, n_init=1, tol=0).fit(x)
    assert rest[-1].error == pytest.approx(peer.inertia_ / 50)
    z = textbook.bumps(x, peer.cluster_centers_, 2.0)
    assert fit.g.scores(x)[0] == pytest.approx(z @ np.linalg.lstsq(z, y)[0], abs=1e-6)


def test_lloyd_starts_again_when_a_cluster_empties():
    asked = []
    starts = [[0, 1, 9], [0, 2, 9]]  # from the first, the middle centre loses its points to both sides
    x = np.array([[0.0], [1], [10], [11], [11.1], [11.2], [11.3], [-0.1], [-0.2], [20]])

    def draw(attempt):
        asked.append(attempt)
        return np.where(np.isin(np.arange(10), starts[attempt]), 0, 1)

    steps = finish(lloyd(Gaussian((0.0,), (1.0,), 1), x, 3, draw))
    assert asked == [0, 1] and all(step.sizes.all() for step in steps)


@pytest.mark.parametrize(("name", "plain"), [("gd", textbook.gradient_descent), ("sgd", textbook.sgd)])
def test_descent_on_the_hinge_is_the_textbooks(name, plain):
    x, y = points(0, 20)
    frames, _ = watched(Training(LINE, Recipe(name, Objective(HINGE, 0.5), 50, "cyclic", 0.13)), x, y)
    expected = list(islice(plain(LINE(x), y, textbook.hinge_gradient, 0.13, 0.5), 50))
    assert np.array([frame.g.numbers() for frame in frames[1:]]) == pytest.approx(np.array(expected))


@given(seeds, st.sampled_from([0, 0.1, 3]))
def test_solving_the_hinge_gives_the_svm_or_a_linear_programs_optimum(seed, lam):
    x, y = points(seed, 30)
    sample, a = Sample(x[None], y[None]).through(LINE), y[:, None] * LINE(x)
    l1, l2 = Objective(HINGE, lam, l1=True), Objective(HINGE, lam + 0.1, free_bias=True)
    sparse, decayed = (watched(Training(LINE, Recipe("solve", each)), x, y)[1].g.w for each in (l1, l2))
    least = linprog(np.r_[[lam] * 6, np.ones(30)], -np.c_[a, -a, np.eye(30)], -np.ones(30)).fun
    assert l1.e_aug(sample, sparse)[0] == pytest.approx(least / 30, abs=1e-4)
    peer = SVC(C=1 / (2 * l2.lam), kernel="linear", tol=1e-9).fit(x, y)
    assert decayed[0, 1:] == pytest.approx(peer.coef_[0], abs=1e-4)


def test_a_hard_margin_on_a_random_line_has_about_three_support_vectors():
    values = fit(target="line", n=100, cost="inf", repeat=200).values
    assert values["support_vectors"] == pytest.approx(3.0, abs=0.1) and values["support_vectors_se"] > 0
