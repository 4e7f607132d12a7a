import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import lfd_desktop  # noqa: F401 (before numpy, so that BLAS has one thread as in the app)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
if not (os.environ.get("DISPLAY") or os.environ.get("QT_QPA_PLATFORM")):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture
def course():
    """The folder of real course files. They carry no licence, so LFD_COURSE_DATA points to a copy."""
    folder = Path(os.environ.get("LFD_COURSE_DATA", "no such folder"))
    if not folder.is_dir():
        pytest.skip("LFD_COURSE_DATA is not set")
    return folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Preferences and unsaved work go to a folder of the test's own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("lfd_desktop.ui.preferences.folder", lambda: tmp_path / "home" / "lfd-desktop")
    return tmp_path / "home" / "lfd-desktop"


@pytest.fixture
def window(qtbot, home):
    from lfd_desktop.ui.window import MainWindow

    window = MainWindow()
    qtbot.addWidget(window)
    window.resize(1280, 720)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    return window
