import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from lfd_desktop.core.geometry.outlines import boundary, half_planes
from lfd_desktop.core.theory.dichotomies import conflict, counts_of_first, labels_of
from lfd_desktop.core.theory.growth import RECTANGLES_SEARCHED_TO, SETS, cover

FEATURES = {
    "lines": lambda a, b: [1, a, b],
    "circles": lambda a, b: [1, a * a + b * b],
    "ellipses": lambda a, b: [1, a * a, b * b],
    "quadratic": lambda a, b: [1, a, b, a * a, a * b, b * b],
    "cubic": lambda a, b: [1, a, b, a * a, a * b, b * b, a**3, a * a * b, a * b * b, b**3],
}
ON_A_CIRCLE = [(0, 5), (3, 4), (5, 0), (4, -3), (-3, -4), (-4, 3), (4, 3), (0, -5), (-5, 0), (-3, 4)]
# So few places make collinear, concyclic and coincident points the rule.
crowded = st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1, max_size=6)


def dichotomies(name, points, edge=7):
    return SETS[name].dichotomies(np.array(points, dtype=np.int64).reshape(-1, 2), edge)


def inside(outline, x):
    """By counting the sides that a ray to the right crosses."""
    (x0, y0), (x1, y1) = outline[:-1].T[:, :, None], outline[1:].T[:, :, None]
    with np.errstate(all="ignore"):
        return (((y0 > x[:, 1]) != (y1 > x[:, 1])) & (x0 + (x[:, 1] - y0) / (y1 - y0) * (x1 - x0) > x[:, 0])).sum(0) % 2


def by_other_means(name, points, plus):
    x = np.array(points)
    if name in FEATURES:
        margins = np.where(plus, 1, -1)[:, None] * np.array([FEATURES[name](*point) for point in points])
        return linprog(0 * margins[0], -margins, -np.ones(len(x)), bounds=(None, None)).status == 0
    if name == "convex":
        hull = np.r_[x[plus].T, np.ones((1, plus.sum()))]
        return not plus.any() or all(linprog(hull[-1], A_eq=hull, b_eq=[*p, 1]).status == 2 for p in x[~plus])
    cuts = np.arange(-2.5, 3)
    spans = [(low, 9) for low in cuts] if name == "rays" else list(product(cuts, cuts))
    across, up = ([(low < x[:, i]) & (x[:, i] < high) for low, high in spans] for i in range(2))
    boxes = np.array(across)[:, None] & (np.array(up) if name == "rectangles" else True)
    return (boxes == plus).all(axis=-1).any()


@pytest.mark.parametrize(
    ("name", "points", "count"),
    [
        ("lines", [(-3, -1), (0, 0), (6, 2)], 6),
        ("lines", [(-3, -1), (0, 0), (6, 2), (1, 4)], 12),
        ("lines", [(-3, -1), (0, 0), (6, 2), (3, 1)], 8),
        ("lines", [(0, 0), (0, 0), (1, 2)], 4),
        ("lines", [(0, 0), (0, 5), (5, 0), (1, 1)], 14),
        ("quadratic", ON_A_CIRCLE[:6], 62),
        ("quadratic", [(x, 2 * x) for x in range(-3, 3)], cover(6, 3)),
        ("cubic", ON_A_CIRCLE, 2 * sum(math.comb(9, i) for i in range(7))),
        ("cubic", list(product((-1, 0, 1), repeat=2)), 510),  # eight of these nine decide the last
        ("circles", ON_A_CIRCLE, 2),
        ("convex", ON_A_CIRCLE, 1024),
        ("convex", [(x, x) for x in range(5)], 16),
        ("rectangles", [(0, 3), (3, 0), (0, -3), (-3, 0)], 16),
        ("rectangles", [(1, 1), (1, -1), (-1, 1), (-1, -1)], 10),
    ],
)
def test_degenerate_sets(name, points, count):
    assert dichotomies(name, points).possible.sum() == count


def test_the_least_nudge_counts():
    assert dichotomies("lines", [(-600, -599), (0, 0), (599, 598)], 700).possible.sum() == 8
    nudged = 100 * np.array(ON_A_CIRCLE[:6]) + np.eye(6, 2, dtype=int) * [1, 0]
    assert dichotomies("quadratic", nudged, 700).possible.sum() == 64


@pytest.mark.parametrize("name", SETS)
@settings(max_examples=12)
@given(crowded)
def test_each_labeling_agrees_with_a_linear_program_or_brute_force(name, points):
    every = labels_of(np.arange(2 ** len(points)), len(points))
    assert dichotomies(name, points).possible.tolist() == [by_other_means(name, points, plus) for plus in every]


@pytest.mark.parametrize("name", FEATURES)
@pytest.mark.parametrize("seed", range(3))
def test_random_sets_meet_covers_formula(name, seed):
    points, d = np.random.default_rng(seed).integers(-600, 601, (10, 2)), len(FEATURES[name](0, 0))
    expected = [1] + [2 * sum(math.comb(n - 1, i) for i in range(d)) for n in range(1, 11)]
    assert counts_of_first(dichotomies(name, points, 700).possible) == expected
    assert [SETS[name].m_h(n) for n in range(11)] == expected


def awkward_sets():
    rng = np.random.default_rng(1)
    yield rng.integers(-600, 601, (9, 2))
    yield 100 * np.array(ON_A_CIRCLE[:8]) + rng.integers(-1, 2, (8, 2))
    yield np.array([(x, x) for x in range(-600, 601, 150)]) - np.eye(9, 2, -4, int)
    yield rng.integers(-3, 4, (8, 2)) + 590
    yield 600 * rng.integers(-1, 2, (7, 2))
    yield np.array([[0, 0]])


@pytest.mark.parametrize("name", SETS)
def test_every_region_drawn_holds_exactly_the_plus_points(name):
    for points in awkward_sets():
        found = dichotomies(name, points, 700)
        labelings = np.flatnonzero(found.possible)
        for plus, outline in zip(labels_of(labelings, len(points)), found.regions(labelings, 20), strict=True):
            assert not (np.abs(outline) > 1 + 1e-12).any()
            assert inside(outline, points / 700).tolist() == plus.tolist()


@pytest.mark.parametrize("name", FEATURES)
def test_every_witness_produces_its_labeling_in_fractions(name):
    for points in awkward_sets():
        found = dichotomies(name, points, 700)
        labelings = np.flatnonzero(found.possible)[::3]
        z = np.array([FEATURES[name](Fraction(a, 700), Fraction(b, 700)) for a, b in points.tolist()], dtype=object)
        assert (np.where(labels_of(labelings, len(points)), 1, -1) * (found.witnesses(labelings) @ z.T) > 0).all()


def test_regions_of_convex_sets_are_convex():
    found = dichotomies("convex", next(awkward_sets()), 700)
    for outline in found.regions(np.flatnonzero(found.possible)[1:], 20):
        (a, b), (c, d) = np.diff(outline[:-2], axis=0).T, np.diff(outline[1:-1], axis=0).T
        assert (a * d - b * c > -1e-9).all()


def test_growth_functions():
    assert [SETS["lines"].m_h(n) for n in range(1, 8)] == [2, 4, 8, 14, 22, 32, 44]
    for n in range(1, 11):
        assert dichotomies("rays", [(x, 0) for x in range(n)], 20).possible.sum() == SETS["rays"].m_h(n) == n + 1
        in_turn = dichotomies("intervals", [(x, 0) for x in range(n)], 20)
        assert in_turn.possible.sum() == SETS["intervals"].m_h(n) == math.comb(n + 1, 2) + 1
        assert SETS["convex"].m_h(n) == 2**n


@pytest.mark.parametrize("name", SETS)
def test_d_vc_is_the_last_n_shattered_and_sauer_bounds_the_rest(name):
    hypotheses = SETS[name]
    for n in range(1, 30):
        if (m_h := hypotheses.m_h(n)) is not None:
            assert (m_h == 2**n) == (n <= (hypotheses.d_vc or n))
            assert m_h <= hypotheses.sauer(n)
        assert hypotheses.log_growth(n) == pytest.approx(math.log(m_h or hypotheses.sauer(n)))


def test_no_arrangement_gives_rectangles_more():
    """Ties only lose dichotomies, so it is enough to try every order in x₂ of points that are in order in x₁.

    A labeling is its bounding box: its leftmost and rightmost points, and perhaps one between them below and above.
    """
    heights, most = np.zeros((0, 1), dtype=np.int8), []
    for n in range(1, RECTANGLES_SEARCHED_TO + 1):
        heights = np.concatenate([np.insert(heights, i, n, axis=0) for i in range(n)], axis=1)
        counts = np.full(heights.shape[1], 1 + n, dtype=np.int16)
        for i, j in combinations(range(n), 2):
            below = (heights[i + 1 : j] < np.minimum(heights[i], heights[j])).sum(axis=0, dtype=np.int8)
            above = (heights[i + 1 : j] > np.maximum(heights[i], heights[j])).sum(axis=0, dtype=np.int8)
            counts += (1 + below) * (1 + above)
        most.append(counts.max())
        some = heights.shape[1] // 3
        assert dichotomies("rectangles", list(enumerate(heights[:, some])), 20).possible.sum() == counts[some]
    assert most == [SETS["rectangles"].m_h(n) for n in range(1, len(most) + 1)]
    assert most[3:5] == [16, 28]


def test_a_conflict_is_a_least_set_of_points():
    square_and_one = dichotomies("lines", [(0, 0), (2, 0), (2, 2), (0, 2), (6, 5)]).possible
    assert conflict(square_and_one, 0b10101).tolist() == [True, True, True, True, False]


def test_half_planes_have_their_area_and_one_side_that_is_no_edge():
    outlines = half_planes(np.array([[0, 1, 1], [-0.5, 1, 0], [1, 0, 0], [-1, 0, 0], [-1.5, 1, 1.0]]))
    x, y = np.nan_to_num(outlines[:, :-1]).T
    assert (x[:-1] * y[1:] - x[1:] * y[:-1]).sum(axis=0) / 2 == pytest.approx([2, 1, 4, 0, 0.125])
    rows = boundary(outlines[1])
    line = np.where(rows[:, None] < 0, np.nan, outlines[1][rows])
    assert np.nansum(np.hypot(*np.diff(line, axis=0).T)) == pytest.approx(2)
