import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from lfd_desktop.files import documents, lessons
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import theme
from lfd_desktop.ui.lessons import progress
from lfd_desktop.ui.workbench.glossary import GLOSSARY
from tests.ui.hands import LEFT, click, press, settle, type_into

SMALL = 'title = "Mine"\n[[steps]]\ntitle = "One"\n[[steps]]\ntitle = "Two"\n'


@pytest.mark.parametrize("name", lessons.course())
def test_every_step_opens_and_fits_a_projector(window, name):
    theme.apply(window, "light", 1.25, 1.4)
    window.lessons.start_named(name)
    for index, step in enumerate(window.guide.lesson.steps):
        window.guide.go(index)
        QApplication.processEvents()
        assert window.lessons.card.isVisible()
        assert step.title.split()[0] in window.lessons.card.title.text()
        assert (window.grab().width(), window.height()) == (1280, 720)


def test_a_lesson_gives_unsaved_work_back(window, qtbot, home):
    click(window.workbench.canvas, 0.3, 0.4)
    window.player.jump(5)
    mine = window.document.experiment
    window.lessons.start_named("pocket")
    window.document.set({"data.noise": 0.3})
    qtbot.waitUntil(lambda: bool(list(home.glob("unsaved/*.lfd"))))
    assert documents.load(next(home.glob("unsaved/*.lfd"))) == mine
    window.commands["lesson_close"].trigger()
    assert window.document.experiment == mine
    assert window.document.modified
    assert window.document.work.past


def test_a_clicker_works_from_any_control_and_stops_at_the_ends(window, qtbot):
    qtbot.waitUntil(window.isActiveWindow)
    window.lessons.start_named("problem")
    slider = window.workbench.findChild(QWidget, "data.n").track
    slider.setFocus()
    press(window, Qt.Key.Key_PageUp)
    assert (window.guide.index, window.document.experiment.data.n) == (0, 20)
    assert not window.commands["lesson_previous"].isEnabled()
    press(window, *[Qt.Key.Key_PageDown] * 9)
    assert window.guide.index == 4
    assert not window.commands["lesson_next"].isEnabled()


def test_a_step_shows_its_own_controls_and_resets(window):
    window.lessons.start_named("pocket")
    noise, n = (window.workbench.findChild(QWidget, path) for path in ("data.noise", "data.n"))
    assert (noise.isVisible(), n.isVisible()) == (True, False)
    type_into(noise.field, "30")
    assert "30%" in window.lessons.card.text.text()
    window.commands["lesson_free"].trigger()
    assert n.isVisible()
    window.commands["lesson_reset"].trigger()
    assert (window.document.experiment.data.noise, n.isVisible()) == (0.1, False)


def test_a_question_reveals_and_a_challenge_is_judged_live(window):
    window.lessons.start_named("problem/3")
    card = window.lessons.card
    assert not (card.why.isVisible() or window.document.experiment.view.target)
    QTest.mouseClick(card.answers[0], LEFT)
    assert card.why.isVisible()
    assert window.document.experiment.view.target
    window.guide.go(4)
    window.document.set({"data.n": 400, "data.seed": 1})
    settle(window)
    assert "Reset" in card.verdict.text()
    assert progress.done(window.guide.lesson) == [False, False, True, False, False]
    window.document.set({"data.seed": 7})
    settle(window)
    assert "Solved" in card.verdict.text()
    assert progress.done(window.guide.lesson)[4]
    window.commands["lesson_forget"].trigger()
    assert not any(progress.done(window.guide.lesson))


def test_every_explanation_links_to_a_lesson():
    for card in GLOSSARY.values():
        for _, link in card.values():
            name, _, step = link.partition("/")
            assert int(step or 1) <= len(lessons.course()[name].steps)


def test_a_teacher_saves_scenes_that_a_student_opens(window, tmp_path):
    editor, scenes = window.lessons.editor, []
    for title in ("First", "Second"):
        scenes.append(window.document.experiment)
        window.commands["lesson_add"].trigger()
        QTest.keyClicks(editor.title, title)
        editor.text.setPlainText("<img src='a.png'> [go](action:quit) {n_train}")
        click(window.workbench.canvas, 0.3, 0.4)
    editor.move_step(-1)
    editor.save_to(tmp_path / "mine.toml")
    window.open(tmp_path / "mine.toml")
    assert [step.title for step in window.guide.lesson.steps] == ["Second", "First"]
    assert window.document.experiment == scenes[1]
    window.commands["lesson_next"].trigger()
    assert window.document.experiment == scenes[0]
    shown = window.lessons.card.text.text()
    assert ("<img" in shown, "<a " in shown, "60" in shown) == (False, False, True)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("txet = 'a'", "Step 2.*txet"),
        ("text = '{e_inn}'", "Step 2: text: There is no figure"),
        ("text = 3", "Step 2, text"),
        ("settings.model.order = 40", "Step 2: settings: Order Q"),
        ("settings.data.file = 'a.csv'", "Step 2: settings: There is no setting"),
        ("settings.points = [[1, 2]]", "Step 2: settings: Each of the points"),
        ("controls = ['order']", "Step 2: controls"),
        ("checks = ['open(1) > 0']", "Step 2: checks"),
        ("formulas = ['\\frac{']", "Step 2: formulas"),
        ("scene = '{}'", "Step 2: scene"),
        ("challenge = { task = 'a', goal = ['e_in'] }", "Step 2: challenge.goal"),
        ("= 3", "line 6"),
    ],
)
def test_a_mistake_is_named_by_step_and_field(tmp_path, mistake, words):
    (tmp_path / "a.toml").write_text(SMALL + mistake)
    with pytest.raises(Refusal, match=words):
        lessons.load(tmp_path / "a.toml")


def test_presenting_enlarges_and_escape_leaves(window):
    if window.screen().size().width() < 1280:
        pytest.skip("the screen has no room for larger type")
    before = window.workbench.side.width()
    window.commands["present"].trigger()
    assert window.isFullScreen()
    assert window.workbench.side.width() > before
    press(window, Qt.Key.Key_Escape)
    assert not window.isFullScreen()
    assert window.workbench.side.width() == before
