import os
import subprocess
import sys
import zipfile
from pathlib import Path

PROGRAM = """
from PySide6.QtWidgets import QApplication
from lfd_desktop.files import disk, lessons, samples
from lfd_desktop.ui.window import MainWindow
app = QApplication([])
window = MainWindow()
window.show()
window.files.open(next(iter(samples.SAMPLES.values())))
assert not window.windowIcon().pixmap(32).isNull()
print(disk.RESOURCES, len(lessons.course()), len(window.document.experiment.data.points), sep="\\n")
window.close()
"""


def test_a_wheel_opens_the_window_with_its_resources(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path / "site", env=environment, text=True
    )
    assert printed.splitlines() == [str(tmp_path.resolve() / "site/lfd_desktop/resources"), "15", "100"]
