"""Seeded random actions on every page, by real events. A long run: `python -m tests.ui.monkey ACTIONS SEED`."""

import random
import re
import resource
import sys
import time
import traceback
import warnings
from collections import Counter

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QSlider, QTableView, QWidget

from lfd_desktop.files import documents, lessons
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.words import signed
from lfd_desktop.model.report import report
from lfd_desktop.model.settings.experiment import PAGES
from lfd_desktop.model.settings.schema import put
from lfd_desktop.ui.widgets.plot import Plot
from tests.ui.hands import LEFT, RIGHT, type_into

TYPED = ["0", "1", "2", "3", "7", "20", "0.5", "1e-9", "1e9", "-1", "", "nan", "50%", "x1^2, x2", "1/x1", "exp(99*x1)"]
KEYS = [Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Up]
KEYS += [Qt.Key.Key_Delete, Qt.Key.Key_Escape, Qt.Key.Key_Tab, *"12345678frpt0+-"]
COMMANDS = ["undo", "undo", "redo", "select_all", "use_as_target", "unpin", "clear_points", "copy_picture"]
TABLES = [
    "".join(f"{i * 7 % 11},{i * 5 % 13},{i * 3 % 7},{'ab'[i % 2]}\n" for i in range(40)),
    "".join(f"{1990 + i},{i * i % 37}.5\n" for i in range(30)),
    "".join(f"{i * 7 % 11}.1,{i * 5 % 13},{i * 1.37:.2f}\n" for i in range(30)),
    "".join(f"{i * 7 % 11}.5,{'ab'[i % 3 > 0]}\n" for i in range(20)),
    "".join(f"{i * 7 % 11}e5,{i * 5 % 13}e-4,{'ab'[i % 2]}\n" for i in range(25)),
]
NOT_A_NUMBER = re.compile(r"(?<![“\w])(nan|inf)\b")


class Monkey:
    def __init__(self, window, seed):
        self.window, self.document, self.rng = window, window.document, random.Random(seed)
        self.last = ""
        self.compared = Counter()  # with `report`, by page
        window.files.may_discard = lambda: window.guide.close() or True

    def act(self):
        moves = {self.use_a_control: 45, self.use_a_plot: 25, self.key: 14, self.command: 7, self.wait: 3}
        moves |= {self.turn_page: 4, self.other_data: 0.6, self.lesson: 0.8, self.look: 0.4}
        move = self.rng.choices(list(moves), list(moves.values()))[0]
        self.last = move.__name__
        move()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if popup := QApplication.activePopupWidget():
            popup.close()

    def visible(self, *kinds):
        found = [each for kind in kinds for each in self.window.centralWidget().findChildren(kind)]
        return [each for each in found if each.isVisible() and each.isEnabled()]

    def spot(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def stroke(self, widget, start, button=LEFT):
        QTest.mousePress(widget, button, pos=start)
        for _ in range(self.rng.choice([0, 0, 2])):
            QTest.mouseMove(widget, start := self.spot(widget))
        QTest.mouseRelease(widget, button, pos=start)

    def use_a_control(self):
        controls = self.visible(QAbstractButton, QSlider, QComboBox, QLineEdit, QTableView)
        titles = {*PAGES.values(), "Present", "Exit", "Change…", "Restore it"}
        each = self.rng.choice([c for c in controls if not (isinstance(c, QAbstractButton) and c.text() in titles)])
        self.last += f" {type(each).__name__} {each.accessibleName() or getattr(each, 'text', str)()}"
        if isinstance(each, QLineEdit):
            type_into(each, self.rng.choice(TYPED))
            self.window.setFocus()
        elif isinstance(each, QComboBox):
            for _ in range(self.rng.choice([1, 1, 2, 4])):
                QTest.keyClick(each, Qt.Key.Key_Down if self.rng.random() < 0.55 else Qt.Key.Key_Up)
        elif isinstance(each, QSlider):
            self.stroke(each, self.spot(each), Qt.MouseButton.MiddleButton)  # which jumps to the spot
        elif isinstance(each, QTableView):
            self.stroke(each.viewport(), self.spot(each.viewport()))
            if each.currentIndex().isValid():
                each.model().setData(each.currentIndex(), self.rng.choice(TYPED))
        else:
            QTest.mouseClick(each, LEFT, pos=QPoint(7, each.height() // 2))

    def use_a_plot(self):
        for plot in self.rng.sample(plots := self.visible(Plot), min(len(plots), 1)):
            self.last += f" {plot.accessibleName()}"
            view, kind = plot.viewport(), self.rng.random()
            if kind < 0.1:
                at, turn = QPointF(self.spot(view)), QPoint(0, self.rng.choice([-600, -120, 120, 600]))
                rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
                QApplication.sendEvent(view, QWheelEvent(at, at, QPoint(), turn, *rest))
            elif kind < 0.3:
                QTest.mouseMove(view, self.spot(view))
            else:
                self.stroke(view, self.spot(view), self.rng.choice([LEFT, LEFT, RIGHT]))

    def key(self):
        target = self.window.focusWidget() or self.window
        self.last += f" {(key := self.rng.choice(KEYS))}"
        QTest.keyClick(self.window if isinstance(target, QAbstractButton) else target, key)

    def command(self):
        self.last += f" {(name := self.rng.choice(COMMANDS))}"
        self.window.commands[name].trigger()

    def wait(self):
        QTest.qWait(30)

    def turn_page(self):
        self.window.commands[f"page_{self.rng.choice([*PAGES, 'workbench', 'workbench'])}"].trigger()

    def other_data(self):
        table = resolve(Request(pasted=self.rng.choice(TABLES))).experiment
        self.document.edit(lambda experiment: put(table, {"page": experiment.page}))

    def lesson(self):
        if self.window.guide.lesson:
            self.window.commands["lesson_close"].trigger()
        else:
            lesson = self.rng.choice(list(lessons.course().values()))
            self.window.guide.open(lesson, self.rng.randrange(len(lesson.steps)))

    def look(self):
        self.window.resize(self.rng.randint(1000, 1500), self.rng.randint(600, 900))
        if self.rng.random() < 0.3:
            self.window.appearance.set_theme(self.rng.choice(["light", "dark", "contrast"]))

    def check(self):
        """Nothing reads NaN, the document would reopen, and the side panel is what `report` says."""
        for label in self.visible(QLabel):
            assert not NOT_A_NUMBER.search(label.text()), label.text()
        window, player = self.window, self.window.player
        assert documents.decode(b"".join(documents.encode(self.document.experiment))) == self.document.experiment
        assert player.run.setup == self.document.experiment.setup
        experiment, run = self.document.experiment, player.run
        if window.page is window.workbench:
            measured = player.measured
            if not (run.finished and run.cost.seconds(1) < 0.1 and measured.e_out is not text.PENDING):
                return
            expected = report(put(experiment, {"view.cross": False})).values
            for name in ("e_in", "e_val", "e_out")[: 2 + experiment.view.target]:
                assert window.workbench.findChild(QWidget, name).text().replace("∞", "–") == text.error(
                    expected[name]
                ), name
            assert window.workbench.canvas.data == experiment.data
        elif window.guide.diagram or not self.finishes_quickly(window.page.view):
            return
        else:
            expected, view = report(experiment).values, window.page.view
            for name, value in view.results().items():
                if experiment.page == "hoeffding" or name != "hoeffding_epsilon":  # in JSON, only where it covers E_val
                    assert expected[name] == pytest.approx(value), name
            for name in ("e_in", "e_cv", "e_oob"):
                for tile in view.findChildren(QLabel, f"lab_{name}"):
                    if tile.isVisible() and name in view.results() and not experiment.validation.retrain:
                        assert tile.text() in (text.error(expected[name]), signed(expected[name])), name
        self.compared[experiment.page] += 1

    def finishes_quickly(self, view):
        """Whether a lab's study is made, and was quick enough for `report` to make again."""
        if view.study is None or not view.finished:
            return False
        deadline = time.process_time() + 0.15
        if any(time.process_time() > deadline for _ in type(view.study)(self.document.experiment).grow()):
            return False
        view.redraw()
        return True

    def undo_everything(self):
        self.window.commands["lesson_close"].trigger()
        self.document.blockSignals(True)
        while self.document.work.past:
            self.document.undo()
        self.document.blockSignals(False)
        self.document.update()
        assert not self.document.modified


def long_run(actions, seed):
    from lfd_desktop.ui.window import MainWindow

    warnings.simplefilter("error", RuntimeWarning)
    _app, faults, slow = QApplication([]), {}, []
    window = MainWindow()
    window.show()
    monkey = Monkey(window, seed)

    def note(kind, error, trace):
        place = str(traceback.extract_tb(trace)[-1:])
        if place not in faults:
            print(f"\naction {i}: {monkey.last} on {window.document.experiment.page}")
            traceback.print_exception(kind, error, trace, limit=-5, file=sys.stdout)
        faults[place] = faults.get(place, 0) + 1

    sys.excepthook = note
    for i in range(1, actions + 1):
        try:
            start = time.thread_time()
            monkey.act()
            run, page = window.player.run, window.document.experiment.page
            what = f"{monkey.last} on {page}, N = {run.train.n}, {run.family.label}"
            slow = sorted([*slow, (round(time.thread_time() - start, 2), i, what)])[-12:]
            if i % 10 == 0:
                monkey.check()
            if i % 250 == 0:
                monkey.undo_everything()
        except Exception:
            note(*sys.exc_info())
        if i % 5000 == 0:
            print(f"{i:,} actions, peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB", flush=True)
    window.close()
    print(f"{sum(faults.values())} faults; compared with report: {dict(monkey.compared)}. Slowest:", *slow, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(long_run(int(sys.argv[1]), int(sys.argv[2])))
