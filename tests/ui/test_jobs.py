import gc
import threading
import time

import pytest
from PySide6.QtCore import QObject

from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui.jobs import Job, in_one_step

pytestmark = pytest.mark.parametrize("heavy", [False, True])


@pytest.fixture
def job(qapp):
    parent = QObject()
    job = made = Job(parent)
    job.told = []
    made.returned.connect(lambda value: made.told.append(("returned", value)))
    made.refused.connect(lambda refusal: made.told.append(("refused", str(refusal))))
    made.failed.connect(lambda: made.told.append("failed"))
    yield job
    job.cancel()


def counting(steps, end=None):
    for step in range(steps):
        yield step / steps
    if isinstance(end, Exception):
        raise end
    return end


@pytest.mark.parametrize(("end", "told"), [(7, ("returned", 7)), (Refusal("No."), ("refused", "No."))])
@pytest.mark.parametrize("now", [0, 5])
def test_a_job_returns_or_is_refused_once(qtbot, job, heavy, end, told, now):
    job.start(counting(5, end), heavy, now)
    qtbot.waitUntil(lambda: not job.running)
    qtbot.wait(15)
    assert job.told == [told]


def test_a_fault_is_signalled_and_reaches_the_hook(qtbot, job, heavy):
    with qtbot.captureExceptions() as caught:
        job.start(counting(2, KeyError("a")), heavy)
        qtbot.waitUntil(lambda: not job.running)
    assert job.told == ["failed"] and caught[0][0] is KeyError


def test_dropped_work_says_nothing(qtbot, job, heavy):
    job.start(counting(10**9, "old"), heavy, now=0.001)
    job.start(counting(2, "new"), heavy)
    qtbot.waitUntil(lambda: not job.running)
    job.start(counting(10**9, "cancelled"), heavy, now=0.001)
    job.cancel()
    qtbot.wait(80)
    assert job.told == [("returned", "new")]


def test_work_that_ends_during_a_pause_is_told_on_resuming(qtbot, job, heavy):
    def slow():
        yield time.sleep(0.02)
        raise Refusal("No.")

    job.start(slow(), heavy, now=1e-6)
    job.pause()
    qtbot.wait(80)
    assert job.told == []
    job.resume()
    job.finish()
    assert job.told == [("refused", "No.")]


def test_progress_is_told_only_while_the_work_stands_still(qtbot, job, heavy):
    seen = []
    job.progressed.connect(lambda: seen.append((job.on_thread, job.share)))
    job.start(counting(10**9), heavy)
    qtbot.waitUntil(lambda: len(seen) > 2)
    assert not any(busy for busy, _ in seen) and 0 < seen[0][1] < seen[-1][1]


def test_only_heavy_work_leaves_the_thread_and_garbage_is_never_collected_there(job, heavy):
    job.start(in_one_step(lambda: (threading.current_thread() is threading.main_thread(), gc.isenabled())), heavy)
    job.finish()
    assert job.told == [("returned", (not heavy, False))]
