import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from lfd_desktop.cli import main
from lfd_desktop.ui.window import MainWindow
shown = MainWindow.show
MainWindow.show = lambda window: (shown(window), QTimer.singleShot(int(sys.argv[1]), window.close))
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.parametrize(
    "words",
    [
        "0",
        "300 --target circle --learner gd",
        "200 --target spiral --n 100000 --order 12 --learner solve",
        "200 --target circle --order 3 --repeat 100000",
        "200 --target circle --n 5000 --order 8 --learner solve --page validation",
    ],
)
def test_closing_in_the_middle_of_anything_exits_with_0(words, tmp_path):
    command, environment = (
        [sys.executable, "-c", PROGRAM, *words.split()],
        os.environ | {"XDG_DATA_HOME": str(tmp_path)},
    )
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
