"""What was saved in a released format must always open. Never save these fixtures again: add new ones."""

from pathlib import Path

import pytest

from lfd_desktop.files import documents, lessons
from lfd_desktop.model.report import report

HERE = Path(__file__).parent


def test_an_experiment_in_format_1_reopens_to_the_same_run():
    experiment = documents.load(HERE / "format_1.lfd")
    data, values = experiment.data, report(experiment).values
    assert (len(data.points), len(data.test), len(experiment.pins), data.target) == (13, 4, 1, "boundary")
    assert values["step"] == 4
    assert values["weights"] == pytest.approx(
        [0.64984142, -0.19251536, 0.102874697, 0.3712713, -0.124113703, 0.296818743]
    )


def test_a_lesson_in_format_1_reopens_to_the_same_scenes():
    lesson = lessons.load(HERE / "format_1.toml")
    first, second = (lessons.scene_of(lesson, step) for step in lesson.steps)
    assert (first.page, first.data.target, first.model.order) == ("repeat", "xor", 2)
    assert second == documents.load(HERE / "format_1.lfd")
