"""From tiny inputs to the limits: the longest that the window does not answer, and the whole time of `report`."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from lfd_desktop.files.opening import Request
from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.settings import gestures
from lfd_desktop.ui.jobs import Job
from tests.benchmarks.timing import Row, median_seconds, window_with

SIZES = [(10, 2, 20), (1000, 5, 4), (10_000, 2, 20), (10_000, 100, 1), (100_000, 2, 7), (50_000, 100, 1)]  # N, d, Q


def longest_wait(window, action):
    """Of the action itself, and of each turn of the event loop in the two seconds after it."""
    start = time.perf_counter()
    action()
    waits = [time.perf_counter() - start]
    while len(waits) < 3 or (any(job.running for job in window.findChildren(Job)) and time.perf_counter() < start + 2):
        before = time.perf_counter()
        QApplication.processEvents()
        waits.append(time.perf_counter() - before)
        time.sleep(0.001)
    return max(waits)


def actions(window, path, order):
    document, commands = window.document, window.commands
    settings = {"model.order": order, "learner.steps": 200, "data.scale": "unit"}
    yield "open", lambda: window.files.ask_and_open(Request(path, changes=settings))
    while document.experiment.data.source != path.name:
        QApplication.processEvents()
    for learner in ("sgd", "gd", "solve"):
        yield learner, partial(document.set, {"learner.name": learner, "learner.lam": 0.1})
    yield "edit", partial(document.edit, lambda experiment: gestures.flip(experiment, np.array([3])))
    for view in reversed(SETTINGS["view.beside"].choices):
        yield f"{view} view", partial(document.set, {"view.beside": view})
    for name in ("select_all", "flip_selected", "pin", "zoom_in", "undo", "copy_picture"):
        yield name, commands[name].trigger
    yield "save", partial(window.files.save_to, path.with_suffix(".lfd"))


def measure():
    import chardet  # noqa: F401 (a library's first import is not counted)
    import scipy.optimize  # noqa: F401

    with tempfile.TemporaryDirectory() as folder:
        for n, inputs, order in SIZES:
            size, path = f"N = {n:,}, d = {inputs}, Q = {order}", Path(folder, f"{n}-{inputs}.csv")
            x = np.random.default_rng(n).normal(size=(n, inputs + 1))
            np.savetxt(path, np.c_[x[:, 1:], np.where(x[:, 1] * x[:, 2] + x[:, 0] / 3 > 0.1, 1, -1)], "%.4f", ",")
            with window_with({"data.target": "xor"}) as window:
                wait, name = max((longest_wait(window, action), name) for name, action in actions(window, path, order))
            yield Row(f"Longest wait, {size} ({name})", wait, 0.1 if n <= 10_000 else 1, "limit", 1)
            flags = f"--order {order} --learner solve --lambda 0.1 --validate 20% --scale unit".split()
            command = [sys.executable, "-m", "lfd_desktop", "report", path, *flags]
            yield Row(f"Whole `report`, {size}", median_seconds(lambda _, c=command: subprocess.check_output(c), 1))
