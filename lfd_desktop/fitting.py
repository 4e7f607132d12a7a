"""`fit`: the app's models from Python. It imports no Qt; pictures and the window come from a process of their own."""

import difflib
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.files import documents, flags, opening
from lfd_desktop.files.copying import keyword
from lfd_desktop.files.opening import Request
from lfd_desktop.files.tables.arrays import grid_of_arrays
from lfd_desktop.model.edits import setting_at
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.catalogue import shown_hypothesis
from lfd_desktop.model.report import Report, report
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting

_KEYWORDS = {keyword(setting.flag): setting for setting in flags.FLAGS.values()}
_OTHER_KEYWORDS = ("test", "view", "my_learner", "settings")
File = str | os.PathLike[str]


class BadInput(Refusal, ValueError):
    """A refusal, as Python's users expect to catch it."""


def fit(
    x: ArrayLike | File | None = None,
    y: ArrayLike | None = None,
    *,
    test: File | tuple[ArrayLike, ArrayLike] | None = None,
    view: str = "",
    my_learner: File | None = None,
    settings: Mapping[str, Any] = {},
    **keywords: Any,
) -> "Fitted":
    """Learn from inputs x (N, d) and labels y (N,), from a file, or from a sample of `target=`.

    The keywords are the flags of `lfd-desktop report`, with _ for - and `lam` for λ. `settings` takes any other
    setting by its path. `test` is a file or a pair (x, y).
    """
    with _as_bad_input():
        given = {
            _setting_for(name).path: _value(_setting_for(name), value)
            for name, value in keywords.items()
            if value is not None
        }
        others = {path: _value(setting_at(path), value) for path, value in settings.items()}
        if y is None and hasattr(x, "drop") and (label := given.pop("label", None)):  # a data frame with its label
            x, y = _split(x, label)
        if not (
            test is None or isinstance(test, str | os.PathLike) or (isinstance(test, tuple | list) and len(test) == 2)
        ):
            raise Refusal("test is a file, or a pair (x, y).")
        is_file = isinstance(x, str | os.PathLike)
        if (y is None) != (is_file or x is None):
            raise Refusal("Give inputs x with their labels y, or a file alone. For a file's label, use label=.")
        request = flags.request_of(
            given,
            view,
            others,
            path=_path(x) if is_file else None,
            arrays=None if y is None else grid_of_arrays(x, y),
            test=None if isinstance(test, tuple | list) else _path(test),
            test_arrays=grid_of_arrays(*test) if isinstance(test, tuple | list) else None,
            my_learner=_path(my_learner),
        )
        flags.check_has_data(request, "fit")
        return Fitted(request)


class Fitted:
    """What `fit` gives. `x` and `y` are all the points, validation included; to classify, y is ±1."""

    def __init__(self, request: Request) -> None:
        self._request, self._opened = request, opening.resolve(request)
        self.experiment = self._opened.experiment
        self.x, self.y = self.experiment.data.points.x.copy(), self.experiment.data.points.y.copy()
        self._run = Run(self.experiment.setup).finish()
        if self._opened.warning:
            warnings.warn(self._opened.warning, stacklevel=3)

    @property
    def values(self) -> dict[str, Any]:
        """As `report --json`."""
        return self._opened.json_of(self._report)

    @property
    def trace(self) -> Floats | None:
        """The weights at each step, (steps + 1, weights); None for a model that has none."""
        run = self._run
        return None if run.g().weights is None else joined([run.g(t) for t in range(run.last + 1)]).weights

    def scores(self, x: ArrayLike) -> Floats:
        """At points (N, d) in the units of `self.x`. A flat list is one point, or with one input, many.

        A data frame that has the inputs' names is read by them.
        """
        names = self.experiment.data.columns[:-1]
        if len(own := {str(name): name for name in getattr(x, "columns", ())}) and own.keys() >= set(names):
            x = x[[own[name] for name in names]]  # type: ignore[index, call-overload]
        inputs, points = self.experiment.data.inputs, np.asarray(x, dtype=float)
        if points.ndim < 2 and inputs in (1, points.size):
            points = points.reshape(-1, inputs)
        if points.ndim != 2 or points.shape[1] != inputs:
            raise BadInput(f"Each point needs {text.count(inputs, 'input')}, but x has the shape {points.shape}.")
        if not (np.abs(points) <= limits.VALUE).all():
            raise BadInput("An input is undefined or too large.")
        with np.errstate(all="ignore"):
            return self._g.scores(points)[0] if len(points) else np.empty(0)

    def predict(self, x: ArrayLike) -> Floats:
        """±1, with 0 exactly on the boundary; or to regress, the real value."""
        return self.scores(x) if self.experiment.data.is_regression else np.sign(self.scores(x))

    def save(self, path: File) -> None:
        """As an experiment, which the window opens."""
        with _as_bad_input():
            opening.check_destination(self._request, Path(path).expanduser())
            documents.save(self.experiment, Path(path).expanduser())

    def show(self) -> None:
        """Open it in a window, and return at once."""
        from lfd_desktop.ui.app import check_system

        with _as_bad_input():
            check_system(window=True)
        with tempfile.TemporaryFile() as file:
            file.writelines(documents.encode(self.experiment))
            file.seek(0)
            program = "from lfd_desktop.ui.app import run_standard_input; run_standard_input()"
            subprocess.Popen([sys.executable, "-c", program], stdin=file, start_new_session=True)

    def __repr__(self) -> str:
        return "\n".join([self._opened.how, *self._report.lines]).strip()

    def _repr_png_(self) -> bytes | None:
        """A notebook shows the text instead where no picture can be made."""
        with tempfile.TemporaryDirectory() as folder:
            saved, picture = Path(folder, "g.lfd"), Path(folder, "g.png")
            documents.save(self.experiment, saved)
            command = [sys.executable, "-m", "lfd_desktop", "export", str(saved), str(picture), "--size", "720x540"]
            return None if subprocess.run(command, capture_output=True).returncode else picture.read_bytes()

    @cached_property
    def _report(self) -> Report:
        with _as_bad_input():
            return report(self.experiment, asked=self._request.changes.keys(), run=self._run)

    @cached_property
    def _g(self) -> Hypotheses:
        with _as_bad_input():
            return shown_hypothesis(self.experiment) or self._run.g(self.experiment.step)


def _split(frame: Any, label: str) -> tuple[Any, Any]:
    for name in frame.columns:
        if str(name) == label:
            return frame.drop(columns=name), frame[name]
    raise Refusal(f"The data frame has no column {text.quoted(label)}.", "label")


def _path(file: Any) -> Path | None:
    return None if file is None else Path(file).expanduser()


def _setting_for(name: str) -> Setting:
    if name not in _KEYWORDS:
        near = difflib.get_close_matches(name.replace("lambda", "lam"), [*_KEYWORDS, *_OTHER_KEYWORDS], 1, 0.5)
        raise Refusal(f"There is no setting {text.quoted(name)}.{f' Did you mean {near[0]}?' if near else ''}")
    return _KEYWORDS[name]


def _value(setting: Setting, value: Any) -> Any:
    """Whatever plainly stands for a value of the setting: a numpy number, 3.0 for 3, a list for "8,8"."""
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    if setting.path == "data.validate" and isinstance(value, float) and 0 < value < 1:
        value = f"{100 * value:.10g}%"
    elif isinstance(value, float) and value.is_integer() and setting.kind is not float:
        value = int(value)
    if setting.kind is str and not isinstance(value, bool):
        value = ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value)
    return setting.read(value) if isinstance(value, str) else setting.accept(value)


@contextmanager
def _as_bad_input() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        names = [f"{keyword(flags.FLAGS[path].flag)}=" for path in (refusal.path or "").split() if path in flags.FLAGS]
        raise BadInput(f"{refusal} ({' or '.join(names)})" if names else str(refusal)) from None
