"""Many fits beside a scikit-learn loop, alone and as a whole process; and how long the window goes unanswered."""

import subprocess
import sys
import time
import warnings

from lfd_desktop.core.work import finish
from lfd_desktop.model.edits import OPENING_SCENE, change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.runs import trials
from lfd_desktop.model.settings.experiment import Experiment
from tests.benchmarks.timing import Row, median_seconds, window_with

PLA = {"learner.name": "pla"}
LEAST_SQUARES = {"learner.name": "solve", "learner.loss": "squared"}
# The peer keeps its default stopping rule, which gives up after a few epochs and so does less work than PLA.
PEER = """
import numpy as np
from sklearn.linear_model import LinearRegression, Perceptron

def fit_all(learner, samples):
    for z, y in samples:
        if learner != "pla":
            LinearRegression(fit_intercept=False).fit(z, y)
        elif y.min() < y.max():
            Perceptron(fit_intercept=False, random_state=0).fit(z, y)

def fresh(runs):
    rng = np.random.default_rng(0)
    z = np.insert(rng.uniform(-1, 1, (runs, 102, 2)), 0, 1, axis=-1)
    return zip(z[:, 2:], np.sign(np.einsum("bnd,bd->bn", z[:, 2:], np.cross(z[:, 0], z[:, 1]))))
"""


def fitting(what, changes, runs, n=100, goal=None):
    setup, peer = change(Experiment(), {"data.target": "line"} | changes).setup, {}
    batches, family = list(trials.batches(setup, n, runs, True)), family_of(setup)
    for batch in batches:
        family.prepare(batch.sample)  # the peer is given Φ as well
    samples = [pair for _, each, _ in batches for pair in zip(family.features(each.x), each.y, strict=True)]
    exec(PEER, peer)
    ours = median_seconds(lambda _: [finish(family.algorithm.fit(each, streams)) for _, each, streams in batches])
    with warnings.catch_warnings(action="ignore"):
        theirs = median_seconds(lambda _: peer["fit_all"](setup.learner.name, samples), 1)
    return Row(f"Fit {runs:,} {what} at N = {n:,}", ours, theirs, "scikit-learn loop", goal)


def whole_process(what, flags, runs, goal):
    def timed(*arguments, repeats):
        command = [sys.executable, *arguments]
        return median_seconds(lambda _: subprocess.run(command, check=True, capture_output=True), repeats)

    ours = timed("-m", "lfd_desktop", "report", "--target", "line", "--repeat", str(runs), *flags, repeats=5)
    theirs = timed("-c", f"{PEER}\nfit_all({flags[1]!r}, fresh({runs}))", repeats=1)
    return Row(f"report --repeat {runs}, {what}, whole process", ours, theirs, "scikit-learn loop", goal)


def longest_wait(what, changes, seconds=3):
    """The longest turn of the event loop while a lab works, which is how long an input can wait."""
    from PySide6.QtWidgets import QApplication

    with window_with(OPENING_SCENE) as window:
        window.document.set(changes)
        QApplication.processEvents()
        longest, start = 0, time.perf_counter()
        window.document.set({"data.sample": 1})
        before = start
        while not longest or (not window.page.view.finished and before - start < seconds):
            QApplication.processEvents()
            now = time.perf_counter()
            longest, before = max(longest, now - before), now
    return Row(f"Longest wait for input, {what}", longest, 0.1, "allowed", 1)


def measure():
    yield fitting("PLA runs", PLA, 1000, goal=5)
    yield fitting("PLA runs", PLA, 1000, n=10)
    yield fitting("least squares", LEAST_SQUARES, 20_000, goal=30)
    yield fitting("least squares of order 3", LEAST_SQUARES | {"model.order": 3}, 200, n=10_000)
    yield whole_process("PLA", ["--learner", "pla"], 5000, 3)
    yield whole_process("least squares", ["--learner", "solve", "--loss", "squared"], 20_000, 10)
    many = {"page": "repeat", "repeat.runs": 100_000}
    yield longest_wait("100,000 runs", many)
    yield longest_wait("runs at N = 10,000", many | {"data.n": 10_000, "learner.name": "solve"})
    yield longest_wait("the gap against N", {"page": "repeat", "repeat.view": "size", "repeat.largest": 10_000})
