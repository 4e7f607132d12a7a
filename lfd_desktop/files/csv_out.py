"""Points and traces as CSV, with every digit kept."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from lfd_desktop.files import disk
from lfd_desktop.files.tables.grid import HELD, SPLIT, TRAINS
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.settings.setup import Data


def save_points(data: Data, path: Path) -> None:
    points = data.points
    columns = [*points.x.T.tolist(), (points.y if data.is_regression else points.y.astype(int)).tolist()]
    names = list(data.columns)
    if points.held.any():
        columns.append(np.where(points.held, HELD, TRAINS).tolist())
        names.append(SPLIT)
    _save(path, names, zip(*columns, strict=True))


def save_trace(curves: Curves, path: Path) -> None:
    """A row for each step: the answer's weights, the pocket's current weights, then the errors."""
    run = curves.run
    steps = range(run.last + 1)
    columns, names = list[Sequence[float]]([steps]), ["step"]
    if family := run.family.linear:
        answers = {"w": run.g} | ({"current w": run.current} if run.frames[0].current else {})
        for symbol, at in answers.items():
            columns += np.array([at(t).numbers() for t in steps]).T.tolist()
            names += [f"{symbol}[{name}]" for name in family.features.names]
    for name in ("loss", "e_aug", "e_out", "e_test", "e_val", "e_in"):
        if len(values := curves[name][1]) == len(steps):
            columns.append(values.tolist())
            names.append(name)
    _save(path, names, zip(*columns, strict=True))


def _save(path: Path, names: list[str], rows: Iterable[Sequence[object]]) -> None:
    content = io.StringIO()
    # A spreadsheet would run a name that starts like a formula; the apostrophe keeps it text, and the reader drops it.
    csv.writer(content, quoting=csv.QUOTE_ALL).writerow(re.sub(r"^(?='*[-=+@])", "'", name.strip()) for name in names)
    csv.writer(content).writerows(rows)
    disk.write(path, [content.getvalue().encode("utf-8-sig")])
