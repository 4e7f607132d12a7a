"""Each column gets one role, and a table opens at once only when one label is plausible."""

import json

import numpy as np
import pytest

from lfd_desktop.cli import main
from lfd_desktop.files import csv_out, documents
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.files.reading import read_test
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.model.edits import change
from lfd_desktop.model.report import report
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from tests.files.tables import A, B, N, Y, cycle, question, table

KIND = cycle("plum", "fig")
TREE = cycle("ash", "elm", "oak")
SERIALS = [4_210_007 + 1_013 * (7 * i % N) for i in range(N)]
NAMES = [f"Item {i}" for i in range(N)]
PRICE = (3 * A + B).round(2)

ASKED = {  # the layout, and the columns that the question must offer
    "class first": (table(None, cycle(1, 2, 3), A, B), ["column 1", "column 3"]),
    "digit first": (table(None, [f"{i % 10:.7e}" for i in range(N)], A, B, sep="  "), ["column 1", "column 3"]),
    "0/1 first": (table(None, Y, A, B), ["column 1", "column 3"]),
    "sex first, count last": (table(None, cycle(*"MFI"), A, range(3, 3 + N)), ["column 1", "column 3"]),
    "split flag last": (table("dose,response,train", A, PRICE, cycle(1, 1, 0)), ["response", "train"]),
    "empty label": (table("a,b,kind", A, B, [""] * N), ["“kind” is empty", "“b”"]),
    "constant last": (table("a,b,kind", A, B, [1] * N), ["“kind” has the same value", "“b”"]),
    "label in merged cells": (table("a,b,kind", A, B, cycle("cat", *[""] * 19, "dog", *[""] * 19)), ["merged"]),
    "several columns of classes": (table("lived,age,port", Y, A, TREE), ["lived", "port"]),
    "two yes-or-no columns": (table("late,new,debt", KIND, cycle("No", "No", "Yes"), A), ["late", "new", "debt"]),
    "names last": (table(None, PRICE, cycle(4, 6, 8), A, NAMES), ["Column 4 is free text", "column 1"]),
    "a group before a price": (table("smoker,age,cost", KIND, A, PRICE), ["smoker", "cost"]),
    "coordinates": (table("x,y,z", A, B, PRICE), ["“y”", "“z”"]),
    "kinds first, two words last": (table("tree,a,side", TREE, A, KIND), ["“tree”", "“side”"]),
    "±1 in the middle": (table("a,coded,price", A, cycle(-1, 1), PRICE), ["“coded”", "“price”"]),
    "a response first": (table("a,response,b", A, PRICE, B), ["“response”", "“b”"]),
    "a name that ends in label": (table("true_label,a,new", Y, A, cycle(0, 1, 1)), ["“true_label”", "“new”"]),
    "dummies last": (table("lived,a,port_Q,port_S", Y, A, cycle(1, 0, 0), cycle(0, 1, 0)), ["“lived”", "“port_S”"]),
    "one-hot last": (table(None, A, cycle(1, 0, 0), cycle(0, 1, 0), cycle(0, 0, 1)), ["column 2", "column 4"]),
    "codes that repeat last": (table("a,b,class_id", A, B, cycle(*range(20))), ["“b”", "“class_id” (whole"]),
    "an amount in the middle": (table("side,a,pay,new", KIND, A, PRICE, cycle(*"NNY")), ["another column of numbers"]),
}


@pytest.mark.parametrize("kind", ASKED)
def test_a_doubtful_label_is_asked_first(read, kind):
    content, offered = ASKED[kind]
    asked = question(read, content)
    assert asked.path == "label"
    assert all(words in str(asked) for words in offered), asked


OPENED = {  # the layout, the columns that it gives, and what is said to be left out
    "constant last": (table("a,b,kind,note", A, B, KIND, ["seen"] * N), ("a", "b", "kind"), "“note” (constant)"),
    "serials first": (table(None, SERIALS, cycle(*"BM"), A, B), ("x1", "x2", "y"), "column 1 (a record number)"),
    "named id": (table("User ID,a,sold", [0.5, *SERIALS[1:]], A, Y), ("a", "sold"), "“User ID” (a record number)"),
    "question marks": (table("a,c,label", A, ["?"] * N, Y), ("a", "label"), "“c” (empty)"),
    "mostly empty": (table("a,c,label", A, cycle(1.5, "", 2.5, "", ""), Y), ("a", "label"), "“c” (mostly empty)"),
    "names": (table("name,a,b", NAMES, A, B), ("a", "b"), "“name” (free text)"),
    "label twice": (table("a,kind,code", A, KIND, cycle(1, 0)), ("a", "kind"), "“code” (the label restated)"),
    "y twice": (table("copy,a,y", PRICE, A, PRICE), ("a", "y"), "“copy” (the label restated)"),
    "0/1 inputs": (table("p,q,r", cycle(0, 1, 1), A, Y), ("p", "q", "r"), ""),
    "grades": (table(None, cycle(1, 2, 3), cycle(*range(7)), 2 + 2 * Y), ("x1", "x2", "y"), ""),
    "rooms in the middle": (table("a,rooms,price", A, cycle(1, 2, 3), PRICE), ("a", "rooms", "price"), ""),
    "a count last": (table("a,b,id", A, B, range(N)), ("a", "b"), "“id” (a record number)"),
    "±1 first": (table("side,a,b", 2 * Y - 1, A, B), ("a", "b", "side"), ""),
    "0/1 columns of one stem": (table("a,is_new,is_sold", A, cycle(0, 1, 1), Y), ("a", "is_new", "is_sold"), ""),
    "a measured response": (table("response,a,sold", B, A, Y), ("response", "a", "sold"), ""),
    "y before x": (table("y,x", PRICE, A), ("x", "y"), ""),
    "round amounts first": (table(None, [s // 1000 * 1000 for s in SERIALS], A, Y), ("x1", "x2", "y"), ""),
}


@pytest.mark.parametrize("kind", OPENED)
def test_a_plain_table_opens_and_names_what_it_leaves_out(read, kind):
    content, columns, left_out = OPENED[kind]
    opened = read(content)
    assert (opened.experiment.data.columns, len(opened.experiment.data.points)) == (columns, N)
    assert opened.how.partition("Not used: ")[2].rstrip(".") == left_out


def test_the_class_is_asked_once_the_label_is_known(read):
    content = table(None, cycle(1, 2, 3), A, B)
    assert question(read, content, label="1").path == "positive data.task"
    opened = read(content, positive="1", negative="3")  # only one column has these classes
    assert opened.experiment.data.points.y.tolist() == [1, -1] * 13 + [1]
    assert "13 rows of other classes: “2”" in opened.how


def test_a_label_with_units_is_pointed_out(read):
    assert "kg” in “mass” is not a number" in str(question(read, table("a,mass", A, [f"{b} kg" for b in B])))


def test_classes_without_a_name_may_come_first(read):
    assert read("a,b\n" + table(None, TREE, A, B), positive="oak").experiment.data.columns == ("a", "b", "y")


@pytest.mark.parametrize("copies", [1, 10])
def test_a_last_row_of_totals_is_no_point(read, copies):
    rows = table(None, NAMES, A, B) * copies
    opened = read(f"name,a,b\n{rows}Total,200.5,210.5\n")
    assert len(opened.experiment.data.points) == copies * N
    assert f"totals: line {copies * N + 2}." in opened.how
    graded = table(None, cycle("Good", "Poor", "Poor", "Average"), A, Y) * copies
    assert len(read(f"grade,a,y\n{graded}").experiment.data.points) == copies * N


def test_rows_that_a_quotation_mark_swallows_are_named(read):
    names = [*NAMES[:3], '"big nail', *NAMES[4:6], 'nail 5"', *NAMES[7:]]
    opened = read(table("name,a,y", names, A, Y))
    assert len(opened.experiment.data.points) == N - 3
    assert "quotation mark: lines 6, 7, 8." in opened.how


def test_a_header_of_numbers_is_mentioned(read):
    assert "The numbers on line 1" in read(table("0,1,2", A, B, Y)).how


def test_an_empty_column_of_a_matrix_is_named(read, tmp_path):
    np.save(tmp_path / "a.npy", np.c_[A, B, np.full(N, np.nan)])
    assert "Column 3 is empty" in str(question(read, None, "a.npy"))


def test_the_order_of_variables_does_not_choose_the_label(read, tmp_path):
    np.savez(tmp_path / "a.npz", age=A, price=PRICE, size=B)
    assert [column.name for column in question(read, None, "a.npz").candidates] == ["age", "price", "size"]
    np.savez(tmp_path / "a.npz", age=A, target=PRICE, size=B)
    assert read(None, "a.npz").experiment.data.columns == ("age", "size", "target")


def test_the_roles_of_a_keel_file_are_obeyed(read):
    head = "@relation r\n@attribute price real\n@attribute a real\n@attribute b real\n@attribute kind {plum, fig}\n"
    opened = read(f"{head}@inputs a, kind\n@outputs price\n@data\n{table(None, PRICE, A, B, KIND)}")
    assert opened.experiment.data.columns == ("a", "kind=plum", "price")
    assert "“b” (marked so in the file)" in opened.how


def test_a_test_set_with_record_numbers_for_its_label_is_refused(read, tmp_path):
    (tmp_path / "test.csv").write_text(table(None, range(N), A, B))
    assert "numbers the rows" in str(question(read, table(None, A, B, PRICE), test="test.csv"))
    (tmp_path / "test.csv").write_text(table(None, range(N, 2 * N), B, A))
    assert len(read(table(None, range(5, 5 + N), A, B), test="test.csv").experiment.data.test) == N


def test_a_test_set_need_not_have_its_header_on_the_chosen_line(read, tmp_path):
    (tmp_path / "test.csv").write_text(content := table("a,b,y", A, B, Y))
    assert len(read(f"A title\n\n{content}", test="test.csv", header="3").experiment.data.test) == N


def test_a_number_for_each_class_restates_the_label(read):
    opened = read(table("a,b,tree,tree_id", A, B, TREE, cycle(1, 2, 3)), positive="oak")
    assert opened.experiment.data.columns == ("a", "b", "tree")
    assert "“tree_id” (the label restated)" in opened.how


def test_a_few_different_prices_are_regressed(read):
    assert read(table("area,y", A[:10], range(1000, 2000, 100))).experiment.data.is_regression


def test_text_becomes_named_inputs_and_codes_are_left_out(read):
    tickets = [f"X/{i} 10" if i % 6 == 0 else 20_000 + 37 * i for i in range(N)]
    sex = cycle("male", "male", "female")
    opened = read(table("Id,Lived,Sex,Age,Ticket,Port", range(N), Y, sex, A, tickets, cycle(*"CQSS")), label="Lived")
    data = opened.experiment.data
    assert data.columns == ("Sex=male", "Age", "Port=Q", "Port=S", "Lived")
    assert data.points.x[:3].tolist() == [[1, A[0], 0, 0], [1, A[1], 1, 0], [0, A[2], 0, 1]]
    assert "“Ticket” (free text)" in opened.how
    assert opened.experiment.view.across == 1  # the canvas starts on the measurement


def test_yes_and_no_are_one_and_zero(read):
    data = read(table("a,b,new,label", A, B, cycle("No", "No", "Yes"), Y), inputs="new,a").experiment.data
    assert (data.columns, data.points.x[:3, 0].tolist()) == (("new", "a", "label"), [0, 0, 1])


def test_numbers_can_be_categories(read):
    data = read(table("deck,y", cycle(1, 2, 3), A), categorical="deck").experiment.data
    assert data.columns == ("deck=2", "deck=3", "y")


def test_a_table_of_words_alone(read):
    columns = cycle("sun", "rain", "fog"), cycle(2, 4, "5more", 3, 2), KIND
    data = read(table("sky,doors,class", *columns)).experiment.data
    assert data.columns == ("sky=rain", "sky=sun", "doors=3", "doors=4", "doors=5more", "class")
    assert len(read(table(None, columns[0], KIND), label="2").experiment.data.points) == N


def test_a_split_is_no_input(read):
    opened = read(table("dose,response,train", A, PRICE, cycle(*"TTTF")), label="response")
    assert opened.experiment.data.columns == ("dose", "response")
    assert opened.experiment.data.points.held.tolist() == cycle(False, False, False, True)
    assert "10 held out" in opened.how
    assert not read(None, label="response", split="none").experiment.data.points.held.any()


def test_inputs_within_twenty_are_used_as_they_are(read):
    for largest, scale in ((20, "none"), (-20, "none"), (20.5, "unit")):
        assert read(table("a,y", [largest, *A[1:]], 1000 * B)).experiment.data.scale == scale


def test_the_scaling_uses_no_test_row(read, tmp_path):
    far = np.where(np.arange(N) % 4 == 3, 500, A)
    data = read(table("a,y,part", far, B, cycle("train", "train", "valid", "test"))).experiment.data
    assert (len(data.points), data.points.held.sum(), len(data.test)) == (30, 10, 10)
    assert (data.scale, data.high) == ("none", (far[far < 500].max(),))
    (tmp_path / "test.csv").write_text(table("a,y", far, B))
    data = read(table("a,y", A, B), test="test.csv").experiment.data
    assert (data.scale, data.high) == ("none", (A.max(),))


def test_a_columns_own_name_wins_in_a_feature(read):
    experiment = read(table("y,x0,x1,Max", 2 + 3 * B, A, B, PRICE)).experiment
    for features, weights in (("x1", [2, 3]), ("max(Max, 0), x0", [2, 3, -9])):
        found = report(change(experiment, {"model.features": features, "data.scale": "none"})).values
        assert found["weights"] == pytest.approx(weights)
    assert change(experiment, {"model.hypothesis": "custom"}).model.features == "x0, x1, max"
    typed = change(read(table("a,y", A, B)).experiment, {"model.features": "a^2"})
    assert change(typed, {"data.target": "sine"}).model.features == ""


def test_too_many_categories_are_refused(read):
    columns = [cycle(*(f"v{(i + j) % 20}" for i in range(20))) for j in range(6)]
    assert "limit of 100" in str(question(read, table(None, *columns, Y)))


class TestATestFile:
    @pytest.fixture
    def pair(self, read, tmp_path):
        def pair(training, test, **reading):
            (tmp_path / "test.csv").write_text(test)
            return read(training, test="test.csv", **reading)

        return pair

    def test_is_matched_by_name(self, pair):
        opened = pair(table("a,tree,y", A, TREE, Y), table("Y,more,Tree,a", Y, B, TREE, A))
        assert opened.experiment.data.test == opened.experiment.data.points
        assert "matched by name" in opened.how
        assert "“more”" in opened.how

    def test_is_refused_without_the_label(self, pair):
        with pytest.raises(Refusal, match=r"test\.csv: It has no “price”"):
            pair(table("price,area,b", PRICE, A, B), table("area,b", A, B), label="price", inputs="area")
        with pytest.raises(Refusal, match="2 columns, but the training file has 3"):
            pair(table(None, PRICE, A, B), table(None, A, B), label="1", inputs="2")

    def test_without_names_is_matched_by_position(self, pair):
        opened = pair(table(None, KIND, A, B), "|title\n" + table(None, [f"{kind}." for kind in KIND], A, B))
        assert opened.experiment.data.test == opened.experiment.data.points
        assert "matched by position" in opened.how

    def test_has_the_training_categories(self, pair):
        opened = pair(table("a,tree,y", A, TREE, Y), "a,tree,y\n1.5,oak,1\n2.5,yew,0\n")
        assert opened.experiment.data.test.x.tolist() == [[1.5, 0, 1]]
        assert "“tree”: line 3" in opened.warning

    def test_keeps_the_index_base(self, pair):
        training = "".join(f"{y} 0:{a} 1:{b} 2:1\n" for a, b, y in zip(A, B, Y, strict=True))
        assert pair(training, "1 1:5\n0 1:7\n").experiment.data.test.x.tolist() == [[0, 5, 0], [0, 7, 0]]
        with pytest.raises(Refusal, match="start at 0"):
            pair("1 1:5\n0 1:7\n", training)

    def test_fits_a_saved_experiment(self, read, tmp_path):
        experiment = read(table("a,b,kind", A, B, KIND)).experiment
        (tmp_path / "test.csv").write_text(table("kind,b,a", KIND, B, A))
        documents.save(experiment, tmp_path / "saved.lfd")
        assert resolve(Request(tmp_path / "saved.lfd", test=tmp_path / "test.csv")).experiment.data.test == (
            experiment.data.points
        )
        saved = json.loads((tmp_path / "saved.lfd").read_text("utf-8"))
        layout = saved["experiment"]["data"]["layout"]
        for name in layout.keys() - {"places", "positive", "negative", "left_out"}:  # all that format 1 first had
            del layout[name]
        (tmp_path / "saved.lfd").write_text(json.dumps(saved))
        points, said, _ = read_test(tmp_path / "test.csv", documents.load(tmp_path / "saved.lfd").data, Reading())
        assert (points, "by name" in said) == (experiment.data.points, True)


@pytest.mark.parametrize(
    ("names", "columns", "task"),
    [
        ("id,class,out", (range(N), Y, cycle(1, -1, -1)), "classify"),
        ("a,same,out", (A, Y, 2 * Y - 1), "classify"),
        ("a,train,out", ([3] * N, Y, [1] * N), "classify"),
        ("label,0,out", (Y, A, cycle(1, 2, 3)), "regress"),
        ("a,b,out", (A * 1e-9, B * 1e20, 2 * Y - 1), "regress"),
    ],
)
@pytest.mark.parametrize("held", [0, 3, N])
def test_any_exported_points_open_with_no_question(read, tmp_path, names, columns, task, held):
    first, second, _ = names.split(",")
    data = read(table(names, *columns), label="out", inputs=f"{first},{second}", task=task).experiment.data
    data = put(data, {"points": data.points.holding(np.arange(N) < held)})
    csv_out.save_points(data, tmp_path / "out.csv")
    again = resolve(Request(tmp_path / "out.csv", Reading())).experiment.data
    assert (again.points, again.columns, again.task) == (data.points, data.columns, task)


def test_the_command_line_names_the_flag_that_settles_it(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(table(None, TREE, A, range(N)))
    for flags, wanted in (([], "(--label)"), (["--label", "1"], "(--positive)")):
        assert main(["report", str(tmp_path / "a.csv"), *flags]) == 2
        assert capsys.readouterr().err.strip().endswith(wanted)
    assert main(["report", str(tmp_path / "a.csv"), "--label", "1", "--positive", "oak"]) == 0
