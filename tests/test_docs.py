"""The manual's commands and examples run, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lfd_desktop.cli import main
from lfd_desktop.files import lessons
from lfd_desktop.files.opening import resolve
from lfd_desktop.model import named
from lfd_desktop.model.lessons import claims, scenes

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S)


COMMANDS = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("lfd-desktop")]


@pytest.fixture
def lecture(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["report", "--target", "circle", "--order", "2", "--validate", "25%", "--json", "--save", "lecture.lfd"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs(command, lecture, monkeypatch):
    words = shlex.split(command, comments=True)[1:]
    x = np.random.default_rng(0).uniform(-1, 1, (120, 2))
    for word in words:
        if word.endswith((".csv", ".dat", ".dta", ".txt")):
            np.savetxt(word, np.c_[x, np.sign(x[:, 0])])
    if words[:1] == ["export"]:
        assert subprocess.run([sys.executable, "-m", "lfd_desktop", *words]).returncode == 0
    else:
        monkeypatch.setattr("lfd_desktop.ui.app.run", lambda request: 0 if resolve(request) else 1)
        assert main(words) == 0


@pytest.mark.parametrize("example", blocks("python"))
def test_a_python_example_gets_the_same_numbers_without_qt(example, lecture):
    program = example + "import sys\nassert 'PySide6' not in sys.modules"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert repr(lecture["e_out" if "computed" in example else "weights"]) in printed
    assert len(example.splitlines()) <= 10


def test_the_example_lesson_is_true():
    lesson = lessons.decode(blocks("toml")[0].encode())
    lessons.check(lesson)
    first, second = lesson.steps
    assert claims.holds(first.checks[0], named.computed(lessons.scene_of(lesson, first)))
    solved = scenes.staged(lessons.scene_of(lesson, second), second.challenge.solution)
    assert claims.holds(second.challenge.goal[0], named.computed(solved))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_table_of_topics_names_every_lesson():
    for number, lesson in enumerate(lessons.course().values(), 1):
        assert f"| {number}. {lesson.title} |" in MANUAL
