"""Whatever the shipped lessons claim is run here, so that none can go stale."""

import pytest

from lfd_desktop.files import lessons
from lfd_desktop.model import named
from lfd_desktop.model.lessons import claims, scenes
from lfd_desktop.model.settings.schema import put

COURSE = lessons.course()
STEPS = {f"{name}/{i}": (lesson, step) for name, lesson in COURSE.items() for i, step in enumerate(lesson.steps, 1)}


def assert_true_of(experiment, conditions, *texts):
    numbers = named.computed(experiment)
    for condition in conditions:
        assert claims.holds(condition, numbers), (condition, {n: numbers.get(n) for n in claims.names_in(condition)})
    for name in claims.quoted_in(" ".join(texts)):
        assert numbers.get(name) is not None, name
    return numbers


def test_there_are_fifteen_lessons():
    assert len(COURSE) == 15


def test_the_right_answer_has_no_fixed_place():
    first = [step.question.answers[0].right for _, step in STEPS.values() if step.question]
    assert 0.3 < sum(first) / len(first) < 0.7


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_is_sound_and_has_a_question_and_a_challenge(name):
    lesson = COURSE[name]
    lessons.check(lesson)
    assert 4 <= len(lesson.steps) <= 7
    assert len({step.title for step in lesson.steps}) == len(lesson.steps)
    assert any(step.question for step in lesson.steps)
    assert any(step.challenge for step in lesson.steps)


@pytest.mark.parametrize("name", STEPS)
def test_a_step_says_what_is_true(name):
    lesson, step = STEPS[name]
    scene = lessons.scene_of(lesson, step)
    numbers = assert_true_of(scene, step.checks, step.text)
    if question := step.question:
        revealed = put(scenes.staged(scene, question.reveal), {"step": None} if question.play else {})
        assert question.checks
        assert_true_of(revealed, question.checks, *(answer.why for answer in question.answers))
    if challenge := step.challenge:
        assert challenge.hint
        assert not all(claims.holds(condition, numbers) for condition in challenge.goal)
        solved = scenes.staged(scene, challenge.solution)
        assert scenes.keeps_to_the_rules(step, scene, solved)
        assert_true_of(solved, challenge.goal)
