"""One column of a table, and what kind of values it holds."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.files.tables import numbers
from lfd_desktop.files.tables.grid import Cells, Declared, Spellings
from lfd_desktop.model.explain import text

FEW, MOST_CATEGORIES, MOST_CLASSES = 10, 30, 1_000
_WITH_UNIT = re.compile(r"[-+]?\d+[.,]\d+\s*[^\W\d]+")


@dataclass(frozen=True, eq=False)
class Column:
    place: int  # in the file, from 0
    name: str  # "" without a header
    cells: Cells  # as written; a column with no text in it may have only its first ones
    values: Floats  # NaN where the cell is missing or text
    words: Ints  # the rows that hold text
    declared: Declared
    spellings: Spellings | None = None  # if they are known already

    @property
    def title(self) -> str:
        return text.quoted(self.name) if self.name else f"column {self.place + 1}"

    def cell(self, row: int) -> str:
        return self.cells[row] if row < len(self.cells) else spelled(float(self.values[row]))

    @cached_property
    def mostly_numbers(self) -> bool:
        with_units = len(self.words) and all(_WITH_UNIT.fullmatch(cell.strip()) for cell in self.cells[self.words[:9]])
        return bool(with_units or len(self.words) <= len(self._finite))

    @cached_property
    def numeric(self) -> bool:
        """A stray word among numbers is a mistake to point out. Words that recur, or many among codes, make it text."""
        if not len(self.words):
            return True
        if self.declared.categories or not self.mostly_numbers:
            return False
        if not len(self._finite) or not self.whole:
            return True
        seen = Counter(self.cells[self.words].tolist())
        are_categories = min(seen.values()) > 1 and len(self._sorted_values) <= FEW
        are_codes = len(seen) > 1 and len(self.words) >= len(self.values) / 10 and len(self._sorted_values) > 2
        return not (are_categories or (are_codes and self._is_like_codes))

    @cached_property
    def whole(self) -> bool:
        """Whether all its numbers are whole."""
        return bool((self._finite == np.rint(self._finite)).all())

    @cached_property
    def classes(self) -> tuple[list[str], Ints]:
        """The distinct values in order, and each row's place among them (−1 if missing)."""
        if self.numeric:
            codes = np.where(np.isfinite(self.values), np.searchsorted(self._sorted_values, self.values), -1)
            return [spelled(value) for value in self._sorted_values[:MOST_CLASSES].tolist()], codes
        written = self.spellings or Spellings.of(self.cells.tolist())
        keys = {cell: class_key(cell) for cell in written.cells}
        spelling = {key: tidy_name(cell) for cell, key in reversed(keys.items()) if key not in numbers.NO_LABEL}
        place = {key: i for i, key in enumerate(sorted(spelling, key=lambda key: (key == "+", key)))}
        return [spelling[key] for key in place], np.array([place.get(key, -1) for key in keys.values()])[written.of_row]

    @cached_property
    def distinct(self) -> int:
        if self.numeric:
            return len(self._sorted_values)
        written = len(self.spellings.cells if self.spellings else set(self.cells.tolist()))
        return written if written > 2 * MOST_CLASSES else len(self.classes[0])  # thousands of names are not compared

    @cached_property
    def filled(self) -> int:
        """The number of rows with a value."""
        if self.numeric or self.distinct > MOST_CLASSES:
            return len(self._finite) + len(self.words)
        return int(np.count_nonzero(self.classes[1] >= 0))

    @cached_property
    def has_classes(self) -> bool:
        """Whether it holds a few values that come again and again: two of any kind, or else words or whole numbers."""
        if self.distinct <= 2 or self.declared.categories:
            return self.distinct > 1
        if self.numeric and not self.whole:
            return False
        rows_each = 5 if self.numeric and self.distinct > FEW else 2
        return self.distinct <= min(MOST_CATEGORIES, self.filled / rows_each)

    def holds(self, *values: str) -> bool:
        """Whether these are exactly its values."""
        return self.distinct == len(values) and set(map(class_key, self.classes[0])) == set(map(class_key, values))

    @cached_property
    def _finite(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @cached_property
    def _sorted_values(self) -> Floats:
        return np.unique(self._finite)

    @property
    def _is_like_codes(self) -> bool:
        """Long numbers, or words that are more than a number with a slip of the finger in it."""
        slips = sum(len(re.sub(r"[-+\d]", "", cell.strip())) <= 1 for cell in self.cells[self.words[:100]])
        return bool(np.median(self._finite) >= 1_000) or slips < len(self.words[:100]) / 2


def spelled(value: float) -> str:
    return "" if np.isnan(value) else repr(value + 0.0).removesuffix(".0")


def tidy_name(name: str) -> str:
    """With single spaces, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def name_key(name: str) -> str:
    """Names match whatever their case, their spaces and the way that their accents are stored."""
    return tidy_name(numbers.tidy(name).casefold())


def class_key(label: str) -> str:
    """Classes match as names do, with or without a closing full stop. Numbers match as numbers."""
    if numbers.looks_like_number(label):
        return repr((numbers.parse(label, ".") or 0.0) + 0.0)
    key = "" if numbers.is_error(label) else name_key(label)
    return key.removesuffix(".") or key
