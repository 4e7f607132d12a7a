import errno
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lfd_desktop.files import documents
from lfd_desktop.model.edits import change
from lfd_desktop.model.report import report
from lfd_desktop.model.runs import pins
from lfd_desktop.model.runs.measurements import measure
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal


def rich_experiment():
    settings = {"data.target": "moons", "data.n": 12, "data.validate": "25%", "model.order": 2, "learner.steps": 9}
    experiment = change(Experiment(), settings)
    figures = measure(Run(experiment.setup).finish())
    experiment = gestures.as_target(pins.pin(experiment, figures), figures.g)
    experiment = gestures.add(experiment, np.array([[0.1, 1 / 3]]), np.array([1.0]))
    experiment = gestures.with_test(experiment, experiment.data.points[:4])
    return change(experiment, {"learner.name": "sgd", "learner.lam": 0.3, "step": 4, "data.seed": 0})


def encoded(experiment):
    return b"".join(documents.encode(experiment))


RICH = rich_experiment()


@pytest.mark.parametrize("experiment", [RICH, Experiment(), change(Experiment(), {"data.task": "regress"})])
def test_a_document_reopens_whole(experiment, tmp_path):
    documents.save(experiment, tmp_path / "a.lfd")
    assert documents.load(tmp_path / "a.lfd") == experiment
    assert json.loads((tmp_path / "a.lfd").read_text())["format"] == documents.FORMAT


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"format": 1', b'"format": 2', "newer"),
        (b'"order": 2', b'"order": 99', "from 0 to 20"),
        (b'"lam": 0.3', b'"lam": -1', "must be a number"),
        (b'"name": "sgd"', b'"name": "oracle"', "one of"),
        (b'"features": ""', b'"features": 3', "model.features"),
        (b"]]", b"]", "damaged"),
    ],
)
def test_a_damaged_or_newer_document_is_refused(old, new, words):
    assert old in encoded(RICH)
    with pytest.raises(Refusal, match=words):
        documents.decode(encoded(RICH).replace(old, new))


def places(value, path=()):
    yield path
    for key, inner in (
        value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    ):
        yield from places(inner, (*path, key))


@settings(max_examples=400)
@given(
    st.sampled_from(list(places(json.loads(encoded(RICH))))[1:]),
    st.sampled_from([None, [], {}, "", "x", "custom", "regress", "line", -1, 0, 3, 1e300, 10**30, True, [1], [[1]]]),
)
def test_a_document_with_any_value_changed_runs_or_is_refused(path, value):
    holder = document = json.loads(encoded(RICH))
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    try:
        experiment = documents.decode(json.dumps(document).encode())
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        assert json.dumps(report(experiment).values, allow_nan=False)


@given(st.binary(max_size=40), st.integers(0, 3000))
def test_any_bytes_are_opened_or_refused(junk, cut):
    with pytest.raises(Refusal):
        documents.decode(encoded(RICH)[:cut] + junk)


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    documents.save(RICH, tmp_path / "a.lfd")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        documents.save(Experiment(), tmp_path / "a.lfd")
    assert documents.load(tmp_path / "a.lfd") == RICH
    assert [path.name for path in tmp_path.iterdir()] == ["a.lfd"]
