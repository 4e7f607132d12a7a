"""Named arrays, from MATLAB's `.mat` and numpy's `.npy` and `.npz`. Nothing is ever unpickled."""

import io
import re
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.files.tables import matlab_check
from lfd_desktop.files.tables.grid import (
    INPUT,
    LABEL,
    Declared,
    Grid,
    WhichSheet,
    check_rows,
    check_unpacked,
    check_width,
    find_sheet,
    grid_of_columns,
    label_last,
)
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

Arrays = dict[str, NDArray[Any]]
_TRAINING_NAME = re.compile(r"(?i)x|x_?tr(ain)?|train_?x")


def read_numpy(content: bytes, sheet: str) -> Grid:
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        arrays = {"array": loaded} if isinstance(loaded, np.ndarray) else {name: loaded[name] for name in loaded.files}
    except Exception as error:  # a damaged file can make the library raise nearly anything
        if "allow_pickle" in str(error):
            raise Refusal(
                "It holds pickled Python objects, which are never loaded because they can run code. "
                "Save arrays of numbers or of text instead."
            ) from None
        raise Refusal("It is a damaged numpy file.") from None
    return _grid({name: np.asarray(array) for name, array in arrays.items()}, sheet, "numpy")


def read_matlab(content: bytes, sheet: str) -> Grid:
    from scipy.io import loadmat

    try:
        matlab_check.check(content)
        with warnings.catch_warnings(action="ignore"):
            loaded = loadmat(io.BytesIO(content), simplify_cells=True, spmatrix=False)
        arrays = _arrays_among(loaded)
    except Refusal:
        raise
    except Exception:  # a damaged file can make the library raise nearly anything
        raise Refusal("It is a damaged MATLAB file.") from None
    return _grid(arrays, sheet, "MATLAB")


def grid_of_arrays(x: Any, y: Any) -> Grid:
    """Inputs and labels from Python. A data frame's names are kept."""
    try:
        inputs, labels = np.asarray(x.astype(float) if hasattr(x, "astype") else x, dtype=float), np.asarray(y)
    except (TypeError, ValueError):
        raise Refusal(
            "x must be numbers, with a row of the same length for each point. Text inputs are read from a file only."
        ) from None
    if inputs.ndim not in (1, 2) or not inputs.size or labels.shape not in ((len(inputs),), (len(inputs), 1)):
        raise Refusal(f"x must have the shape (N, d) and y the shape (N,), not {inputs.shape} and {labels.shape}.")
    if labels.dtype == object:
        cells = ["" if str(label) in ("None", "nan", "<NA>") else label for label in labels.flat]
        labels = np.array(cells, dtype=str)
    columns, _ = _columns({"x": inputs, "y": labels}, labelled=True)
    names = [*map(str, getattr(x, "columns", ()))] or [f"x{i}" for i in range(1, len(columns))]
    names.append(str(getattr(y, "name", None) or "y"))
    declared = dict.fromkeys(range(len(columns) - 1), Declared(INPUT, categories=False)) | {
        len(columns) - 1: Declared(LABEL)
    }
    return grid_of_columns(columns, names, np.arange(1, len(inputs) + 1), "arrays", declared)._replace(row_noun="row")


def _arrays_among(variables: dict[str, Any]) -> Arrays:
    """The fields of a struct count too, as `data.X`."""
    arrays: Arrays = {}
    for name, value in variables.items():
        fields = {f"{name}.{key}": field for key, field in value.items()} if isinstance(value, dict) else {name: value}
        arrays |= {key: _dense(field) for key, field in fields.items() if hasattr(field, "shape")}
    return arrays


def _dense(array: Any) -> NDArray[Any]:
    if hasattr(array, "toarray"):
        check_unpacked(8 * int(np.prod(array.shape, dtype=float)))
        array.check_format(full_check=True)
        return array.toarray().squeeze()
    is_text = array.dtype == object and all(isinstance(cell, str) for cell in array.flat)
    return array.astype(str) if is_text else array


def _grid(arrays: Arrays, sheet: str, form: str) -> Grid:
    usable = {name: a for name, a in arrays.items() if a.size > 1 and (a.dtype.kind in "biufSU" or a.dtype.names)}
    tables = _tables(usable)
    if not tables:
        raise Refusal("It holds no table: neither a matrix of real numbers, nor arrays X and y.")
    sheets = tuple(tables)
    usual = [name for name, parts in tables.items() if len(parts) > 1 and _TRAINING_NAME.fullmatch(name)]
    if not sheet and len(sheets) > 1 and len(usual) != 1:
        raise WhichSheet(sheets, "It holds more than one table.")
    name = find_sheet(sheets, sheet, "array") if sheet else (usual or sheets)[0]
    parts = tables[name]
    labelled = len(parts) == 2 and (usable[name].ndim > 1 or _label_name(name, usable) == parts[1])
    columns, names = _columns({part: usable[part] for part in parts}, labelled)
    notes = []
    if offered := [text.quoted(other) for other in sheets if other != name and len(tables[other]) > 1]:
        notes.append(f"It also holds {text.listed(offered)}, which can be chosen as the test set (--test-sheet).")
    mentioned = {part for other in sheets if other == name or len(tables[other]) > 1 for part in tables[other]}
    if unused := [text.quoted(other) for other in arrays if other not in mentioned]:
        notes.append(f"Arrays not used: {text.listed(unused)}.")
    declared = label_last(len(columns) - 1) if labelled else {}
    if parts == ["X"]:
        declared = dict.fromkeys(range(len(columns)), Declared(INPUT))
    grid = grid_of_columns(
        columns,
        names,
        np.arange(1, len(columns[0]) + 1),
        form if parts == ["array"] else f"{form}: {text.listed([text.quoted(part) for part in parts])}",
        declared,
    )
    is_ordered = labelled or len(parts) == 1 or all(re.fullmatch(r"arr_\d+", part) for part in parts)
    return grid._replace(sheets=sheets, sheet=name, notes=tuple(notes), row_noun="row", is_ordered=is_ordered)


def _tables(arrays: Arrays) -> dict[str, list[str]]:
    """The tables that these arrays make, each as its arrays' names, the inputs first."""
    tables = {name: [name, label] for name in arrays if (label := _label_name(name, arrays))}
    paired = {part for parts in tables.values() for part in parts}
    others = {name: array for name, array in arrays.items() if name not in paired}
    vectors = [name for name, array in others.items() if array.size == max(array.shape) and not array.dtype.names]
    for name, array in others.items():
        if name not in vectors:  # a matrix, whose label may be the one vector that is as long
            as_long = [vector for vector in vectors if others[vector].size == len(array) and not array.dtype.names]
            if len(as_long) > 1:
                as_long = [vector for vector in as_long if re.fullmatch("(?i)y|t|targets?|labels?|class", vector)]
            tables[name] = [name, *as_long[:1]]
    if not tables and len(vectors) > 1 and len({others[name].size for name in vectors}) == 1:
        tables[vectors[0]] = vectors
    return tables


def _label_name(name: str, arrays: Arrays) -> str | None:
    """y for X, yval for Xval, train_y for train_x."""
    wanted = re.sub(r"(^|(?<=[._]))x|x$", "y", name.lower(), count=1)
    return next((other for other in arrays if other.lower() == wanted != name.lower()), None)


def _columns(parts: Arrays, labelled: bool) -> tuple[list[NDArray[Any]], list[str]]:
    (name, x), *others = parts.items()
    if labelled:
        label, y = others[0]
        if y.size != max(y.shape):
            raise Refusal(f"{text.quoted(label)} has several columns, but the label must have one.")
        x = x.T if len(x) != y.size == x.shape[-1] else x  # a point in each column
        if len(x) != y.size:
            raise Refusal(f"{text.quoted(name)} has {len(x):,} rows, but {text.quoted(label)} has {y.size:,}.")
    elif others:
        x = x.ravel()
    check_rows(len(x))
    if x.dtype.names:
        columns, names = [x[field] for field in x.dtype.names], list(x.dtype.names)
    else:
        check_width(x.size // len(x) + 1)
        columns, names = list(x.reshape(len(x), -1).T), list(parts) if others and not labelled else []
    columns += [array.ravel() for _, array in others]
    if any(column.ndim > 1 or column.dtype.kind not in "biufSU" for column in columns):
        raise Refusal("Its columns must each hold real numbers or text.")
    check_width(len(columns))
    return [_plain(column) for column in columns], names


def _plain(column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind == "S":
        return np.strings.decode(column, "utf-8", "backslashreplace").astype(object)
    return column.astype(object if column.dtype.kind == "U" else float)
