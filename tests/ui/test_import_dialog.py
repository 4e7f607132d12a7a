"""The preview of a table, and the Data card's way back to it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel
from scipy.io import savemat

from lfd_desktop.files.opening import Request
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.ui.import_dialog.columns import FirstRows
from tests.files.tables import A, B, N, Y, cycle, table

PASSENGERS = table("Id,<b>Lived,Deck,Age,Port", range(N), Y, cycle(1, 2, 3, 3), A, cycle(*"CQS"))


@pytest.fixture
def preview(window, tmp_path):
    def preview(content, **reading):
        if content is not None:
            (tmp_path / "a").write_bytes(content.encode() if isinstance(content, str) else content)
        window.files.preview(Request(tmp_path / "a", Reading(**reading)))
        return window.findChild(QDialog, "import_dialog")

    return preview


def pick(combo, start):
    index = combo.findText(start, Qt.MatchFlag.MatchStartsWith)
    assert index >= 0
    combo.setCurrentIndex(index)
    combo.activated.emit(index)


def opened(window, dialog):
    assert dialog.open_button.isEnabled(), dialog.message.text()
    QTest.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    return window.document.experiment.data


def test_every_column_shows_its_role_and_reason(preview):
    dialog = preview(PASSENGERS)
    assert not dialog.open_button.isEnabled()
    assert "could be the label" in dialog.roles.item(1, 2).text()
    pick(dialog.roles.combos[1], "Label")
    shown = [
        (combo.currentText(), dialog.roles.item(i, 2).text().strip()) for i, combo in enumerate(dialog.roles.combos)
    ]
    assert shown == [
        ("Left out", "a record number"),
        ("Label", "your choice"),
        ("Input", "numbers"),
        ("Input", "numbers"),
        ("Categorical input", "text with 3 values"),
    ]
    assert dialog.message.textFormat() == Qt.TextFormat.PlainText
    assert dialog.minimumSizeHint().width() <= dialog.width() <= 1240
    assert dialog.minimumSizeHint().height() <= dialog.height() <= 650


def test_a_role_is_changed_in_one_step(window, preview):
    dialog = preview(PASSENGERS, inputs="Deck,Age,2")
    pick(dialog.combos["label"], "<b>Lived")
    pick(dialog.roles.combos[2], "Categorical")
    pick(dialog.roles.combos[3], "Left out")
    pick(dialog.roles.combos[0], "Input")
    assert opened(window, dialog).columns == ("Deck=2", "Deck=3", "Id", "<b>Lived")


def test_roles_can_be_changed_with_the_keyboard(window, preview):
    dialog = preview(table("a,b,y", A, B, Y))
    dialog.roles.setCurrentCell(0, 0)
    QTest.keyClick(dialog.roles, Qt.Key.Key_Down)
    QTest.keyClick(dialog.roles, Qt.Key.Key_Space)
    for key in (Qt.Key.Key_End, Qt.Key.Key_Return):
        QTest.keyClick(dialog.roles.combos[1].view(), key)
    assert opened(window, dialog).columns == ("a", "y")


def test_the_header_and_the_encoding_can_be_changed(window, preview):
    dialog = preview(("7,3\n" + table(None, A, cycle("對", "錯"))).encode("big5"))
    pick(dialog.combos["encoding"], "Chinese, traditional")
    pick(dialog.combos["header"], "Line 1")
    data = opened(window, dialog)
    assert (data.columns, data.layout.positive) == (("7", "3"), "錯")


def test_the_cells_fill_the_preview_until_the_header_is_known(preview, qtbot):
    dialog = preview("a,b\n" + table(None, A, B, A * B, Y))
    cells = dialog.findChild(FirstRows)
    qtbot.waitUntil(lambda: cells.width() > 0.9 * dialog.width() and cells.height() > dialog.height() / 2)
    pick(dialog.combos["header"], "None")
    qtbot.waitUntil(lambda: cells.width() < 0.6 * dialog.width() and cells.height() < dialog.height() / 3)


def test_lost_rows_are_a_warning(preview):
    assert preview(table("a,b,y", ["", *A[1:]], B, Y)).message.property("tone") == "warning"


def test_the_arrays_to_train_and_test_on_can_be_chosen(window, preview, tmp_path):
    x = np.c_[A, B]
    savemat(tmp_path / "a", {"X": x, "y": Y, "Xval": x[:9], "yval": Y[:9]}, appendmat=False)
    dialog = preview(None)
    pick(dialog.combos["sheet"], "Xval")
    pick(dialog.combos["test_sheet"], "X")
    data = opened(window, dialog)
    assert (len(data.points), len(data.test)) == (9, N)


def test_the_data_card_names_the_columns_and_reopens_the_preview(window, tmp_path):
    (tmp_path / "a.csv").write_text(table("*a*,b,kind", A, B, cycle("plum", "fig")))
    window.open(tmp_path / "a.csv")
    labels = {label.text(): label for label in window.findChildren(QLabel) if label.isVisible()}
    assert labels["Label: kind, with “plum” as +1\nInputs: *a*, b"].textFormat() == Qt.TextFormat.PlainText
    next(label for words, label in labels.items() if 'href="reread"' in words).linkActivated.emit("reread")
    assert window.findChild(QDialog, "import_dialog").combos["label"].currentText() == "kind"
