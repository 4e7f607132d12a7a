"""Using the window as a person does."""

import time

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lfd_desktop.ui.jobs import Job

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def pixel_of(plot, x, y):
    across, down = plot.extent.pixels(x, y)
    corner = plot.box.scenePos()
    return QPoint(round(corner.x() + float(across)), round(corner.y() + float(down)))


def click(plot, x, y, button=LEFT):
    QApplication.processEvents()
    QTest.mouseClick(plot.viewport(), button, pos=pixel_of(plot, x, y))


def drag(plot, start, end=None):
    QApplication.processEvents()
    path = [pixel_of(plot, *spot) for spot in (np.linspace(start, end, 12) if end else [start])]
    QTest.mousePress(plot.viewport(), LEFT, pos=path[0])
    for spot in path[1:]:
        QTest.mouseMove(plot.viewport(), spot)
    QTest.mouseRelease(plot.viewport(), LEFT, pos=path[-1])


def press(window, *keys):
    for key in keys:
        QTest.keyClick(window.focusWidget() or window, key)


def type_into(field, words):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, words)
    QTest.keyClick(field, Qt.Key.Key_Return)


def settle(window):
    """Until all the work under way is done and drawn."""
    QApplication.processEvents()
    while any(job.running for job in window.findChildren(Job)):
        QApplication.processEvents()
        time.sleep(0.0002)
    QApplication.processEvents()
