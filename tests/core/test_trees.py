"""Stumps, AdaBoost and trees against their plain forms and scikit-learn, and the exact geometry of their scores."""

from itertools import islice, product

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lfd_desktop.core import textbook
from lfd_desktop.core.data import targets
from lfd_desktop.core.data.e_out import accuracy, e_out
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.geometry.boxes import borders
from lfd_desktop.core.learning.boosting import BestStump, Boosting, errors_by_threshold, point_weights
from lfd_desktop.core.learning.growing import BestSplit, Growing
from lfd_desktop.core.learning.learner import CONVERGED, Frame
from lfd_desktop.core.learning.voting import Bagging
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.stump_votes import vote_from
from lfd_desktop.core.models.trees import LEAF, stump, tree_from
from lfd_desktop.core.work import finish

SEEDS = range(12)


def points(seed, is_regression=False, n=40, ties=None):
    """Odd seeds lie on a coarse grid, where values and errors tie. The others are exact in scikit-learn's float32."""
    rng, d = np.random.default_rng(seed), 1 + seed % 3
    grain = 3 if (seed % 2 if ties is None else ties) else 2**16
    x = np.round(rng.uniform(-1, 1, (n, d)) * grain) / 2 ** np.floor(np.log2(grain))
    y = np.sin(3 * x).sum(axis=1) + rng.normal(0, 0.6, n)
    return x, y if is_regression else np.where(y > 0, 1.0, -1.0), rng.uniform(-1, 1, (200, d))


def fit(algorithm, x, y):
    return finish(algorithm.fit(Sample(x[None], y[None]), Streams(0)))


def frames(algorithm, x, y):
    return [step for step in algorithm.steps(Sample(x[None], y[None]), Streams(0)) if isinstance(step, Frame)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stump_is_the_plain_one(seed):
    x, y, fresh = points(seed)
    g, plain = fit(BestStump(), x, y).g, textbook.decision_stump(x, y, np.ones(len(y)))
    assert g.scores(fresh)[0].tolist() == list(map(plain, fresh))
    least = min(errors_by_threshold(x_i, y, False)[1].min() for x_i in x.T)
    assert least == pytest.approx((g.scores(x) != y).mean())


@pytest.mark.parametrize("seed", SEEDS)
def test_adaboost_is_the_plain_one(seed):
    x, y, fresh = points(seed, n=24)
    plain, made = list(islice(textbook.adaboost(x, y), 12)), frames(Boosting(12), x, y)
    assert len(made) == len(plain) + 1
    alphas, says = np.array([alpha for alpha, _ in plain]), np.array([list(map(g, [*fresh, *x])) for _, g in plain])
    for t, frame in enumerate(made[1:], 1):
        total = alphas[:t] @ says[:t]
        assert frame.g.scores(fresh)[0] == pytest.approx(total[:200] / alphas[:t].sum(), abs=1e-8)
        u = np.exp(-y * total[200:]) / len(y)
        assert point_weights(frame.g, Sample(x[None], y[None])) == pytest.approx(u / u.sum())
        assert frame.u_sum == pytest.approx(u.sum() if frame.epsilon else 0)
        assert (y * frame.g.scores(x) <= 0).mean() <= frame.u_sum


@pytest.mark.parametrize(("seed", "is_regression", "depth"), list(product(SEEDS, (False, True), (None, 2))))
def test_the_tree_is_the_plain_one(seed, is_regression, depth):
    x, y, fresh = points(seed, is_regression)
    plain = np.array(list(map(textbook.decision_tree(x, y, depth or np.inf), fresh)))
    scores = fit(Growing(depth, is_regression), x, y).g.scores(fresh)[0]
    assert scores == pytest.approx(plain if is_regression else np.where(plain > 0, 1, -1))


@pytest.mark.parametrize(("is_regression", "depth"), list(product((False, True), (1, 3, None))))
def test_trees_agree_with_scikit_learn_where_no_tie_decides(is_regression, depth):
    kind, compared = DecisionTreeRegressor if is_regression else DecisionTreeClassifier, 0
    for seed in range(24):
        x, y, fresh = points(seed, is_regression, n=120, ties=False)
        g = fit(Growing(depth, is_regression), x, y).g
        at = x if depth is None and x.shape[1] > 1 else fresh  # two inputs can part a few points equally well
        theirs = [kind(max_depth=depth, random_state=state).fit(x, y).predict(at) for state in range(6)]
        if np.ptp(theirs, axis=0).max() < 1e-9:
            compared += 1
            assert g.scores(at)[0] == pytest.approx(theirs[0])
    assert compared >= 12


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stump_of_a_regression_agrees_with_scikit_learn(seed):
    x, y, fresh = points(seed, True, ties=False)
    g = fit(BestSplit(), x, y).g
    assert g.scores(fresh)[0] == pytest.approx(DecisionTreeRegressor(max_depth=1).fit(x, y).predict(fresh))
    least = min(errors_by_threshold(x_i, y, True)[1].min() for x_i in x.T)
    assert least == pytest.approx(((g.scores(x) - y) ** 2).mean())


class FewestMistakes(DecisionTreeClassifier):
    """The course's stump, for scikit-learn to boost. Its own minimises Gini, and so often picks another θ."""

    def fit(self, x, y, sample_weight):
        self.classes_, self.n_classes_, self.g = np.array([-1, 1]), 2, textbook.decision_stump(x, y, sample_weight)
        return self

    def predict(self, x):
        return np.array(list(map(self.g, x)))


@pytest.mark.parametrize("seed", range(3))
def test_adaboost_agrees_with_scikit_learn(seed):
    x, y, fresh = points(seed, ties=False)
    theirs, ours = AdaBoostClassifier(FewestMistakes(), n_estimators=25).fit(x, y), frames(Boosting(25), x, y)[1:]
    assert [frame.epsilon for frame in ours] == pytest.approx(theirs.estimator_errors_)
    assert [2 * frame.alpha for frame in ours] == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(np.sign(ours[-1].g.scores(fresh)[0]), theirs.predict(fresh))


@pytest.mark.parametrize("algorithm", [BestStump(), Boosting(30), Growing(None, False), Growing(None, True)], ids=type)
def test_runs_that_end_at_different_times_do_not_disturb_each_other(algorithm):
    x = np.array([[[0, 0], [0, 1], [1, 0], [1, 1.0]]] * 3 + [[[0, 0]] * 4, [[0, 0], [1, 0], [2, 0], [3, 0]]])
    y = np.array([[1, -1, -1, 1], [1, 1, -1, -1], [1, 1, 1, 1], [1, -1, 1, 1], [1, -1, 1, -1.0]])
    together = finish(algorithm.fit(Sample(x, y), Streams(0)))
    for b, g in enumerate(together.g.each()):
        alone = fit(algorithm, x[b], y[b])
        assert np.array_equal(g.numbers(), alone.g.numbers())
        assert (together.steps[b], together.stopped[b]) == (alone.steps[0], alone.stopped[0])


def test_adaboost_stops_at_an_error_of_zero_or_one_half():
    x = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])
    for y, steps in (([1, -1, -1, 1.0], 0), ([1, 1, -1, -1.0], 1)):
        found = fit(Boosting(50), x, np.array(y))
        assert (found.steps[0], found.stopped[0]) == (steps, CONVERGED)
        assert np.array_equal(found.g.scores(x)[0], steps * np.array(y))


def test_a_long_boost_stays_finite_once_u_is_too_small_for_a_float():
    x = np.arange(6.0)[:, None]
    y = np.array([1, 1, -1, -1, 1, 1.0])
    last = frames(Boosting(5000), x, y)[-1]
    assert last.g.t == 5000 and last.u_sum < 1e-300
    assert (y * last.g.scores(x)).min() == pytest.approx(1 / 3, abs=0.01)


def test_neighbouring_floats_and_huge_values_are_parted():
    x = np.array([[1.0], [np.nextafter(1, 2)], [np.nextafter(np.nextafter(1, 2), 2)], [1e30]])
    y = np.array([1e30, -1e-30, 1e-30, 5])
    assert np.array_equal(fit(Growing(None, True), x, y).g.scores(x)[0], y)


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_a_tree_is_one_split_and_can_be_saved(seed):
    x, y, _ = points(seed, True, ties=False)
    sample, made = Sample(x[None], y[None]), [frame.g for frame in frames(Growing(None, True), x, y)]
    assert [len(np.unique(g.on(sample))) for g in made] == list(range(1, len(y) + 1))
    assert (np.diff([((g.on(sample) - y) ** 2).mean() for g in made]) < 0).all()
    for g in made:
        assert np.array_equal(tree_from(g.numbers(), x.shape[1]).scores(x), g.on(sample))
        assert g.depth == max(len(g.nodes.path(node)) - 1 for node in range(g.size))


@pytest.mark.parametrize(
    "numbers",
    [
        [],
        [0, 0, 1],
        [2, 0, 1, LEAF, 0, 1, LEAF, 0, 1],
        [0.5, 0, 1, LEAF, 0, 1, LEAF, 0, 1],
        [LEAF, 0, 1, 0, 0, 1, LEAF, 0, 1],
    ],
)
def test_numbers_that_are_no_tree_or_vote_are_turned_down(numbers):
    assert tree_from(np.array(numbers, dtype=float), 2) is None
    assert vote_from(np.array([1, *numbers[:1], 0, 2, 1.0]), 2) is None


def models(is_regression):
    tree = Growing(None, is_regression)
    own = [BestSplit()] if is_regression else [BestStump(), Boosting(20), Bagging(Boosting(8), 4, None, 4, False)]
    return [tree, Bagging(tree, 6, None, 4, is_regression), *own]


@pytest.mark.parametrize("algorithm", models(False))
def test_boxes_give_the_very_scores_even_on_a_threshold(algorithm):
    x, y, _ = points(1)
    g, ticks = fit(algorithm, x, y).g, np.arange(-16, 17) / 8
    scores = g.scores(np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2))
    assert np.array_equal(g.boxes.on_grid(ticks, ticks).ravel(), scores[0])


def test_borders_are_whole_straight_lines():
    kinds = np.array([[1, 1, -1], [1, 1, -1], [-1, -1, -1]])
    assert np.transpose(borders(np.arange(4), 10 * np.arange(4), kinds)).tolist() == [[0, 20, 2, 20], [2, 0, 2, 20]]


class Opaque(Hypotheses):
    """The same scores without their boxes, so that E_out falls back on quadrature."""

    has_jumps = True

    def __init__(self, g):
        self.g = g

    def scores(self, x):
        return self.g.scores(x)

    def numbers(self):
        return self.g.numbers()


@pytest.mark.parametrize(("task", "name"), [(task, name) for task, each in targets.TARGETS.items() for name in each])
def test_the_closed_form_of_e_out_agrees_with_quadrature(task, name):
    target = targets.TARGETS[task][name].make(Streams(3), 1, 4)
    (x,), (y,) = targets.draw(target, Streams(1), 1, 30, 0.1)
    for algorithm in models(task == "regress"):
        g = fit(algorithm, x, y).g
        assert (accuracy(target, g) == 0) == ((task, name) != ("classify", "polynomial"))
        within = 1e-4 if x.shape[1] == 1 else 0.002
        assert e_out(target, 0.1, g) == pytest.approx(e_out(target, 0.1, Opaque(g)), abs=within)


def test_known_values_of_e_out():
    def of(target, g, noise=0):
        return pytest.approx(e_out(target, noise, g)[0], abs=1e-13)

    assert of(targets.threshold(), stump(1, 0, 0.4, 1), 0.2) == 0.5 + 0.3 * (0.4 - 1)
    assert of(targets.circle(), stump(2, 0, -np.inf, -1)) == 0.6 * np.pi / 4
    assert of(targets.xor(), stump(2, 1, 0.3, 1)) == 0.5
    assert of(targets.sine(), stump(1, 0, 0, 1)) == 1.5 - 4 / np.pi
    assert of(targets.UniformTarget(stump(2, 0, 0.5, 1)), stump(2, 1, 0, 1)) == 0.5
    assert of(targets.UniformTarget(stump(1, 0, 0.5, 1), True, (-1,), (1,)), stump(1, 0, 0, 1)) == 1
