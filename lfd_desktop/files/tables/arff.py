"""Weka's ARFF, through scipy's reader."""

import csv
import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.files.tables.grid import LABEL, LEFT_OUT, Declared, Grid, check_rows, check_width, grid_of_columns
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

_QUOTED = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|%.*""")
_STRING = re.compile(r"(?i)(@attribute\s+\S+\s+)string$")


def matches(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read(lines: list[str]) -> Grid:
    filled = {number: line for number, line in enumerate(map(_in_bare_ascii, lines), 1) if line}
    data_line = next((number for number, line in filled.items() if line.lower() == "@data"), None)
    if data_line is None:
        raise Refusal("It is an ARFF file with no @data line.")
    attributes = [line for number, line in filled.items() if number < data_line and line.lower().startswith("@attr")]
    rows = {number: line for number, line in filled.items() if number > data_line}
    check_rows(len(rows))
    check_width(len(attributes))
    strings = {place for place, line in enumerate(attributes) if _STRING.match(line)}
    for number, line in rows.items():
        rows[number] = _without_strings(number, line, len(attributes), strings)
    header = ["@relation table", *(_STRING.sub(r"\1numeric", line) for line in attributes), "@data"]
    data, about = _load("\n".join([*header, *rows.values()]))
    names, kinds = [_unescaped(name) for name in about.names()], about.types()
    declared = {
        place: Declared(LEFT_OUT if place in strings else "", True if kind == "nominal" else None)
        for place, kind in enumerate(kinds)
    }
    header_lines = [line for number, line in filled.items() if number < data_line]
    inputs, outputs = (_listed(keyword, header_lines, names) for keyword in ("@input", "@output"))
    if outputs:
        unlisted = declared.keys() - inputs if inputs else ()
        declared |= {place: declared[place]._replace(role=LEFT_OUT) for place in unlisted}
        declared |= {place: declared[place]._replace(role=LABEL) for place in outputs}
    elif kinds[-1] == "nominal" and "class" not in map(str.casefold, names):  # as Weka does
        declared[len(kinds) - 1] = Declared(LABEL, True)
    columns = [_column(data[name]) for name in about.names()]
    return grid_of_columns(columns, names, np.array(list(rows)), "ARFF", declared)


def _listed(keyword: str, lines: list[str], names: list[str]) -> set[int]:
    """The places of the attributes on one of KEEL's lines, `@inputs` or `@outputs`."""
    words = [word for line in lines if line.lower().startswith(keyword) for word in re.split(r"[\s,]+", line)[1:]]
    return {names.index(name) for name in map(_unescaped, words) if name in names}


def _load(content: str) -> tuple[Any, Any]:
    from scipy.io import arff

    longest_cell = csv.field_size_limit()
    try:
        return arff.loadarff(io.StringIO(content))
    except (arff.ArffError, ValueError, IndexError, NotImplementedError, StopIteration, csv.Error) as error:
        raise Refusal(f"It is an ARFF file that cannot be read: {_unescaped(str(error))[:200]}.") from None
    finally:
        csv.field_size_limit(longest_cell)  # scipy lifts it for the whole program


def _in_bare_ascii(line: str) -> str:
    """scipy takes only ASCII, and takes the first row's quotes and spaces for those of every row. So none are left."""

    def bare(quoted: re.Match[str]) -> str:
        return re.sub(r"""[\s,'"{}%&]""", _escaped, re.sub(r"\\(.)", r"\1", quoted[1] or quoted[2] or ""))

    line = re.sub(r"[^\0-\x7f]", _escaped, _QUOTED.sub(bare, line))
    line = ",".join(part.strip() for part in line.split(","))
    return re.sub(r"\s*\{\s*", " {", line).strip() if line.startswith("@") else line


def _escaped(character: re.Match[str]) -> str:
    return f"&#{ord(character[0]):06};" if ord(character[0]) < 10**6 else "?"


def _unescaped(word: str) -> str:
    return re.sub(r"&#([0-9]{6});", lambda code: chr(int(code[1])), word)


def _without_strings(number: int, line: str, width: int, strings: set[int]) -> str:
    """scipy does not read string attributes. They hold free text, so they are marked as missing and left out."""
    if line.startswith("{"):
        raise Refusal("It is a sparse ARFF file, which is not read. In Weka, save it as CSV or in LIBSVM's format.")
    cells = line.split(",") if "," in line else line.split()
    if len(cells) < width or any(cells[width:]):
        raise Refusal(
            f"It declares {text.count(width, 'attribute')}, but line {number} has {text.count(len(cells), 'value')}."
        )
    return ",".join("?" if place in strings else cell for place, cell in enumerate(cells[:width]))


def _column(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "f":
        return values
    distinct, codes = np.unique(values.astype(str), return_inverse=True)
    return np.array([_unescaped(word) for word in distinct.tolist()], dtype=object)[codes]
