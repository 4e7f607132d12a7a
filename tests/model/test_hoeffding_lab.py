import math

import numpy as np
import pytest

from lfd_desktop.model.edits import SETTINGS, change
from lfd_desktop.model.labs.catalogue import study_type
from lfd_desktop.model.labs.hoeffding.marbles import F
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal


def begun(view, bounds=(), **settings):
    changes = {f"hoeffding.{name}": value for name, value in (settings | {"view": view}).items()}
    experiment = change(Experiment(), {"page": "hoeffding"} | changes | {f"bounds.{k}": v for k, v in bounds})
    return study_type(experiment)(experiment)


def study(view, bounds=(), **settings):
    return begun(view, bounds, **settings).finish()


def near(chance, trials):
    """Within four standard errors."""
    return pytest.approx(chance, abs=4 * math.sqrt(chance * (1 - chance) / trials) + 1e-12)


def test_the_bin_of_the_course():
    found = study("bin", samples=200_000).numbers()
    assert (round(found["exact"], 4), round(found["hoeffding"], 4)) == (0.0315, 0.2707)
    assert found["measured"] == near(found["exact"], 200_000)
    assert found["mean_nu"] == near(0.4, 100 * 200_000)


def test_one_more_sample_keeps_the_others_and_is_the_one_shown():
    before, after = study("bin", samples=50_000), study("bin", samples=50_001)
    assert (after.tally - before.tally).tolist() == [k == after.latest for k in range(101)]
    assert after.marbles(1000).sum() == after.latest
    assert (study("bin", samples=50_000, draw=1).tally != before.tally).any()


@pytest.mark.parametrize("mu", [0, 1])
def test_a_bin_of_one_colour_is_never_bad(mu):
    found = study("sizes", mu=mu).numbers()
    assert (found["nu"], found["measured"], found["exact"]) == (mu, 0, 0)


def test_against_n_the_measured_follow_the_exact_under_the_bound():
    sizes = study("sizes")
    assert len(sizes.measured) > 10
    assert sizes.measured[100] == study("bin").numbers()["measured"]
    for n, measured in sizes.measured.items():
        assert measured == near(sizes.exact[n], 10_000)
    assert all(exact <= 2 * math.exp(-2 * 0.1**2 * n) for n, exact in sizes.exact.items())


@pytest.mark.parametrize(("angle", "offset"), [(70, 0.1), (-100, 0.5), (0, 0), (90, 1.5)])
def test_a_fixed_h_is_a_bin_whose_mu_is_the_area_of_disagreement(angle, offset):
    fixed = study("fixed", angle=angle, offset=offset, n=40)
    found, x = fixed.numbers(), np.random.default_rng(0).uniform(-1, 1, (1, 400_000, 2))
    assert (F(x) != np.sign(fixed.h.scores(x[0]))).mean() == near(found["e_out"], 400_000)
    assert found["measured"] == near(found["exact"], 10_000)
    assert found["e_in"] == (F(fixed.x[None]) != np.sign(fixed.h.scores(fixed.x))).mean()


def test_moving_h_keeps_the_points():
    assert (study("fixed", angle=10, samples=1).x == study("fixed", angle=50, samples=30).x).all()


def test_150_coins_five_flips():
    found = study("coins").numbers()
    assert round(found["perfect_exact"], 6) == 0.991454
    assert found["first_exact"] == pytest.approx(2 / 32)
    assert found["any_exact"] == pytest.approx(1 - (30 / 32) ** 150)
    for name in ("first", "random", "best", "any", "perfect"):
        assert found[f"{name}_measured"] == near(found[f"{name}_exact"], 10_000)
    assert found["random_measured"] < found["hoeffding"] < found["best_measured"] < 1 < found["union"]


def test_a_thousand_coins_ten_flips():
    found = study("coins", coins=1000, flips=10, best="fewest").numbers()
    assert round(found["mean_nu_min_exact"], 7) == 0.0376444
    assert found["mean_nu_best"] == found["mean_nu_min"] == pytest.approx(0.0376444, abs=0.002)
    assert found["mean_nu_random"] == near(0.5, 100_000)


def test_with_enough_flips_the_union_bound_bites_and_holds():
    flips = study("coins", games=1).numbers()["flips_for_one"]
    before, after = (study("coins", flips=n).numbers() for n in (flips - 1, flips))
    assert after["best_measured"] <= after["any_measured"] < after["union"] < 1 < before["union"]


def test_the_perfect_coin_is_fair_when_flipped_again():
    coins = study("coins", games=1, again=1000)
    found = coins.numbers()
    assert found["best_nu"] == found["mean_nu_best"] == 1
    assert found["again_nu"] == near(0.5, 5000)
    assert (study("coins", games=1, again=2).again == coins.again[:2]).all()


def test_more_lines_lower_e_in_and_widen_the_gap_under_the_union_bound():
    lines = study("lines")
    gaps, found = (lines.e_out - lines.e_in).mean(axis=0), lines.numbers()
    assert (np.diff(lines.e_in, axis=1) <= 0).all()
    assert gaps[0] == pytest.approx(0, abs=0.012)
    assert (np.diff(gaps[lines.sizes.searchsorted([1, 10, 100, 1000])]) > 0.01).all()
    assert all(lines.wide_gap(i) < lines.bound(m) for i, m in enumerate(lines.sizes))
    assert found["union_broken"] < 0.05 < found["hoeffding_broken"]


def test_the_line_shown_is_the_best_and_has_its_errors():
    lines = study("lines", lines=37, runs=3)
    shown, x = lines.first, np.random.default_rng(0).uniform(-1, 1, (400_000, 2))
    e_in = [(np.sign(w[0] + shown.x @ w[1:]) != shown.y).mean() for w in shown.lines[:37]]
    assert (shown.best[lines.column], lines.e_in[0, lines.column]) == (np.argmin(e_in), min(e_in))
    g = shown.lines[np.argmin(e_in)]
    differs = (np.sign(g[0] + x @ g[1:]) != F(x[None])).mean()
    assert lines.e_out[0, lines.column] == pytest.approx(0.65 * differs + 0.35 * (1 - differs), abs=0.002)


@pytest.mark.parametrize(("m", "n"), [(1, 840), (10, 1301), (100, 1761)])
def test_sample_sizes_for_the_union_bound(m, n):
    assert study("lines", [("epsilon", 0.05), ("delta", 0.03)], lines=m, runs=1).numbers()["n_needed"] == n


@pytest.mark.parametrize("view", SETTINGS["hoeffding.view"].choices)
def test_figures_are_defined_before_and_after_at_the_smallest_settings(view):
    smallest = dict.fromkeys(("n", "samples", "coins", "flips", "games", "lines", "points", "runs"), 1)
    for epsilon in (1e-4, 1):
        made = begun(view, [("epsilon", epsilon)], **smallest)
        for found in (made.numbers(), made.finish().numbers()):
            assert all(value is None or math.isfinite(value) for value in found.values())


@pytest.mark.parametrize(
    ("view", "settings"),
    [
        ("fixed", {"n": 100_000, "samples": 1_000_000}),
        ("coins", {"coins": 10_000, "flips": 1000, "games": 100_000}),
        ("lines", {"points": 100_000, "runs": 1000}),
    ],
)
def test_too_much_work_is_refused_at_once(view, settings):
    with pytest.raises(Refusal, match="over the limit"):
        begun(view, **settings)
