"""Which column is the label, whether to classify or regress, and which class is +1. What is in doubt is asked."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from lfd_desktop.files.tables import roles
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.column import FEW, MOST_CLASSES, Column, class_key, name_key
from lfd_desktop.files.tables.grid import CATEGORICAL, INPUT, LABEL, SPLIT
from lfd_desktop.files.tables.table import Table
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.layout import Layout
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

_SURE_NAMES = ("label", "labels", "target")
_LIKELY_NAMES = ("class", "outcome", "diagnosis", "y")
_NAMES = _SURE_NAMES + _LIKELY_NAMES
_HINT = re.compile(r"(.*[ _.-])?(label|target|response)")  # enough to raise a doubt, not to settle one
_PASSED_OVER = {
    roles.EMPTY: "{} is empty.",
    roles.MOSTLY_EMPTY: "{} is mostly empty, as it would be if its cells had been merged.",
    roles.CONSTANT: "{} has the same value in every row.",
    roles.FREE_TEXT: "{} is free text.",
    roles.MANY_VALUES: "{} is text with many values.",
    roles.RECORD_NUMBER: "{} is named as a record number, but its values repeat.",
}


class WhichLabel(Refusal):
    def __init__(self, candidates: list[Column], preface: str = "", among: Sequence[Column] = ()) -> None:
        options = text.listed([f"{column.title} ({description(column)})" for column in candidates], 100)
        could_be = "It could be" if len(candidates) == 1 else "It could be any of"
        others = ", or another column of numbers" * any(c.numeric and c not in candidates for c in among)
        super().__init__(f"{preface} Which column is the label? {could_be} {options}{others}.".strip(), "label")
        self.candidates = candidates


def description(column: Column) -> str:
    if not column.numeric or (column.has_classes and column.distinct <= FEW):
        return f"{column.distinct:,} classes"
    return "whole numbers" if column.whole else "real numbers"


def label_of(table: Table, reading: Reading) -> tuple[Column, str]:
    """The label and the reason for it, if only one column is plausible."""
    if len(table.columns) < 2:
        raise Refusal("It has one column, and needs at least an input and a label.")
    if reading.label:
        return table.find(reading.label, "label"), roles.CHOSEN
    taken = roles.chosen_roles(table, reading)
    own = {column: roles.own_role(column, table) for column in table.columns if column not in taken}
    if declared := [column for column in own if column.declared.role == LABEL]:
        if len(declared) > 1:
            raise WhichLabel(declared)
        return declared[0], roles.DECLARED
    usable = [column for column, role in own.items() if role.name in (INPUT, CATEGORICAL)]
    if usable and all(column.declared.role == INPUT for column in table.columns):
        raise WhichLabel(_in_order(_candidates(usable)), "It holds inputs X, but no y.", usable)
    passed_over = _passed_over(own, usable)
    preface = " ".join(_PASSED_OVER[own[c].reason].format(_capitalised(c.title)) for c in passed_over[-3:])
    if answered := _fitting_answers(usable, passed_over, reading):
        return answered, "the column that fits your choices"
    if not usable:
        limits.within(len(table.columns) - 1, limits.INPUTS, "inputs")
        raise Refusal(f"{preface} No column is left to be the label.".strip(), "label")
    # A yes-or-no column called "train" may be what is predicted, where it stands in the label's place.
    flags = [c for c in list(own)[-1:] if own[c].name == SPLIT and roles.is_yes_or_no(c)]
    label, reason = _plausible(usable, reading)
    is_named = label is not None and name_key(label.name) in _NAMES
    lost_named = any(name_key(column.name) in _NAMES for column in passed_over)
    if not (table.grid.is_ordered or is_named) and len(usable) > 1:
        raise WhichLabel(usable, preface)
    if label and (is_named or not (flags or lost_named or (passed_over and not _is_plainly_classes(label)))):
        return label, reason
    # Text may hold classes all the same, if its values repeat or the table is too short for them to.
    texts = [column for column in passed_over if own[column].reason in (roles.MANY_VALUES, roles.FREE_TEXT)]
    repeating = [column for column in texts if column.distinct <= max(FEW, column.filled / 2)]
    repeating += [column for column in passed_over if own[column].reason == roles.RECORD_NUMBER]
    raise WhichLabel(_in_order([*_candidates(usable), *flags, *repeating]), preface, usable)


def _capitalised(title: str) -> str:
    return title[:1].upper() + title[1:]


def _passed_over(own: dict[Column, roles.Role], usable: list[Column]) -> list[Column]:
    """Columns that cannot be the label, though their name or their place at the end suggests it."""
    last = usable[-1].place if usable else -1
    return [
        column
        for column, role in own.items()
        if role.reason in _PASSED_OVER
        and (column.place > last or name_key(column.name) in _NAMES)
        and (role.reason != roles.RECORD_NUMBER or column.distinct <= column.filled / 2)
    ]


def _fitting_answers(usable: list[Column], passed_over: list[Column], reading: Reading) -> Column | None:
    """The one column that has the classes which the user named, or that has classes at all if they would classify."""
    wanted = {class_key(name) for name in (reading.positive, reading.negative) if name}
    if not wanted and reading.task != "classify":
        return None
    found = [c for c in usable if c.has_classes or (c is usable[-1] and c.whole and c.distinct <= FEW)]
    found += [column for column in passed_over if wanted and not column.numeric]
    found = _without_twins([column for column in found if wanted <= set(map(class_key, column.classes[0]))])
    named = [column for column in usable if name_key(column.name) in _SURE_NAMES]
    is_plain = len(found) == 1 and (not found[0].numeric or found[0] in (*usable[:1], *usable[-1:]))
    return found[0] if is_plain and named in ([], found) and (wanted or not passed_over) else None


def _plausible(usable: list[Column], reading: Reading) -> tuple[Column | None, str]:
    """The only plausible label among the columns that could be one, if there is just one."""
    if reading.task == "regress":
        usable = [column for column in usable if column.numeric] or usable
    first, last = usable[0], usable[-1]
    names = {name_key(column.name): column for column in usable}
    if len(usable) == 1:
        return last, "the only column left"
    sure = [names[name] for name in _SURE_NAMES if name in names]
    likely = [names[name] for name in _LIKELY_NAMES if name in names]
    x, y = names.get("x"), names.get("y")
    if x and y and x.place < y.place < last.place and not y.has_classes:
        likely.remove(y)  # x and y are coordinates
        if not (sure or likely or last.has_classes):
            return None, ""
    if named := _without_twins(sure or likely):
        label = named[-1]
        is_sure = bool(sure) or (label.distinct == 2 and label is y)
        unrivalled = not last.has_classes and (label.distinct == 2 or len(_other_class_columns(usable, label)) == 0)
        if label is last or (len(named) == 1 and (is_sure or unrivalled or roles.restates(last, label))):
            return label, "named as the label"
        return None, ""
    hinted = [c for c in usable if _is_hinted(c) and (c.has_classes or last.distinct > 2)]
    if hinted and not any(c is last or roles.restates(c, last) for c in hinted):
        return None, ""
    if reading.task == "regress":
        return last, "the last column of numbers"
    if _ends_in_dummies(usable):
        return None, ""
    label = _without_twins([last, *(c for c in usable[:-1] if not c.numeric and roles.restates(c, last))])[0]
    rivals = [column for column in _other_class_columns(usable, label) if _rivals(column, label, first)]
    if not rivals:
        return label, "the last column" if label is last else "the last column, in words"
    if rivals == [first] and not last.has_classes:
        if first.holds("-1", "1"):
            return first, "the only column of ±1"
        if not (first.name or first.numeric or last.whole) and first.distinct == 2:
            return first, "the only column of classes"
    return None, ""


def _is_hinted(column: Column) -> bool:
    return bool(_HINT.fullmatch(name_key(column.name)))


def _ends_in_dummies(usable: list[Column]) -> bool:
    """Whether the last column is one of several 0/1 columns that spell out a single category between them."""
    flags = list(takewhile(lambda column: column.numeric and column.holds("0", "1"), reversed(usable)))
    if len(flags) < 2 or flags[0].filled < 2 * FEW:
        return False
    stem, other = (re.sub(r"[^_=.]*$", "", column.name) for column in flags[:2])
    if stem and stem == other and not (flags[0].values + flags[1].values > 1).any():
        return True
    ones = np.cumsum([column.values for column in flags], axis=0)
    return bool((ones[2:] == 1).all(axis=1).any())


def _other_class_columns(usable: list[Column], label: Column) -> list[Column]:
    return [c for c in usable if c is not label and c.has_classes and not roles.restates(c, label)]


def _rivals(column: Column, last: Column, first: Column) -> bool:
    """Whether a column of classes is as plausible a label as the last column."""
    if last.holds("-1", "1"):
        return False
    if last.holds("0", "1"):
        return column.distinct == 2 and not column.numeric
    if last.distinct == 2:
        return column.distinct == 2 or (column is first and not column.numeric)
    # Counts and grades in the middle of a table are seldom its label, unless the last column is one too.
    return column is first or column.distinct == 2 or not column.numeric or (last.has_classes and last.numeric)


def _is_plainly_classes(column: Column) -> bool:
    return column.has_classes and (column.distinct == 2 or not column.numeric)


def _without_twins(columns: list[Column]) -> list[Column]:
    """Of columns that restate one another, the one in words stands for them all."""
    kept: list[Column] = []
    for column in sorted(columns, key=lambda column: column.numeric):
        if not any(roles.restates(column, other) for other in kept):
            kept.append(column)
    return _in_order(kept)


def _in_order(columns: list[Column]) -> list[Column]:
    return sorted(set(columns), key=lambda column: column.place)


def _candidates(usable: list[Column]) -> list[Column]:
    named = [column for column in usable if name_key(column.name) in _NAMES or _is_hinted(column)]
    return [usable[0], *named, *(column for column in usable if column.has_classes), usable[-1]]


def is_regression(label: Column, reading: Reading) -> bool:
    if not label.filled:
        raise Refusal(f"The label, {label.title}, is empty.", "label")
    if reading.task:
        return reading.task == "regress"
    if reading.positive or reading.negative or not label.numeric:
        return False
    if label.declared.categories is not None:
        return not label.declared.categories
    if label.distinct <= 2:
        return not label.distinct  # numbers with units, which are then pointed out
    if label.distinct > min(FEW, label.filled * (0.8 if label.whole else 0.5)):
        return True
    guessed = not reading.label and label.declared.role != LABEL
    raise Refusal(
        f"The label, {label.title}, has the values {text.listed(label.classes[0], FEW)}. Choose the +1 class to "
        f"classify, or choose to regress.{' Or choose another column as the label.' * guessed}",
        "positive data.task label" if guessed else "positive data.task",
    )


def with_classes(layout: Layout, label: Column, reading: Reading) -> Layout:
    """The layout, with the class that is +1, those that are −1, and those that are left out."""
    if label.distinct > MOST_CLASSES:
        raise Refusal(f"The label, {label.title}, has {label.distinct:,} values: too many to be classes.", "label")
    names = label.classes[0]
    if not names:
        raise Refusal(f"The label, {label.title}, is empty.", "label")
    choices = text.listed([text.quoted(name) for name in names], 30)

    def find(wanted: str, path: str) -> str:
        for name in names:
            if class_key(name) == class_key(wanted):
                return name
        raise Refusal(f"The label, {label.title}, has no value {text.quoted(wanted)}. It has {choices}.", path)

    negative = find(reading.negative, "negative") if reading.negative else None
    rest = [name for name in names if name != negative]
    if reading.positive:
        positive = find(reading.positive, "positive")
    elif len(names) > 2 or not rest:
        raise Refusal(
            f"The label, {label.title}, has {len(names)} classes: {choices}. Choose the +1 class.", "positive"
        )
    elif len(names) == 1 and label.numeric and float(names[0]) <= 0:
        return put(layout, {"positive": "1", "negative": (names[0],)})
    else:
        positive = rest[-1]
    if positive == negative:
        raise Refusal("The +1 and −1 classes are the same.", "negative")
    others = tuple(name for name in rest if name != positive)
    negatives, left_out = ((negative,), others) if negative else (others, ())
    return put(layout, {"positive": positive, "negative": negatives, "left_out": left_out})
