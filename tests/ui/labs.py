"""Opening a lab's view, pushing its buttons and reading its labels."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from tests.ui.hands import LEFT


def opened(window, lab, view, changes=None):
    """With its study made and drawn."""
    assert window.document.set({"page": lab, f"{lab}.view": view} | (changes or {}))
    window.page.view.finish()
    QApplication.processEvents()
    return window.page.view


def push(parent, title):
    QApplication.processEvents()  # a new button is shown on the next turn
    (found,) = [each for each in parent.findChildren(QPushButton) if each.text() == title and each.isVisible()]
    QTest.mouseClick(found, LEFT)


def said(parent, name):
    return next(label.text() for label in parent.findChildren(QLabel, name) if label.isVisible())


def labels(*plots):
    return {mark.label for plot in plots for mark in plot.marks}
