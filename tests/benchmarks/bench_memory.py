"""Whether memory stays flat over a long stretch of playback, edits and page changes. Linux only."""

import gc
from pathlib import Path

from PySide6.QtTest import QTest

from lfd_desktop.model.settings.experiment import PAGES
from tests.benchmarks.timing import Row, paint, window_with


def after_rounds(window, rounds):
    for _ in range(rounds):
        window.document.set({"data.sample": window.document.experiment.data.sample + 1})
        for t in range(50):
            window.player.seek(t)
            paint()
        for page in reversed(PAGES):
            window.document.turn_to(page)
            QTest.qWait(60)
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def measure():
    with window_with({"data.target": "circle", "data.noise": 0.1, "data.validate": "20%", "model.order": 3}) as window:
        warm = after_rounds(window, 15)
        yield Row(
            "Memory after 3,750 frames and 525 page changes", after_rounds(window, 60), warm, "a fifth of it", 0.9, "MB"
        )
