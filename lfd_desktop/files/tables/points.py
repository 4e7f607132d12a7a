"""From columns with roles to numbers: categories become 0/1 inputs, and classes become ±1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.files.tables.column import Column, class_key
from lfd_desktop.files.tables.grid import on_lines
from lfd_desktop.files.tables.roles import is_yes_or_no
from lfd_desktop.files.tables.table import Table
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.layout import Layout
from lfd_desktop.model.settings.limits import Refusal


class Rows(NamedTuple):
    x: Floats  # of every row in the table
    y: Floats
    used: Mask
    other_classes: int  # rows whose class is neither +1 nor −1
    warning: str  # about the rows that lack a value


def input_names(inputs: list[Column], categories: Sequence[Sequence[str]]) -> list[str]:
    """A column with k categories gives k − 1 inputs, such as `Port=Q`. The first category is all zeros."""
    names: list[str] = []
    for column, values in zip(inputs, categories, strict=True):
        if values and not is_yes_or_no(column):
            names += [f"{column.name or f'column {column.place + 1}'}={value}" for value in values[1:]]
        else:
            names.append(column.name or f"x{len(names) + 1}")
    return names


def rows_of(table: Table, inputs: list[Column], label: Column, layout: Layout, real: bool) -> Rows:
    categories = layout.categories or [()] * len(inputs)
    blocks = [
        _zeros_and_ones(column, table, values) if values else _numbers(column, table, "inputs")[:, None]
        for column, values in zip(inputs, categories, strict=True)
    ]
    y = _numbers(label, table) if real else _signs(label, table, layout)
    present = [np.isfinite(block[:, 0]) for block in blocks] + [np.isfinite(y)]
    gaps = {column: int((~has).sum()) for column, has in zip((*inputs, label), present, strict=True) if not has.all()}
    wanted = np.ones(len(y), dtype=bool) if real else y != 0
    used = np.logical_and.reduce(present) & wanted
    titles = text.listed([column.title for column in sorted(gaps, key=gaps.__getitem__, reverse=True)], 5)
    if not used.any():
        raise Refusal(
            f"Every row has a missing or infinite value, in {titles}." if gaps else "No row is left.", "inputs"
        )
    warning = ""
    if len(lost := table.lines[wanted & ~used]):
        unseen = any(
            values and not set(map(class_key, column.classes[0])) <= set(map(class_key, values))
            for column, values in zip(inputs, categories, strict=True)
        )
        cause = (
            "missing values, or categories that the training data lacks," if unseen else "missing or infinite values"
        )
        warning = f"Left out {text.count(len(lost), 'row')} with {cause} in {titles}: "
        warning += f"{on_lines(lost, table.grid.row_noun)}."
    return Rows(np.hstack(blocks), y, used, int((~wanted).sum()), warning)


def _numbers(column: Column, table: Table, path: str | None = None) -> Floats:
    for row in column.words[:1]:
        where = on_lines([table.lines[row]], table.grid.row_noun)
        raise Refusal(f"On {where}, {text.quoted(column.cells[row])} in {column.title} is not a number.", path)
    return column.values


def _by_class(column: Column, table: Table, of_class: dict[str, float], otherwise: float) -> Floats:
    """Each row's number by its class, and NaN where the class is missing."""
    if column.numeric and any(class_key(column.cells[row]) not in of_class for row in column.words):
        _numbers(column, table)
    names, codes = column.classes
    found = np.array([*(of_class.get(class_key(name), otherwise) for name in names), np.nan])
    found = found[codes if column.distinct == len(names) else np.minimum(codes, len(names))]
    if column.numeric:  # in a short test file, a category such as "5 or more" may appear only once
        found[column.words] = [of_class[class_key(cell)] for cell in column.cells[column.words]]
    return found


def _zeros_and_ones(column: Column, table: Table, categories: Sequence[str]) -> Floats:
    place = _by_class(column, table, {class_key(name): float(i) for i, name in enumerate(categories)}, np.nan)
    return np.where(np.isnan(place)[:, None], np.nan, place[:, None] == np.arange(1, len(categories)))


def _signs(label: Column, table: Table, layout: Layout) -> Floats:
    """+1 or −1; 0 for a class that is left out, and NaN for a missing label."""
    sign = {class_key(name): -1.0 for name in layout.negative} | {class_key(layout.positive): 1.0}
    return _by_class(label, table, sign, 0.0)
