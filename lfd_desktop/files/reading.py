"""From a table to an experiment, and from a second table to its test set. The steps are in `tables`."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Mask
from lfd_desktop.files import disk
from lfd_desktop.files.tables import account, matching
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.column import Column
from lfd_desktop.files.tables.formats import grid_of
from lfd_desktop.files.tables.grid import CATEGORICAL, INPUT, SPLIT, WhichSheet
from lfd_desktop.files.tables.label import is_regression, label_of, with_classes
from lfd_desktop.files.tables.points import input_names, rows_of
from lfd_desktop.files.tables.roles import HELD, TESTS, Role, roles_of, rows_of_parts
from lfd_desktop.files.tables.table import Table, table_of
from lfd_desktop.model.explain import text
from lfd_desktop.model.lessons.lesson import Lesson
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.checks import check_setup
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.layout import Layout
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data, Learner

UNSCALED = 20  # inputs that all lie within ± this are used as they are


class Imported(NamedTuple):
    experiment: Experiment
    how: str  # a line that says how the table was read
    warning: str  # the rows that were left out, if any
    lesson: Lesson | None = None  # whose first step the experiment is


def interpret(table: Table, reading: Reading, source: str) -> Imported:
    label, why = label_of(table, reading)
    roles = roles_of(table, reading, label, why)
    inputs, layout = _inputs_and_layout(table, roles, label)
    regressed = is_regression(label, reading)
    layout = layout if regressed else with_classes(layout, label, reading)
    rows = rows_of(table, inputs, label, layout, regressed)
    split = next((column for column, role in roles.items() if role.name == SPLIT), None)
    held, tested = _split_rows(split, rows.used)
    kept = rows.used & ~tested
    points = Points.drawn(rows.x if kept.all() else rows.x[kept], rows.y[kept]).holding(held[kept])
    by_input = np.ascontiguousarray(points.x.T)  # numpy is slow to go down a narrow table
    low, high = by_input.min(axis=1), by_input.max(axis=1)
    data = Data(
        task="regress" if regressed else "classify",
        n=len(points),
        validate=str(int(held.sum())),
        scale="none" if low.min() >= -UNSCALED and high.max() <= UNSCALED else "unit",
        columns=(*input_names(inputs, layout.categories), label.name or "y"),
        layout=layout,
        low=tuple(low.tolist()),
        high=tuple(high.tolist()),
        source=source,
        points=points,
        test=Points.drawn(rows.x[tested], rows.y[tested]) if tested.any() else None,
    )
    experiment = Experiment(data=data, learner=Learner(name="solve", loss="squared") if regressed else Learner())
    experiment = put(experiment, _axes(inputs, layout))
    check_setup(experiment.setup)
    how = account.joined(
        f"Read {text.count(int(rows.used.sum()), 'row')} ({table.form}).",
        account.of_inputs(roles),
        account.of_label(label, layout),
        account.of_split(split, int(held.sum()), int(tested.sum())) if split else "",
        account.of_columns_left_out(roles),
        account.of_rows_left_out(table, layout, rows.other_classes),
        *table.grid.notes,
    )
    return Imported(experiment, how, rows.warning)


def _inputs_and_layout(table: Table, roles: dict[Column, Role], label: Column) -> tuple[list[Column], Layout]:
    inputs = [column for column, role in roles.items() if role.name in (INPUT, CATEGORICAL)]
    if not inputs:
        raise Refusal(f"No column is left to be an input. {account.of_columns_left_out(roles)}".strip(), "inputs")
    categorical = [column for column in inputs if roles[column].name == CATEGORICAL]
    for column in categorical:
        if column.distinct < 2:
            raise Refusal(f"To be a categorical input, {column.title} needs two values or more.", "inputs")
    count = len(inputs) + sum(column.distinct - 2 for column in categorical)
    what = "inputs, counting the 0/1 inputs for categories," if categorical else "inputs"
    limits.within(count, limits.INPUTS, what, "inputs")
    return inputs, Layout(
        places=tuple(column.place for column in (*inputs, label)),
        names=tuple(column.name for column in (*inputs, label)),
        categories=tuple(tuple(column.classes[0]) if column in categorical else () for column in inputs),
        width=len(table.columns),
        first_index=table.grid.first_index,
    )


def _axes(inputs: list[Column], layout: Layout) -> dict[str, int]:
    """Of more than two inputs, the canvas starts on measurements: grades and 0/1 inputs would pile the points up."""
    piles_up = [
        bool(categories) or column.has_classes
        for column, categories in zip(inputs, layout.categories, strict=True)
        for _ in categories[1:] or [column]
    ]
    if len(piles_up) <= 2:
        return {}
    across, up, *_ = sorted(range(len(piles_up)), key=piles_up.__getitem__)
    return {"view.across": across, "view.up": up}


def _split_rows(split: Column | None, used: Mask) -> tuple[Mask, Mask]:
    """Which of the used rows validate, and which test."""
    held, tested = np.zeros_like(used), np.zeros_like(used)
    if split:
        parts = rows_of_parts(split)
        held[parts[HELD]], tested[parts[TESTS]] = True, True
        if not (used & ~tested).any():
            raise Refusal(f"The split, {split.title}, leaves no row to train on.", "split")
    return held & used, tested & used


def read_test(path: Path, data: Data, reading: Reading) -> matching.Matched:
    """A test set in the layout of the training file. `reading` is the training file's."""
    same = Reading(sheet=reading.test_sheet, header=reading.header, encoding=reading.encoding, decimal=reading.decimal)
    with disk.naming(path.name):
        try:
            grid = grid_of(disk.read(path), same, data.layout.first_index if data.layout else None)
            if not same.sheet and len(grid.sheets) > 1 and grid.names is not None:  # X is the default only to train on
                raise WhichSheet(grid.sheets, "It holds more than one table.")
        except WhichSheet as question:
            question.path = "test_sheet"
            raise
        if same.sheet and not grid.sheets:
            raise Refusal("It has no sheets or arrays to choose a test set from.", "test_sheet")
        if same.header:  # the training file's header line, which this file need not share
            with suppress(Refusal):
                return matching.match(table_of(grid, same), data)
        return matching.match(table_of(grid, put(same, {"header": ""})), data)
