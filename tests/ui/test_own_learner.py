import json

import pytest
from PySide6.QtWidgets import QApplication

from lfd_desktop import fit
from lfd_desktop.cli import main
from lfd_desktop.files import own_learner
from lfd_desktop.model.runs.run import Run
from tests.ui.hands import click, settle
from tests.ui.labs import opened, said

PLA = """import numpy as np
def learn(z, y):
    w = np.zeros(z.shape[1])
    for t in range(len(y) * 50):
        n = t % len(y)
        if y[n] * (w @ z[n]) <= 0:
            w += y[n] * z[n]
            yield w
"""
LINE = {"target": "line", "n": 20, "learner": "pla"}


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(PLA)
    return tmp_path / "mine.py"


def test_a_right_learner_never_differs_and_a_wrong_one_does_where_it_errs(mine):
    right, built_in = fit(**LINE, my_learner=mine), fit(**LINE, pick="cyclic")
    assert right.values["first_difference"] is None and (right.trace == built_in.trace).all()
    assert fit(target="line", n=20, my_learner=mine).values["first_difference"] is None  # beside pocket
    mine.write_text(PLA.replace("<= 0", "< 0"))
    assert fit(**LINE, my_learner=mine).values["first_difference"] == 1
    mine.write_text(PLA.replace("yield w", "yield w * (1 + (t > 0))\n            print('here', t)"))
    values = fit(**LINE, my_learner=mine).values
    assert values["first_difference"] == 2 and "Line 9 of mine.py printed “here 0”." in values["notes"]


@pytest.mark.parametrize("settings", ["pocket", "gd", "sgd", "solve"])
def test_the_textbooks_file_agrees_with_its_learner(mine, settings):
    scene = {"target": "circle", "noise": 0.1, "n": 30, "learner": settings, "steps": 40, "lam": 0.1}
    mine.write_text(own_learner.starter(Run(fit(**scene).experiment.setup).finish()))
    assert fit(**scene, my_learner=mine).values["first_difference"] is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("while True: pass", "endless loop"),
        ("1 / 0", "ZeroDivisionError"),
        ("yield w[:2]", "shape (2,)"),
        ("yield w * np.nan", "NaN"),
        ("raise SystemExit", "sys.exit"),
        ("yield w +", "not Python"),
        ("input()", "EOFError"),
    ],
)
def test_a_fault_is_a_sentence_with_its_line(mine, capsys, line, words):
    mine.write_text(PLA.replace("yield w", f"{line}\n            yield w"))
    assert main(["report", "--target", "line", "--my-learner", str(mine)]) == 2
    error = capsys.readouterr().err
    assert "Line 8 of mine.py" in error and words in error


def test_a_saved_experiment_keeps_the_trace_and_runs_nothing(mine, tmp_path, capsys, window):
    g = fit(**LINE, my_learner=mine)
    g.save(saved := tmp_path / "a.lfd")
    mine.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    main(["report", str(saved), "--json"])
    assert json.loads(capsys.readouterr().out)["weights"] == g.values["weights"]
    window.open(saved)
    click(window.workbench.canvas, 0.123, 0.456)
    settle(window)
    assert window.player.run.family.title != "Your learner" and not (tmp_path / "ran").exists()


def test_the_window_runs_it_again_when_it_is_saved_or_the_points_change(window, qtbot, mine):
    def waits_for(words):
        qtbot.waitUntil(lambda: words in window.status.text.text(), timeout=20_000)
        settle(window)

    window.document.set({"learner.name": "pla", "learner.steps": 20})
    window.own_learner.start(mine)
    waits_for("Ran mine.py")
    assert "it agrees" in said(window, "model_figures")
    assert "built-in" in [mark.label for mark in window.workbench.canvas.marks]
    click(window.workbench.canvas, 0.123, 0.456)
    qtbot.waitUntil(lambda: window.player.run.family.title == "Your learner", timeout=20_000)
    mine.write_text(PLA + "            1 / 0\n")
    waits_for("Line 9")
    assert window.player.run.last == 1
    assert "workbench" in said(opened(window, "repeat", "runs"), "refusal")
    window.commands["stop_my_learner"].trigger()
    assert window.document.experiment.learner.own is None


def test_copying_offers_to_save_what_settings_cannot_make(window, tmp_path):
    window.commands["copy_command"].trigger()
    assert QApplication.clipboard().text().startswith("lfd-desktop report --target circle")
    click(window.workbench.canvas, 0.123, 0.456)
    window.commands["copy_python"].trigger()
    assert "Save it" in window.status.text.text()
    window.files.save_to(tmp_path / "a.lfd")
    window.commands["copy_python"].trigger()
    assert f"fit({str(tmp_path / 'a.lfd')!r})" in QApplication.clipboard().text()
