"""From the start of a process to a painted window that has learned its opening scene."""

import compileall
import statistics
import subprocess
import sys

import lfd_desktop
from tests.benchmarks.orange import orange
from tests.benchmarks.timing import Row, forked

# Like the peer's script, this starts its clock on its first line.
PROGRAM = """
import time
started = time.perf_counter()
import os, resource
from lfd_desktop.cli import main
from lfd_desktop.ui.window import MainWindow
from PySide6.QtCore import QTimer

def usable():
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, flush=True)
    os._exit(0)

MainWindow.paintEvent = lambda window, event: window.player.at_end and QTimer.singleShot(0, usable)
main([])
"""


def measure():
    compileall.compile_dir(lfd_desktop.__path__[0], quiet=1)  # as pip has done for the peer
    command = forked(sys.executable, "-c", PROGRAM)
    runs = [subprocess.check_output(command, timeout=60).split() for _ in range(6)][1:]
    seconds, memory = (statistics.median(float(run[i]) for run in runs) for i in range(2))
    yield Row("Start to a usable window", seconds, orange()["start"], "Orange", 2)
    yield Row("Memory at that moment", memory, orange()["memory"], "Orange", 1 / 0.6, "MB")
