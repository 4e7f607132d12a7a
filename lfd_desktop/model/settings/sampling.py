"""Drawing points from the target, and dealing some of them to validation."""

from functools import lru_cache

import numpy as np

from lfd_desktop.core.arrays import Ints, Mask
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import TARGETS, Target, UniformTarget, draw
from lfd_desktop.model.families import family_of
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import OWN_BOUNDARY, Data, Setup, rows_named, validation_share


def target_of(data: Data) -> Target | None:
    if not data.known:
        return None
    return _target(put(data, {"points": Points.none(), "test": None, "n": 0, "noise": 0.0, "sample": 0}))


@lru_cache(8)  # one object for one target, so that its quadrature nodes are made once
def _target(data: Data) -> Target:
    return targets_of(data, Streams(data.seed), 1)


def targets_of(data: Data, streams: Streams, runs: int) -> Target:
    """The data's kind of target, drawn afresh for each run where it is random."""
    if data.target == OWN_BOUNDARY and (own := data.boundary):
        family = family_of(Setup(put(data, {"scale": own.scale}), own.model, own.learner))
        return UniformTarget(family.restore(np.array(own.weights)), data.is_regression, own.low, own.high)
    if data.target not in TARGETS[data.task]:
        names = ", ".join(TARGETS[data.task])
        raise Refusal(f"There is no target “{data.target}” to {data.task}. Choose one of {names}.", "data.target")
    return TARGETS[data.task][data.target].make(streams, runs, data.complexity)


def plain_inputs(data: Data) -> int:
    """One for a curve and two for a boundary, unless the target lies on a number line."""
    known = TARGETS[data.task].get(data.target)
    return 1 if data.is_regression or (known and known.on_a_line) else 2


def blank(data: Data, inputs: int | None = None) -> Data:
    """The same settings on the plain axes of their task and target, with no points."""
    inputs = inputs or plain_inputs(data)
    return put(
        data,
        {
            "columns": ("x", "y") if inputs == 1 else ("x1", "x2", "y"),
            "layout": None,
            "low": (-1.0,) * inputs,
            "high": (1.0,) * inputs,
            "source": "",
            "validate_rows": "",
            "boundary": None,
            "points": Points.none(inputs),
            "test": None,
        },
    )


def resampled(data: Data) -> Data:
    """N fresh points from the target."""
    return dealt(put(data, {"points": _stream(data)}))


def resized(data: Data, n_before: int) -> Data:
    """Add or drop points at the end of the sample. Every other point stays as it is, edits included."""
    kept = data.points[data.points.origin < data.n]
    new = _stream(data)[n_before:]
    is_share, points = data.validate.strip().endswith("%"), kept + new
    if data.validate_rows:
        return dealt(put(data, {"points": points}))
    if is_share and not data.in_order:
        return put(data, {"points": kept + new.holding(_evenly(new.origin, validation_share(data.validate, 0)))})
    drawn, held = points.origin >= 0, points.held.copy()
    if drawn.all():
        return dealt(put(data, {"points": points}))
    n = int(drawn.sum())  # points that were placed or edited stay where they are, and the drawn ones make up K
    k = min(max(_rounded(validation_share(data.validate, n) * max(n, 1)) - held[~drawn].sum(), 0), n)
    held[drawn] = np.arange(n) >= n - k if data.in_order else _evenly(np.arange(n), k / max(n, 1))
    return put(data, {"points": points.holding(held)})


def relabelled(data: Data) -> Data:
    """Label the sample's points again, leaving alone those that were placed or edited."""
    points = data.points
    y, drawn = points.y.copy(), points.origin >= 0
    y[drawn] = _stream(data).y[points.origin[drawn]]
    return put(data, {"points": Points(points.x, y, points.held, points.origin)})


def dealt(data: Data) -> Data:
    """Hold out exactly K points, whatever their labels."""
    n = len(data.points)
    if data.validate_rows:
        try:
            held = np.isin(np.arange(n), rows_named(data.validate_rows, n))
        except Refusal as refusal:
            raise Refusal(str(refusal), "data.validate_rows") from None
        return put(data, {"points": data.points.holding(held), "validate": str(held.sum())})
    share, rows = validation_share(data.validate, n), np.arange(n)
    if share >= 1 and n:
        raise Refusal(f"Holding out {data.validate.strip()} of {n:,} points leaves none to train on.", "data.validate")
    k = _rounded(share * n)
    if data.in_order:
        held = rows >= n - k
    elif data.known and not data.edited:  # a sample is in random order already
        held = _evenly(rows, share)
    else:
        held = Streams(data.seed)("split").permutation(n) < k
    return put(data, {"points": data.points.holding(held)})


def _evenly(rows: Ints, share: float) -> Mask:
    """Every first N rows hold the exact share, so changing N moves no point in or out of validation."""
    return _rounded(share * (rows + 1)) > _rounded(share * rows)


def _rounded(amount: np.typing.ArrayLike) -> Ints:
    return np.floor(np.add(amount, 0.5 + 1e-9)).astype(np.int64)


def _stream(data: Data) -> Points:
    target = target_of(data)
    assert target is not None
    x, y = draw(target, Streams(data.seed, data.sample), 1, data.n, data.noise)
    return Points.drawn(x[0], y[0])
