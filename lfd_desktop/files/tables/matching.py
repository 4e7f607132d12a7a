"""A test set, read as its training file was: by the columns' names where both have them, and otherwise by position."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.files.tables import account, libsvm
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.column import FEW, MOST_CLASSES, Column, class_key, name_key
from lfd_desktop.files.tables.grid import INPUT, LEFT_OUT, WIDEST
from lfd_desktop.files.tables.label import label_of, with_classes
from lfd_desktop.files.tables.points import rows_of
from lfd_desktop.files.tables.roles import Role, roles_of
from lfd_desktop.files.tables.table import Table
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.layout import Layout
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.setup import Data


class Matched(NamedTuple):
    points: Points
    how: str
    warning: str


def match(table: Table, data: Data) -> Matched:
    layout = data.layout or Layout()
    if table.grid.form == libsvm.FORM:
        table = _with_unwritten_zeros(table, layout.width or data.inputs + 1)
    (*inputs, label), way = _same_columns(table, data, layout)
    if layout.categories and len(layout.categories) != len(inputs):
        raise Refusal("The experiment's record of its training file is damaged. Open that file again.")
    if not label.filled:
        raise Refusal(f"Its label, {label.title}, is empty, and a test set needs one.")
    if not data.is_regression:
        layout = layout if layout.positive else with_classes(layout, label, Reading())
        known = {class_key(name) for name in (layout.positive, *layout.negative, *layout.left_out)}
        for name in label.classes[0][:MOST_CLASSES]:
            if class_key(name) not in known:
                raise Refusal(f"Its label, {label.title}, has {text.quoted(name)}, which the training data lacks.")
    rows = rows_of(table, inputs, label, layout, data.is_regression)
    if rows.x.shape[1] != data.inputs:
        raise Refusal(f"It has {text.count(rows.x.shape[1], 'input')}, but the training data has {data.inputs}.")
    unused = [column for column in table.columns if column not in (*inputs, label)]
    how = account.joined(
        f"{text.count(int(rows.used.sum()), 'row')} ({table.form}), matched {way}, with {label.title} as the label.",
        account.of_columns_left_out(dict.fromkeys(unused, Role(LEFT_OUT, "not used in training"))),
        account.of_rows_left_out(table, layout, rows.other_classes),
    )
    return Matched(Points.drawn(rows.x[rows.used], rows.y[rows.used]), how, rows.warning)


def _with_unwritten_zeros(table: Table, width: int) -> Table:
    """In a LIBSVM file, last inputs that are 0 in every row leave no trace."""
    *inputs, label = table.columns
    zeros = replace(inputs[0], values=np.zeros(len(table.lines)), words=np.empty(0, dtype=np.int64))
    inputs += [replace(zeros, place=place) for place in range(len(inputs), min(width, WIDEST) - 1)]
    return table._replace(columns=[*inputs, replace(label, place=len(inputs))])


def _same_columns(table: Table, data: Data, layout: Layout) -> tuple[list[Column], str]:
    """The inputs and then the label, and how they were found."""
    names = layout.names or data.columns
    had_names = any(layout.names) if layout.names else bool(data.layout) and names[0] != "x1"
    is_complete = {name_key(name) for name in names} <= {name_key(column.name) for column in table.columns}
    if table.has_names and (had_names or (is_complete and all(names))):
        places = layout.places if len(layout.places) == len(names) else (-1,) * len(names)
        label = _by_name(table, names[-1], places[-1], "the label")
        inputs = [_by_name(table, name, place, "an input") for name, place in zip(names[:-1], places, strict=False)]
        return [*inputs, label], "by name"
    columns = table.columns
    by_place = {column.place: column for column in columns}
    if layout.width and len(columns) != layout.width:
        raise Refusal(
            f"It has {text.count(len(columns), 'column')}, but the training file has {layout.width}. "
            "Without names in both, a test set needs the same columns, the label included."
        )
    if layout.places and set(layout.places) <= by_place.keys():
        starts_first = layout.places[0] == 0 and len(columns) > 2
        if starts_first and data.points and _gains_record_numbers(by_place[0], data.points.x[:, 0]):
            raise Refusal(
                "Its first column numbers the rows, but the training file's does not. "
                "Without names in both, a test set needs the same columns, the label included."
            )
        return [by_place[place] for place in layout.places], "by position"
    label = _label_or_last(table, data)
    inputs = [column for column in columns if column is not label]
    if len(inputs) > data.inputs:
        inputs = [column for column, role in roles_of(table, Reading(), label).items() if role.name == INPUT]
    if len(inputs) != data.inputs:
        raise Refusal(f"It has {text.count(len(inputs), 'input')}, but the training data has {data.inputs}.")
    return [*inputs, label], "by position"


def _gains_record_numbers(first: Column, in_training: Floats) -> bool:
    """A test file with record numbers and no label is as wide as a training file with a label and none."""
    values = first.values
    counts = len(values) >= FEW and bool((np.diff(values) == 1).all())
    is_alike = (np.diff(in_training) > 0).all() or in_training.min() <= values[0] <= values[-1] <= in_training.max()
    return counts and not is_alike


def _label_or_last(table: Table, data: Data) -> Column:
    """For points that came from no file, so that there is no layout to follow."""
    try:
        return label_of(table, Reading(task=data.task))[0]
    except Refusal:
        return table.columns[-1]


def _by_name(table: Table, name: str, place: int, role: str) -> Column:
    found = [column for column in table.columns if name_key(column.name) == name_key(name)]
    if len(found) > 1 or not name:
        found = [column for column in found if column.place == place]
    if not found:
        title = text.quoted(name) if name else f"column {place + 1}"
        titles = text.listed([column.title for column in table.columns], 30)
        raise Refusal(f"It has no {title}, which is {role} in the training data. It has {titles}.")
    return found[0]
