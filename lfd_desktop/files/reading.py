"""From a table to points: which columns are inputs, which is the label, and which class is +1."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.files import disk
from lfd_desktop.files.grid import grid_of
from lfd_desktop.files.table import LABEL_NAMES, Column, Table, class_key, on_lines, table_of
from lfd_desktop.model.explain import text
from lfd_desktop.model.lessons.lesson import Lesson
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.checks import check_setup
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.layout import Layout
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import Group, Setting, put
from lfd_desktop.model.settings.setup import Data, Learner

SPLIT, HELD, TRAINS = "split", "validation", "training"
_ROW_NUMBER = re.compile(r"(.*[ _.])?id|idx|index|#|no\.?|nr\.?|row.?(names?|number)?|obs|unnamed: 0|\.\.\.1", re.I)
_FEW = 10


class Reading(Group, frozen=True):
    """The user's answers about a table. Whatever is left empty is guessed."""

    label: Annotated[str, Setting("Label", "The label's column, by name or number from 1", flag="label")] = ""
    inputs: Annotated[str, Setting("Inputs", "The inputs' columns, such as A,B", flag="inputs")] = ""
    positive: Annotated[str, Setting("+1 class", "The label that is +1", flag="positive")] = ""
    negative: Annotated[str, Setting("−1 class", "The label that is −1; all the rest by default", flag="negative")] = ""
    sheet: Annotated[str, Setting("Sheet", "A workbook's sheet, by name or number from 1", flag="sheet")] = ""
    decimal: Annotated[
        str,
        Setting(
            "Decimal mark",
            "Settles numbers such as 1,234",
            choices={"": "From the file", "point": "Point", "comma": "Comma"},
            flag="decimal",
        ),
    ] = ""
    task: str = ""


class Imported(NamedTuple):
    experiment: Experiment
    how: str  # a line that says how the table was read
    warning: str  # the rows that were left out, if any
    lesson: Lesson | None = None  # whose first step the experiment is


def read_table(path: Path, reading: Reading) -> Table:
    with disk.naming(path.name):
        return table_of(grid_of(disk.read(path), reading.sheet), reading.decimal)


def interpret(table: Table, reading: Reading, source: str) -> Imported:
    label = label_column(table, reading)
    inputs = input_columns(table, reading, label)
    real = _is_regression(label, reading)
    layout = Layout() if real else _classes(label, reading)
    layout = put(layout, {"places": tuple(column.place for column in (*inputs, label))})
    points, warning = _points(table, inputs, label, layout, real)
    low, high = points.x.min(axis=0), points.x.max(axis=0)
    names = (*(column.name or f"x{i + 1}" for i, column in enumerate(inputs)), label.name or "y")
    data = Data(
        task="regress" if real else "classify",
        n=len(points),
        validate=str(int(points.held.sum())),
        scale="none" if low.min() >= -2 and high.max() <= 2 else "unit",
        columns=names,
        layout=layout,
        low=tuple(low.tolist()),
        high=tuple(high.tolist()),
        source=source,
        points=points,
    )
    experiment = Experiment(data=data, learner=Learner(name="solve", loss="squared") if real else Learner())
    check_setup(experiment.setup)
    return Imported(experiment, _how(table, inputs, label, layout, len(points)), warning)


def open_test(path: Path, data: Data, reading: Reading = Reading()) -> tuple[Points, str]:
    """A test set in the layout of the training file, and a warning about any rows left out."""
    table = read_table(path, Reading(decimal=reading.decimal))
    with disk.naming(path.name):
        *inputs, label = _same_columns(table, data)
        if data.is_regression:
            layout = Layout()
        else:
            layout = data.layout or _classes(label, Reading())
            known = {class_key(name) for name in (layout.positive, *layout.negative, *layout.left_out)}
            for name in label.classes[0]:
                if class_key(name) not in known:
                    raise Refusal(f"Its label {text.quoted(name)} is not in the training data.")
        points, warning = _points(table, inputs, label, layout, data.is_regression)
        return Points.drawn(points.x, points.y), warning


def _same_columns(table: Table, data: Data) -> list[Column]:
    by_name = {column.name.casefold(): column for column in table.columns}
    wanted = [name.casefold() for name in data.columns]
    if len(set(wanted)) == len(wanted) and set(wanted) <= by_name.keys():
        return [by_name[name] for name in wanted]
    if table.form == "LIBSVM" and len(table.columns) <= data.inputs:  # its last inputs may all be 0, and so unwritten
        zeros = replace(table.columns[0], values=np.zeros(len(table.lines)))
        return [*table.columns[:-1], *[zeros] * (data.inputs + 1 - len(table.columns)), table.columns[-1]]
    by_place = {column.place: column for column in table.columns}
    places = data.layout.places if data.layout else ()
    if places and set(places) <= by_place.keys() and (len(places) <= max(places) or len(by_place) == len(places)):
        return [by_place[place] for place in places]
    label = label_column(table, Reading())
    inputs = input_columns(table, Reading(), label)
    if len(inputs) != data.inputs:
        raise Refusal(f"It has {text.count(len(inputs), 'input')}, but the training data has {data.inputs}.")
    return [*inputs, label]


def find_column(table: Table, key: str, path: str) -> Column:
    key = key.strip()
    named = [column for column in table.columns if column.name.casefold() == key.casefold()]
    found = [column for column in table.columns if str(column.place + 1) == key] or named
    if len(found) > 1:
        raise Refusal(f"{len(found)} columns are called {text.quoted(key)}. Give its number.", path)
    if not found:
        titles = text.listed([column.title for column in table.columns])
        raise Refusal(f"There is no column {text.quoted(key)}. It has {titles}.", path)
    return found[0]


def label_column(table: Table, reading: Reading) -> Column:
    if len(table.columns) < 2:
        raise Refusal("It has one column, and needs at least an input and a label.")
    if reading.label:
        return find_column(table, reading.label, "label")
    chosen = [find_column(table, key, "inputs") for key in _keys(reading.inputs)]
    usable = [column for column in table.columns if not _is_bookkeeping(column, table)]
    free = [column for column in usable if all(column is not taken for taken in chosen)]
    if not free:
        raise Refusal("No column is left to be the label.", "label")
    if marked := [column for column in free if column.role == "class"]:
        return marked[0]
    if table.form == "LIBSVM":
        return free[-1]
    free = [column for column in free if column.numeric or not _is_free_text(column, len(table.lines))] or free
    classlike = [] if reading.task == "regress" else [c for c in free if not c.numeric or c.distinct <= 2]
    for name in LABEL_NAMES:  # a column called y is often an input, beside a true label
        for column in free:
            if column.name.casefold() == name and (name != "y" or not classlike or column.distinct <= 2):
                return column
    words = [column for column in classlike if not column.numeric]
    if not classlike or (classlike[-1] is free[-1] and (not words or words[-1] is free[-1])):
        return free[-1]
    if (
        len(classlike) == 1
        and (words or classlike[0] is free[0])
        and not _FEW >= free[-1].distinct < len(table.lines) / 3
    ):
        return classlike[0]
    options = text.listed(list(dict.fromkeys(column.title for column in (*classlike, free[-1]))))
    raise Refusal(f"The label could be any of {options}. Say which.", "label")


def input_columns(table: Table, reading: Reading, label: Column) -> list[Column]:
    if reading.inputs:
        inputs = [find_column(table, key, "inputs") for key in _keys(reading.inputs)]
        if len({column.place for column in (*inputs, label)}) <= len(inputs):
            raise Refusal("A column is named twice among the inputs and the label.", "inputs")
    else:
        inputs = [c for c in table.columns if c is not label and c.numeric and not _is_bookkeeping(c, table)]
    if not inputs:
        raise Refusal("No column of numbers is left to be an input.", "inputs")
    limits.within(len(inputs), limits.INPUTS, "inputs", "inputs")
    return inputs


def _keys(listing: str) -> list[str]:
    return [key for key in listing.split(",") if key.strip()]


def _is_free_text(column: Column, rows: int) -> bool:
    """Names, dates and remarks: nearly all different, or mostly empty."""
    return column.distinct > max(2, rows / 2) or int(np.count_nonzero(column.classes[1] >= 0)) < rows / 2


def _is_bookkeeping(column: Column, table: Table) -> bool:
    if column.role == "ignore" or _is_split(column):
        return True
    if len(table.columns) < 3 or table.form == "LIBSVM" or not column.numeric:
        return False
    values, rows = column.values, len(column.values)
    unnamed_among_named = not column.name and column is table.columns[0] and bool(table.columns[1].name)
    if unnamed_among_named or _ROW_NUMBER.fullmatch(column.name) or re.search("[a-z]I[dD]$", column.name):
        return column.distinct > 0.9 * rows and bool((np.nan_to_num(values, posinf=0, neginf=0) % 1 == 0).all())
    counts_rows = values[0] in (0, 1) and rows >= _FEW and np.array_equal(values, values[0] + np.arange(rows))
    return column is table.columns[0] and counts_rows and not re.fullmatch(r"x_?\d+", column.name, re.I)


def _is_split(column: Column) -> bool:
    return column.name == SPLIT and set(column.classes[0]) <= {HELD, TRAINS}


def _is_regression(label: Column, reading: Reading) -> bool:
    if reading.task:
        return reading.task == "regress"
    if not label.numeric or label.distinct <= 2 or reading.positive or reading.negative:
        return False
    if label.distinct <= _FEW:
        raise Refusal(
            f"The label, {label.title}, has the values {text.listed(label.classes[0], _FEW)}. "
            "Choose the +1 class to classify, or choose to regress.",
            "positive data.task",
        )
    return True


def _classes(label: Column, reading: Reading) -> Layout:
    names = label.classes[0]
    if not names:
        raise Refusal(f"The label, {label.title}, is empty.", "label")
    if len(names) < label.distinct:
        raise Refusal(f"The label, {label.title}, has {label.distinct:,} values: too many to be classes.", "label")
    choices = text.listed([text.quoted(name) for name in names])

    def find(wanted: str, path: str) -> str:
        for name in names:
            if class_key(name) == class_key(wanted):
                return name
        raise Refusal(f"The label has no value {text.quoted(wanted)}. It has {choices}.", path)

    negative = find(reading.negative, "negative") if reading.negative else None
    rest = [name for name in names if name != negative]
    if reading.positive:
        positive = find(reading.positive, "positive")
    elif len(names) > 2 or not rest:
        raise Refusal(
            f"The label, {label.title}, has {len(names)} classes: {choices}. Choose the +1 class.", "positive"
        )
    elif len(names) == 1 and label.numeric and float(names[0]) <= 0:
        return Layout(positive="1", negative=(names[0],))
    else:
        positive = rest[-1]
    if positive == negative:
        raise Refusal("The +1 and −1 classes are the same.", "negative")
    others = tuple(name for name in rest if name != positive)
    return Layout((), positive, (negative,), others) if negative else Layout((), positive, others)


def _refuse_words(column: Column, table: Table) -> None:
    for row in column.words[:1]:
        raise Refusal(
            f"On line {table.lines[row]}, {text.quoted(column.cells[row])} in {column.title} is not a number."
        )


def _points(table: Table, inputs: list[Column], label: Column, layout: Layout, real: bool) -> tuple[Points, str]:
    for column in (*inputs, label) if real or label.numeric else inputs:
        _refuse_words(column, table)
    x = np.column_stack([column.values for column in inputs])
    y = label.values if real else _signs(label, layout)
    whole: Mask = np.isfinite(x).all(axis=1) & np.isfinite(y)
    used = whole if real else whole & (y != 0)
    if not used.any():
        raise Refusal("Every row has a missing or infinite value.")
    points = Points.drawn(x[used], y[used])
    for column in filter(_is_split, table.columns):
        points = points.holding(column.cells[used] == HELD)
    if whole.all():
        return points, ""
    lost = table.lines[~whole]
    return points, f"Left out {text.count(len(lost), 'row')} with missing or infinite values: {on_lines(lost)}."


def _signs(label: Column, layout: Layout) -> Floats:
    """+1 or −1; 0 for a class that is left out, and NaN for a missing label."""
    names, codes = label.classes
    sign = {class_key(name): -1.0 for name in layout.negative} | {class_key(layout.positive): 1.0}
    return np.array([*(sign.get(class_key(name), 0.0) for name in names), np.nan])[codes]


def _how(table: Table, inputs: list[Column], label: Column, layout: Layout, rows: int) -> str:
    said = f"Read {text.count(rows, 'row')} ({table.form}). Inputs: {text.listed([c.title for c in inputs], 5)}."
    if layout.positive:
        negative = text.listed([text.quoted(name) for name in layout.negative], 3) or "nothing"
        said += f" Label: {label.title}, with {text.quoted(layout.positive)} as +1 and {negative} as −1."
    else:
        said += f" Real y: {label.title}."
    unused = [c.title for c in table.columns if c.place not in layout.places and not _is_split(c)]
    unused += [f"class {text.quoted(name)}" for name in layout.left_out]
    return said + (f" Not used: {text.listed(unused, 4)}." if unused else "")
