"""Each column's role, with the reason for it."""

import re
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Ints
from lfd_desktop.files.tables.answers import NONE, Reading
from lfd_desktop.files.tables.column import FEW, MOST_CATEGORIES, Column, class_key
from lfd_desktop.files.tables.grid import CATEGORICAL, HELD, INPUT, LABEL, LEFT_OUT, SPLIT, TESTS, TRAINS
from lfd_desktop.files.tables.table import Table
from lfd_desktop.model.settings.limits import Refusal

CHOSEN, DECLARED = "your choice", "marked so in the file"
EMPTY, MOSTLY_EMPTY, CONSTANT, FREE_TEXT = "empty", "mostly empty", "constant", "free text"
RECORD_NUMBER, MANY_VALUES = "a record number", "text with too many values"
YES_AND_NO = (("1", "0"), ("true", "false"), ("t", "f"), ("yes", "no"), ("y", "n"))
_PARTS = {
    **dict.fromkeys(("train", TRAINS), TRAINS),
    **dict.fromkeys(("val", "valid", "validate", "dev", "holdout", HELD), HELD),
    **dict.fromkeys(("testing", TESTS), TESTS),
}
_SPLIT_FLAG = re.compile(
    r"(?i)(?:(?:is|in)[ _.]?)?(train|training)(?:[ _.]?set)?|(?:is|in)[ _.]?(test|val|valid|validation)"
)
_RECORD_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|idx|index|#|no\.?|nr\.?|row.?(names?|number|num|no)?|obs|unnamed: 0|\.\.\.1"
    r"|(s|sr|sl)\.? ?no\.?|serial"
    r"|(serial|record|case|sample|patient|customer|user|student).?(id|(code )?n(o\.?|umber)))"
    r"|.*[a-z]I[dD]"
)


class Role(NamedTuple):
    name: str  # LABEL, INPUT, CATEGORICAL, SPLIT or LEFT_OUT
    reason: str


def roles_of(table: Table, reading: Reading, label: Column | None, why_label: str = "") -> dict[Column, Role]:
    """The inputs come in the order that the user gave. Without a label, these are the roles so far."""
    chosen = chosen_roles(table, reading)
    roles = {column: own_role(column, table) for column in table.columns}
    splits = [column for column, role in roles.items() if role.name == SPLIT and column is not label]
    overruled = reading.split or SPLIT in chosen.values()
    roles |= dict.fromkeys(splits[not overruled :], Role(LEFT_OUT, "a split that is not used"))
    if reading.inputs:
        unlisted = [column for column, role in roles.items() if role.name in (INPUT, CATEGORICAL)]
        roles |= dict.fromkeys(unlisted, Role(LEFT_OUT, "not among the chosen inputs"))
    if label:
        if chosen.pop(label, LEFT_OUT) != LEFT_OUT:
            raise Refusal(f"The label, {label.title}, cannot have another role as well.", "inputs label")
        inputs = [c for c, role in roles.items() if role.name in (INPUT, CATEGORICAL) and c is not label]
        restating = [column for column in inputs if column.declared.role != INPUT and restates(column, label)]
        if len(restating) < len(inputs):
            roles |= dict.fromkeys(restating, Role(LEFT_OUT, "the label restated"))
        roles[label] = Role(LABEL, why_label)
    roles |= {column: Role(name, CHOSEN) for column, name in chosen.items()}
    return {column: roles[column] for column in (*table.find_all(reading.inputs, "inputs"), *table.columns)}


def chosen_roles(table: Table, reading: Reading) -> dict[Column, str]:
    """What the user has said about columns other than the label."""
    listed = table.find_all(reading.inputs, "inputs")
    if len(set(listed)) < len(listed):
        raise Refusal("A column is named twice among the inputs.", "inputs")
    chosen = dict.fromkeys(listed, INPUT)
    chosen |= dict.fromkeys(table.find_all(reading.categorical, "categorical"), CATEGORICAL)
    if reading.split and reading.split.lower() != NONE:
        chosen[table.find(reading.split, "split")] = SPLIT
    in_preview = dict(reading.roles)
    chosen |= {column: in_preview[column.place] for column in table.columns if column.place in in_preview}
    return {c: CATEGORICAL if name == INPUT and _holds_categories(c) else name for c, name in chosen.items()}


def own_role(column: Column, table: Table) -> Role:
    """What a column would be if another were the label, and the user said nothing."""
    rows = len(table.lines)
    if column.declared.role == LEFT_OUT:
        return Role(LEFT_OUT, DECLARED if column.name else "the rows' names")
    if column.declared.role == INPUT and column.filled:
        return Role(CATEGORICAL if _holds_categories(column) else INPUT, DECLARED)
    if column.filled < rows / 2:
        return Role(LEFT_OUT, MOSTLY_EMPTY if column.filled else EMPTY)
    if _named_parts(column):
        return Role(SPLIT, "says which rows train")
    if column.distinct <= 1 < rows and (not column.numeric or not len(column.words)):
        return Role(LEFT_OUT, CONSTANT)
    if column.declared.categories and (column.distinct < rows or rows <= FEW):
        return Role(CATEGORICAL, f"{column.distinct} declared categories")
    if not column.numeric and column.has_classes and not column.declared.categories:
        return Role(CATEGORICAL, f"text with {column.distinct} values")
    if not column.numeric:
        repeats = MOST_CATEGORIES < column.distinct <= column.filled / 2
        return Role(LEFT_OUT, MANY_VALUES if repeats else FREE_TEXT)
    return Role(LEFT_OUT, RECORD_NUMBER) if _is_record_number(column, table) else Role(INPUT, "numbers")


def restates(column: Column, label: Column) -> bool:
    """Whether it has the label's values, or a name of its own for each class, in too many rows to be chance."""
    if column.distinct != label.distinct or label.filled < 8:
        return False
    if not label.has_classes:
        return label.numeric and np.array_equal(column.values, label.values, equal_nan=True)
    ours, theirs = column.classes[1], label.classes[1]
    both = (ours >= 0) & (theirs >= 0)
    return len(np.unique(ours[both] * label.distinct + theirs[both])) == label.distinct


def is_yes_or_no(column: Column) -> bool:
    return any(column.holds(*pair) for pair in YES_AND_NO)


def rows_of_parts(column: Column) -> dict[str, Ints]:
    """The rows that a split holds out, for validation and for testing. Of two other values, the commoner trains."""
    parts = _named_parts(column)
    if not parts and column.distinct != 2:
        raise Refusal(
            f"To split the rows, {column.title} must hold two values, or the words train, validation and test.", "split"
        )
    codes = column.classes[1]
    if not parts:
        parts = [TRAINS, HELD] if (codes == 0).sum() > (codes == 1).sum() else [HELD, TRAINS]
    of_row = np.array([*parts, TRAINS])[codes]
    return {part: np.flatnonzero(of_row == part) for part in (HELD, TESTS)}


def _named_parts(column: Column) -> list[str]:
    """The part that each of its values stands for, if it is a split by its words or by its name."""
    if not 0 < column.distinct <= 4:
        return []
    parts = [_PARTS.get(class_key(name), "") for name in column.classes[0]]
    if all(parts) and (TRAINS in parts or (column.name == SPLIT and HELD in parts)):
        return parts
    if (flag := _SPLIT_FLAG.fullmatch(column.name)) and is_yes_or_no(column):  # in each pair, no sorts before yes
        return [HELD, TRAINS] if flag[1] else [TRAINS, _PARTS[flag[2].lower()]]
    return []


def _holds_categories(column: Column) -> bool:
    return bool(column.declared.categories) or (
        not column.numeric and (column.has_classes or not column.mostly_numbers)
    )


def _is_record_number(column: Column, table: Table) -> bool:
    if len(table.columns) < 3 or column.distinct <= 2:
        return False
    first = column is table.columns[0]
    named = _RECORD_NAME.fullmatch(column.name) or (first and not column.name and table.columns[1].name)
    if not (named or first):
        return False
    values, rows = column.values[np.isfinite(column.values)], len(column.values)
    if named:
        return bool(not column.has_classes and np.mean(values % 1 == 0) >= 0.9)
    if rows >= FEW and values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(rows)):
        return not re.fullmatch(r"x|[xX]_?\d+", column.name)
    # With no name to go by: long whole numbers that hardly repeat, and are not rounded as amounts are.
    is_unique = not column.name and column.whole and column.distinct > 0.85 * rows
    return bool(is_unique and values.min() > 0 and np.median(values) >= 1e5 and np.mean(values % 10 == 0) < 0.5)
