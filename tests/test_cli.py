import itertools
import json
import os
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

from lfd_desktop import __version__
from lfd_desktop.cli import main

KEYS = "n_train n_val n_test features weights steps stopped e_in e_val e_cv e_test e_out loss e_aug d_vc".split()  # noqa: SIM905
RIDGE = "--learner solve --loss squared --lambda"


@pytest.fixture
def report(capsys):
    def report(*words):
        arguments = [part for word in words for part in (word.split() if isinstance(word, str) else [str(word)])]
        assert main(["report", "--json", *arguments]) == 0
        return json.loads(capsys.readouterr().out)

    return report


def without_display(*arguments):
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=100)


def test_json_has_every_key(report):
    found = report("--target circle --n 100 --validate 20 --order 2")
    assert {*KEYS, "hoeffding_epsilon", "vc_epsilon"} <= found.keys()
    assert (found["n_train"], found["n_val"], found["d_vc"], found["e_test"]) == (80, 20, 6, None)


@pytest.mark.parametrize("more", ["", "--folds 3", "--bag 5", "--repeat 5"])
def test_a_saved_experiment_gives_the_same_report(report, tmp_path, more):
    first = report(
        f"--target spiral --order 4 --learner sgd --lambda 0.1 --validate 10% {more} --save", tmp_path / "a.lfd"
    )
    assert set(KEYS) <= first.keys()
    assert (first["e_cv"] is not None) == ("folds" in more)
    assert report(tmp_path / "a.lfd") == first


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "--target"),
        ("missing.csv", "missing.csv"),
        ("--target circle --order 21", "--order"),
        ("--target circle --eta fast", "--eta"),
        ("--target square", "--target"),
        ("--target circle --bag 3 --repeat 3", "--bag or --repeat"),
        ("--target circle --n 5 --folds 9", "--folds"),
        ("--target circle --order 2 --features x1", "--order or --features"),
        ("--target circle --colour red", "--colour"),
        ("--target circle --validate 200", "--validate"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(words, cause, capsys):
    assert main(["report", *words.split()]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


def test_rows_left_out_are_named_on_standard_error(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("0.1,0.2,1\n0.3,,1\n0.5,0.1,-1\n0.7,0.9,-1\n")
    assert main(["report", str(tmp_path / "a.csv")]) == 0
    assert "line 2" in capsys.readouterr().err


def test_a_lambda_that_does_not_apply_is_pointed_out(capsys):
    for learner in ("pocket", "gd"):
        main(["report", "--target", "xor", "--lambda", "3", "--learner", learner])
        assert ("no effect" in capsys.readouterr().out) == (learner == "pocket")


def test_report_imports_no_qt():
    program = (
        "import sys, lfd_desktop.cli as c; c.main(['report', '--target', 'xor']); assert 'PySide6' not in sys.modules"
    )
    done = without_display("-c", program)
    assert (done.returncode, done.stderr) == (0, "")
    assert "E_in" in done.stdout


def test_version():
    assert __version__ in without_display("-m", "lfd_desktop", "--version").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_points_to_report():
    done = without_display("-m", "lfd_desktop")
    assert done.returncode == 2
    assert "lfd-desktop report" in done.stderr


@pytest.mark.parametrize("kind", ["png", "svg", "pdf", "gif"])
def test_export_needs_no_display(kind, tmp_path):
    (tmp_path / "a.csv").write_text("x1<x2,<b>&,y\n0,0,1\n1,1,-1\n0.2,0.1,1\n0.9,0.6,-1\n")
    out = tmp_path / f"out.{kind}"
    done = without_display("-m", "lfd_desktop", "export", tmp_path / "a.csv", out, "--size", "600x500")
    assert done.returncode == 0, done.stderr
    if kind == "svg":
        tree = ET.parse(out)
        assert {"x1<x2", "<b>&"} <= {text.strip() for text in tree.getroot().itertext()}
        assert len(tree.findall(".//{*}path")) > 4
        assert not tree.findall(".//{*}image")
    elif kind == "pdf":
        assert out.read_bytes().startswith(b"%PDF")
    else:
        with Image.open(out) as image:
            assert image.size == (600, 500)
            assert getattr(image, "n_frames", 1) > (kind == "gif")
            assert (np.abs(np.array(image.convert("RGB"), dtype=int) - (0, 114, 178)).sum(axis=2) < 20).any()


class TestPublishedAnswers:
    def test_pla(self, report, course):
        found = report(course / "hw1_15_train.dat", "--learner pla --pick cyclic")
        assert (found["steps"], found["stopped"]) == (45, "converged")
        assert found["weights"] == pytest.approx([-3, 3.0841436, -1.583081, 2.391305, 4.5287635])

    @pytest.mark.parametrize(
        ("flags", "errors"),
        [
            ("10", (0.05, None, 0.045)),
            ("1e-8", (0.015, None, 0.02)),
            ("1e-7", (0.03, None, 0.015)),
            ("1e-8 --validate 80 --in-order", (0, 0.05, 0.025)),
            ("1 --validate 80 --in-order", (4 / 120, 0.0375, 0.028)),
        ],
    )
    def test_ridge(self, report, course, flags, errors):
        found = report(course / "hw4_train.dat", "--test", course / "hw4_test.dat", RIDGE, flags)
        assert (found["e_in"], found["e_val"], found["e_test"]) == pytest.approx(errors)

    def test_cross_validation(self, report, course):
        found = {lam: report(course / "hw4_train.dat", RIDGE, f"1e{lam} --folds 5 --in-order") for lam in range(-10, 3)}
        assert min(found, key=lambda lam: (round(found[lam]["e_cv"], 9), -lam)) == -8
        assert found[-8]["e_cv"] == pytest.approx(0.03)

    def test_logistic(self, report, course):
        found = report(course / "ex2data1.txt", "--learner solve --scale none")
        assert found["weights"] == pytest.approx([-25.161334, 0.206232, 0.201472], abs=1e-6)
        assert (found["loss"], found["mistakes"]) == pytest.approx((0.2034977, 11))

    def test_regularized_logistic(self, report, course):
        found = report(course / "ex2data2.txt", "--learner solve --order 6 --lambda 0.5 --free-bias")
        assert (found["e_aug"], found["mistakes"]) == pytest.approx((0.5290027, 20))

    def test_regression(self, report, course):
        found = report(course / "ex1data1.txt", "--scale none")
        assert [*found["weights"], found["e_in"]] == pytest.approx([-3.895781, 1.193034, 8.953943])

    @pytest.mark.parametrize(
        ("name", "flags", "rows", "inputs"),
        [
            ("fourclass_scale", "", 862, 2),
            ("drawdata.csv", "--positive a", 255, 2),
            ("iris_excel_title_row.csv", "--positive Iris-setosa", 150, 4),
            ("synth.tr", "", 250, 2),
            ("iris.data", "--positive Iris-setosa", 150, 4),
            ("iris.tab", "--positive Iris-setosa", 150, 4),
            ("iris_kaggle.csv", "--positive Iris-setosa", 150, 4),
        ],
    )
    def test_other_files_open(self, report, course, name, flags, rows, inputs):
        found = report(course / name, flags)
        assert (found["n_train"], found["d_vc"]) == (rows, inputs + 1)


TABLE = "a,b,y\n0.1,0.2,1\n0.4,0.9,-1\n0.7,0.3,1\n"


@pytest.mark.parametrize(
    "words",
    [
        "report mine.csv --save mine.csv",
        "report mine.csv --save link.lfd",
        "report other.csv --test mine.csv --save mine.csv",
        "report other.csv --save mine.csv",
        "report mine.toml --save mine.toml",
        "export mine.csv link.png",
        "report mine.csv --save /",
        "report mine.csv --save loop.lfd",
        "report loop.lfd",
    ],
)
def test_no_output_lands_on_a_source_or_ends_in_a_traceback(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {"mine.csv": TABLE, "other.csv": TABLE, "mine.toml": 'title = "a"\n[[steps]]\ntitle = "b"\n'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    for link, target in (("link.lfd", "mine.csv"), ("link.png", "mine.csv"), ("loop.lfd", "loop.lfd")):
        (tmp_path / link).symlink_to(target)
    assert main(words.split()) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.parametrize("name", ["out", "out.json", "out.csv", "out.lfd"])
def test_an_experiment_opens_again_under_any_name_and_may_replace_itself(report, tmp_path, name):
    first = report("--target xor --save", tmp_path / name)
    assert report(tmp_path / name, "--save", tmp_path / name) == first


def test_long_work_tells_its_time_left(capsys, monkeypatch):
    monkeypatch.setattr("lfd_desktop.cli.time.monotonic", itertools.count(step=30).__next__)
    assert main(["report", "--target", "line", "--repeat", "20", "--steps", "5", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["runs"] == 20 and "minutes left" in err


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_a_vector_export_takes_the_screens_resolution(tmp_path, suffix):
    """At any other, the axes are stretched against the data. The picture's own size shows which was taken."""
    screen = {
        "name": "m",
        "x": 0,
        "y": 0,
        "width": 1440,
        "height": 900,
        "logicalDpi": 72,
        "logicalBaseDpi": 72,
        "dpr": 2,
    }
    (tmp_path / "screen.json").write_text(json.dumps({"screens": [screen]}))
    code = f"""
from PySide6.QtWidgets import QApplication
from lfd_desktop.cli import main
app = QApplication(["", "-platform", "offscreen:configfile={tmp_path / "screen.json"}"])
main(["export", "--target", "circle", "--size", "720x720", {str(tmp_path / f"a.{suffix}")!r}])
"""
    assert without_display("-c", code).returncode == 0
    content = (tmp_path / f"a.{suffix}").read_bytes()
    assert (b'width="254mm"' if suffix == "svg" else b"[0 0 720") in content
