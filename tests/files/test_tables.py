"""A table as people save it gives the clean file's points, or a message that names the cause."""

import csv
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lfd_desktop.files import csv_out
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.files.samples import SAMPLES
from lfd_desktop.model.edits import change
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal

X = np.random.default_rng(0).uniform(-9, 9, (30, 2)).round(2)
Y = np.where(X.sum(axis=1) > 0, 1, -1)


def rows(form, labels=("-1", "1"), end="\n"):
    return "".join(
        form.format(a=a, b=b, y=labels[int(y > 0)], i=i) + end
        for i, ((a, b), y) in enumerate(zip(X, Y, strict=True), 1)
    )


CLEAN = "a,b,y\n" + rows("{a},{b},{y}")
GERMAN = "Größe;Höhe;Klasse\n" + rows("{a};{b};{y}", ("böse", "schön")).replace(".", ",")
VARIANTS = {
    "no header": rows("{a},{b},{y}"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": rows("{a:8.2f} {b:8.2f} {y:>4}"),
    "mixed blanks": rows("{a} {b}\t{y}"),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": GERMAN,
    "windows encoding": GERMAN.encode("cp1252"),
    "title and comments": "Results of 2024,,\n\n# made by hand\n" + CLEAN + "\n,,\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "quoted and padded": '"a", "b", "y"\n' + rows(' "{a}", {b} ,"{y}"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": re.sub(r"-([\d.]+)", r"(\1)", CLEAN),
    "full-width digits": CLEAN.replace("1", "１").replace(".", "．"),
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "libsvm": rows("{y} 1:{a} 2:{b}"),
    "orange": "y\ta\tb\ndiscrete\tcontinuous\tcontinuous\nclass\t\t\n" + rows("{y}\t{a}\t{b}"),
    "0 and 1": rows("{a},{b},{y}", "01"),
    "1 and 2": rows("{a},{b},{y}", "12"),
    "true and false": rows("{a},{b},{y}", ("FALSE", "True")),
    "mixed case": rows("{a},{b},{y}", ("no", "yes")).replace("yes", " YES ", 3),
    "label first": rows("{y},{a},{b}", ("cat", "dog")),
    "label named": "a,class,b\n" + rows("{a},{y},{b}"),
    "kaggle id": "Id,a,b,y\n" + rows("{i},{a},{b},{y}"),
    "pandas index": ",a,b,y\n" + rows("{i},{a},{b},{y}"),
    "r row names": '"a" "b" "y"\n' + rows('"{i}" {a} {b} {y}'),
}


def assert_clean(opened):
    points = opened.experiment.data.points
    assert np.array_equal(points.x, X)
    assert np.array_equal(points.y, Y)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_points(read, variant):
    assert_clean(read(VARIANTS[variant]))


def test_a_workbook_and_its_choice_of_sheet(read, tmp_path):
    book = openpyxl.Workbook()
    for row in [["My data"], [], ["a", "b", "y"], *np.c_[X, Y].tolist()]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert_clean(read(None, "book.xlsx"))
    book.copy_worksheet(book.active).title = "Copy"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(Refusal, match="More than one sheet"):
        read(None, "book.xlsx")
    assert_clean(read(None, "book.xlsx", sheet="copy"))


def test_an_ods_sheet(read, tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in np.c_[X, Y])
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("content.xml", f'<office:body><table:table table:name="A">{body}</table:table></office:body>')
    assert_clean(read(None, "book.ods"))


def test_years_are_an_input(read):
    data = read("year,rain,y\n" + "".join(f"{1990 + i},{i * 7 % 5}.5,{i % 2}\n" for i in range(20))).experiment.data
    assert data.columns == ("year", "rain", "y")


def test_missing_values_are_left_out_and_named(read):
    opened = read(CLEAN + "1,,1\nNA,2,-1\n3,inf,1\n4,5,\n")
    assert_clean(opened)
    assert "4 rows" in opened.warning
    assert "lines 32, 33, 34, 35" in opened.warning


def test_classes_against_the_rest_or_one_another(read):
    table = "".join(f"{i}.5,{i % 4},{'abc'[i % 3]}\n" for i in range(12))
    with pytest.raises(Refusal, match="3 classes") as refusal:
        read(table)
    assert refusal.value.path == "positive"
    assert read(table, positive="B").experiment.data.points.y.tolist() == [-1, 1, -1] * 4
    assert read(table, positive="b", negative="c").experiment.data.points.y.tolist() == [1, -1] * 4


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN + "1,2\n", "line 32"),
        (CLEAN + "1,2,1,4\n", "line 32"),
        (CLEAN + "1,2.o,1\n", "line 32"),
        ("a,b,label\n" + rows("{a},{b},"), "is empty"),
        ("", "no rows"),
        ("just words\nand more\n", "no table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "not a text file"),
        ('a;y\n"1,234";1\n"2,345";-1\n', "thousands"),
        ("1,2,1\n" * 100_001, "limit of 100,000"),
        (("1.5," * 101 + "1\n") * 3, "limit of 100"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_a_bad_table_is_refused_by_cause(read, content, words):
    with pytest.raises(Refusal, match=words):
        read(content)


PIECES = [*'0123.,;\t \n\n\n"-e:#', "1,2,1\n", "3,4,-1\n", "nan", "y", "\r", "é", "1e999", "\0"]


@settings(max_examples=400)
@given(st.one_of(st.binary(max_size=60), st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode)))
def test_any_bytes_are_read_or_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    try:
        points = resolve(Request(path)).experiment.data.points
    except Refusal as refusal:
        assert str(refusal).startswith("any.csv: ")
    else:
        assert len(points)
        assert np.isfinite(points.x).all()


@pytest.mark.parametrize("target", ["moons", "sine"])
def test_exported_points_open_to_the_same_numbers(read, tmp_path, target):
    data = change(Experiment(), {"data.target": target, "data.noise": 0.1, "data.validate": "20%"}).data
    csv_out.save_points(data, tmp_path / "out.csv")
    assert read(None, "out.csv").experiment.data.points == data.points


def test_an_exported_trace_opens_to_the_same_numbers(read, tmp_path):
    run = Run(change(Experiment(), {"data.target": "xor", "learner.name": "gd", "learner.steps": 20}).setup).finish()
    csv_out.save_trace(Curves(run).finish(), tmp_path / "trace.csv")
    points = read(None, "trace.csv", label="loss", inputs="w[1],w[x1],w[x2]").experiment.data.points
    assert np.array_equal(points.x, [run.g(t).numbers() for t in range(21)])


def test_a_name_like_a_formula_stays_text(read, tmp_path):
    data = read(CLEAN.replace("a,b", "=1+1,x1<x2")).experiment.data
    csv_out.save_points(data, tmp_path / "out.csv")
    assert next(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == ["'=1+1", "x1<x2", "y"]
    assert read(None, "out.csv").experiment.data.columns == ("=1+1", "x1<x2", "y")


@pytest.mark.parametrize("title", [title for title in SAMPLES if not title.endswith("…")])
def test_samples_open_at_once(title):
    data = resolve(SAMPLES[title]).experiment.data
    assert data.inputs == 2
    assert set(data.points.y) == {-1, 1}
