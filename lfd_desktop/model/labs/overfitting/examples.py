"""Experiments that show the lab's points."""

from lfd_desktop.model.labs.examples import Examples

_CURVE = {"data.task": "regress", "data.target": "polynomial", "data.n": 15, "data.seed": 539}

CURVES: Examples = {
    "A noisy target of order 10": _CURVE | {"data.complexity": 10, "data.noise": 0.3},
    "A noiseless target of order 20": _CURVE | {"data.complexity": 20},
}
