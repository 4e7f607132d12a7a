"""The `.lfd` file: an experiment as JSON, with a format version."""

import codecs
import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from lfd_desktop.files import disk
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.checks import check_loaded
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points

FORMAT = 2  # format 1 lacks some settings, which take their defaults
SUFFIX = ".lfd"
# The largest table, with a test file and pinned runs, must reopen once it is saved.
_LARGEST = 20 * limits.FILE_BYTES
_Row = tuple[list[float], float, bool, int]  # x, y, held out, place in the sample (−1 by hand)


class _Version(msgspec.Struct):
    format: int


class _Document(_Version, forbid_unknown_fields=True):
    experiment: Experiment


def save(experiment: Experiment, path: Path) -> None:
    disk.write(path, encode(experiment))


def is_experiment(path: Path) -> bool:
    """By its name, or else by how it begins, so that one saved under any name opens again."""
    return path.suffix.lower() == SUFFIX or begins_like_one(path)


def begins_like_one(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                return re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"(format|experiment)"\s*:', file.read(100)) is not None
    return False


def load(path: Path | str) -> Experiment:
    with disk.naming(Path(path).name):
        return decode(disk.read(Path(path), _LARGEST))


def encode(experiment: Experiment) -> Iterator[bytes]:
    """Indented settings, with each point on a line of its own."""
    marker, tables = uuid.uuid4().hex, list[Points]()

    def set_aside(points: Points) -> str:
        tables.append(points)
        return marker

    settings = msgspec.json.format(msgspec.json.encode(_Document(FORMAT, experiment), enc_hook=set_aside))
    first, *rest = settings.split(f'"{marker}"'.encode())
    yield first
    for points, following in zip(tables, rest, strict=True):
        yield b"["
        for start in range(0, len(points), 1000):
            lines = msgspec.json.encode(rows_of(points[start : start + 1000]))[1:-1]
            yield b"," * (start > 0) + lines.replace(b"[[", b"\n        [[")
        yield b"]" + following
    yield b"\n"


def decode(content: bytes) -> Experiment:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        version = msgspec.json.decode(content, type=_Version).format
        if version > FORMAT:
            raise Refusal(f"It was saved by a newer LFD Desktop (format {version}). Upgrade to open it.")
        if version < 1:
            raise Refusal(f"It is damaged: there is no format {version}.")
        experiment = msgspec.json.decode(content, type=_Document, dec_hook=points_from).experiment
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise Refusal(f"It is damaged, or not an experiment: {explained(error)}.") from None
    experiment = with_empty_points_shaped(experiment)
    check_loaded(experiment)
    return experiment


def explained(error: Exception | str) -> str:
    return " ".join(re.sub(r"\$\.(experiment\.)?", "", str(error)).split())[:200]


def rows_of(points: Points) -> list[_Row]:
    return list(zip(points.x.tolist(), points.y.tolist(), points.held.tolist(), points.origin.tolist(), strict=True))


def points_from(kind: type, value: Any) -> Points:
    rows = msgspec.convert(value, list[_Row])
    if not rows:
        return Points.none()
    x, y, held, origin = zip(*rows, strict=True)
    if len(set(map(len, x))) > 1 or not -1 <= min(origin) <= max(origin) < limits.ROWS:
        raise ValueError("The points differ in length, or are wrongly numbered")
    return Points(np.array(x), np.array(y), np.array(held), np.array(origin))


def with_empty_points_shaped(experiment: Experiment) -> Experiment:
    """An empty list does not say how many inputs its points would have."""
    data = experiment.data
    points, test = data.points or Points.none(data.inputs), data.test or None
    return msgspec.structs.replace(experiment, data=msgspec.structs.replace(data, points=points, test=test))
