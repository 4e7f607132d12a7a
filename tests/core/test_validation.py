import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold

from lfd_desktop.core.data.folds import Folds, select


@given(st.integers(2, 40), st.integers(2, 40), st.integers(1, 9))
def test_folds_in_order_are_scikit_learns(n, v, most):
    v = min(v, n)
    batches = Folds.equal(np.arange(n), v).batches(np.arange(v), most)
    ours = [(train.tolist(), held.tolist()) for _, *rows in batches for train, held in zip(*rows, strict=True)]
    assert ours == [(train.tolist(), held.tolist()) for train, held in KFold(v).split(range(n))]


def test_shuffled_folds_train_in_row_order_on_all_other_rows():
    folds = Folds.equal(np.random.default_rng(0).permutation(11), 3)
    for numbers, trains, _ in folds.batches(np.arange(3), 2):
        for v, train in zip(numbers, trains, strict=True):
            assert train.tolist() == sorted(set(range(11)) - set(folds.held(v)))


def test_a_tie_goes_to_the_lower_order_then_the_larger_lambda():
    assert select(np.array([[0.5, 0.5, 0.5], [0.1, 0.1, 0.2], [0.1, 0.1, 0.1]])) == (1, 1)


def test_rounding_breaks_no_tie():
    assert select(np.array([[0.1 + 0.2], [0.3]])) == (0, 0)


def test_each_run_has_its_own_winner_even_among_infinite_errors():
    i, j = select(np.array([[[np.inf, np.inf], [np.inf, np.inf]], [[np.inf, 3], [2, 4]]]))
    assert (i.tolist(), j.tolist()) == ([0, 1], [1, 0])
