"""Ways in which work was once lost, or the window crashed or froze."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox

from lfd_desktop.cli import main
from lfd_desktop.files import documents, formulas, lessons
from lfd_desktop.files.opening import Request
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.window import MainWindow
from tests.ui.hands import click, settle
from tests.ui.labs import push

TABLE = "a,b,y\n0.1,0.2,1\n0.4,0.9,-1\n0.7,0.3,1\n"


@pytest.fixture(autouse=True)
def questions(monkeypatch):
    asked = []
    monkeypatch.setattr(
        QMessageBox, "question", lambda *words: asked.append(words[2]) or QMessageBox.StandardButton.Yes
    )
    return asked


@pytest.fixture
def another(qtbot):
    def another():
        qtbot.addWidget(window := MainWindow())
        window.show()
        return window

    return another


def choosing(monkeypatch, path):
    proposed = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a, **_: proposed.append(a[2]) or (str(path), ""))
    return proposed


def kept(home):
    return [documents.load(path) for path in home.glob("unsaved/*.lfd")]


@pytest.mark.parametrize("name", ["mine.csv", "mine", "link.csv", "test.csv"])
def test_exporting_never_replaces_a_source(window, tmp_path, monkeypatch, name):
    for source in ("mine.csv", "test.csv"):
        (tmp_path / source).write_text(TABLE)
    (tmp_path / "link.csv").symlink_to("mine.csv")
    window.open(tmp_path / "mine.csv")
    window.files.open_test(tmp_path / "test.csv")
    proposed = choosing(monkeypatch, tmp_path / name)
    window.commands["export_points"].trigger()
    settle(window)
    assert proposed[0].endswith("mine-points") and "read from" in window.status.text.text()
    assert (tmp_path / "mine.csv").read_text() == (tmp_path / "test.csv").read_text() == TABLE


def test_replacing_another_file_names_it(window, tmp_path, monkeypatch, questions):
    (tmp_path / "old.csv").write_text("a")
    choosing(monkeypatch, tmp_path / "old")
    window.commands["export_points"].trigger()
    settle(window)
    assert "old.csv" in questions[0] and len((tmp_path / "old.csv").read_text().splitlines()) == 81


def test_a_file_that_another_window_saved_is_not_replaced_unasked(window, another, tmp_path):
    window.files.save_to(tmp_path / "a.lfd")
    (other := another()).open(tmp_path / "a.lfd")
    for each, n in ((window, 11), (window, 12), (other, 22)):
        each.document.set({"data.n": n})
        each.commands["save"].trigger()
    assert documents.load(tmp_path / "a.lfd").data.n == 12 and other.document.modified
    push(other.status, "Replace it")
    assert documents.load(tmp_path / "a.lfd").data.n == 22


def test_points_placed_before_an_answer_outlive_the_lesson(window, home, questions):
    window.lessons.start_named("regression/5")
    click(window.workbench.canvas, 0.3, 0.4)
    window.guide.answer(0)
    mine = window.document.experiment
    window.commands["lesson_close"].trigger()
    assert kept(home) == [mine] and not questions
    assert "step 5" in window.recovery.banner.text.text()
    push(window.recovery.banner, "Restore it")
    assert window.document.experiment == mine


def test_a_pin_made_while_wandering_off_outlives_the_lesson(window, home):
    window.lessons.start_named("pocket")
    window.commands["lesson_free"].trigger()
    window.document.set({"model.order": 3})
    for command in ("pin", "lesson_free", "lesson_close"):
        window.commands[command].trigger()
    assert [len(each.pins) for each in kept(home)] == [1]


@pytest.mark.parametrize("name", lessons.course())
def test_following_a_lesson_leaves_no_work_behind(window, home, name):
    window.lessons.start_named(name)
    for index, step in enumerate(window.guide.lesson.steps):
        window.guide.go(index)
        window.guide.answer(0) if step.question else window.guide.show_solution()
    window.commands["lesson_close"].trigger()
    assert not kept(home)


def test_every_steps_work_is_on_disk_and_a_reset_can_be_undone(window, qtbot, home):
    window.document.set({"data.n": 33})
    window.lessons.start_named("perceptron/5")
    click(window.workbench.canvas, 0.3, 0.4)
    mine = window.document.experiment
    window.commands["lesson_reset"].trigger()
    window.commands["undo"].trigger()
    assert window.document.experiment.data == mine.data
    window.guide.go(0)
    click(window.workbench.canvas, 0.1, 0.4)
    window.guide.go(1)
    qtbot.waitUntil(lambda: len(kept(home)) == 3)
    assert {33, 5} <= {len(each.data.points) for each in kept(home)}


def test_work_from_before_a_reset_outlives_the_lesson(window, home):
    window.lessons.start_named("perceptron/5")
    click(window.workbench.canvas, 0.3, 0.4)
    mine = window.document.experiment
    for command in ("lesson_reset", "lesson_close"):
        window.commands[command].trigger()
    assert [each.data for each in kept(home)] == [mine.data]


def test_a_reopened_experiment_still_protects_its_sources(window, tmp_path, monkeypatch):
    for source in ("mine.csv", "test.csv"):
        (tmp_path / source).write_text(TABLE)
    (tmp_path / "link.png").symlink_to("mine.csv")
    saved = str(tmp_path / "a.lfd")
    main(["report", str(tmp_path / "mine.csv"), "--test", str(tmp_path / "test.csv"), "--save", saved])
    assert main(["export", saved, str(tmp_path / "link.png")]) == 2
    window.open(saved)
    choosing(monkeypatch, tmp_path / "test.csv")
    window.commands["export_trace"].trigger()
    settle(window)
    assert (tmp_path / "mine.csv").read_text() == (tmp_path / "test.csv").read_text() == TABLE


def test_reading_a_table_another_way_keeps_its_test_set(window, tmp_path, monkeypatch):
    for source in ("mine.csv", "test.csv"):
        (tmp_path / source).write_text(TABLE)
    window.open(tmp_path / "mine.csv")
    window.files.open_test(tmp_path / "test.csv")
    monkeypatch.setattr(window.files, "may_discard", lambda: True)
    window.files.reread()
    push(window.findChild(QDialog), "Open")
    assert not window.document.modified and window.document.experiment.data.test


def test_two_editors_keep_two_drafts(window, another):
    windows = [window, another()]
    for steps, each in enumerate(windows, 1):
        for _ in range(steps):
            each.commands["lesson_add"].trigger()
    for each in windows:
        each.close()
    editor, found = another().lessons.editor, set()
    editor.show()
    for _ in windows:
        found.add(len(editor.lesson.steps))
        push(editor, "Open another draft")
    assert found == {1, 2}


def test_a_draft_with_a_typo_is_named_and_left_alone(window, home):
    home.mkdir(parents=True, exist_ok=True)
    (home / "draft.toml").write_text(typed := 'title = "Mine"\n[[steps]]\ntitel = "One"\n')
    assert "titel" in window.lessons.editor.message.text()
    window.commands["lesson_add"].trigger()
    window.close()
    assert (home / "draft.toml").read_text() == typed and (home / "draft-2.toml").exists()


def test_a_recovery_write_that_failed_is_tried_again_at_close(window, qtbot, home, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", full)
        window.document.set({"data.n": 11})
        qtbot.waitUntil(lambda: "No recovery copy" in window.status.text.text())
    window.close()
    assert [each.data.n for each in kept(home)] == [11]


def test_two_exports_at_once_both_arrive(window, tmp_path, monkeypatch):
    window.document.set({"learner.steps": 5})
    window.exports.save_gif(tmp_path / "a.gif")
    choosing(monkeypatch, tmp_path / "a.csv")
    window.commands["export_points"].trigger()
    settle(window)
    assert (tmp_path / "a.gif").exists() and (tmp_path / "a.csv").exists()


def test_a_large_file_does_not_replace_one_opened_after_it(window, tmp_path):
    for name in ("large.csv", "small.csv"):
        (tmp_path / name).write_text(TABLE)
    window.files.open(Request(tmp_path / "large.csv"), at_once=10)
    window.open(tmp_path / "small.csv")
    settle(window)
    assert window.document.experiment.data.source == "small.csv"


def test_undo_counts_every_array_against_its_cap(window, monkeypatch):
    monkeypatch.setattr("lfd_desktop.ui.document.HISTORY_BYTES", 200_000)
    window.document.set({"data.target": "sine", "data.n": 1000})
    for row in range(30):
        window.document.edit(lambda e, row=row: gestures.edit(e, np.array([row]), y=np.zeros(1)))
    arrays = {id(a): a.nbytes for each in window.document.work.past for a in each.experiment.data.points.arrays}
    assert 150_000 < sum(arrays.values()) < 202_000


@pytest.mark.parametrize("shell", [r"\left(1+\frac{1}{%s}\right)", r"\sqrt{1+%s}", r"\begin{cases}a&%s\end{cases}"])
def test_a_deeply_nested_formula_is_refused(shell):
    def nested(depth):
        return shell % nested(depth - 1) if depth else "x"

    assert formulas.svg_of(nested(3))
    with pytest.raises(Refusal, match="limit is 8"):
        formulas.svg_of(nested(10 if "sqrt" in shell else 7))


TURKISH = """
import locale
from PySide6.QtWidgets import QApplication
from lfd_desktop.model.labs.catalogue import STUDIES
from lfd_desktop.ui.window import MainWindow
app = QApplication([])
assert locale.setlocale(locale.LC_CTYPE).startswith("tr_TR")
window = MainWindow()
window.show()
for lab, views in STUDIES.items():
    for view in views:
        window.document.set({"page": lab, lab + ".view": view})
window.document.set({"page": "workbench", "view.beside": "z"})
for command in ("lesson_edit", "export_picture", "shortcuts"):
    window.commands[command].trigger()
window.close()
"""


@pytest.mark.skipif(not os.path.exists("/usr/share/i18n/locales/tr_TR"), reason="needs glibc's locale sources")  # noqa: PTH110
def test_everything_opens_in_a_turkish_locale(home, tmp_path):
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", tmp_path / "tr_TR.UTF-8"], check=True)
    environment = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "tr_TR.UTF-8"}
    done = subprocess.run([sys.executable, "-c", TURKISH], env=environment, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
