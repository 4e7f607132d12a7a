"""Headers, cells and the formats other than plain CSV."""

import gzip
import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.files.tables import bulk
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.model.settings.limits import Refusal
from tests.files.tables import A, B, N, Y, cycle, question, table

X = np.c_[A, B]
PROSE = """Name:   Springs (made up)
Lines 9 to 48 hold the data, in two columns.

  b1 =   500   250   2.38E+02   2.70E+00
  b2 =     1     5   5.50E-04   7.26E-06
Fit quality 0.9987
Spring calibration

"""


def saved(save, *arguments, **named):
    content = io.BytesIO()
    save(content, *arguments, **named)
    return content.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def arff(*rows, attributes="@attribute a numeric\n@attribute b real\n@attribute y {0,1}"):
    return f"% It's made up\n@RELATION toy\n\n{attributes}\n@data\n{''.join(rows)}"


SHEET = [["a", "b", "y"], *np.c_[X, Y].tolist()]
JUNK = cycle(0, 1, 1)
SAME_POINTS = {
    "counts line as wide as the rows": f"{N},2,yes\n" + table(None, A, B, Y),
    "short counts line": f"{N} 2\n" + table(None, A, B, Y, sep=" "),
    "units below the names": "a,b,y\n(cm),(kg),(-)\n" + table(None, A, B, Y),
    "ruled header": "| a | b | y |\n|---|---|---|\n" + table(None, [""] * N, A, B, Y, [""] * N, sep="|"),
    "a second tab": table(None, A, B, Y, sep="\t").replace("\t", "\t\t", 1),
    "orange attributes": "y\ta\tb\tj\nd\tc\tc\td\nclass\tunit=cm\t\tmeta\n" + table(None, Y, A, B, JUNK, sep="\t"),
    "orange values": "y\ta\tb\tj\n0 1\tc\tc\t0 1\nclass\t\t\tignore\n" + table(None, Y, A, B, JUNK, sep="\t"),
    "orange prefixes": table("cD#kind,C#a,C#b,i#j", Y, A, B, JUNK, sep="\t"),
    "orange with commas": "k,a,b,j\ndiscrete,continuous,continuous,d\nclass,,,meta\n" + table(None, Y, A, B, JUNK),
    "arff": arff(table(None, A, B, Y)),
    "libsvm with queries": "".join(f"{y} qid:7 1:{a} 2:{b}\n" for a, b, y in zip(A, B, Y, strict=True)),
    "mat": saved(savemat, {"X": X, "y": Y[:, None]}),
    "packed mat, a point in each column": saved(savemat, {"X": X.T, "Y": Y}, do_compression=True),
    "mat with names": saved(savemat, {"meas": X, "kind": np.array(["no", "yes"], dtype=object)[Y]}),
    "mat with a struct": saved(savemat, {"data": {"X": X, "y": Y}}),
    "npy": saved(np.save, np.c_[X, Y]),
    "npy with fields": saved(np.save, np.rec.fromarrays([Y, A, B], names="label,a,b")),
    "npz": saved(np.savez_compressed, X=X, y=Y),
    "npz without names": saved(np.savez, X, Y),
    "npz of columns": saved(np.savez, a=A, b=B, label=Y),
}


@pytest.mark.parametrize("kind", SAME_POINTS)
def test_a_layout_gives_the_same_points(read, kind):
    points = read(SAME_POINTS[kind]).experiment.data.points
    assert np.array_equal(points.x, X)
    assert np.array_equal(points.y, 2 * Y - 1)


@pytest.mark.parametrize("rows", [N, 4])
def test_the_names_are_the_line_above_the_data_and_not_the_prose(read, rows):
    opened = read(PROSE + table("Data:,y,x", B[:rows], A[:rows], sep="   "))
    data = opened.experiment.data
    assert (data.columns, data.points.y.tolist()) == (("x", "y"), B[:rows].tolist())
    assert "lines 1, 2, 3, 4, 5, 6, 7." in opened.how


def test_hours_as_names_are_a_header(read):
    hours = np.random.default_rng(0).integers(30, 90, (6, N))
    content = table("site,0,1,2,3,4,5", cycle("east", "west"), *hours)
    data = read(content, label="3", task="regress").experiment.data  # a column's name wins over its number
    assert data.points.y.tolist() == hours[3].tolist()
    assert read(content, label="#3", task="regress").experiment.data.points.y.tolist() == hours[1].tolist()


def test_of_stacked_headers_the_one_with_the_names_counts(read):
    content = "作成日\n\n,南村,南村,南村\n年月日,風速,風速,雨量\n,,品質,\n"
    content += table(None, [f"2021/3/{i}" for i in range(N)], A, cycle(8, 5, 8), B)
    data = read(content.encode("cp932"), label="雨量").experiment.data
    assert (data.columns, len(data.points)) == (("風速", "風速 品質", "雨量"), N)


def test_the_header_can_be_chosen(read):
    content = "7,3,9\n" + table(None, A, B, A + B)
    assert len(read(content).experiment.data.points) == N + 1
    assert read(content, header="1").experiment.data.columns == ("7", "3", "9")
    assert read(table("a,b,c", A, B, Y), header="none").experiment.data.columns == ("x1", "x2", "y")
    assert question(read, content, header="99").path == "header"


@pytest.mark.parametrize("error", ["#NAME?", "#NV", "########", "#DIV/0!", "#ЗНАЧ!", "#N/A", "#¡VALOR!", "Err:502"])
def test_a_spreadsheet_error_is_a_missing_value_and_no_comment(read, error):
    opened = read(table("a,b,y", [*A[:5], error, *A[6:]], B, Y))
    assert len(opened.experiment.data.points) == N - 1
    assert "“a”: line 7." in opened.warning


def test_a_hash_that_starts_a_value_is_no_comment(read):
    assert "line 4." in read(table("a,y", [*A[:2], "#NV", *A[3:]], cycle("no", "yes"))).warning
    assert len(read(table("ref,a,y", [f"#{i}" for i in range(N)], A, Y)).experiment.data.points) == N


def test_a_row_of_units_is_not_the_names(read):
    assert read("width,mass,time\ncm,kg,s\n" + table(None, A, B, A * B)).experiment.data.columns[-1] == "time"


def test_comments_and_repeated_headers_are_named(read):
    half = table("a,b,y", A, B, Y)
    opened = read(f"{half}#1.5,2.5,1\n{half}")
    assert len(opened.experiment.data.points) == 2 * N
    assert f"lines {N + 2}, {N + 3}." in opened.how


def test_two_spellings_of_an_accent_are_one_class(read):
    layout = read(table("a,kind", A, cycle("th\u00e9", "eau", "the\u0301"))).experiment.data.layout
    assert (layout.positive, layout.negative) == ("th\u00e9", ("eau",))


@pytest.mark.parametrize(("encoding", "words"), [("big5", ("對", "錯")), ("cp1254", ("açık", "kapalı"))])
def test_the_encoding_can_be_given(read, encoding, words):
    content = table("a,y", A, cycle(*words)).encode(encoding)
    layout = read(content, encoding=encoding).experiment.data.layout
    assert {layout.positive, *layout.negative} == set(words)
    assert question(read, content, encoding="no such").path == "encoding"


def test_turkish_is_recognised(read):
    content = table("genişlik,ağırlık,sınıf", A, B, cycle("doğru", "yanlış")).encode("cp1254")
    assert read(content).experiment.data.columns == ("genişlik", "ağırlık", "sınıf")


def test_large_inputs_keep_every_digit(read):
    data = read(table("time,y", range(1_600_000_123, 1_600_000_123 + N), A)).experiment.data
    assert (data.low, data.high, data.scale) == ((1_600_000_123,), (1_600_000_162,), "unit")


def test_a_hidden_sheet_is_not_asked_about(read):
    book = workbook(("Data", SHEET), ("Lookup", SHEET[:9]))
    book["Lookup"].sheet_state = "hidden"
    assert len(read(saved(book.save)).experiment.data.points) == N


def test_merged_cells_are_filled_down(read):
    book = workbook(("Data", [["a", "b", "kind"], *X.tolist()]))
    book["Data"]["C2"], book["Data"]["C12"] = "cat", "dog"
    book["Data"].merge_cells("C2:C11")
    book["Data"].merge_cells(f"C12:C{N + 1}")
    assert read(saved(book.save)).experiment.data.points.y.tolist() == [-1] * 10 + [1] * 30


def test_a_sheet_can_be_the_test_set(read):
    content = saved(workbook(("Train", SHEET), ("Later", SHEET[:9])).save)
    assert question(read, content, sheet="1", test="table.csv").path == "test_sheet"
    for test in ("table.csv", None):
        assert len(read(content, sheet="1", test=test, test_sheet="later").experiment.data.test) == 8


def test_further_arrays_are_offered_as_the_test_set(read):
    content = saved(savemat, {"Xval": X[:7], "yval": Y[:7], "X": X, "y": Y, "theta": np.arange(3.0)})
    opened = read(content)
    assert opened.experiment.data.test is None
    assert all(words in opened.how for words in ("“Xval”", "--test-sheet", "“theta”"))
    assert read(content, test_sheet="Xval").experiment.data.test == opened.experiment.data.points[:7]
    assert question(read, content, test="table.csv").path == "test_sheet"
    assert "no y" in str(question(read, saved(savemat, {"X": X})))


def test_arff_keeps_its_names_and_types(read):
    attributes = "@attribute 'the größe' numeric\n@attribute note string\n@attribute rank { 1, 2, 'not ranked' }\n"
    rows = table(None, ["?", *A[1:]], ["'a, b'"] * N, cycle(1, 2, "'not ranked'"), cycle("süß", "tart"), sep=", ")
    opened = read(arff(rows, attributes=attributes + "@attribute taste {süß,tart}"))
    data = opened.experiment.data
    assert (data.columns, data.layout.negative) == (("the größe", "rank=2", "rank=not ranked", "taste"), ("süß",))
    assert "line 9." in opened.warning
    assert "“note”" in opened.how


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded.",)


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


REFUSED = {
    "never loaded": lambda: pickle.dumps(Trap()),
    "pickled Python objects": lambda: saved(np.save, np.array([Trap(), Trap()])),
    "can run code": lambda: saved(np.savez, X=X, y=np.array([Trap()] * N)),
    "gzip. Unpack it": lambda: gzip.compress(b"1,2\n"),
    "zip archive. Unpack it": lambda: zipped("table.csv", "1,2\n"),
    "Word document": lambda: zipped("word/document.xml", ""),
    "Parquet": lambda: b"PAR1\x15\x04",
    "-v7": lambda: b"MATLAB 7.3 MAT-file",
    "JSON": lambda: '[{"a": 1, "y": 2}]',
    "web page": lambda: "\n<!DOCTYPE html>\n<html>",
    "sparse ARFF": lambda: arff("{0 1, 2 1}\n"),
    "line 8 has 2 values": lambda: arff("1,2\n"),
    "value not in": lambda: arff("1,2,7\n"),
    "damaged MATLAB": lambda: SAME_POINTS["mat"][:300],
    "a damaged MATLAB file": lambda: SAME_POINTS["mat"][:176] + b"\x63" + SAME_POINTS["mat"][177:],  # X's type
    "damaged numpy": lambda: SAME_POINTS["npy"][:300],
    "has 40 rows, but “y” has 5": lambda: saved(np.savez, X=X, y=Y[:5]),
    "400 inputs is over the limit": lambda: saved(savemat, {"X": np.ones((N, 400)), "y": cycle(1, 2, 3)}),
    "unpacks to more": lambda: saved(np.savez_compressed, X=np.zeros((70_000, 100))),
    "limit of 50 MB": lambda: saved(savemat, {"X": np.zeros((70_000, 100))}, do_compression=True),
    "It unpacks": lambda: zipped("xl/workbook.xml", " " * 50_000_001),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_not_read_is_named(read, words):
    assert words in str(question(read, REFUSED[words]()))


@settings(max_examples=300)
@given(st.sampled_from(sorted(SAME_POINTS)), st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, kind, data):
    content = SAME_POINTS[kind]
    content = content.encode() if isinstance(content, str) else content
    start, length = data.draw(st.integers(0, 200)), data.draw(st.integers(0, 900))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content[:start] + data.draw(st.binary(max_size=3)) + content[start + length :])
    try:
        assert np.isfinite(resolve(Request(path)).experiment.data.points.x).all()
    except Refusal as refusal:
        assert str(refusal).startswith("damaged: ")


LONG = table("tree,a,b,y", *(np.tile(column, 200) for column in (cycle("ash", "elm", "oak"), A, B, Y)))
LATE = {
    "nothing": "",
    "gaps": "ash,,1,1\nelm,NA,#NV,0\noak,1,inf,1\n,1,1,1\n",
    "an empty line": "\nash,1,,1\n",
    "an empty row": ",,,\nash,1,,1\n",
    "a comment like a row": "#ash 2,1,1,1\nash,1,,1\n",
    "a header": "tree,a,b,y\n",
    "quotes": '"ash","1.5",2,1\n',
    "quotes after a space": ' "ash",1.5,2,1\n',
    "a cell of two lines": '"a\nsh",1.5,2,1\nash,1,,1\n',
    "dressed numbers": "ash,−1.5,5%,1\n",
    "a word": "ash,1_0,2,1\n",
    "a short row": "ash,1,2\n",
}


@pytest.mark.parametrize("late", LATE)
@pytest.mark.parametrize("marks", [",.", ";,", " ."])
def test_a_long_file_reads_the_same_in_bulk_as_cell_by_cell(monkeypatch, late, marks):
    request = Request(pasted=(LONG + LATE[late] + "oak,2,3,1\n").translate(str.maketrans(",.", marks)))

    def outcome():
        try:
            return resolve(request._replace(reading=Reading(label="y")))
        except Refusal as refusal:
            return str(refusal)

    results, real = [], bulk.read
    monkeypatch.setattr(bulk, "read", lambda *arguments: results.append(real(*arguments)) or results[-1])
    in_bulk = outcome()
    assert results[0] or late != "nothing"
    monkeypatch.setattr(bulk, "read", lambda *_: [])
    assert in_bulk == outcome()
