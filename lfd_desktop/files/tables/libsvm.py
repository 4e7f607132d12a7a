"""LIBSVM's format: `label index:value …`, where an index that is left out means 0."""

import re
from itertools import islice

import numpy as np

from lfd_desktop.files.tables.delimited import COMMENT
from lfd_desktop.files.tables.grid import HEAD, Grid, check_rows, label_last
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

FORM = "LIBSVM"
_ROW = re.compile(r"\s*[^\s:,;]+(\s+qid:\S+)?(\s+\d+:[^\s:]+)+\s*(#.*)?")


def matches(lines: list[str]) -> bool:
    head = list(islice(filter(_is_row, lines), HEAD))
    return sum(bool(_ROW.fullmatch(line)) for line in head) > len(head) / 2


def read(lines: list[str], first_index: int | None) -> Grid:
    """The label moves to the last column. Indices start at 1 unless a 0 appears, or `first_index` says."""
    numbered = [number for number, line in enumerate(lines, 1) if _is_row(line)]
    check_rows(len(numbered))
    labels, rows, indices, values, has_queries = [], [], [], [], False
    for row, number in enumerate(numbered):
        label, *pairs = lines[number - 1].partition("#")[0].split() or [""]
        labels.append(label)
        if pairs and pairs[0].startswith("qid:"):
            has_queries, pairs = True, pairs[1:]
        seen = set()
        for pair in pairs:
            index, _, value = pair.partition(":")
            if not (index.isdecimal() and len(index) < 10 and value) or int(index) in seen:
                raise Refusal(f"On line {number}, {text.quoted(pair)} is not a new index:value pair.")
            seen.add(int(index))
            rows.append(row)
            indices.append(int(index))
            values.append(value)
    lowest = min(1, min(indices, default=1))
    first = lowest if first_index is None else first_index
    if lowest < first:
        raise Refusal("Its indices start at 0, but those of the training file start at 1.")
    inputs = max(indices, default=first) + 1 - first
    limits.within(inputs, limits.INPUTS, "inputs")
    table = np.full((len(numbered), inputs + 1), "0", dtype=object)
    table[rows, np.array(indices, dtype=int) - first], table[:, -1] = values, labels
    return Grid(
        table,
        np.full(len(numbered), inputs + 1),
        np.array(numbered),
        FORM,
        names=(),
        declared=label_last(inputs),
        comments={number: () for number, line in enumerate(lines, 1) if COMMENT.match(line)},
        notes=("The query numbers (qid) are not used.",) * has_queries,
        first_index=first,
    )


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not COMMENT.match(line)
