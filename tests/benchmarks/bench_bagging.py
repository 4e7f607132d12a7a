"""Bagging perceptrons beside scikit-learn, out-of-bag estimate included."""

from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import Perceptron

from lfd_desktop.model.labs.bagging.bag import Bag
from tests.benchmarks.bench_validation import table
from tests.benchmarks.timing import Row, median_seconds

# `Perceptron` stops by itself after a few passes that bring no gain; ours runs until it converges or to its limit.
CASES = [
    ("separable, N = 100", 100, {"data.noise": 0.0}, 3),
    ("separable, N = 200", 200, {"data.noise": 0.0}, 3),
    ("10% noise, N = 200, 1,000 updates each", 200, {}, None),
    ("separable, N = 5,000", 5000, {"data.noise": 0.0}, None),
]


def measure():
    for what, n, changes, goal in CASES:
        experiment = table("line", n, {"learner.name": "pla", "bagging.members": 250, **changes})
        points, peer = experiment.data.points, BaggingClassifier(Perceptron(), 250, oob_score=True, random_state=0)
        ours = median_seconds(lambda _, experiment=experiment: Bag(experiment).finish(), 3)
        theirs = median_seconds(lambda _, peer=peer, points=points: peer.fit(points.x, points.y), 3)
        yield Row(f"Bagging 250 perceptrons, {what}", ours, theirs, "BaggingClassifier", goal)
