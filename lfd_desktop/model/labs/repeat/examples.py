"""Experiments that show the lab's points."""

from lfd_desktop.model.labs.examples import Examples

_LEAST_SQUARES = {"learner.name": "solve", "learner.loss": "squared"}

HOMEWORK: Examples = {
    "PLA on a random line": {"data.target": "line", "learner.name": "pla"},
    "Least squares on a random line": {"data.target": "line", **_LEAST_SQUARES},
}
BOUNDS: Examples = {
    "Overfit, and break Hoeffding": {
        "data.target": "circle",
        "data.n": 40,
        "data.noise": 0.15,
        "model.order": 6,
        **_LEAST_SQUARES,
    },
}
