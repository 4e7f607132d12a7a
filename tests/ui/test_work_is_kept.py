"""Opening, saving, recovery and export, through the window."""

import os
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from lfd_desktop.files import documents
from lfd_desktop.ui import faults
from lfd_desktop.ui.tasks import Task
from lfd_desktop.ui.window import MainWindow
from tests.ui.hands import LEFT, click, settle

TABLE = "a,b,y\n0.1,0.2,yes\n0.4,0.9,no\n0.7,0.3,yes\n"
KILLED = """
import os, signal
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from lfd_desktop.ui.window import MainWindow
app = QApplication([])
window = MainWindow()
window.document.set({"data.n": 123})
while not list(window.recovery.folder.glob("*.lfd")):
    QTest.qWait(20)
os.kill(os.getpid(), signal.SIGKILL)
"""


def answer(monkeypatch, button):
    asked = []
    monkeypatch.setattr(QMessageBox, "question", lambda *words: asked.append(words) or button)
    return asked


def another(qtbot):
    window = MainWindow()
    qtbot.addWidget(window)
    window.show()
    return window


def test_a_saved_experiment_reopens_at_its_playhead(window, qtbot, tmp_path):
    click(window.workbench.canvas, 0.33, 0.44)
    window.player.jump(9)
    assert window.isWindowModified()
    assert window.files.save_to(tmp_path / "a.lfd")
    assert not window.isWindowModified()
    other = another(qtbot)
    other.open(tmp_path / "a.lfd")
    assert other.player.t == 9
    assert other.player.measured.g.numbers().tolist() == window.player.measured.g.numbers().tolist()


def test_a_failed_import_leaves_the_work(window, tmp_path):
    before = window.document.experiment
    (tmp_path / "a.csv").write_text(TABLE + "1,2\n")
    window.open(tmp_path / "a.csv")
    assert window.document.experiment is before
    assert "line 5" in window.status.text.text()


def test_paste_and_drop(window, tmp_path, monkeypatch):
    QApplication.clipboard().setText(TABLE.replace(",", "\t"))
    window.commands["paste"].trigger()
    assert window.document.experiment.data.points.y.tolist() == [1, -1, 1]
    (tmp_path / "a.csv").write_text(TABLE + "0,0,no\n")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "a.csv")])
    drop = QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    for button, points in ((QMessageBox.StandardButton.Cancel, 3), (QMessageBox.StandardButton.Discard, 4)):
        asked = answer(monkeypatch, button)
        window.dropEvent(drop)
        assert (len(asked), len(window.document.experiment.data.points)) == (1, points)


def test_an_ambiguous_table_gets_a_preview(window, tmp_path):
    (tmp_path / "a.csv").write_text(TABLE + "0.5,0.5,maybe\n0.2,0.1,no\n0.6,0.1,no\n")
    window.open(tmp_path / "a.csv")
    dialog = window.findChild(QDialog, "import_dialog")
    assert not dialog.open_button.isEnabled()
    dialog.choose("positive", "maybe")
    QTest.mouseClick(dialog.open_button, LEFT)
    assert window.document.experiment.data.points.y.tolist() == [-1, -1, -1, 1, -1, -1]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the child would use the real preferences")
def test_a_killed_window_loses_nothing(home, qtbot):
    done = subprocess.run([sys.executable, "-c", KILLED], env=os.environ, timeout=100)
    assert done.returncode == -9
    window = another(qtbot)
    assert window.recovery.banner.isVisible()
    QTest.mouseClick(window.recovery.banner.buttons[0], LEFT)
    assert window.document.experiment.data.n == 123
    assert window.isWindowModified()


def test_recovered_work_remembers_its_file(window, qtbot, tmp_path):
    window.files.save_to(tmp_path / "mine.lfd")
    window.document.set({"data.n": 11})
    window.close()
    other = another(qtbot)
    assert "mine.lfd" in other.recovery.banner.text.text()
    QTest.mouseClick(other.recovery.banner.buttons[0], LEFT)
    assert (other.document.path.name, other.document.experiment.data.n) == ("mine.lfd", 11)


def test_two_windows_keep_their_own_recovery(window, qtbot, home):
    other = another(qtbot)
    window.document.set({"data.n": 11})
    other.document.set({"data.n": 22})
    qtbot.waitUntil(lambda: len(list(home.glob("unsaved/*.lfd"))) == 2)
    assert {documents.load(path).data.n for path in home.glob("unsaved/*.lfd")} == {11, 22}
    assert not another(qtbot).recovery.banner.isVisible()


def test_a_fault_is_logged_and_save_still_works(window, home, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr("logging.root.handlers", [])
    monkeypatch.setattr("logging.captureWarnings", lambda _: None)
    faults.log_to_file(window.report_fault)
    window.commands["play"].trigger()
    with monkeypatch.context() as broken:
        for place in ("widgets.marks.Dots.paint", "workbench.tools.Tools._press"):
            broken.setattr(f"lfd_desktop.ui.{place}", lambda *_, place=place, **__: {}[place])
        click(window.workbench.canvas, 0.3, 0.4)
        window.grab()
    assert all(place in (home / "faults.log").read_text() for place in ("Dots.paint", "Tools._press"))
    assert not window.player.playing
    assert window.files.save_to(tmp_path / "a.lfd")


def test_copying_a_plot_leaves_the_view_alone(window):
    settle(window)
    before = window.workbench.canvas.extent
    window.commands["copy_picture"].trigger()
    settle(window)
    assert QApplication.clipboard().image().size() == window.workbench.canvas.size() * 2
    assert window.workbench.canvas.extent[:6] == pytest.approx(before[:6])


def test_a_gif_can_be_made_or_cancelled(window, tmp_path):
    window.document.set({"learner.steps": 12})
    window.exports.save_gif(tmp_path / "no.gif")
    QTest.mouseClick(window.findChild(Task).buttons[0], LEFT)
    window.exports.save_gif(tmp_path / "yes.gif")
    settle(window)
    assert not (tmp_path / "no.gif").exists()
    with Image.open(tmp_path / "yes.gif") as gif:
        assert gif.n_frames == 13
