import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lfd_desktop.core.theory.growth import SETS
from lfd_desktop.files import documents
from lfd_desktop.model.edits import SETTINGS, change
from lfd_desktop.model.labs.catalogue import study_type
from lfd_desktop.model.labs.growth import gestures, places
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal


def lab(**settings):
    return change(Experiment(), {"page": "growth"} | {f"growth.{name}": value for name, value in settings.items()})


def numbers(experiment):
    return study_type(experiment)(experiment).finish().numbers()


def test_every_set_is_offered():
    assert SETTINGS["growth.hypotheses"].choices.keys() == SETS.keys()


def test_it_opens_on_fourteen_of_sixteen():
    found = numbers(lab())
    assert [found[name] for name in ("n", "count", "labelings", "m_h", "sauer")] == [4, 14, 16, 14, 15]
    assert [found[name] for name in ("d_vc", "break_point", "shattered", "chosen_possible")] == [3, 4, 0, 1]


def test_a_lesson_can_tell_a_real_answer_from_two_points_on_one_spot():
    crossed, stacked = (numbers(lab(points=p, labeling=5)) for p in ("0,0 1,0 1,1 0,1", "0,0 0,0 1,1 0,1"))
    assert (crossed["chosen_possible"], crossed["distinct"], crossed["conflict"]) == (0, 4, 4)
    assert (stacked["chosen_possible"], stacked["distinct"], stacked["conflict"]) == (0, 3, 2)


def test_decimals_are_collinear_exactly():
    assert (0.2 - 0.1) * (0.9 - 0.3) != (0.3 - 0.1) * (0.6 - 0.3)
    found = numbers(lab(points="0.1,0.3 0.2,0.6 0.3,0.9 4,-2"))
    assert (found["count"], found["most_in_line"], found["short_of_m_h"]) == (12, 3, 2)


@pytest.mark.parametrize("name", SETS)
def test_best_reaches_the_growth_function_and_adding_finds_free_places(name):
    experiment = lab(hypotheses=name, points="")
    assert numbers(experiment)["count"] == 1
    for n in range(1, places.MOST + 1):
        experiment = gestures.add(experiment)
        assert numbers(experiment)["distinct"] == n
        experiment = gestures.arrange(experiment, gestures.at_best)
        assert numbers(experiment)["short_of_m_h"] == 0
    with pytest.raises(Refusal, match="limit of 10"):
        gestures.add(experiment)


@pytest.mark.parametrize("n", range(1, places.MOST + 1))
def test_circle_and_line_are_exact(n):
    experiment = lab(points="0,0 " * n)
    circle = gestures.lying(gestures.arrange(experiment, gestures.on_circle))
    assert len(set(circle)) == n
    assert {x1**2 + x2**2 for x1, x2 in circle} == {500**2}
    found = numbers(gestures.arrange(experiment, gestures.in_line))
    assert (found["most_in_line"], found["count"]) == (n, 2 * n)


def test_removing_a_point_keeps_the_other_labels():
    after = gestures.remove(lab(points="0,0 1,1 2,0 3,3", labeling=0b1010), 2)
    assert (after.growth.points, after.growth.labeling) == ("0,0 1,1 3,3", 0b110)


def test_moving_along_a_ray_keeps_the_height_for_the_plane():
    assert gestures.move(lab(hypotheses="rays", points="1,4"), 0, (300, -100)).growth.points == "3,4"


@given(st.lists(st.tuples(st.integers(-600, 600), st.integers(-600, 600)), max_size=10))
def test_points_come_back_from_their_text(points):
    assert places.read(places.written(points)) == points


def test_points_may_be_typed_loosely():
    assert places.read("(1, −2.5); (.25, +3.000)") == [(100, -250), (25, 300)]


@pytest.mark.parametrize(
    "typed", ["1", "1,7", "a,b", "1,0.123", "nan,1", "1e1,0", "-,1", ".,1", "1,1 " * 11, "9" * 5000]
)
def test_bad_points_are_refused_as_typed_and_from_a_file(typed):
    with pytest.raises(Refusal) as refused:
        lab(points=typed)
    assert refused.value.path == "growth.points"
    saved = b"".join(documents.encode(lab(points="1,2")))
    with pytest.raises(Refusal):
        documents.decode(saved.replace(b'"1,2"', f'"{typed}"'.encode()))


def test_the_vc_bound_for_lines():
    found = numbers(lab(view="bound", n=1000))
    assert found["vc_epsilon"] == pytest.approx(math.sqrt(8 / 1000 * math.log(4 * (2000**2 - 2000 + 2) / 0.05)))
    assert 10 ** found["log10_chance"] == pytest.approx(4 * (2000**2 - 2000 + 2) * math.exp(-(0.1**2) * 1000 / 8))
    assert found["sauer_n_needed"] == 28_341
    widths = [numbers(lab(view="bound", n=found["n_needed"] - less))["vc_epsilon"] for less in (0, 1)]
    assert widths[0] <= 0.1 < widths[1]
    assert numbers(change(lab(view="bound"), {"bounds.epsilon": 1}))["sauer_n_needed"] == 160


@pytest.mark.parametrize(("name", "widths"), [("lines", [2.338, 1.216, 0.451]), ("quadratic", [2.809, 1.537, 0.589])])
def test_half_widths_with_sauers_sum(name, widths):
    found = [numbers(lab(view="bound", hypotheses=name, n=n))["sauer_epsilon"] for n in (20, 100, 1000)]
    assert found == pytest.approx(widths, abs=5e-4)


def test_the_sample_size_for_ten_weights():
    assert numbers(change(lab(view="bound", hypotheses="cubic"), {"bounds.epsilon": 0.05}))["sauer_n_needed"] == 400_700


def test_convex_sets_never_get_a_guarantee():
    found = numbers(lab(view="bound", hypotheses="convex", n=10**9))
    assert found["vc_epsilon"] == pytest.approx(math.sqrt(16 * math.log(2)))
    assert found["n_needed"] is found["d_vc"] is None
